// Package query answers graph patterns over the beliefs:
//
//	?team team_in_city ?c . ?c city_in_country France
//
// A query is a conjunction of clauses, each a subject, a predicate and an
// object, any of which may be a variable. It sees what the ontology entails:
// the members of subcategories, the facts of subrelations, inverses, and both
// directions of a symmetric relation.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nell/kb"
	"nell/ontology"
)

// The limits of a query's text, far above what people type.
const (
	MaxBytes   = 8192
	MaxClauses = 16
)

const example = `as in: ?river river_in_country "United States"`

// Query is a parsed pattern, valid for the ontology that it was parsed with.
type Query struct {
	// Variables are in the order of their first use, without the question mark.
	Variables []string
	clauses   []clause
	ontology  *ontology.Ontology
}

type clause struct{ subject, predicate, object term }

// term is a variable's index, or a name as it was typed.
type term struct {
	variable int
	name     string
}

const constant = -1

func (t term) isVariable() bool { return t.variable != constant }

type tokenKind int

const (
	bare tokenKind = iota
	quoted
	variable
	separator
)

type token struct {
	kind tokenKind
	text string
}

// tokenPattern's groups are a variable, a name in straight or in curly quotes,
// and a word. A line break matches too.
var tokenPattern = regexp.MustCompile(`\?([\pL\pN_]+)|"((?:[^"\\]|\\.)*)"|“([^”]*)”|\n|([^\s\pZ]+)`)

var escapePattern = regexp.MustCompile(`\\(["\\])`)

func tokenize(text string) ([]token, error) {
	var tokens []token
	for _, m := range tokenPattern.FindAllStringSubmatch(text, -1) {
		switch word := m[4]; {
		case m[1] != "":
			tokens = append(tokens, token{variable, m[1]})
		case m[0] == "\n" || word == "." || word == ";":
			tokens = append(tokens, token{kind: separator})
		case word == "":
			tokens = append(tokens, token{quoted, escapePattern.ReplaceAllString(m[2], "$1") + m[3]})
		case strings.HasPrefix(word, `"`) || strings.HasPrefix(word, "“"):
			return nil, fmt.Errorf("the quote before %.40s is not closed", strings.TrimLeft(word, `"“`))
		case word == "?":
			return nil, errors.New("a variable needs a name after its question mark, such as ?city")
		default:
			tokens = append(tokens, token{bare, word})
		}
	}
	return tokens, nil
}

// splitClauses ends a clause at a separator. A full stop that clings to a word
// may belong to the name ("St. Louis"), so it separates only before a variable.
func splitClauses(tokens []token) (clauses [][]token) {
	start := 0
	for i := 0; i <= len(tokens); i++ {
		last := i == len(tokens) || tokens[i].kind == separator
		clinging := !last && i-start >= 3 && tokens[i].kind == variable && strings.HasSuffix(tokens[i-1].text, ".")
		if (last || clinging) && i > start {
			clauses = append(clauses, tokens[start:i])
		}
		if last {
			start = i + 1
		} else if clinging {
			start = i
		}
	}
	return clauses
}

// Parse reads a query. Its errors are for the person who typed it.
func Parse(text string, o *ontology.Ontology) (*Query, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the query has %d bytes, over the limit of %d", len(text), MaxBytes)
	}
	tokens, err := tokenize(text)
	if err != nil {
		return nil, err
	}
	clauses := splitClauses(tokens)
	if len(clauses) == 0 {
		return nil, errors.New("the query is empty: give a subject, a predicate and an object, " + example)
	}
	if len(clauses) > MaxClauses {
		return nil, fmt.Errorf("the query has %d clauses, over the limit of %d", len(clauses), MaxClauses)
	}
	q := &Query{ontology: o}
	for i, tokens := range clauses {
		c, err := q.parseClause(tokens)
		if err != nil {
			return nil, fmt.Errorf("clause %d: %w", i+1, err)
		}
		q.clauses = append(q.clauses, c)
	}
	return q, nil
}

func (q *Query) parseClause(tokens []token) (c clause, err error) {
	if len(tokens) < 3 {
		return c, errors.New("it needs a subject, a predicate and an object, " + example)
	}
	start, end, predicate := q.findPredicate(tokens)
	if start < 0 {
		return c, q.noPredicate(tokens)
	}
	if c.subject, err = q.argument(tokens[:start]); err != nil {
		return c, err
	}
	c.predicate = term{constant, predicate}
	if tokens[start].kind == variable {
		c.predicate = q.variable(tokens[start].text)
	}
	if c.object, err = q.argument(tokens[end:]); err != nil {
		return c, err
	}
	if predicate == kb.IsA && !c.object.isVariable() {
		name := strings.TrimSuffix(c.object.name, ".")
		category := q.ontology.Category(name)
		if category == nil {
			return c, q.ontology.Unknown("category", name)
		}
		c.object.name = category.Name
	}
	return c, nil
}

// findPredicate returns the run of tokens that is the predicate, so that names
// of several words need no quotes: "New York is a city". The longest run wins,
// and among equals the first.
func (q *Query) findPredicate(tokens []token) (start, end int, predicate string) {
	const maxWords = 6
	for length := min(maxWords, len(tokens)-2); length >= 1; length-- {
		for start := 1; start+length < len(tokens); start++ {
			run := tokens[start : start+length]
			if slices.ContainsFunc(run, isVariable) {
				continue
			}
			name := join(run)
			if key := ontology.Key(name); key == kb.IsA || key == "is_an" || key == "isa" || key == "a" && len(tokens) == 3 {
				return start, start + length, kb.IsA
			}
			if r, _ := q.ontology.Canonical(name); r != nil {
				return start, start + length, name
			}
		}
	}
	if i := slices.IndexFunc(tokens[1:len(tokens)-1], isVariable); i == 0 || i > 0 && !isVariable(tokens[0]) {
		return i + 1, i + 2, ""
	}
	return -1, -1, ""
}

func (q *Query) noPredicate(tokens []token) error {
	middle := tokens[1 : len(tokens)-1]
	name := middle[max(0, slices.IndexFunc(middle, func(t token) bool { return strings.Contains(t.text, "_") }))].text
	if category := q.ontology.Category(name); category != nil {
		return fmt.Errorf("%s is a category, not a relation: write ?x is_a %[1]s", category.Name)
	}
	return q.ontology.Unknown("relation", name)
}

func (q *Query) argument(tokens []token) (term, error) {
	switch {
	case len(tokens) == 1 && tokens[0].kind == variable:
		return q.variable(tokens[0].text), nil
	case len(tokens) > 1 && slices.ContainsFunc(tokens, func(t token) bool { return t.kind != bare }):
		return term{}, errors.New(`it has more than three parts: put " . " between clauses`)
	}
	name := ontology.CleanName(join(tokens))
	if name == "" {
		return term{}, errors.New("a name in quotes is empty")
	}
	return term{constant, name}, nil
}

func (q *Query) variable(name string) term {
	if !slices.Contains(q.Variables, name) {
		q.Variables = append(q.Variables, name)
	}
	return term{variable: slices.Index(q.Variables, name)}
}

func isVariable(t token) bool { return t.kind == variable }

func join(tokens []token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.text
	}
	return strings.Join(words, " ")
}
