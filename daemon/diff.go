package daemon

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"nell/kb"
)

// Difference is the net change of the beliefs between two moments.
type Difference struct {
	// Predicates tallies all of it, the most changed first.
	Predicates []Turnover `json:"predicates"`
	// Changes has the last change of each fact: the demoted first, then the
	// surest.
	Changes []kb.Change `json:"changes"`
	// Partial means that the earliest changes have left the bounded history.
	Partial bool `json:"partial"`
}

// Turnover counts what one predicate gained and lost.
type Turnover struct {
	Predicate string `json:"predicate"`
	Promoted  int    `json:"promoted"`
	Demoted   int    `json:"demoted"`
}

// Difference compares the beliefs after iteration from with those after
// iteration to. From 0 is the empty start, and to 0 is now. A predicate narrows
// the Changes, but not the tally.
func (d *Daemon) Difference(from, to int, predicate string) (*Difference, error) {
	predicate, err := d.optionalPredicate(predicate)
	if err != nil {
		return nil, err
	}
	after, through, err := d.changeRange(from, to)
	if err != nil {
		return nil, err
	}
	changes, partial, err := d.KB.NetChanges(after, through)
	if err != nil {
		return nil, err
	}
	diff, tally := &Difference{Partial: partial}, map[string]Turnover{}
	var order []uint64 // each is a rank, and then a place in changes
	for i := range changes {
		c := &changes[i]
		t := tally[c.Group()]
		if t.Predicate = c.Group(); c.Promoted {
			t.Promoted++
		} else {
			t.Demoted++
		}
		if tally[t.Predicate] = t; predicate == "" || predicate == t.Predicate {
			order = append(order, changeRank(c)<<32|uint64(i))
		}
	}
	diff.Predicates = append([]Turnover{}, slices.SortedFunc(maps.Values(tally), func(x, y Turnover) int {
		return cmp.Or(cmp.Compare(y.Promoted+y.Demoted, x.Promoted+x.Demoted), cmp.Compare(x.Predicate, y.Predicate))
	})...)
	slices.Sort(order)
	diff.Changes = make([]kb.Change, len(order))
	for i, place := range order {
		diff.Changes[i] = changes[uint32(place)]
	}
	return diff, nil
}

// changeRank puts the seeds last, which are no news.
func changeRank(c *kb.Change) uint64 {
	switch {
	case !c.Promoted:
		return 0
	case c.Origin == kb.OriginSeed:
		return 102
	}
	return 101 - uint64(math.Round(100*c.Confidence))
}

func (d *Daemon) changeRange(from, to int) (after, through uint64, err error) {
	if to != 0 && from > to {
		return 0, 0, fmt.Errorf("iteration %d comes after %d: give the earlier one first", from, to)
	}
	history, err := d.KB.Iterations()
	if err != nil {
		return 0, 0, err
	}
	bounds := [2]uint64{0, math.MaxUint64}
	for side, number := range [2]int{from, to} {
		if i := slices.IndexFunc(history, func(it kb.Iteration) bool { return it.Number == number }); i >= 0 {
			bounds[side] = history[i].LastChange
		} else if number != 0 {
			return 0, 0, fmt.Errorf("iteration %d: %w among the last %d", number, kb.ErrNotFound, kb.MaxIterations)
		}
	}
	return bounds[0], bounds[1], nil
}
