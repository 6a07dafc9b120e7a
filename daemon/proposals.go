package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"nell/kb"
	"nell/kb/export"
	"nell/ontology"
	"nell/ontology/extend"
)

// Where a proposal stands.
const (
	ProposalSelfAdded = string(kb.OriginSelfAdded)
	ProposalOpen      = "open"
	ProposalRejected  = string(kb.Rejected)
)

// Proposal is a proposed predicate as people see it.
type Proposal struct {
	kb.Proposal
	Kind   string `json:"kind" enum:"category,relation"`
	Status string `json:"status" enum:"self-added,open,rejected"`
	// Beliefs is how many it has learned on trial.
	Beliefs    int       `json:"beliefs,omitempty"`
	RejectedBy string    `json:"rejected_by,omitempty"`
	RejectedAt time.Time `json:"rejected_at,omitzero"`

	// proposedAs is the proposer's name for it, under which its trial is stored.
	proposedAs string
	decision   uint64
}

func newProposal(p kb.Proposal, status string) Proposal {
	shown := Proposal{Proposal: p, Kind: kindCategory, Status: status, proposedAs: p.Name}
	if p.IsRelation() {
		shown.Kind = kindRelation
	}
	return shown
}

// Brief leaves out what makes a list of proposals long.
func (p Proposal) Brief() Proposal {
	p.Members, p.Pairs, p.Evidence = nil, nil, nil
	return p
}

// Proposals returns the self-added predicates, then the open proposals, best
// first, and then the rejected ones. The caller must not change them.
func (d *Daemon) Proposals() ([]Proposal, error) { return d.memos.proposals.get(d, d.listProposals) }

// SelectProposals returns those of one kind and status. An empty kind means
// both, and an empty status all but the rejected.
func (d *Daemon) SelectProposals(kind, status string) ([]Proposal, error) {
	all, err := d.Proposals()
	return slices.DeleteFunc(append([]Proposal{}, all...), func(p Proposal) bool {
		return kind != "" && p.Kind != kind || p.Status != status && (status != "" || p.Status == ProposalRejected)
	}), err
}

func (d *Daemon) listProposals() ([]Proposal, error) {
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	o := d.Ontology()
	stored, err := view.Proposals()
	if err != nil {
		return nil, err
	}
	decided, err := readDecisions(view.Reader, o)
	if err != nil {
		return nil, err
	}
	all, used := []Proposal{}, map[uint64]bool{}
	for _, s := range stored {
		p, decision := newProposal(s.Proposal, ProposalOpen), decided.on(&s.Proposal)
		if decision != nil && decision.Action != kb.Renamed {
			continue
		}
		// A new name goes to one proposal: the original, while that is offered.
		original := func(other kb.Proposed) bool { return other.Name == decision.Proposal.Name }
		if decision != nil && !used[decision.ID] && (original(s) || !slices.ContainsFunc(stored, original)) {
			p.Name, p.decision, used[decision.ID] = decision.Name, decision.ID, true
		}
		if p.Beliefs = s.Learned; p.Beliefs > 0 {
			p.Status = ProposalSelfAdded
		}
		if extend.Fits(&p.Proposal, o) {
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(a, b Proposal) int {
		return cmp.Or(min(b.Beliefs, 1)-min(a.Beliefs, 1), cmp.Compare(b.Score, a.Score))
	})
	for _, decision := range slices.Backward(decided) {
		if decision.Action == kb.Rejected {
			p := newProposal(decision.Proposal, ProposalRejected)
			p.Name, p.decision, p.RejectedBy, p.RejectedAt = decision.Name, decision.ID, decision.Who, decision.When
			all = append(all, p)
		}
	}
	return all, nil
}

// Proposal returns the proposal of that name.
func (d *Daemon) Proposal(name string) (Proposal, error) {
	all, err := d.Proposals()
	if err != nil {
		return Proposal{}, err
	}
	return findProposal(all, name)
}

func findProposal(all []Proposal, name string) (Proposal, error) {
	if i := slices.IndexFunc(all, func(p Proposal) bool { return ontology.Key(p.Name) == ontology.Key(name) }); i >= 0 {
		return all[i], nil
	}
	return Proposal{}, fmt.Errorf("the proposal %q: %w; `nell proposals` lists them", name, kb.ErrNotFound)
}

// pointToProposal rewords the error of an unknown predicate, if that is one of
// the proposals. Any other error it returns as it is.
func (d *Daemon) pointToProposal(err error) error {
	var unknown *ontology.UnknownError
	if !errors.As(err, &unknown) {
		return err
	}
	switch p, _ := d.Proposal(unknown.Name); p.Status {
	case ProposalOpen:
		return fmt.Errorf("%s is only proposed: accept it, with `nell proposals accept %[1]s` or on the Proposals page, and it will be learned", p.Name)
	case ProposalSelfAdded:
		return fmt.Errorf("%s is self-added, and its beliefs are kept apart until you accept it, with `nell proposals accept %[1]s` or on the Proposals page; "+
			"`nell proposals beliefs %[1]s` lists them", p.Name)
	}
	return err
}

// BeliefsOnTrial counts the beliefs of the self-added predicates.
func (d *Daemon) BeliefsOnTrial() (n int, err error) {
	all, err := d.Proposals()
	for _, p := range all {
		n += p.Beliefs
	}
	return n, err
}

// TrialFilter picks self-added beliefs. An empty field takes all.
type TrialFilter struct {
	// Proposal is a proposal's name, and Entity that of a subject or an object.
	Proposal, Entity string
}

// TrialBeliefs yields the beliefs of the self-added predicates.
func (d *Daemon) TrialBeliefs(filter TrialFilter) iter.Seq2[kb.Belief, error] {
	return func(yield func(kb.Belief, error) bool) {
		if err := d.eachTrialBelief(filter, func(b kb.Belief) bool { return yield(b, nil) }); err != nil {
			yield(kb.Belief{}, err)
		}
	}
}

func (d *Daemon) eachTrialBelief(filter TrialFilter, visit func(kb.Belief) bool) error {
	all, err := d.Proposals()
	if err == nil && filter.Proposal != "" {
		var one Proposal
		one, err = findProposal(all, filter.Proposal)
		all = []Proposal{one}
	}
	if err != nil {
		return err
	}
	for _, p := range all {
		if p.Status != ProposalSelfAdded {
			continue
		}
		for b, err := range d.KB.TrialBeliefs(p.proposedAs, filter.Entity) {
			if p.IsRelation() {
				b.Predicate = p.Name
			} else {
				b.Object.Name = p.Name
			}
			if err != nil || !visit(b) {
				return err
			}
		}
	}
	return nil
}

// ExportTrials writes self-added beliefs as tsv, csv or jsonl. The other formats
// describe the ontology, which has no such predicates.
func (d *Daemon) ExportTrials(w io.Writer, formatName, proposal string) error {
	format, err := export.Lookup(formatName)
	if err != nil || !slices.Contains([]string{"tsv", "csv", "jsonl"}, format.Name) {
		return fmt.Errorf("%w: self-added beliefs come as tsv, csv or jsonl", ErrBadExport)
	}
	if proposal != "" {
		if _, err := d.Proposal(proposal); err != nil {
			return err
		}
	}
	return format.Write(w, export.Source{Ontology: d.Ontology(), Beliefs: d.TrialBeliefs(TrialFilter{Proposal: proposal})})
}
