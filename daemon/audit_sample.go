package daemon

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nell/kb"
)

// The audit's sample is the learned beliefs in the order of a hash of their
// names. That is random with respect to their truth, and the same on every
// visit, so that nobody can draw again until the easy ones come up.

// maxDraws is how much of the sample a survey keeps.
const maxDraws = 600

// draw is a belief's place in the sample.
type draw struct {
	rank uint64
	fact *kb.Fact
}

func byRank(x, y draw) int { return cmp.Compare(x.rank, y.rank) }

// drawOf ranks a fact. Each purpose has an order of its own.
func drawOf(purpose string, f *kb.Fact) draw {
	return draw{hashFields(purpose, f.Subject.Name, f.Predicate, f.Object.Name), f}
}

// firstDraws collects the first n draws.
type firstDraws struct {
	draws []draw
	// No draw from bar on can be among them. It is 0 until one has been dropped.
	bar uint64
}

func (f *firstDraws) add(next draw, n int) {
	if f.bar == 0 || next.rank < f.bar {
		if f.draws = append(f.draws, next); len(f.draws) > 2*n {
			f.bar = f.sorted(n + 1)[n].rank
		}
	}
}

func (f *firstDraws) sorted(n int) []draw {
	slices.SortFunc(f.draws, byRank)
	f.draws = f.draws[:min(n, len(f.draws))]
	return f.draws
}

// AuditSample returns the next beliefs to label, of one predicate or of all.
func (d *Daemon) AuditSample(ctx context.Context, predicate string, skip, limit int) ([]kb.Belief, error) {
	predicate, rulings, s, err := d.surveyFor(ctx, predicate)
	if err != nil {
		return nil, err
	}
	var all firstDraws
	for group, more := range s.draws {
		if d.covers(predicate, group) {
			all.draws = append(all.draws, more.draws...)
		}
	}
	draws := slices.CompactFunc(all.sorted(maxDraws), func(x, y draw) bool { return x.rank == y.rank }) // senses
	sample := []kb.Belief{}
	for _, next := range draws {
		if _, judged := rulings[FactClaim(*next.fact)]; judged {
			continue
		}
		if skip--; skip >= 0 {
			continue
		}
		b, found, err := d.storedBelief(*next.fact)
		if err != nil || len(sample) == limit {
			return sample, err
		}
		if found && isLearned(&b) {
			sample = append(sample, b)
		}
	}
	return sample, nil
}

// auditable refuses a label that could not have come from the sample, since it
// would bias the figures.
func (d *Daemon) auditable(fact kb.Fact) error {
	senses, err := d.KB.Senses(fact)
	if err == nil && !slices.ContainsFunc(senses, func(b kb.Belief) bool { return isLearned(&b) }) {
		return fmt.Errorf("%s is not a learned belief now, so it is not in the audit's sample: skip it, or judge it outside the audit", fact)
	}
	return err
}
