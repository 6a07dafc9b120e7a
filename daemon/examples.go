package daemon

import (
	"context"
	"errors"
	"slices"

	"nell/corpus"
	"nell/extractor"
	"nell/extractor/distant"
	"nell/ontology"
)

// Examples labels the corpus's sentences with the beliefs of some relations, or
// of all, for training an extractor.
func (d *Daemon) Examples(ctx context.Context, names []string) (documents []extractor.Document, err error) {
	o := d.Ontology()
	var relations []*ontology.Relation
	for _, name := range names {
		r, _ := o.Canonical(name)
		if r == nil {
			return nil, d.pointToProposal(o.Unknown("relation", name))
		}
		if !slices.Contains(relations, r) {
			relations = append(relations, r)
		}
	}
	if relations == nil {
		relations = o.Relations
	}
	progress := d.begin("labelling sentences", "", 0)
	defer progress.end()
	err = d.withCurrentCorpus(ctx, func(s *corpus.Snapshot) error {
		view, err := d.KB.Snapshot()
		if err != nil {
			return err
		}
		defer view.Close()
		documents, err = distant.Examples(ctx, s, view.Reader, o, relations)
		return err
	})
	if err == nil && !slices.ContainsFunc(documents, func(d extractor.Document) bool { return len(d.Facts) > 0 }) {
		return nil, errors.New("no sentence names both sides of a believed relation: learn from more documents first")
	}
	return documents, err
}
