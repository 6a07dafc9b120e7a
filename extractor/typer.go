package extractor

import (
	"cmp"
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"nell/text"
)

// typer guesses the types of entities that come without one that the model knows.
// Those of a model that was trained without types have none.
type typer struct {
	Types []string
	// Core has a label for each type. It scores a candidate whose First is the mention.
	Core *linearCore
}

// typeThreshold is the log odds below which a mention is no entity. It is low, since
// the relation's core has the last word.
const typeThreshold = -2

// mentionTraits describes a candidate's first argument. It reads only the head, for
// the words that are no entity come without their phrases.
func mentionTraits(c *Candidate, f *Features) {
	i := c.First.Head
	first, _ := utf8.DecodeRuneInString(c.Tokens[i].Word.Text)
	shape := "small"
	if unicode.IsUpper(first) {
		shape = "capital"
	} else if unicode.IsDigit(first) {
		shape = "digits " + magnitude(len(c.Word(i)))
	}
	f.Add("word", c.Word(i))
	f.Add("stem", Stem(c.Word(i)))
	f.Add("ending", Suffix(c.Word(i), 3))
	f.Add("shape", shape, c.Tag(i))
	f.Add("role", shape, c.Labels[i], c.Marker(i))
	f.Add("governor", c.Labels[i], c.Marker(i), c.Stem(c.Heads[i]))
	f.Add("before", c.Stem(i-1))
	f.Add("after", c.Stem(i+1))
	for _, child := range c.Children(i) {
		f.Add("dependent", c.Labels[child], c.Stem(child))
	}
}

func mentionAt(p *Passage, m Mention) *Candidate {
	return &Candidate{Passage: p, First: Argument{Head: p.HeadOf(m.Start, m.End)}}
}

// train learns from the typed entities of parsed documents, and from the nouns and
// numbers beside them that are no entity.
func (t *typer) train(ctx context.Context, documents []Document) error {
	for _, d := range documents {
		for _, e := range d.Entities {
			if e.Type != "" && !slices.Contains(t.Types, e.Type) {
				t.Types = append(t.Types, e.Type)
			}
		}
	}
	if t.Types == nil {
		return nil
	}
	all := make([]int, len(t.Types))
	for i := range all {
		all[i] = i
	}
	var examples []Example
	for i := range documents {
		d := &documents[i]
		for n, arguments := range d.arguments(d.types()) {
			if len(arguments) == 0 {
				continue
			}
			marked, bare := NewPassage(d.Sentences[n].Tree, arguments), NewPassage(d.Sentences[n].Tree, nil)
			for i, token := range marked.Tokens {
				e := Example{Candidate: &Candidate{Passage: bare, First: Argument{Head: i}, Allowed: all}}
				if k := marked.owner[i]; k >= 0 && arguments[k].Head == i && arguments[k].Type != "" {
					e.Labels = []int{slices.Index(t.Types, arguments[k].Type)}
				} else if k >= 0 || token.Tag != text.NOUN && token.Tag != text.PROPN && token.Tag != text.NUM {
					continue
				}
				examples = append(examples, e)
			}
		}
	}
	t.Core = &linearCore{Mentions: true}
	return t.Core.Train(ctx, sample(examples, maxTyperExamples), len(t.Types))
}

const maxTyperExamples = 30_000

// unwanted is the type of an entity that takes part in no candidate.
const unwanted = "\x00"

// typesOf returns the type of each entity of a parsed document.
func (t *typer) typesOf(d *Document) []string {
	types, scores := make([]string, len(d.Entities)), make([]float64, len(t.Types))
	for i := 0; i < len(types) && t.Core != nil; i++ {
		e := d.Entities[i]
		if types[i] = e.Type; slices.Contains(t.Types, e.Type) {
			continue
		}
		t.Core.Score(mentionAt(NewPassage(d.Sentences[e.Mentions[0].Sentence].Tree, nil), e.Mentions[0]), scores)
		best := slices.MaxFunc(scores, cmp.Compare)
		if types[i] = unwanted; best > typeThreshold {
			types[i] = t.Types[slices.Index(scores, best)]
		}
	}
	return types
}
