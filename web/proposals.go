package web

import (
	"context"
	"net/http"

	"nell/daemon"
	"nell/kb"
)

type proposalsRequest struct {
	Kind   string `query:"kind" enum:"category,relation"`
	Status string `query:"status" enum:"self-added,open,rejected" doc:"All but the rejected by default."`
	Window
}

type proposalList struct {
	Proposals []daemon.Proposal `json:"proposals"`
	Next      int               `json:"next,omitempty"`
}

type trialBeliefsRequest struct {
	Name   string `query:"name" maxLength:"4096" doc:"A self-added predicate; all by default."`
	Entity string `query:"entity" maxLength:"4096" doc:"The exact name of a subject or an object."`
	Window
}

type trialBeliefList struct {
	Beliefs []kb.Belief `json:"beliefs"`
	Next    int         `json:"next,omitempty"`
}

type decisionRequest struct {
	Name string `json:"name" maxLength:"4096"`
	Who  string `json:"who,omitempty" maxLength:"200"`
}

type namingRequest struct {
	Name    string `json:"name" maxLength:"4096"`
	NewName string `json:"new_name,omitempty" maxLength:"500"`
	Who     string `json:"who,omitempty" maxLength:"200"`
}

type decisionAnswer struct {
	// Name is the proposal's from now on.
	Name    string `json:"name"`
	Message string `json:"message"`
}

func decided(verb string, p daemon.Proposal) decisionAnswer {
	return decisionAnswer{p.Name, verb + " " + p.Name + "."}
}

func init() {
	extend(func(s *server) {
		s.link(insider, 105, "Proposals", "/proposals")
		s.page(reader, "/proposals", "proposals", s.proposals)
		s.page(reader, "/proposals/show", "proposal", s.proposal)
		endpoint(s, reader, "GET /proposals", "The self-added predicates, and the proposed ones",
			func(_ context.Context, in *proposalsRequest) (proposalList, error) {
				return listProposals(s.daemon, *in)
			})
		endpoint(s, reader, "GET /proposals/show", "One proposal, with its instances and evidence",
			func(_ context.Context, in *nameRequest) (daemon.Proposal, error) { return s.daemon.Proposal(in.Name) })
		endpoint(s, reader, "GET /proposals/beliefs", "The beliefs of self-added predicates",
			func(_ context.Context, in *trialBeliefsRequest) (trialBeliefList, error) { return s.trialBeliefs(*in) })
		s.decisionEndpoints()
	})
}

func (s *server) decisionEndpoints() {
	endpoint(s, trainer, "POST /proposals/accept", "Write a proposal into the ontology, perhaps under a new name",
		func(_ context.Context, in *struct{ Body namingRequest }) (decisionAnswer, error) {
			p, err := s.daemon.AcceptProposal(in.Body.Who, in.Body.Name, in.Body.NewName)
			return decided("Accepted", p), err
		})
	endpoint(s, trainer, "POST /proposals/rename", "Rename a proposal",
		func(_ context.Context, in *struct{ Body namingRequest }) (decisionAnswer, error) {
			p, err := s.daemon.RenameProposal(in.Body.Who, in.Body.Name, in.Body.NewName)
			return decided("It is now", p), err
		})
	endpoint(s, trainer, "POST /proposals/reject", "Keep a proposal away, and take back its trial",
		func(_ context.Context, in *struct{ Body decisionRequest }) (decisionAnswer, error) {
			p, err := s.daemon.RejectProposal(in.Body.Who, in.Body.Name)
			return decided("Rejected", p), err
		})
	endpoint(s, trainer, "POST /proposals/restore", "Take a rejection back",
		func(_ context.Context, in *struct{ Body decisionRequest }) (decisionAnswer, error) {
			p, err := s.daemon.RestoreProposal(in.Body.Who, in.Body.Name)
			return decided("Restored", p), err
		})
}

func listProposals(d *daemon.Daemon, in proposalsRequest) (list proposalList, err error) {
	all, err := d.SelectProposals(in.Kind, in.Status)
	list.Proposals, list.Next = cut(all, in.Window)
	for i, p := range list.Proposals {
		list.Proposals[i] = p.Brief()
	}
	return list, err
}

func (s *server) trialBeliefs(in trialBeliefsRequest) (list trialBeliefList, _ error) {
	list.Beliefs = []kb.Belief{}
	passed := 0
	for b, err := range s.daemon.TrialBeliefs(daemon.TrialFilter{Proposal: in.Name, Entity: in.Entity}) {
		switch passed++; {
		case err != nil:
			return list, err
		case passed > in.After+in.Limit:
			list.Next = in.After + in.Limit
			return list, nil
		case passed > in.After:
			list.Beliefs = append(list.Beliefs, b)
		}
	}
	return list, nil
}

type proposalsPage struct {
	Shown []daemon.Proposal
	Next  int
	// Counts has the size of each tab, by status, and by kind for the open ones.
	Counts map[string]int
}

func (s *server) proposals(r *http.Request) (any, error) {
	all, err := s.daemon.Proposals()
	if err != nil {
		return nil, err
	}
	page := proposalsPage{Counts: map[string]int{}}
	for _, p := range all {
		if page.Counts[p.Status]++; p.Status != daemon.ProposalRejected {
			page.Counts[p.Kind]++
			page.Counts["all"]++
		}
	}
	all, err = s.daemon.SelectProposals(r.FormValue("kind"), r.FormValue("status"))
	page.Shown, page.Next = cut(all, Window{Limit: pageSize / 2, After: number(r, "after")})
	return page, err
}

type proposalPage struct {
	daemon.Proposal
	Learned []kb.Belief
	Next    int
}

func (s *server) proposal(r *http.Request) (any, error) {
	p, err := s.daemon.Proposal(r.FormValue("name"))
	if err != nil {
		return nil, err
	}
	learned, err := s.trialBeliefs(trialBeliefsRequest{Name: p.Name, Entity: r.FormValue("entity"), Window: window(r)})
	return proposalPage{p, learned.Beliefs, learned.Next}, err
}

// firstQuote returns the first sentence in a belief's evidence, or nil.
func firstQuote(b kb.Belief) *kb.Witness {
	for _, e := range b.Evidence {
		for i := range e.Witnesses {
			if e.Witnesses[i].Quote != "" {
				return &e.Witnesses[i]
			}
		}
	}
	return nil
}

type proposalArguments struct {
	Name  string `json:"name,omitempty" jsonschema:"one proposal, to get its instances and evidence"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most proposals; 20 by default"`
	After int    `json:"after,omitempty" jsonschema:"the next of the page before"`
}

func (a *proposalArguments) answer(d *daemon.Daemon) (any, error) {
	if a.Name != "" {
		return d.Proposal(a.Name)
	}
	return listProposals(d, proposalsRequest{Window: Window{Limit: toolLimit(a.Limit), After: max(a.After, 0)}})
}
