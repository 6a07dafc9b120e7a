package daemon

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"nell/inference"
	"nell/inference/graph"
	"nell/kb"
	"nell/text"
)

// keptModels bounds the models of one outlook; each has a few megabytes.
const keptModels = 32

// outlook is the graph of what is read or trusted, with the models learned on it.
type outlook struct {
	inference.Knowledge
	fingerprint uint64
	graph       *graph.Graph
	folded      map[string][]graph.Node // by text.Fold of their names
	rejected    map[[3]string]bool      // by anchorOf

	learning sync.Mutex // one model is learned at a time
	models   sync.Map   // by their relations and effort
	learned  int
}

// outlookCache holds the latest outlook, and the state of the store that it was
// last checked against.
type outlookCache struct {
	mu        sync.Mutex
	current   *outlook
	revision  uint64
	iteration int
}

// anchorOf identifies a fact by its names alone, as a verdict does.
func anchorOf(f kb.Fact) [3]string { return [3]string{f.Subject.Name, f.Predicate, f.Object.Name} }

func (d *Daemon) outlook() (*outlook, error) {
	c := &d.outlooks
	c.mu.Lock()
	defer c.mu.Unlock()
	store, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer store.Close()
	revision, err := store.Revision()
	if err != nil {
		return nil, err
	}
	state, err := store.State()
	if err != nil {
		return nil, err
	}
	v := &outlook{Knowledge: inference.Knowledge{Ontology: d.Ontology()}, rejected: map[[3]string]bool{}}
	sameOntology := c.current != nil && c.current.Ontology == v.Ontology
	if sameOntology && c.revision == revision && c.iteration == state.Iteration {
		return c.current, nil
	}
	if err := v.read(store.Reader); err != nil {
		return nil, fmt.Errorf("read the facts: %w", err)
	}
	// New documents change the revision, but seldom the facts.
	if !sameOntology || c.current.fingerprint != v.fingerprint {
		v.index()
		c.current = v
	}
	c.revision, c.iteration = revision, state.Iteration
	return c.current, nil
}

// read takes the imports too, so that no iteration need have run.
func (v *outlook) read(store kb.Reader) error {
	counts, err := store.Counts()
	if err != nil {
		return err
	}
	if v.Verdicts, err = store.Verdicts(); err != nil {
		return err
	}
	for _, verdict := range v.Verdicts {
		v.fingerprint += xxhash.Sum64String(fmt.Sprint(verdict.ID))
		if verdict.Fact != nil && !verdict.True {
			v.rejected[anchorOf(*verdict.Fact)] = true
		}
	}
	v.Facts = make([]kb.Fact, 0, kb.Total(counts).Beliefs)
	for f, err := range store.ImportedFacts() {
		if err != nil {
			return err
		}
		v.Facts = append(v.Facts, f)
	}
	for b, err := range store.All(kb.Query{At: kb.Always}) {
		if err != nil {
			return err
		}
		if b.Held.Past { // neither a premise nor an answer
			v.rejected[anchorOf(b.Fact)] = true
		} else if b.Origin != kb.OriginInferred {
			v.Facts = append(v.Facts, b.Fact)
		}
	}
	v.Facts = slices.DeleteFunc(v.Facts, func(f kb.Fact) bool { return v.rejected[anchorOf(f)] })
	for _, f := range v.Facts {
		v.fingerprint += hashFields(f.Subject.Name, f.Predicate, f.Object.Name, f.Subject.Sense, f.Object.Sense)
	}
	return nil
}

func (v *outlook) index() {
	v.graph, v.Facts = v.Graph(), nil
	v.folded = make(map[string][]graph.Node, v.graph.Nodes())
	for n := range graph.Node(v.graph.Nodes()) {
		key := text.Fold(v.graph.Value(n).Name)
		v.folded[key] = append(v.folded[key], n)
	}
}

// model returns the model of exactly these relations, so that an answer does
// not depend on what was asked before.
func (v *outlook) model(ctx context.Context, relations []string, effort float64) (*inference.Model, error) {
	relations = slices.Compact(slices.Sorted(slices.Values(relations)))
	key := fmt.Sprint(relations, effort)
	if m, ok := v.models.Load(key); ok {
		return m.(*inference.Model), nil
	}
	v.learning.Lock()
	defer v.learning.Unlock()
	if m, ok := v.models.Load(key); ok {
		return m.(*inference.Model), nil
	}
	m, err := inference.Learn(ctx, v.graph, inference.Options{Effort: effort, Relations: relations, Verdicts: v.Verdicts})
	if err != nil {
		return nil, fmt.Errorf("learn to rank: %w", err)
	}
	if v.learned++; v.learned%keptModels == 0 {
		v.models.Clear()
	}
	v.models.Store(key, m)
	return m, nil
}
