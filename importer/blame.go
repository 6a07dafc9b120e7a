package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"nell/ontology"
)

var (
	// ownLine refers to a line of the edited ontology, which was never saved.
	ownLine = regexp.MustCompile(` \(line \d+\)`)
	// remedy ends a message, and is of no use for what has been left out.
	remedy = regexp.MustCompile(`: (remove|change|keep|declare|write|rename|choose|use|an inverse|did you) .*$`)
)

// mend reports each problem at the claims that caused it, and returns the others.
func (p *planner) mend(claims []claim, problems []ontology.Problem) []claim {
	index := p.indexClaims(claims)
	dropped := map[int]bool{}
	var added []claim
	var untraced []string
	for _, problem := range problems {
		cause, message := problem.Cause, ownLine.ReplaceAllString(problem.Message, "")
		if cause.Missing {
			added = append(added, claim{predicate: cause.Predicate, key: cause.Key, value: [2]string{p.top()}})
			continue
		}
		culprits := index.culprits(cause)
		if len(culprits) == 0 {
			untraced = append(untraced, message)
			continue
		}
		blamed := claims[culprits[0]]
		if blamed.lenient {
			message = blamed.summary() + remedy.ReplaceAllString(message, "")
		} else if cause.Key == "domain" || cause.Key == "range" {
			message = remedy.ReplaceAllString(message, "") + ": import the sheet of categories before its relations"
		}
		if !dropped[culprits[0]] {
			p.fault(blamed.origin, "%s", message)
		}
		for _, at := range culprits {
			dropped[at] = true
		}
	}
	// A problem that only follows from another goes with it, so it counts only alone.
	if len(dropped)+len(added) == 0 {
		for _, message := range untraced {
			p.fault(origin{}, "the ontology would be inconsistent: %s", message)
		}
	}
	var kept []claim
	for at, c := range claims {
		if !dropped[at] {
			kept = append(kept, c)
		}
	}
	if len(added) > 0 {
		kept = append(kept, p.declareTop(kept)...)
	}
	return append(kept, added...)
}

// summary names a claim about a hierarchy or a constraint, which a problem's own
// message may not.
func (c *claim) summary() string {
	if c.declares() || slices.Contains([]string{"seeds", "negatives", "patterns"}, c.key) {
		return ""
	}
	return fmt.Sprintf("%s's %s: %s, since ", c.predicate, c.key, c.value[0])
}

// claimIndex finds claims by their predicate, under either name of an inverse pair.
type claimIndex struct {
	claims      []claim
	byPredicate map[string][]int
	inverses    map[string]string
}

func (p *planner) indexClaims(claims []claim) claimIndex {
	index := claimIndex{claims, map[string][]int{}, map[string]string{}}
	pair := func(a, b string) {
		if a, b = ontology.Key(a), ontology.Key(b); a != b && index.inverses[a] == "" && index.inverses[b] == "" {
			index.inverses[a], index.inverses[b] = b, a
		}
	}
	for _, r := range p.ontology.Relations {
		if r.Inverse != "" {
			pair(r.Name, r.Inverse)
		}
	}
	for at, c := range claims {
		key := ontology.Key(c.predicate)
		if index.byPredicate[key] = append(index.byPredicate[key], at); c.key == "inverse" {
			pair(c.predicate, c.value[0])
		}
	}
	return index
}

func (x claimIndex) culprits(cause ontology.Cause) []int {
	same := func(a, b string) bool {
		a, b = ontology.Key(a), ontology.Key(b)
		return a == b || x.inverses[a] == b
	}
	of := func(predicate string, matches func(*claim) bool) []int {
		key := ontology.Key(predicate)
		return slices.DeleteFunc(slices.Concat(x.byPredicate[key], x.byPredicate[x.inverses[key]]), func(at int) bool { return !matches(&x.claims[at]) })
	}
	example := func(c *claim) bool {
		return c.value == cause.Value || c.value == [2]string{cause.Value[1], cause.Value[0]}
	}
	culprits := of(cause.Predicate, func(c *claim) bool {
		switch {
		case cause.Key == "":
			return true
		case cause.Key == "symmetric" && c.key == "inverse":
			return ontology.Key(c.value[0]) == ontology.Key(c.predicate)
		case c.key != cause.Key:
			return false
		}
		return cause.Value[0] == "" || example(c) || cause.Value[1] == "" && c.key != "seeds" && c.key != "negatives" && same(c.value[0], cause.Value[0])
	})
	// What the cause names may be the ontology's own, and the news be on the other side.
	otherSide := map[string]string{"inverse": "inverse", "parent": "antisymmetric", "antisymmetric": "symmetric"}[cause.Key]
	switch {
	case cause.Key == "seeds" || cause.Key == "negatives":
		culprits = append(culprits, of(cause.Other, func(c *claim) bool { return c.key == "seeds" && example(c) })...)
	case len(culprits) == 0:
		culprits = of(cmp.Or(cause.Other, cause.Predicate), func(c *claim) bool { return c.key == otherSide })
	}
	return culprits
}
