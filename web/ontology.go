package web

import (
	"context"
	"net/http"

	"nell/daemon"
)

type undeclareRequest struct {
	Name    string `query:"name" required:"true"`
	Version string `query:"version" required:"true"`
}

func init() {
	extend(func(s *server) {
		s.link(reader, 10, "Ontology", "/ontology")
		s.page(reader, "/ontology", "ontology", s.ontology)
		s.page(trainer, "/ontology/edit", "declare", s.declare)
		endpoint(s, insider, "GET /ontology/declaration", "A predicate as the ontology file declares it, with its version",
			func(_ context.Context, in *nameRequest) (daemon.Draft, error) { return s.daemon.Draft(in.Name) })
		endpoint(s, trainer, "POST /ontology/declaration", "Add a predicate, or replace the given version of one",
			func(_ context.Context, in *struct{ Body daemon.Draft }) (daemon.Draft, error) {
				if err := s.daemon.Declare(in.Body); err != nil {
					return daemon.Draft{}, err
				}
				return s.daemon.Draft(in.Body.Name)
			})
		endpoint(s, trainer, "POST /ontology/suggestions", "Suggest seeds for a category from the corpus", s.suggest)
		endpoint(s, trainer, "DELETE /ontology/declaration", "Remove a predicate",
			func(_ context.Context, in *undeclareRequest) (done, error) {
				return done{"Removed " + in.Name + "."}, s.daemon.Undeclare(in.Name, in.Version)
			})
	})
}

type suggestionRequest struct {
	Names    []string `json:"names,omitempty" maxItems:"100" doc:"Nouns that text uses for the category."`
	Examples []string `json:"examples,omitempty" maxItems:"10000"`
	Limit    int      `json:"limit,omitempty" default:"24" minimum:"1" maximum:"200"`
}

type suggestionList struct {
	Suggestions []string `json:"suggestions"`
}

func (s *server) suggest(ctx context.Context, in *struct{ Body suggestionRequest }) (list suggestionList, err error) {
	list.Suggestions, err = s.daemon.SuggestSeeds(ctx, in.Body.Names, in.Body.Examples, in.Body.Limit)
	return list, err
}

type treeNode struct {
	*daemon.Predicate
	Children []*treeNode
	// Also names its further parents: it stands under the first.
	Also []string
}

type ontologyPage struct {
	Roots     []*treeNode
	Relations []daemon.Predicate
	// Categories is their number.
	Categories int
	SelfAdded  []daemon.Proposal
}

func (s *server) ontology(*http.Request) (any, error) {
	all, err := s.daemon.Predicates()
	var page ontologyPage
	nodes := map[string]*treeNode{}
	for i, p := range all {
		if p.Kind == "category" {
			nodes[p.Name] = &treeNode{Predicate: &all[i]}
		}
	}
	for _, p := range all {
		switch node := nodes[p.Name]; {
		case node == nil:
			page.Relations = append(page.Relations, p)
		case len(p.Parents) == 0:
			page.Roots = append(page.Roots, node)
		default:
			parent := nodes[p.Parents[0]]
			parent.Children, node.Also = append(parent.Children, node), p.Parents[1:]
		}
	}
	if page.Categories = len(nodes); err == nil {
		page.SelfAdded, err = s.daemon.SelectProposals("", daemon.ProposalSelfAdded)
	}
	return page, err
}

type declarePage struct {
	daemon.Draft
	Categories []string
	// File is the user's ontology file, if there is one.
	File string
}

func (s *server) declare(r *http.Request) (_ any, err error) {
	page := declarePage{File: s.daemon.OntologyFile().Path}
	for _, c := range s.daemon.Ontology().Categories {
		page.Categories = append(page.Categories, c.Name)
	}
	if page.Kind = "category"; r.FormValue("kind") == "relation" {
		page.Kind = "relation"
	}
	if name := r.FormValue("name"); name != "" {
		page.Draft, err = s.daemon.Draft(name)
	}
	return page, err
}
