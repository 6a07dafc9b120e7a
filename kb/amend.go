package kb

import (
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// errNothingNew rolls back an amendment that would promote nothing.
var errNothingNew = errors.New("nothing new")

// Amend promotes beliefs beside those that are stored, as an iteration of its
// own, and demotes none. It leaves alone what a verdict has judged or a constraint
// has blocked. If nothing is new it writes nothing, and returns a zero Iteration.
func (s *Store) Amend(beliefs []Belief, basis Basis) (iteration Iteration, err error) {
	proposals := sortProposals(beliefs)
	if len(proposals) == 0 {
		return iteration, nil
	}
	err = s.update(func(tx *bolt.Tx) error {
		state, err := readState(tx)
		if err != nil {
			return err
		}
		if err := keepCurrent(tx, proposals, basis); err != nil {
			return err
		}
		// With no fingerprint, the beliefs are those of no pass, so a full one is due.
		iteration, err = iterate(tx, Basis{Rounds: state.Rounds}, func(e *edit) error { return e.addBeliefs(proposals) })
		return err
	})
	if err != nil && !errors.Is(err, errNothingNew) {
		return Iteration{}, fmt.Errorf("add beliefs: %w", err)
	}
	return iteration, nil
}

func (e *edit) addBeliefs(proposals []proposal) error {
	log, err := readRenamedLog(e.tx)
	if err != nil {
		return err
	}
	verdicts := log.rulings()
	for _, p := range proposals {
		senses, err := readBeliefs(e.tx, p.belief.anchor())
		if err != nil {
			return err
		}
		verdict := verdicts[string(p.belief.anchor())]
		wanted := p.belief.Promoted && (verdict == nil || verdict.idle())
		var old *Belief
		for i, b := range senses {
			if wanted = wanted && !b.Promoted && !b.Blocked; b.Fact == p.belief.Fact {
				old = &senses[i]
			}
		}
		if wanted {
			b := *p.belief
			b.Iteration = 0
			e.set(p.key, old, b)
		}
	}
	if e.promoted == 0 {
		return errNothingNew
	}
	return e.finish()
}
