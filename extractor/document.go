// Package extractor trains and applies relation extractors, after REEL (Barrio
// et al., 2014). Labelled documents give candidates under argument-type
// constraints, generators turn a candidate into features, and a Core learns
// which relations hold. A trained Extractor is one file.
package extractor

import (
	"fmt"
	"strings"

	"nell/text/parse"
)

// Document is a tokenised text with its entities and, if it is labelled, all the
// facts that it states of them.
type Document struct {
	ID        string
	Sentences []Sentence
	Entities  []Entity
	Facts     []Fact
}

// Sentence needs only its Words. Training and applying fill in a missing Tree.
type Sentence struct {
	Words []string
	Tree  *parse.Tree
}

// Entity is one thing that a document names. Its Type may be empty.
type Entity struct {
	Name, Type string
	Mentions   []Mention
}

// Mention is the words [Start, End) of a sentence.
type Mention struct{ Sentence, Start, End int }

// Fact relates two of a document's entities, by their places.
type Fact struct {
	Subject, Object int
	Relation        string
	// Confidence, and the sentences that are Evidence, are set by an Extractor.
	Confidence float64
	Evidence   []int
	// A document-level extractor adds the relation's id and name in Wikidata, if it
	// knows them, and the rule of a fact that it concluded from others.
	Wikidata, Name, Rule string
}

// Spelling returns the words of a mention.
func (d *Document) Spelling(m Mention) string {
	return strings.Join(d.Sentences[m.Sentence].Words[m.Start:m.End], " ")
}

// Check reports the first mention or fact that points outside the document.
func (d *Document) Check() error {
	for i, e := range d.Entities {
		if len(e.Mentions) == 0 {
			return fmt.Errorf("entity %d has no mention", i)
		}
		for _, m := range e.Mentions {
			if m.Sentence < 0 || m.Sentence >= len(d.Sentences) {
				return fmt.Errorf("entity %d is in sentence %d, but there are %d, counted from 0", i, m.Sentence, len(d.Sentences))
			}
			if n := len(d.Sentences[m.Sentence].Words); m.Start < 0 || m.Start >= m.End || m.End > n {
				return fmt.Errorf("entity %d is at words [%d, %d) of sentence %d, which has %d", i, m.Start, m.End, m.Sentence, n)
			}
		}
	}
	for _, f := range d.Facts {
		if min(f.Subject, f.Object) < 0 || max(f.Subject, f.Object) >= len(d.Entities) {
			return fmt.Errorf("a fact relates entities %d and %d, but there are %d, counted from 0", f.Subject, f.Object, len(d.Entities))
		}
		if f.Relation == "" {
			return fmt.Errorf("the fact of entities %d and %d names no relation", f.Subject, f.Object)
		}
	}
	return nil
}

// parseWith fills in the missing trees of the sentences that hold a mention.
func (d *Document) parseWith(language *parse.Model) {
	for _, e := range d.Entities {
		for _, m := range e.Mentions {
			if s := &d.Sentences[m.Sentence]; s.Tree == nil {
				s.Tree = language.ParseWords(s.Words)
			}
		}
	}
}
