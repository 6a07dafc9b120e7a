package conllu

import "nell/text"

// Example returns the sentence's forms and tags.
func (s Sentence) Example() text.Example {
	var e text.Example
	for _, w := range s.Words {
		e.Words, e.Tags = append(e.Words, w.Form), append(e.Tags, w.Tag)
	}
	return e
}

// Examples returns what a tagger learns from: each sentence, followed by its
// hyphenated form if that differs.
func Examples(sentences []Sentence) []text.Example {
	var examples []text.Example
	for _, s := range sentences {
		examples = append(examples, s.Example())
		if joined := s.Hyphenated(); len(joined.Words) < len(s.Words) {
			variant := joined.Example()
			variant.Variant = true
			examples = append(examples, variant)
		}
	}
	return examples
}

// Hyphenated returns the sentence with "well - known" as one word, as the
// tokeniser keeps it.
func (s Sentence) Hyphenated() Sentence {
	joined := Sentence{Document: s.Document}
	moved := make([]int, len(s.Words))
	for start, end := 0, 0; start < len(s.Words); start = end {
		end = start + 1
		for end+1 < len(s.Words) && s.Words[end-1].Glued && s.Words[end].Form == "-" && s.Words[end].Glued {
			end += 2
		}
		for i := start; i < end; i++ {
			moved[i] = len(joined.Words)
		}
		joined.Words = append(joined.Words, s.join(start, end))
	}
	for i, w := range joined.Words {
		if w.Head >= 0 {
			joined.Words[i].Head = moved[w.Head]
		}
	}
	return joined
}

// join makes one word of several. It hangs where the highest of them did, and
// has the tag of the last one that depends on a word outside.
func (s Sentence) join(start, end int) Word {
	if end-start == 1 {
		return s.Words[start]
	}
	highest, form, tag := start, "", s.Words[start].Tag
	for i := start; i < end; i++ {
		w := s.Words[i]
		form += w.Form
		if s.depth(i) <= s.depth(highest) {
			highest = i
		}
		if w.Form != "-" && (w.Head < start || w.Head >= end) {
			if tag = w.Tag; w.Label == "amod" {
				tag = text.ADJ
			}
		}
	}
	joined := s.Words[highest]
	joined.Form, joined.Tag, joined.Glued = form, tag, s.Words[end-1].Glued
	return joined
}

func (s Sentence) depth(i int) (depth int) {
	for ; i >= 0; i = s.Words[i].Head {
		depth++
	}
	return depth
}
