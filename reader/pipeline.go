package reader

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Task is a step of reading, for which several components compete.
type Task string

// The tasks, in the order in which they run.
const (
	EntityLinking   Task = "entity linking"
	Coreference     Task = "coreference"
	Extraction      Task = "triple extraction"
	RelationLinking Task = "relation linking"
)

// Component is one way of doing a task.
type Component struct {
	Name        string `json:"name"`
	Task        Task   `json:"task"`
	Description string `json:"description"`
	// guesses marks one that finds more than the words say, and so must have been
	// trained on texts whose facts are all listed.
	guesses bool
}

// Components is the pool.
var Components = []Component{
	{"exact", EntityLinking, "The longest words that spell a name, but for case, accents and plurals", false},
	{"fuzzy", EntityLinking, "Names that share words, initials or a value with the text, weighed by a classifier", true},
	{"sieve", Coreference, "Shortened names, then descriptions by their noun, then pronouns by agreement and salience", false},
	{"subject", Coreference, "Every pronoun stands for the subject of the document", false},
	{"verbs", Extraction, "Verb phrases between noun phrases, from the tags alone", false},
	{"clauses", Extraction, "The clauses of the dependency tree", false},
	{"nouns", Extraction, "Appositions, titles, possessives and lists of examples", false},
	{"trained", Extraction, "An extractor that `nell extractor train` made", false},
	{"pairs", Extraction, "Every two entities, with the path between them", true},
	{"names", RelationLinking, "The names and seed patterns of the ontology, and the types of the arguments", false},
	{"wordings", RelationLinking, "The same, and the wordings that have been learned", false},
	{"learned", RelationLinking, "A classifier over the context, which also ranks predicates that it never saw", true},
	{"graph", RelationLinking, "The facts that the graph already has of the two entities", true},
}

var (
	entityLinkers   = map[string]func(*Reader, *passage) []spot{"exact": (*Reader).linkExact, "fuzzy": (*Reader).linkFuzzy}
	resolvers       = map[string]func(*Reader, *discourse, *mention) *mention{"sieve": (*Reader).resolveBySieve, "subject": (*Reader).resolveToSubject}
	relationLinkers = map[string]func(*Reader, *discourse, []claim) []link{
		"names": (*Reader).linkByNames, "wordings": (*Reader).linkByWordings, "learned": (*Reader).linkLearned, "graph": (*Reader).linkKnown,
	}
)

// Pipeline names a component for each task. An empty field leaves its task out.
type Pipeline struct {
	Entities, Coreference string
	// Extractors are joined by "+".
	Extractors string
	Relations  string
}

// Default reads where no chooser has been trained.
var Default = Pipeline{"exact", "sieve", "verbs+clauses+nouns", "wordings"}

func (p Pipeline) String() string {
	return strings.Join(slices.DeleteFunc([]string{p.Entities, p.Coreference, p.Extractors, p.Relations}, func(s string) bool { return s == "" }), ",")
}

func (p Pipeline) names() []string {
	return strings.FieldsFunc(p.String(), func(r rune) bool { return r == ',' || r == '+' })
}

func (p Pipeline) uses(name string) bool { return slices.Contains(p.names(), name) }

func (p Pipeline) guesses() bool {
	return slices.ContainsFunc(Components, func(c Component) bool { return c.guesses && p.uses(c.Name) })
}

// ParsePipeline reads the names of components, in any order and letter case.
func ParsePipeline(s string) (p Pipeline, err error) {
	names := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return strings.ContainsRune(",;+ ", r) })
	var known []string
	for _, c := range Components {
		if known = append(known, c.Name); !slices.Contains(names, c.Name) {
			continue
		}
		field := map[Task]*string{EntityLinking: &p.Entities, Coreference: &p.Coreference, Extraction: &p.Extractors, RelationLinking: &p.Relations}[c.Task]
		if *field != "" && c.Task != Extraction {
			return p, fmt.Errorf("%s and %s both do %s: choose one", *field, c.Name, c.Task)
		}
		*field = strings.TrimPrefix(*field+"+"+c.Name, "+")
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return p, fmt.Errorf("there is no component %.40q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return p, nil
}

// check says why a pipeline cannot run.
func (r *Reader) check(p Pipeline) error {
	classifies := p.Relations == "learned" || p.Relations == "graph"
	switch {
	case p.uses("trained") && r.extractor == nil:
		return errors.New("the component trained needs an extractor: install one with `nell reader use FILE`")
	case classifies && r.model.Predicates == nil:
		return fmt.Errorf("the component %s needs examples: learn some relations first, or run `nell reader train FILE`", p.Relations)
	case p.uses("pairs") && p.Extractors != "pairs":
		return errors.New("pairs finds all that another extractor could: use it alone")
	case p.uses("pairs") && p.Relations != "" && !classifies:
		return fmt.Errorf("pairs gives no wording for %s to match: use it with learned or graph", p.Relations)
	case p.uses("trained") && classifies:
		return fmt.Errorf("%s would ignore the labels of trained: use names or wordings", p.Relations)
	}
	return nil
}

// Pipelines generates every whole pipeline that this reader can run.
func (r *Reader) Pipelines() (valid []Pipeline) {
	byTask := map[Task][]string{}
	for _, c := range Components {
		if c.Task == Extraction {
			for _, others := range byTask[Extraction] {
				byTask[Extraction] = append(byTask[Extraction], others+"+"+c.Name)
			}
		}
		byTask[c.Task] = append(byTask[c.Task], c.Name)
	}
	for _, entities := range byTask[EntityLinking] {
		for _, coreference := range byTask[Coreference] {
			for _, extractors := range byTask[Extraction] {
				for _, relations := range byTask[RelationLinking] {
					if p := (Pipeline{entities, coreference, extractors, relations}); r.check(p) == nil {
						valid = append(valid, p)
					}
				}
			}
		}
	}
	return valid
}
