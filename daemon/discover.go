package daemon

import (
	"context"
	"errors"

	"nell/corpus"
	"nell/engine"
	"nell/ontology/extend"
)

// ErrNothingToDraft means that the documents name too few kinds of thing.
var ErrNothingToDraft = errors.New("the documents show no category: it takes English prose that names several things of a kind, " +
	"as “rivers such as the Nile” does, and usually some dozens of articles")

// DiscoverOptions bound the size of a drafted ontology.
type DiscoverOptions struct {
	// Categories does not count the parents that join them.
	Categories, Relations int
}

// draftRounds is how long the drafted categories grow before relations are
// sought among their members.
const draftRounds = 5

// Discover drafts an ontology file from the documents alone. It changes nothing.
func (d *Daemon) Discover(ctx context.Context, options DiscoverOptions) (file []byte, err error) {
	defer saveMemory()()
	progress := d.begin("looking for categories", "", 0)
	defer progress.end()
	err = d.withCurrentCorpus(ctx, func(snapshot *corpus.Snapshot) error {
		draft, err := draftCategories(ctx, snapshot, options.Categories)
		if err != nil {
			return err
		}
		known, err := d.tryDraft(ctx, snapshot, draft)
		if err != nil {
			return err
		}
		draft.NoteYield(known)
		relations, err := extend.Relations(ctx, known)
		draft.AddRelations(relations, options.Relations)
		file = draft.File(snapshot.Documents())
		return err
	})
	return file, err
}

func draftCategories(ctx context.Context, snapshot *corpus.Snapshot, limit int) (*extend.Draft, error) {
	empty, err := extend.NewDraft(nil)
	if err != nil {
		return nil, err
	}
	p, err := engine.NewPass(ctx, engine.Input{Corpus: snapshot, Ontology: empty.Ontology})
	if err != nil {
		return nil, err
	}
	nothing, err := p.Known(ctx)
	if err != nil {
		return nil, err
	}
	categories, err := extend.DraftCategories(ctx, nothing, limit)
	if err != nil {
		return nil, err
	}
	if len(categories) == 0 {
		return nil, ErrNothingToDraft
	}
	return extend.NewDraft(categories)
}

func (d *Daemon) tryDraft(ctx context.Context, snapshot *corpus.Snapshot, draft *extend.Draft) (extend.Input, error) {
	progress := d.begin("trying the categories", "rounds", draftRounds)
	defer progress.end()
	p, err := engine.NewPass(ctx, engine.Input{Corpus: snapshot, Ontology: draft.Ontology})
	for round, settled := 1, false; err == nil && !settled && round <= draftRounds; round++ {
		settled, err = p.Step(ctx)
		progress.set(int64(round), draftRounds)
	}
	if err != nil {
		return extend.Input{}, err
	}
	return p.Known(ctx)
}
