package importer

import (
	"cmp"
	"slices"
	"strings"

	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// invent declares the predicates that the statements use and the ontology lacks,
// with no constraint that the statements might break.
func (p *planner) invent() (claims []claim) {
	var order []string
	uses := map[string][]*statement{}
	members := map[string][]string{} // a name's categories, by Key
	keyOf := map[string]string{}     // Key is slow, and there are few predicates
	numericSubjects := false
	for i := range p.statements {
		s := &p.statements[i]
		key, ok := keyOf[s.group()]
		if !ok {
			key = ontology.Key(s.group())
			keyOf[s.group()] = key
		}
		if s.isMembership() && s.role != negatives && !slices.Contains(members[s.subject], key) {
			members[s.subject] = append(members[s.subject], key)
		}
		numericSubjects = numericSubjects || strings.Trim(s.subject, "0123456789") == ""
		if p.kindOf(key) == "" {
			if uses[key] == nil {
				order = append(order, key)
			}
			uses[key] = append(uses[key], s)
		}
	}
	if len(order) > ontology.MaxPredicates {
		p.giveUp(origin{}, "it has %d new predicates, and the limit is %d: check that the columns are subject, predicate, object, in that order",
			len(order), ontology.MaxPredicates)
		return nil
	}
	inventor := inventor{planner: p, uses: uses, members: members, numericSubjects: numericSubjects}
	for _, key := range order {
		if first := uses[key][0]; first.isMembership() {
			claims = append(claims, inventor.category(key)...)
		} else {
			claims = append(claims, inventor.relation(key)...)
		}
	}
	return claims
}

type inventor struct {
	*planner
	uses    map[string][]*statement
	members map[string][]string
	// numericSubjects means that numbers are ids in this file.
	numericSubjects bool
}

func claimOf(s *statement, key, value string) claim {
	return claim{origin{sheet: s.sheet, line: s.line}, ontology.Identifier(s.group()), key, [2]string{value}}
}

// nameOf spells a category as its declaration does.
func (v inventor) nameOf(key string) string {
	if c := v.ontology.Category(key); c != nil {
		return c.Name
	}
	if uses := v.uses[key]; len(uses) > 0 && uses[0].isMembership() {
		return ontology.Identifier(uses[0].object)
	}
	return ""
}

// category overlaps those with which it shares a member.
func (v inventor) category(key string) []claim {
	first := v.uses[key][0]
	claims, seen := []claim{claimOf(first, isCategory, "")}, map[string]bool{key: true}
	if v.kindOf(v.top()) == isCategory {
		claims = append(claims, claimOf(first, "parent", v.top()))
	}
	for _, s := range v.uses[key] {
		for _, other := range v.members[s.subject] {
			if !seen[other] && s.role != negatives && v.nameOf(other) != "" {
				claims, seen[other] = append(claims, claimOf(first, "overlaps", v.nameOf(other))), true
			}
		}
	}
	return claims
}

// relation leaves out a type that the statements do not show, and settle then gives it the top.
func (v inventor) relation(key string) []claim {
	uses := slices.DeleteFunc(slices.Clone(v.uses[key]), (*statement).isMembership)
	claims := []claim{claimOf(uses[0], isRelation, "")}
	literal := v.literalRange(uses)
	for _, c := range []claim{
		claimOf(uses[0], "domain", v.commonCategory(uses, func(s *statement) string { return s.subject })),
		claimOf(uses[0], "range", cmp.Or(literal, v.commonCategory(uses, func(s *statement) string { return s.object }))),
	} {
		if c.value[0] != "" {
			claims = append(claims, c)
		}
	}
	if literal == "" && slices.ContainsFunc(uses, func(s *statement) bool { return s.subject == s.object && s.role != negatives }) {
		claims = append(claims, claimOf(uses[0], "reflexive", "true"))
	}
	return claims
}

func (v inventor) commonCategory(uses []*statement, argument func(*statement) string) string {
	for _, category := range v.members[argument(uses[0])] {
		if all(uses, func(s *statement) bool { return slices.Contains(v.members[argument(s)], category) }) {
			return v.nameOf(category)
		}
	}
	return ""
}

// literalRange returns number, date or text if every object is one, or else "".
func (v inventor) literalRange(uses []*statement) string {
	parses := func(parse func(string) (string, bool)) bool {
		return all(uses, func(s *statement) bool {
			_, ok := parse(cmp.Or(s.value, s.object))
			// Zeros in front, as in a post code, would be lost, and "One" is a name.
			isCode := len(s.object) > 1 && s.object[0] == '0' && strings.Trim(s.object, "0123456789") == ""
			return ok && !isCode && strings.ContainsAny(s.object, "0123456789")
		})
	}
	var literal kb.Kind
	switch stated := uses[0].kind; {
	case stated != "" && all(uses, func(s *statement) bool { return s.kind == stated }):
		literal = stated
	case !v.numericSubjects && parses(text.ParseNumber):
		literal = kb.KindNumber
	case !v.numericSubjects && parses(text.ParseDate):
		literal = kb.KindDate
	}
	if name := string(literal); slices.Contains([]string{ontology.Number, ontology.Date, ontology.Text}, name) && v.nameOf(name) == "" {
		return name
	}
	return ""
}

func all(statements []*statement, holds func(*statement) bool) bool {
	return !slices.ContainsFunc(statements, func(s *statement) bool { return !holds(s) })
}

// top returns the category that admits anything, which may have yet to be declared.
func (p *planner) top() string {
	const nellRoot = "everyPromotedThing"
	if p.kindOf(nellRoot) == isCategory {
		return nellRoot
	}
	return "thing"
}

// declareTop makes the top the parent of the new categories that have none. The
// user's own categories are not moved: a new top overlaps them.
func (p *planner) declareTop(claims []claim) []claim {
	top := p.top()
	more, placed := []claim{{predicate: top, key: isCategory}}, map[string]bool{ontology.Key(top): true}
	for _, c := range claims {
		placed[ontology.Key(c.predicate)] = placed[ontology.Key(c.predicate)] || c.key == "parent"
	}
	for _, c := range claims {
		if key := ontology.Key(c.predicate); c.key == isCategory && !placed[key] && p.kindOf(key) == "" {
			more, placed[key] = append(more, claim{predicate: c.predicate, key: "parent", value: [2]string{top}}), true
		}
	}
	for _, c := range p.ontology.Categories {
		if len(c.Parents) == 0 && p.kindOf(top) == "" {
			more = append(more, claim{predicate: top, key: "overlaps", value: [2]string{c.Name}})
		}
	}
	return more
}
