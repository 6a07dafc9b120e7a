package reader

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"nell/internal/bounded"
	"nell/internal/linear"
)

// Model is what Train learns. Any part may be missing. It is safe for concurrent use.
type Model struct {
	// Basis names what it was trained on, for whoever keeps it.
	Basis string
	// Facts are the examples', to which it links as to the graph's own.
	Facts []Fact
	// Aliases are the names that a folded word may stand for.
	Aliases map[string][]string
	// Entities weighs the candidates of the fuzzy linker.
	Entities *linear.Model
	Wordings phrases
	// Related and Predicates make the learned linker.
	Related    *linear.Model
	Predicates *Ranker
	Chooser    *Chooser
}

// With returns the options with a model, and with its facts and predicates.
func (o Options) With(m *Model) Options {
	if o.Model = m; len(m.Facts) == 0 {
		return o
	}
	own, relations := &Memory{}, []string{}
	for _, f := range m.Facts {
		own.Add(f)
		relations = append(relations, f.Predicate)
	}
	graph := Union{own}
	if o.Graph != nil {
		graph = Union{o.Graph, own}
	}
	o.Graph, o.Vocabulary = graph, o.Vocabulary.with(relations)
	return o
}

// A model's file is one line, "nell reader VERSION", and then the Model in gob, packed with gzip.
const (
	modelHeader = "nell reader %d\n"
	// modelVersion also covers the features: raise it when they change.
	modelVersion = 1
	// maxModelBytes bounds the unpacked Model.
	maxModelBytes = 1 << 30
)

// ErrNewerModel refuses a file that a later release wrote.
var ErrNewerModel = errors.New("the reader's model is in a newer format: upgrade nell")

// Save writes the model.
func (m *Model) Save(w io.Writer) error {
	if _, err := fmt.Fprintf(w, modelHeader, modelVersion); err != nil {
		return err
	}
	packed := gzip.NewWriter(w)
	return errors.Join(gob.NewEncoder(packed).Encode(m), packed.Close())
}

// Load reads what Save wrote.
func Load(r io.Reader) (*Model, error) {
	version, m := 0, &Model{}
	if _, err := fmt.Fscanf(r, modelHeader, &version); err != nil {
		return nil, errors.New("this is not a model of the reader")
	} else if version > modelVersion {
		return nil, ErrNewerModel
	}
	body, err := bounded.ReadPacked(r, maxModelBytes)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(body)).Decode(m)
	}
	if err == nil && !m.isSound() {
		err = errors.New("its parts do not agree")
	}
	if err != nil {
		return nil, fmt.Errorf("the reader's model is damaged: %w", err)
	}
	return m, nil
}

// isSound reports whether a model that was loaded points nowhere outside itself.
func (m *Model) isSound() bool {
	if slices.ContainsFunc([]*linear.Model{m.Entities, m.Related}, func(l *linear.Model) bool { return l != nil && len(l.Weights) != dimensions }) {
		return false
	}
	if k := m.Predicates; k != nil {
		for _, row := range k.Rows {
			if slices.ContainsFunc(row, func(w Weight) bool { return w.Label < 0 || int(w.Label) >= len(k.Labels) }) {
				return false
			}
		}
	}
	known := func(p Pipeline) bool {
		again, err := ParsePipeline(p.String())
		return err == nil && again == p && !slices.Contains([]string{p.Entities, p.Coreference, p.Extractors, p.Relations}, "")
	}
	return (m.Predicates == nil || m.Related != nil) && (m.Chooser == nil || known(m.Chooser.Best) && !slices.ContainsFunc(m.Chooser.Rivals, func(r Rival) bool {
		return !known(r.Pipeline) || r.Odds == nil || len(r.Odds.Weights) != chooserDimensions
	}))
}
