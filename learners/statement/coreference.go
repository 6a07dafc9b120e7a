package statement

import (
	"slices"
	"strings"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/ml/kernel"
	"nell/text"
)

type gender uint8

const (
	unknownGender gender = iota
	masculine
	feminine
	neuter
	plural
)

var pronouns = map[string]gender{
	"he": masculine, "his": masculine, "him": masculine, "she": feminine, "her": feminine,
	"it": neuter, "its": neuter, "they": plural, "their": plural, "them": plural,
}

// The labels whose vectors tell people from other things.
var (
	personLabels = []string{"person", "politician", "actor", "athlete", "writer", "fictional character"}
	thingLabels  = []string{"organization", "company", "band", "city", "building", "river", "album", "movie", "book", "software", "event", "species"}
)

const noName = -1

// discourse is the state of one document while its sentences are resolved in order.
type discourse struct {
	*corpus
	isPerson func(name int32) bool
	// topic is what the document is about, and topicNouns are the words that describe it.
	topic      int32
	topicNouns []string
	// subject is that of the previous sentence.
	subject   int32
	genders   map[int32]gender
	fullNames map[string]int32 // of people, by their first and last words
}

// resolveCoreference gives a person's surname the full name, and adds anaphors, whose
// antecedent is the subject of this or the previous sentence, or the document's topic.
// An anaphor with no such antecedent stays unresolved.
func (c *corpus) resolveCoreference(labels labelVectors) {
	computeBest := func(vector []float32, texts []string) (best float32) {
		for _, label := range texts {
			best = max(best, kernel.Dot(vector, labels[label].asType))
		}
		return best
	}
	isPerson := func(index int32) bool {
		vector := c.names[index].vector
		return vector != nil && computeBest(vector, personLabels) > computeBest(vector, thingLabels)
	}
	for _, own := range c.documents {
		d := discourse{corpus: c, isPerson: isPerson, topic: noName, subject: noName, genders: map[int32]gender{}, fullNames: map[string]int32{}}
		for i := range own.sentences {
			s := &own.sentences[i]
			d.expandShortNames(s)
			if i == 0 {
				d.findTopic(s, own.title)
			} else if s.Index != own.sentences[i-1].Index+1 {
				d.subject = noName
			}
			d.addAnaphors(s)
		}
	}
}

func (d *discourse) expandShortNames(s *sentence) {
	for i := range s.mentions {
		m := &s.mentions[i]
		if m.role != primary || d.names[m.name].kind != text.Proper {
			continue
		}
		words := strings.Fields(s.getText(m.Range))
		if full, ok := d.fullNames[words[0]]; ok && len(words) == 1 && full != m.name && d.isPerson(m.name) {
			short := &d.names[m.name]
			if m.name, short.primaryCount = full, short.primaryCount-1; short.primaryCount <= 0 {
				short.asserted = 0 // it never stands for anybody else
			}
		} else if len(words) > 1 && d.isPerson(m.name) {
			for _, word := range []string{words[0], words[len(words)-1]} {
				// A relative who is named later does not take over the surname.
				if _, ok := d.fullNames[word]; !ok {
					d.fullNames[word] = m.name
				}
			}
		}
	}
}

// findTopic takes the opening sentence's subject if it shares a word with the title,
// or else a mention that is the title.
func (d *discourse) findTopic(s *sentence, title string) {
	titleWords := strings.Fields(trimTitle(title))
	if subject := d.findSubject(s); subject != nil && (title == "" || slices.ContainsFunc(strings.Fields(s.getText(subject.Range)), func(word string) bool {
		return slices.Contains(titleWords, word)
	})) {
		d.topic = subject.name
	}
	key := computeKey(trimTitle(title))
	for _, m := range s.mentions {
		if d.topic == noName && m.role == primary && computeKey(s.getText(m.Range)) == key {
			d.topic = m.name
		}
	}
	for i := range s.words {
		if word := s.getLowerWord(i); len(word) > 2 {
			d.topicNouns = append(d.topicNouns, word)
		}
	}
}

// maxSubjectOffset is how many words may precede a subject in its clause: an article and a title.
const maxSubjectOffset = 2

// findSubject returns the proper name or anaphor that opens the main clause, or nil.
func (d *discourse) findSubject(s *sentence) *mention {
	start := 0
	if slices.Contains([]string{"in", "on", "at", "after", "during", "from", "since", "as", "following", "born", "however", "later"}, s.getLowerWord(0)) {
		start = 1 + slices.IndexFunc(s.words, func(w extract.Word) bool { return s.Text[w.Start:w.End] == "," })
		// The comma of "May 5, 1990," does not end the phrase.
		if s.getWord(start+1) == "," {
			start += 2
		}
	}
	var first *mention
	for i := range s.mentions {
		m := &s.mentions[i]
		if offset := int(m.Start) - start; offset >= 0 && offset <= maxSubjectOffset && m.role != alternative &&
			(m.role == anaphor || d.names[m.name].kind == text.Proper) && (first == nil || m.Start < first.Start) {
			first = m
		}
	}
	return first
}

func (d *discourse) addAnaphors(s *sentence) {
	for i := range s.words {
		r := encoder.Range{Start: uint16(i), End: uint16(i + 1)}
		antecedent := int32(noName)
		if g, ok := pronouns[s.getLowerWord(i)]; ok && s.classifyCase(r) != capitalized {
			antecedent = d.findAntecedent(s, r, g)
		} else if d.isTopicDescription(s, i) {
			antecedent = d.topic
		}
		isInName := func(m mention) bool {
			return m.role == primary && m.Overlaps(r) && (m.Range != r || d.names[m.name].kind == text.Proper)
		}
		if antecedent != noName && !slices.ContainsFunc(s.mentions, isInName) {
			s.mentions = append(s.mentions, mention{Range: r, name: antecedent, role: anaphor, quality: d.names[antecedent].quality})
		}
	}
	d.subject = noName
	if subject := d.findSubject(s); subject != nil {
		d.subject = subject.name
	}
}

// isTopicDescription recognizes "the film" in a document whose opening sentence has that noun.
func (d *discourse) isTopicDescription(s *sentence, index int) bool {
	return d.topic != noName && !s.isOpening && index <= 1 && slices.Contains([]string{"the", "this"}, s.getLowerWord(index-1)) &&
		slices.Contains(d.topicNouns, s.getWord(index)) && s.getWord(index+1) != "of" && !d.isPerson(d.topic)
}

func (d *discourse) findAntecedent(s *sentence, pronoun encoder.Range, g gender) int32 {
	candidates := []int32{d.subject, d.topic}
	if own := d.findSubject(s); own != nil && own.End <= pronoun.Start {
		candidates = slices.Insert(candidates, 0, own.name)
	}
	isPersonal := g == masculine || g == feminine
	for _, candidate := range candidates {
		if candidate == noName || d.isPerson(candidate) != isPersonal {
			continue
		}
		if !isPersonal {
			return candidate
		}
		if known := d.genders[candidate]; known == unknownGender || known == g {
			d.genders[candidate] = g
			return candidate
		}
	}
	return noName
}
