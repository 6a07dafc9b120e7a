package daemon

import (
	"errors"
	"fmt"
	"slices"

	"nell/kb"
	"nell/ontology"
	"nell/ontology/extend"
)

// decision is a stored decision that can recognise its proposal.
type decision struct {
	kb.Decision
	identity extend.Identity
}

// holdsFor takes an acceptance by name alone. The proposers know the predicate
// by now, and what shares its members may be a kind of it.
func (d *decision) holdsFor(p *kb.Proposal) bool {
	return p.Name == d.Proposal.Name || d.Action != kb.Accepted && !slices.Contains(d.Besides, p.Name) && d.identity.Matches(p)
}

type decisions []decision

// readDecisions leaves out an acceptance whose predicate has since been removed.
func readDecisions(store kb.Reader, o *ontology.Ontology) (all decisions, err error) {
	stored, err := store.Decisions()
	for i, d := range stored {
		if d.Action != kb.Accepted || o.Has(d.Name) {
			all = append(all, decision{d, extend.Identify(&stored[i].Proposal)})
		}
	}
	return all, err
}

// on returns the decision that holds for a proposal, or nil. One that closes it
// outranks a renaming.
func (all decisions) on(p *kb.Proposal) (found *kb.Decision) {
	for i := range all {
		if d := &all[i]; d.holdsFor(p) && (found == nil || found.Action == kb.Renamed) {
			found = &d.Decision
		}
	}
	return found
}

func (all decisions) closes(p *kb.Proposal) bool {
	d := all.on(p)
	return d != nil && d.Action != kb.Renamed
}

// withProposal returns an ontology file with one more predicate.
func (d *Daemon) withProposal(text []byte, p *kb.Proposal) ([]byte, *ontology.Ontology, error) {
	e, err := d.editor(text)
	if err != nil {
		return nil, nil, err
	}
	_, isCategory := e.Category(p.Name)
	if _, isRelation := e.Relation(p.Name); isCategory || isRelation {
		return nil, nil, fmt.Errorf("%w: it has a predicate called %s", ErrOntologyConflict, p.Name)
	}
	extend.Declare(e, p)
	return e.Result()
}

// AcceptProposal writes a proposal into the ontology, under newName unless that
// is empty. It is then learned like any other predicate.
func (d *Daemon) AcceptProposal(who, name, newName string) (Proposal, error) {
	return d.decide(who, name, newName, kb.Accepted, func(p *Proposal) error {
		return d.ChangeOntology(func(current []byte) ([]byte, error) {
			text, _, err := d.withProposal(current, &p.Proposal)
			return text, err
		}, nil)
	})
}

// RenameProposal gives a proposal a name that it keeps from pass to pass.
func (d *Daemon) RenameProposal(who, name, newName string) (Proposal, error) {
	if ontology.Identifier(newName) == "" {
		return Proposal{}, errors.New("give the new name")
	}
	return d.decide(who, name, newName, kb.Renamed, func(p *Proposal) error {
		_, _, err := d.withProposal(d.OntologyFile().Text, &p.Proposal)
		return err
	})
}

// RejectProposal keeps a proposal away, and erases its trial if it has one.
func (d *Daemon) RejectProposal(who, name string) (Proposal, error) {
	return d.decide(who, name, "", kb.Rejected, func(*Proposal) error { return nil })
}

// RestoreProposal takes a rejection back.
func (d *Daemon) RestoreProposal(who, name string) (Proposal, error) {
	return d.decide(who, name, "", kb.Renamed, func(p *Proposal) error {
		if p.Status != ProposalRejected {
			return fmt.Errorf("%s is not rejected", p.Name)
		}
		return nil
	})
}

// decide records an action, once apply has done the rest for the proposal under
// its new name.
func (d *Daemon) decide(who, name, newName string, action kb.Action, apply func(*Proposal) error) (Proposal, error) {
	d.deciding.Lock()
	defer d.deciding.Unlock()
	all, err := d.Proposals()
	if err != nil {
		return Proposal{}, err
	}
	p, err := findProposal(all, name)
	if err != nil {
		return p, err
	}
	if p.Status == ProposalRejected && action == kb.Renamed && newName != "" {
		return p, fmt.Errorf("%s is rejected: restore it first", p.Name)
	}
	record := p.record(all)
	if newName = ontology.Identifier(newName); newName != "" {
		if other, err := findProposal(all, newName); err == nil && other.Name != p.Name {
			return p, fmt.Errorf("another proposal is called %s: choose a different name", other.Name)
		}
		p.Name = newName
	}
	if err := apply(&p); err != nil {
		return p, err
	}
	record.Action, record.Name, record.Who = action, p.Name, trainerName(who)
	if action == kb.Renamed || p.Beliefs == 0 {
		return p, d.KB.Decide(record)
	}
	return p, d.KB.Decide(record, p.proposedAs)
}

// record starts the decision on a proposal. Those that are offered beside it
// are other things, however many members they share: capitals are cities too.
func (p *Proposal) record(all []Proposal) kb.Decision {
	record := kb.Decision{ID: p.decision, Proposal: p.Proposal}
	record.Proposal.Name = p.proposedAs
	identity := extend.Identify(&record.Proposal)
	for _, other := range all {
		if other.Name = other.proposedAs; other.proposedAs != p.proposedAs && identity.Matches(&other.Proposal) {
			record.Besides = append(record.Besides, other.proposedAs)
		}
	}
	return record
}
