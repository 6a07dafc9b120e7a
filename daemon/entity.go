package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nell/kb"
	"nell/kb/export"
	"nell/ontology"
	"nell/text"
)

// Matches is what a search finds.
type Matches struct {
	Predicates []PredicateMatch `json:"predicates"`
	Entities   []EntityMatch    `json:"entities"`
}

// PredicateMatch is a category or a relation.
type PredicateMatch struct {
	Name string `json:"name"`
	Kind string `json:"kind" enum:"category,relation"`
}

// EntityMatch is a name, with the categories of all its senses.
type EntityMatch struct {
	kb.Name
	Categories []string `json:"categories"`
	// OtherNames leaves out those that are only other spellings.
	OtherNames []string `json:"other_names,omitempty"`
}

// Search finds the predicates and names in which a word starts with what was
// typed, blind to case and accents.
func (d *Daemon) Search(typed string, limit int) (Matches, error) {
	found := Matches{Predicates: matchPredicates(d.Ontology(), typed, limit), Entities: []EntityMatch{}}
	names, err := d.KB.Search(typed, limit)
	if err != nil {
		return found, err
	}
	for _, name := range names {
		page, err := d.KB.Find(kb.Query{Subject: name.Name, Predicate: kb.IsA})
		if err != nil {
			return found, err
		}
		match := EntityMatch{Name: name, Categories: []string{}}
		for _, b := range page.Beliefs {
			match.Categories = append(match.Categories, b.Object.Name)
		}
		aliases, err := d.KB.Aliases(name.Name)
		if err != nil {
			return found, err
		}
		for _, a := range aliases {
			if a.Ground != kb.GroundSpelling {
				match.OtherNames = append(match.OtherNames, a.Name)
			}
		}
		found.Entities = append(found.Entities, match)
	}
	return found, nil
}

func matchPredicates(o *ontology.Ontology, typed string, limit int) []PredicateMatch {
	matches, wanted := []PredicateMatch{}, "_"+ontology.Key(text.Fold(typed))
	try := func(name, kind string) {
		if wanted != "_" && strings.Contains("_"+strings.ReplaceAll(text.Fold(name), "-", "_"), wanted) {
			matches = append(matches, PredicateMatch{name, kind})
		}
	}
	for _, c := range o.Categories {
		try(c.Name, kindCategory)
	}
	for _, r := range o.Relations {
		try(r.Name, kindRelation)
	}
	slices.SortStableFunc(matches, func(x, y PredicateMatch) int { return cmp.Compare(len(x.Name), len(y.Name)) })
	return matches[:min(limit, len(matches))]
}

// Profile is what the knowledge base holds under one name.
type Profile struct {
	Names
	// Spellings are other stored names that differ in case, accents or punctuation.
	Spellings  []string    `json:"spellings"`
	Senses     []Sense     `json:"senses"`
	Candidates []kb.Belief `json:"candidates"`
}

// Sense is one thing that a name means.
type Sense struct {
	// Sense is empty for the first.
	Sense      string       `json:"sense"`
	Categories []kb.Belief  `json:"categories"`
	Relations  []Neighbours `json:"relations"`
}

// Neighbours are the beliefs of one relation with an entity on one side.
type Neighbours struct {
	Predicate string `json:"predicate"`
	// Incoming means that the entity is their object. A symmetric relation has
	// one list, not incoming, whichever way its beliefs are stored.
	Incoming bool        `json:"incoming"`
	Beliefs  []kb.Belief `json:"beliefs"`
	// More means that Beliefs has only some of them.
	More bool `json:"more"`
}

// A profile is one screen however well connected its entity is; Beliefs pages
// through the rest.
const (
	maxNeighbours        = 20
	maxProfileCandidates = 30
	maxOutgoing          = 2000
)

// Profile describes a thing by any of its names or ids as it was typed, or fails with kb.ErrNotFound.
func (d *Daemon) Profile(typed string) (*Profile, error) {
	verdicts, err := d.NameVerdicts()
	if err != nil {
		return nil, err
	}
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	identified, err := export.NameOfID(view.Reader, d.Ontology(), typed)
	if err != nil {
		return nil, err
	}
	names, err := view.Resolve(cmp.Or(identified, ontology.CleanName(typed)))
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the name %.200q: %w in any belief or candidate", typed, kb.ErrNotFound)
	}
	p := &Profile{Spellings: []string{}, Senses: []Sense{}, Candidates: []kb.Belief{}}
	if p.Names, err = namesOf(view.Reader, names[0].Name, verdicts); err != nil {
		return nil, err
	}
	for _, other := range names[1:] {
		p.Spellings = append(p.Spellings, other.Name)
	}
	outgoing, err := view.Find(kb.Query{Subject: p.Name, Status: kb.Both, At: kb.Always, Limit: maxOutgoing})
	if err != nil {
		return nil, err
	}
	for _, b := range outgoing.Beliefs {
		p.add(b, b.Subject.Sense, false)
	}
	for _, r := range d.Ontology().Relations {
		if r.Literal() {
			continue
		}
		incoming, err := view.Find(kb.Query{Predicate: r.Name, Object: p.Name, At: kb.Always, Limit: maxNeighbours + 1})
		if err != nil {
			return nil, err
		}
		for _, b := range incoming.Beliefs {
			p.add(b, b.Object.Sense, !r.Symmetric)
		}
	}
	p.trim()
	return p, nil
}

// add files a belief under the entity's sense in it.
func (p *Profile) add(b kb.Belief, senseID string, incoming bool) {
	if !b.Promoted {
		p.Candidates = append(p.Candidates, b)
		return
	}
	i := slices.IndexFunc(p.Senses, func(s Sense) bool { return s.Sense == senseID })
	if i < 0 {
		i, p.Senses = len(p.Senses), append(p.Senses, Sense{senseID, []kb.Belief{}, []Neighbours{}})
	}
	sense := &p.Senses[i]
	if b.Predicate == kb.IsA {
		sense.Categories = append(sense.Categories, b)
		return
	}
	i = slices.IndexFunc(sense.Relations, func(n Neighbours) bool { return n.Predicate == b.Predicate && n.Incoming == incoming })
	if i < 0 {
		i, sense.Relations = len(sense.Relations), append(sense.Relations, Neighbours{Predicate: b.Predicate, Incoming: incoming})
	}
	sense.Relations[i].Beliefs = append(sense.Relations[i].Beliefs, b)
}

// trim keeps the surest of each list, the present before the past.
func (p *Profile) trim() {
	rank := func(b kb.Belief) float64 {
		if b.Held.Past {
			return b.Confidence - 1
		}
		return b.Confidence
	}
	surest := func(beliefs []kb.Belief, n int) []kb.Belief {
		slices.SortStableFunc(beliefs, func(x, y kb.Belief) int { return cmp.Compare(rank(y), rank(x)) })
		return beliefs[:min(len(beliefs), n)]
	}
	p.Candidates = surest(p.Candidates, maxProfileCandidates)
	slices.SortFunc(p.Senses, func(x, y Sense) int { return cmp.Compare(x.Sense, y.Sense) })
	for _, sense := range p.Senses {
		for i, group := range sense.Relations {
			sense.Relations[i].Beliefs, sense.Relations[i].More = surest(group.Beliefs, maxNeighbours), len(group.Beliefs) > maxNeighbours
		}
	}
}
