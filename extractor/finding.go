package extractor

import (
	"math"
	"strings"
)

// Finding is a fact spelt out, for reading apart from its document.
type Finding struct {
	Document string `json:"document"`
	Subject  string `json:"subject"`
	Relation string `json:"relation"`
	Object   string `json:"object"`
	// Entities are the places of subject and object among the document's.
	Entities   [2]int  `json:"entities"`
	Confidence float64 `json:"confidence"`
	Quote      string  `json:"quote"`
	Wikidata   string  `json:"wikidata,omitempty"`
	Name       string  `json:"name,omitempty"`
	Rule       string  `json:"rule,omitempty"`
}

// Findings spells out the facts that were found in each document.
func Findings(documents []Document, found [][]Fact) (findings []Finding) {
	for i, d := range documents {
		for _, f := range found[i] {
			var quotes []string
			for _, sentence := range f.Evidence {
				quotes = append(quotes, strings.Join(d.Sentences[sentence].Words, " "))
			}
			findings = append(findings, Finding{
				Document: d.ID, Subject: d.Entities[f.Subject].Name, Relation: f.Relation, Object: d.Entities[f.Object].Name,
				Entities: [2]int{f.Subject, f.Object}, Confidence: math.Round(1000*f.Confidence) / 1000, Quote: strings.Join(quotes, " … "),
				Wikidata: f.Wikidata, Name: f.Name, Rule: f.Rule,
			})
		}
	}
	return findings
}
