package daemon

import (
	"context"

	"nell/query"
)

// Query answers a graph pattern from one moment of the knowledge base.
func (d *Daemon) Query(ctx context.Context, pattern string, options query.Options) (query.Answers, error) {
	q, err := query.Parse(pattern, d.Ontology())
	if err != nil {
		return query.Answers{}, d.pointToProposal(err)
	}
	view, err := d.KB.Snapshot()
	if err != nil {
		return query.Answers{}, err
	}
	defer view.Close()
	return q.Run(ctx, view.Reader, options)
}
