package parse

import "nell/text/conllu"

// Scores are the percentages of words with the right tag, with the right head,
// and with the right head and label. As in the CoNLL 2018 shared task,
// punctuation counts and subtypes of labels do not.
type Scores struct {
	Words          int
	UPOS, UAS, LAS float64
}

// Evaluate tags and parses the words of a treebank, and scores the result.
func (m *Model) Evaluate(gold []conllu.Sentence) (s Scores, predicted []conllu.Sentence) {
	for _, sentence := range gold {
		tree := m.ParseWords(sentence.Example().Words)
		words := make([]conllu.Word, len(sentence.Words))
		for i, right := range sentence.Words {
			w := conllu.Word{Form: right.Form, Tag: tree.Tokens[i].Tag, Head: tree.Heads[i], Label: tree.Labels[i]}
			words[i] = w
			if s.Words++; w.Tag == right.Tag {
				s.UPOS++
			}
			if w.Head != right.Head {
				continue
			}
			if s.UAS++; Base(w.Label) == Base(right.Label) {
				s.LAS++
			}
		}
		predicted = append(predicted, conllu.Sentence{Words: words})
	}
	percent := 100 / float64(max(s.Words, 1))
	return Scores{s.Words, s.UPOS * percent, s.UAS * percent, s.LAS * percent}, predicted
}
