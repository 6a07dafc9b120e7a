package extractor_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"nell/extractor"
)

// linkWords is a core that lets the words on the dependency path vote.
type linkWords struct{ Votes map[string][]float64 }

func pathWords(c *extractor.Candidate) (words []string) {
	for _, step := range c.Steps() {
		if step.To != c.Second.Head {
			words = append(words, c.Word(step.To))
		}
	}
	return words
}

func (l *linkWords) Train(_ context.Context, examples []extractor.Example, labels int) error {
	l.Votes = map[string][]float64{}
	for _, e := range examples {
		for _, word := range pathWords(e.Candidate) {
			if l.Votes[word] == nil {
				l.Votes[word] = make([]float64, labels)
			}
			for _, label := range e.Allowed {
				if slices.Contains(e.Labels, label) {
					l.Votes[word][label]++
				} else {
					l.Votes[word][label]--
				}
			}
		}
	}
	return nil
}

func (l *linkWords) Score(c *extractor.Candidate, scores []float64) {
	for _, label := range c.Allowed {
		scores[label] = -0.5
		for _, word := range pathWords(c) {
			if votes := l.Votes[word]; votes != nil {
				scores[label] += votes[label]
			}
		}
	}
}

// sentence makes a document whose first and last words are its entities.
func sentence(text string, facts ...extractor.Fact) extractor.Document {
	d := extractor.Document{Sentences: []extractor.Sentence{{Words: strings.Fields(text)}}, Facts: facts}
	words := d.Sentences[0].Words
	for _, i := range []int{0, len(words) - 1} {
		d.Entities = append(d.Entities, extractor.Entity{Name: words[i], Mentions: []extractor.Mention{{Start: i, End: i + 1}}})
	}
	return d
}

// A core of your own is trained, saved, loaded and applied like the others.
func ExampleRegister() {
	extractor.Register("link words", func() extractor.Core { return &linkWords{} })

	trained, err := extractor.Train(context.Background(), []extractor.Document{
		sentence("Ada founded Acme", extractor.Fact{Subject: 0, Object: 1, Relation: "founder_of"}),
		sentence("Ben visited Initech"),
	}, extractor.Options{Core: "link words"})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := trained.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := extractor.Decode(&file)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range []extractor.Document{sentence("Carol finally founded Globex"), sentence("Dan visited Globex")} {
		for _, f := range loaded.Apply(&d) {
			fmt.Println(d.Entities[f.Subject].Name, f.Relation, d.Entities[f.Object].Name)
		}
	}
	// Output: Carol founder_of Globex
}
