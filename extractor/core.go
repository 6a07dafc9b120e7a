package extractor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Core is a learning method. It is saved by encoding/gob, so what it learns
// belongs in exported fields.
type Core interface {
	// Train learns labels that are numbered from 0.
	Train(ctx context.Context, examples []Example, labels int) error
	// Score sets the score of each allowed label: the higher, the likelier, with even odds
	// near 0. It is safe for concurrent use.
	Score(c *Candidate, scores []float64)
}

// Example is a candidate with the labels that hold of it, often none.
type Example struct {
	*Candidate
	Labels []int
}

var cores = map[string]func() Core{}

// Register makes a core known to Train and Load. Call it from an init function.
func Register(name string, newCore func() Core) { cores[name] = newCore }

// Cores returns the names of the cores.
func Cores() []string { return slices.Sorted(maps.Keys(cores)) }

func newCore(name string) (Core, error) {
	if cores[name] == nil {
		return nil, fmt.Errorf("there is no core %q: choose from %s", name, strings.Join(Cores(), ", "))
	}
	return cores[name](), nil
}
