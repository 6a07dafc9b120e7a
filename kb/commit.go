package kb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

var (
	patternsBucket   = newBucket("patterns")   // predicate, view, key: Pattern as JSON
	predicatesBucket = newBucket("predicates") // predicate: PredicateState as JSON
	stateKey         = []byte("state")
)

// Basis says what an Outcome was learned from.
type Basis struct {
	// Fingerprint is Inputs.Fingerprint as the pass began.
	Fingerprint uint64 `json:"fingerprint,string"`
	// LastVerdict is the end of the verdict log as the pass began.
	LastVerdict uint64 `json:"last_verdict"`
	// Rounds is how many rounds of learning lie behind the beliefs.
	Rounds int `json:"rounds"`
	// Settled means that a further round would change nothing.
	Settled bool `json:"settled"`

	// Advance is how many iterations the commit stands for, if more than one.
	Advance int `json:"-"`
	// Revision and Sample are those of the Inputs. A zero Revision vouches for
	// the witnesses' documents.
	Revision uint64 `json:"-"`
	Sample   bool   `json:"-"`
}

// outdated reports whether the inputs may have changed since the pass began.
func (b Basis) outdated(tx *bolt.Tx) bool {
	return b.Revision != 0 && b.Revision != metaBucket.in(tx).Sequence()
}

// ErrSampleGone refuses what was learned from the sample once it has been dropped.
var ErrSampleGone = errors.New("the sample is no longer a source")

// State is where learning stands.
type State struct {
	// Iteration is the number of the last commit, or 0.
	Iteration int       `json:"iteration"`
	When      time.Time `json:"when,omitzero"`
	Basis
}

// State returns where learning stands.
func (r Reader) State() (State, error) { return read(r, readState) }

func readState(tx *bolt.Tx) (state State, err error) {
	err = orZero(getJSON(metaBucket.in(tx), stateKey, &state))
	return state, err
}

// Commit replaces the beliefs, candidates, patterns and predicate states with
// the outcome's, as the next iteration. Verdicts outrank the outcome, and a
// fact judged since basis.LastVerdict stays as that judgement left it. A fact
// that fails Validate is left out: one odd document must not stop learning.
func (s *Store) Commit(outcome Outcome, basis Basis) (Iteration, error) {
	proposals := sortProposals(outcome.Beliefs)
	var iteration Iteration
	err := s.update(func(tx *bolt.Tx) (err error) {
		if err := keepCurrent(tx, proposals, basis); err != nil {
			return err
		}
		if err := replaceAliases(tx, outcome.Aliases); err != nil {
			return err
		}
		iteration, err = iterate(tx, basis, func(e *edit) error { return e.replaceBeliefs(proposals, outcome.Keep, basis) })
		if err != nil {
			return err
		}
		return replaceModels(tx, outcome)
	})
	if err != nil {
		return Iteration{}, fmt.Errorf("commit the iteration: %w", err)
	}
	return iteration, nil
}

// iterate records a change of the beliefs as the next iteration.
func iterate(tx *bolt.Tx, basis Basis, change func(*edit) error) (Iteration, error) {
	state, err := readState(tx)
	if err != nil {
		return Iteration{}, err
	}
	state = State{Iteration: state.Iteration + max(1, basis.Advance), When: time.Now().UTC(), Basis: basis}
	firstChange, e := changesBucket.in(tx).Sequence(), newEdit(tx, state.Iteration)
	if err := change(e); err != nil {
		return Iteration{}, err
	}
	iteration := Iteration{
		Number: state.Iteration, When: state.When, Rounds: basis.Rounds, Settled: basis.Settled,
		Promoted: e.promoted, Demoted: e.demoted, ChangesAfter: firstChange,
	}
	if err := recordIteration(tx, &iteration); err != nil {
		return Iteration{}, err
	}
	return iteration, putJSON(metaBucket.in(tx), stateKey, state)
}

// keepCurrent keeps what was withdrawn during a pass from coming back with it.
func keepCurrent(tx *bolt.Tx, proposals []proposal, basis Basis) error {
	if !basis.outdated(tx) {
		return nil
	}
	if has, err := hasSample(tx); err != nil || basis.Sample && !has {
		return cmp.Or(err, ErrSampleGone)
	}
	contents := Contents{Documents: readLiveDocuments(tx)}
	for i, p := range proposals {
		if kept, changed := contents.liveEvidence(p.belief.Evidence); changed {
			b := *p.belief
			b.Evidence, proposals[i].belief = kept, &b
		}
	}
	return nil
}

// forgetLearning withdraws every belief, candidate and pattern but the seeds,
// and makes the next pass start afresh.
func forgetLearning(tx *bolt.Tx) error {
	state, err := readState(tx)
	if err != nil {
		return err
	}
	e := newEdit(tx, state.Iteration)
	for key, record := range scan(beliefsBucket.in(tx), nil, nil) {
		b, err := decodeBelief(key, record)
		if err != nil {
			return err
		}
		if b.Origin != OriginSeed {
			e.remove(b, "it was learned from the sample")
		}
	}
	state.Basis = Basis{}
	return errors.Join(e.finish(), replaceAll(overruledBucket.in(tx), nil), replaceModels(tx, Outcome{}), replaceProposals(tx, nil, 0),
		replaceAliases(tx, nil), putJSON(metaBucket.in(tx), stateKey, state))
}

type proposal struct {
	key    []byte
	belief *Belief
}

