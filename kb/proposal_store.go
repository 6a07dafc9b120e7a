package kb

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Proposals and their trials lie apart from the beliefs, and nothing here
// touches the Inputs. So nothing that reads or learns beliefs can meet them.
var (
	proposalsBucket  = newBucket("proposals") // rank: Proposed as JSON
	trialsBucket     = newBucket("trials")    // proposal's name, fact: the whole belief
	decisionsBucket  = newBucket("decisions") // number: Decision as JSON
	proposalsMarkKey = []byte("proposals")
)

// Proposed is a Proposal with the outcome of its trial, if it has one.
type Proposed struct {
	Proposal
	// Learned is how many beliefs its trial gave, and 0 if it is not on trial.
	Learned int `json:"learned,omitempty"`
	// Beliefs are given to SetProposals, and read with TrialBeliefs.
	Beliefs []Belief `json:"-"`
}

// SetProposals replaces the proposals and their trials. ProposedFor then returns
// the mark. Of the basis, only the Revision and Sample count.
func (s *Store) SetProposals(proposals []Proposed, basis Basis, mark uint64) error {
	return s.update(func(tx *bolt.Tx) error {
		if err := keepCurrent(tx, nil, basis); err != nil {
			return err
		}
		if err := replaceProposals(tx, proposals, mark); err != nil || basis.Revision == metaBucket.in(tx).Sequence() {
			return err
		}
		return retractProposals(tx, &Contents{Documents: readLiveDocuments(tx)})
	})
}

func replaceProposals(tx *bolt.Tx, proposals []Proposed, mark uint64) error {
	trials := map[string][]byte{}
	if err := replaceAll(proposalsBucket.in(tx), nil); err != nil {
		return err
	}
	for rank, p := range proposals {
		p.Learned = 0
		for i := range p.Beliefs {
			if b := &p.Beliefs[i]; b.Validate() == nil {
				trials[string(append(fieldsKey(p.Name), b.key()...))] = encodeWhole(b)
				p.Learned++
			}
		}
		if err := putJSON(proposalsBucket.in(tx), numberKey(uint64(rank)), p); err != nil {
			return err
		}
	}
	return errors.Join(replaceAll(trialsBucket.in(tx), trials), putJSON(metaBucket.in(tx), proposalsMarkKey, mark))
}

// ProposedFor returns the mark of the stored proposals, or 0.
func (r Reader) ProposedFor() (uint64, error) {
	return read(r, func(tx *bolt.Tx) (mark uint64, err error) {
		err = orZero(getJSON(metaBucket.in(tx), proposalsMarkKey, &mark))
		return mark, err
	})
}

// Proposals returns the proposals in their order, whatever was decided of them.
func (r Reader) Proposals() ([]Proposed, error) {
	return read(r, func(tx *bolt.Tx) ([]Proposed, error) { return listJSON[Proposed](proposalsBucket.in(tx), nil) })
}

// TrialBeliefs yields the beliefs of a proposal's trial, in the order of their
// subjects: all, or those that name an entity.
func (r Reader) TrialBeliefs(name, entity string) iter.Seq2[Belief, error] {
	prefix, field := fieldsKey(name), append([]byte{0}, fieldsKey(entity)...)
	return stream(r, func(tx *bolt.Tx, yield func(Belief) bool) error {
		for key, data := range scan(trialsBucket.in(tx), prefix, nil) {
			if entity != "" && !bytes.Contains(key, field) {
				continue
			}
			b, err := decodeWhole(key[len(prefix):], data)
			names := entity == "" || b.Subject.Name == entity || b.Object.Kind == KindEntity && b.Object.Name == entity
			if err != nil || names && !yield(b) {
				return err
			}
		}
		return nil
	})
}

// editProposals stores each proposal that change reports to have changed.
func editProposals(tx *bolt.Tx, change func(*Proposed) bool) error {
	proposals, err := listJSON[Proposed](proposalsBucket.in(tx), nil)
	for rank := 0; rank < len(proposals) && err == nil; rank++ {
		if change(&proposals[rank]) {
			err = putJSON(proposalsBucket.in(tx), numberKey(uint64(rank)), proposals[rank])
		}
	}
	return err
}

// retractProposals removes the quotes of withdrawn documents.
func retractProposals(tx *bolt.Tx, contents *Contents) error {
	var writes batch
	for key, data := range scan(trialsBucket.in(tx), nil, nil) {
		b, err := decodeWhole(key[bytes.IndexByte(key, 0)+1:], data)
		if err != nil {
			return err
		}
		var changed bool
		if b.Evidence, changed = contents.liveEvidence(b.Evidence); changed {
			writes.put(bytes.Clone(key), encodeWhole(&b))
		}
	}
	return errors.Join(writes.apply(trialsBucket.in(tx)), editProposals(tx, func(p *Proposed) bool {
		kept, changed := contents.liveEvidence([]Evidence{{Witnesses: p.Evidence}})
		p.Evidence = kept[0].Witnesses
		return changed
	}))
}

// Action is what a person has done with a proposal.
type Action string

// The actions.
const (
	Accepted Action = "accepted"
	Renamed  Action = "renamed"
	Rejected Action = "rejected"
)

// Decision is a person's last word on a proposal. It outlasts the proposal, and
// holds for any later one that is the same thing.
type Decision struct {
	// ID is 0 for a new decision. The store sets it.
	ID     uint64 `json:"id"`
	Action Action `json:"action"`
	// Name is what the person calls it, and Proposal how it stood, without quotes.
	Name     string   `json:"name"`
	Proposal Proposal `json:"proposal"`
	// Besides names the proposals that resembled it and were offered beside it.
	Besides []string  `json:"besides,omitempty"`
	Who     string    `json:"who"`
	When    time.Time `json:"when"`
}

// Decisions returns the decisions, oldest first.
func (r Reader) Decisions() ([]Decision, error) {
	return read(r, func(tx *bolt.Tx) ([]Decision, error) { return listJSON[Decision](decisionsBucket.in(tx), nil) })
}

// Decide stores a decision, in place of any with its ID, and erases the trials
// of the named proposals.
func (s *Store) Decide(d Decision, endedTrials ...string) error {
	d.Proposal.Evidence, d.When = nil, time.Now().UTC()
	return s.update(func(tx *bolt.Tx) (err error) {
		if d.ID == 0 {
			if d.ID, err = decisionsBucket.in(tx).NextSequence(); err != nil {
				return err
			}
		}
		if err := putJSON(decisionsBucket.in(tx), numberKey(d.ID), d); err != nil || len(endedTrials) == 0 {
			return err
		}
		return endTrials(tx, endedTrials)
	})
}

func endTrials(tx *bolt.Tx, names []string) error {
	var writes batch
	for _, name := range names {
		for key := range scan(trialsBucket.in(tx), fieldsKey(name), nil) {
			writes.delete(key)
		}
	}
	return errors.Join(writes.apply(trialsBucket.in(tx)), editProposals(tx, func(p *Proposed) bool {
		p.Learned = 0
		return slices.Contains(names, p.Name)
	}))
}
