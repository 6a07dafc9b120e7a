package export

import (
	"bufio"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"nell/kb"
)

// nellColumns are those of the exports of CMU's Read the Web project.
var nellColumns = []string{"Entity", "Relation", "Value", "Iteration of Promotion", "Probability", "Source",
	"Entity literalStrings", "Value literalStrings", "Best Entity literalString", "Best Value literalString",
	"Categories for Entity", "Categories for Value", "Candidate Source"}

// nellArgument is the four cells that describe an entity or a value.
type nellArgument struct{ concept, literals, best, categories string }

func writeNELL(out *bufio.Writer, source Source) error {
	header := slices.Clone(nellColumns)
	if source.Candidates {
		header[3], header[4] = "Iteration of Candidacy", "Candidate Probability"
	}
	writeTabbed(out, header)
	var last kb.Entity
	var subject nellArgument
	return each(out, source.Beliefs, func(b *kb.Belief) (err error) {
		if b.Subject != last {
			if subject, err = source.nellEntity(b.Subject); err != nil {
				return err
			}
			last = b.Subject
		}
		relation, object := nellPredicate(b.Predicate), nellArgument{b.Object.Name, nellLiteral(b.Object.Name), b.Object.Name, ""}
		if entity, ok := objectEntity(b); ok {
			object, err = source.nellEntity(entity)
		} else if b.Predicate == kb.IsA {
			relation, object = "generalizations", nellArgument{concept: nellPredicate(b.Object.Name)}
		}
		if b.Held.Past && source.At.Mixed() {
			relation = "former:" + relation
		}
		iteration, probability := strconv.Itoa(b.Iteration), fraction(b.Confidence)
		stamp := "-Iter:" + iteration + "-"
		if source.Candidates {
			relation, iteration, probability = "candidate:"+relation, "["+iteration+"]", "["+probability+"]"
		}
		writeTabbed(out, []string{subject.concept, relation, object.concept, iteration, probability,
			url.QueryEscape(string(b.Origin) + stamp + b.Reason), subject.literals, object.literals, subject.best, object.best,
			subject.categories, object.categories, url.QueryEscape(nellEvidence(b, stamp))})
		return err
	})
}

func nellPredicate(name string) string { return "concept:" + predicateSlug(strings.ToLower(name)) }

func nellLiteral(name string) string { return `"` + name + `" ` }

// nellEntity does not put a category in the middle of the concept, as NELL did,
// because a category can change and the id must not.
func (s *Source) nellEntity(e kb.Entity) (nellArgument, error) {
	middle := "entity"
	if e.Sense != "" {
		middle += "_" + slug(e.Sense)
	}
	argument := nellArgument{"concept:" + middle + ":" + slug(e.Name), nellLiteral(e.Name), e.Name, ""}
	names, err := s.otherNames(e.Name)
	if err != nil {
		return argument, err
	}
	for _, name := range names {
		argument.literals += nellLiteral(name)
	}
	categories, err := s.categories(e)
	for _, category := range categories {
		argument.categories += " " + nellPredicate(category)
	}
	return argument, err
}

// nellEvidence lists each view with its patterns and URLs, between tabs. The
// place of NELL's date is empty: a belief records its iteration, not a time.
func nellEvidence(b *kb.Belief, stamp string) string {
	views := make([]string, len(b.Evidence))
	for i, e := range b.Evidence {
		var details []string
		for _, w := range e.Witnesses {
			for _, detail := range []string{w.Pattern, w.URL} {
				if detail != "" && !slices.Contains(details, detail) {
					details = append(details, detail)
				}
			}
		}
		views[i] = e.View + stamp + "-<token=" + slug(b.Subject.Name) + "," + slug(b.Object.Name) + ">-" + strings.Join(details, "\t")
	}
	return "[" + strings.Join(views, ", ") + "]"
}
