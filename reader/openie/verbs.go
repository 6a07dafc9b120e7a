package openie

import (
	"slices"

	"nell/text"
)

// Verbs reads a relation as a verb, or a verb and the words up to a preposition,
// between the nearest noun phrases, as ReVerb does (Fader et al., 2011). It has
// no list of frequent relations, and limits their length instead.
func Verbs(s Sentence) (triples []Triple) {
	for i := 0; i < len(s.Tokens); i++ {
		if !s.Tagged(i, text.VERB, text.AUX) || s.Tagged(i-1, text.DET) {
			continue
		}
		end := s.relationEnd(i)
		subject, object := s.phraseBefore(i), s.phraseAt(end)
		if subject.Head >= 0 && object.Head >= 0 {
			if s.Tagged(end-1, text.ADP) {
				object.Link = s.Lower(end - 1)
			}
			mood := s.MoodOf(i)
			if mood == Asserted {
				mood = s.MoodBetween(subject.Head, object.Head)
			}
			triples = append(triples, Triple{
				Subject: subject, Relation: Part{Tokens: run(i, end), Head: i}, Arguments: []Part{object}, Rule: "verb phrase", Mood: mood,
			})
		}
		i = end - 1
	}
	return triples
}

// maxRelationNoun is the most words between a verb and its preposition.
const maxRelationNoun = 4

// relationEnd matches V, V P or V W* P, and goes on over those that follow at once.
func (s Sentence) relationEnd(i int) int {
	for s.Tagged(i, text.VERB, text.AUX, text.PART, text.ADV) {
		i++
	}
	end := i
	for end-i < maxRelationNoun && s.Tagged(end, text.NOUN, text.ADJ, text.ADV, text.DET) {
		end++
	}
	if !s.Tagged(end, text.ADP) {
		return i
	}
	for s.Tagged(end, text.ADP) {
		end++
	}
	return end
}

func (s Sentence) inPhrase(i int) bool {
	return s.Tagged(i, text.NOUN, text.PROPN, text.NUM, text.ADJ, text.DET, text.SYM) || s.Lower(i) == "'s" && s.Tagged(i, text.PART)
}

// phraseAt returns the noun phrase that starts at token i.
func (s Sentence) phraseAt(i int) Part {
	end := i
	if s.Tagged(i, text.PRON) {
		end++
	}
	for s.inPhrase(end) && (end == i || !s.Tagged(end, text.DET)) {
		end++
	}
	for end > i && !s.isNominal(end-1) {
		end--
	}
	if end == i {
		return Part{Head: -1}
	}
	return Part{Tokens: run(i, end), Head: end - 1}
}

var relativeWords = Set("who which that whom whose where when there")

// phraseBefore returns the nearest noun phrase before a verb that can be its
// subject. A phrase that a preposition or another verb governs cannot, unless a
// relative pronoun follows it.
func (s Sentence) phraseBefore(verb int) Part {
	relative := false
	head := verb - 1
	if s.Lower(head) == "," && s.Tagged(verb, text.AUX) { // the subject stands before the aside
		for head--; head >= 0 && s.Lower(head) != ","; {
			head--
		}
	}
	for ; head >= 0; head-- {
		if relative = relative || relativeWords[s.Lower(head)]; !s.isNominal(head) || relativeWords[s.Lower(head)] {
			continue
		}
		start, end := head, head+1
		for !s.Tagged(start, text.PRON, text.DET) && s.inPhrase(start-1) {
			start--
		}
		if !relative && s.Tagged(start-1, text.ADP, text.VERB, text.AUX) {
			head = start
			continue
		}
		for s.Lower(end) == "of" && s.phraseAt(end+1).Head >= 0 {
			end = slices.Max(s.phraseAt(end+1).Tokens) + 1
		}
		return Part{Tokens: run(start, min(end, verb)), Head: head}
	}
	return Part{Head: -1}
}
