package importer

import (
	"cmp"
	"strconv"
	"strings"

	"nell/kb"
	"nell/ontology"
)

// unratedScore is that of a candidate whose extractor gave none.
const unratedScore = 0.5

// proposal is an extractor's evidence. All extractors vote as one learner, so the
// name of each is kept as the title of a witness that has none.
func (b *Batch) proposal(at origin, extractor, confidence string, witnesses ...kb.Witness) *kb.Evidence {
	extractor = cmp.Or(extractor, b.extractor())
	e := &kb.Evidence{View: extractor, Score: unratedScore, Share: 1}
	if confidence != "" {
		number, percent := strings.CutSuffix(strings.ReplaceAll(confidence, ",", "."), "%")
		score, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if percent {
			score /= 100
		}
		if e.Score = score; err != nil || !(score >= 0 && score <= 1) {
			b.fault(at, "the confidence is %q: give a number from 0 to 1", confidence)
		}
	}
	title := "proposed by " + extractor
	for _, w := range witnesses {
		if w.Quote != "" || w.URL != "" {
			e.Witnesses = append(e.Witnesses, kb.Witness{Quote: ontology.CleanName(w.Quote), URL: w.URL, Title: cmp.Or(w.Title, title), Date: w.Date})
		}
	}
	if e.Witnesses == nil {
		e.Witnesses = []kb.Witness{{Title: title}}
	}
	return e
}

// candidate gives a fact its statement's evidence, with the names marked in each quotation.
func (b *Batch) candidate(s *statement, fact kb.Fact) kb.Belief {
	e := s.evidence
	if e == nil {
		e = b.proposal(s.origin, "", "")
	}
	for i, w := range e.Witnesses {
		e.Witnesses[i].Spans = nil
		for _, name := range []string{ontology.CleanName(s.subject), ontology.CleanName(s.object)} {
			if start := strings.Index(w.Quote, name); start >= 0 {
				e.Witnesses[i].Spans = append(e.Witnesses[i].Spans, [2]int{start, start + len(name)})
			}
		}
	}
	return kb.Belief{Fact: fact, Confidence: e.Score, Origin: kb.OriginRead, Evidence: []kb.Evidence{*e}}
}
