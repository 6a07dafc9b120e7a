package kb

// Proposal is a category or relation that the corpus suggests and the ontology
// lacks. It is a relation if it has a Domain.
type Proposal struct {
	// Name is readable, and fit for an ontology file: river_flows_through_city.
	Name string `json:"name"`
	// Reason says in a sentence why it is proposed, with the counts behind it.
	Reason string `json:"reason"`
	// Score, from 0 to 1, ranks proposals of one kind.
	Score float64 `json:"score"`
	// Sound means that it passes the strict test of validity, and so may be
	// added on trial without a person.
	Sound bool `json:"sound"`

	// Names are a category's class nouns, or the words that signal a relation.
	Names []string `json:"names,omitempty"`
	// Patterns have the form of seed patterns.
	Patterns []string `json:"patterns,omitempty"`

	// Parents and Overlaps place a category among those of the ontology.
	Parents  []string `json:"parents,omitempty"`
	Overlaps []string `json:"overlaps,omitempty"`
	Seeds    []string `json:"seeds,omitempty"`

	Domain            string      `json:"domain,omitempty"`
	Range             string      `json:"range,omitempty"`
	SeedPairs         [][2]string `json:"seed_pairs,omitempty"`
	Functional        bool        `json:"functional,omitempty"`
	InverseFunctional bool        `json:"inverse_functional,omitempty"`
	Symmetric         bool        `json:"symmetric,omitempty"`

	// Members of a category, or Pairs of a relation, are the instances found so
	// far, surest first, with the seeds among them. A proposal is known again by
	// them, whatever its name.
	Members []string    `json:"members,omitempty"`
	Pairs   [][2]string `json:"pairs,omitempty"`
	// Evidence quotes a few sentences that state instances.
	Evidence []Witness `json:"evidence,omitempty"`
}

// IsRelation tells a relation from a category.
func (p *Proposal) IsRelation() bool { return p.Domain != "" }