// sortProposals orders the beliefs by key. Of a fact given twice it keeps the
// stronger.
func sortProposals(beliefs []Belief) []proposal {
	proposals := make([]proposal, 0, len(beliefs))
	for i := range beliefs {
		if b := &beliefs[i]; b.Validate() == nil {
			proposals = append(proposals, proposal{b.key(), b})
		}
	}
	slices.SortFunc(proposals, func(x, y proposal) int {
		if order := bytes.Compare(x.key, y.key); order != 0 {
			return order
		}
		return bytes.Compare(rankKey(nil, x.belief), rankKey(nil, y.belief))
	})
	return slices.CompactFunc(proposals, func(x, y proposal) bool { return bytes.Equal(x.key, y.key) })
}

// judge lets the verdicts, and what has changed since a pass began, outrank its beliefs.
type judge struct {
	*edit
	verdicts    map[string]*Verdict
	judgedSince map[string]bool
	outdated    bool
}

func newJudge(e *edit, basis Basis) (*judge, error) {
	log, err := readRenamedLog(e.tx)
	return &judge{e, log.rulings(), log.judgedSince(basis.LastVerdict), basis.outdated(e.tx)}, err
}

// imported reports an import that may have come during the pass. The next one,
// which is then due, decides.
func (j *judge) imported(old *Belief) bool {
	return j.outdated && old != nil && old.Promoted && old.Origin == OriginImported
}

func (j *judge) propose(p proposal, old *Belief) {
	b := *p.belief
	if b.Iteration = 0; !b.Promoted && j.imported(old) {
		return
	}
	if len(j.verdicts)+len(j.judgedSince) > 0 {
		anchor := b.anchor()
		verdict := j.verdicts[string(anchor)]
		if j.judgedSince[string(anchor)] && (old != nil || verdict == nil) {
			return
		}
		b = overrule(b, verdict)
	}
	j.set(p.key, old, b)
}

// withdraw removes a stored belief that the pass no longer holds.
func (j *judge) withdraw(old Belief) error {
	if j.judgedSince[string(old.anchor())] || j.imported(&old) {
		return nil
	}
	reason := "the documents, seeds and verdicts no longer support it"
	now, err := rename(j.tx, old.Fact)
	if now != old.Fact {
		reason = "its names were merged, which makes it “" + now.String() + "”"
	}
	j.remove(old, reason)
	return err
}

// replaceBeliefs walks the stored beliefs and the proposals side by side.
func (e *edit) replaceBeliefs(proposals []proposal, keep func(Fact) bool, basis Basis) error {
	j, err := newJudge(e, basis)
	if err != nil {
		return err
	}
	visited := 0
	for key, record := range scan(beliefsBucket.in(e.tx), nil, nil) {
		for ; len(proposals) > 0 && bytes.Compare(proposals[0].key, key) < 0; proposals = proposals[1:] {
			j.propose(proposals[0], nil)
		}
		old, err := decodeBelief(key, record)
		switch {
		case err != nil:
		case len(proposals) > 0 && bytes.Equal(proposals[0].key, key):
			j.propose(proposals[0], &old)
			proposals = proposals[1:]
		case keep == nil || !keep(old.Fact):
			err = j.withdraw(old)
		}
		if err != nil {
			return err
		}
		if visited++; visited%releaseEvery == 0 {
			releasePages(e.tx)
		}
	}
	for _, p := range proposals {
		j.propose(p, nil)
	}
	return e.finish()
}

func (p *Pattern) key() []byte { return fieldsKey(p.Predicate, p.View, p.Key) }

func replaceModels(tx *bolt.Tx, outcome Outcome) (err error) {
	patterns := make(map[string][]byte, len(outcome.Patterns))
	for _, p := range outcome.Patterns {
		p.Precision = float64(percent(p.Precision)) / 100
		if key := p.key(); len(key) <= MaxFactBytes {
			if patterns[string(key)], err = json.Marshal(p); err != nil {
				return err
			}
		}
	}
	states := make(map[string][]byte, len(outcome.Predicates))
	for _, p := range outcome.Predicates {
		p.Precision = float64(percent(p.Precision)) / 100
		if states[string(fieldsKey(p.Predicate))], err = json.Marshal(p); err != nil {
			return err
		}
	}
	if err := replaceAll(patternsBucket.in(tx), patterns); err != nil {
		return err
	}
	return replaceAll(predicatesBucket.in(tx), states)
}

// Patterns returns what the views have learned for a predicate, or for all if
// it is empty: the most precise first, then the best attested.
func (r Reader) Patterns(predicate string) ([]Pattern, error) {
	var prefix []byte
	if predicate != "" {
		prefix = fieldsKey(predicate)
	}
	patterns, err := read(r, func(tx *bolt.Tx) ([]Pattern, error) {
		return listJSON[Pattern](patternsBucket.in(tx), prefix)
	})
	slices.SortStableFunc(patterns, func(x, y Pattern) int {
		return cmp.Or(cmp.Compare(y.Precision, x.Precision), cmp.Compare(y.Positive, x.Positive))
	})
	return patterns, err
}

// Predicates returns the learner's account of each predicate, by name.
func (r Reader) Predicates() ([]PredicateState, error) {
	return read(r, func(tx *bolt.Tx) ([]PredicateState, error) {
		return listJSON[PredicateState](predicatesBucket.in(tx), nil)
	})
}
