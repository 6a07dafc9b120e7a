package kb

import (
	"errors"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// CommitPart stores some of a pass's beliefs ahead of its Commit, whose Outcome
// must Keep them. So a transaction's memory does not grow with the knowledge base.
// A part that changes anything is an iteration; else the Iteration is zero.
func (s *Store) CommitPart(beliefs []Belief, basis Basis) (iteration Iteration, err error) {
	proposals := sortProposals(beliefs)
	err = s.update(func(tx *bolt.Tx) error {
		if err := keepCurrent(tx, proposals, basis); err != nil {
			return err
		}
		// With no fingerprint, the pass starts again if it is cut short.
		iteration, err = iterate(tx, Basis{Rounds: basis.Rounds, Advance: basis.Advance}, func(e *edit) error { return e.putBeliefs(proposals, basis) })
		return err
	})
	if err != nil && !errors.Is(err, errNothingNew) {
		return Iteration{}, fmt.Errorf("commit a part of the beliefs: %w", err)
	}
	return iteration, nil
}

func (e *edit) putBeliefs(proposals []proposal, basis Basis) error {
	j, err := newJudge(e, basis)
	if err != nil {
		return err
	}
	stored := beliefsBucket.in(e.tx)
	for some := range slices.Chunk(proposals, releaseEvery) {
		for _, p := range some {
			var old *Belief
			if record := stored.Get(p.key); record != nil {
				b, err := decodeBelief(p.key, record)
				if err != nil {
					return err
				}
				old = &b
			}
			j.propose(p, old)
		}
		releasePages(e.tx)
	}
	if len(e.records)+len(e.evidence) == 0 {
		return errNothingNew
	}
	return e.finish()
}

// releaseEvery is how many beliefs a commit visits between two calls of releasePages.
const releaseEvery = 4096
