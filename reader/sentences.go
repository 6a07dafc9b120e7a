package reader

import (
	"slices"

	"nell/reader/openie"
)

// Sentence is what the parser found in one sentence, independently of the ontology.
type Sentence struct {
	Span Span
	// Mood and IsPast are those of the main clause.
	Mood   openie.Mood
	IsPast bool
	// Hypernyms are those that gave no Statement.
	Hypernyms []Hypernym
}

// Hypernym is a common noun that a sentence applies to a mention: "Lyon is a commune".
type Hypernym struct {
	Mention, Noun Span
	Mood          openie.Mood
}

// listSentences needs the extractions that links came from.
func (d *discourse) listSentences(links []link) []Sentence {
	sentences := make([]Sentence, len(d.sentences))
	for i, s := range d.sentences {
		sentences[i] = Sentence{Span: s.extent(), Mood: s.MoodOf(s.Root()), IsPast: s.IsPast(s.Root())}
	}
	for _, component := range Components {
		e := d.extractions[component.Name]
		if e == nil {
			continue
		}
		for _, c := range e.claims {
			if c.class == nil || slices.ContainsFunc(links, func(l link) bool { return l.right == c.right || l.role && l.triple == c.triple }) {
				continue
			}
			own := &sentences[slices.Index(d.sentences, c.right.sentence)]
			if hypernym := (Hypernym{c.left.span, c.right.span, c.mood}); !slices.Contains(own.Hypernyms, hypernym) {
				own.Hypernyms = append(own.Hypernyms, hypernym)
			}
		}
	}
	return sentences
}
