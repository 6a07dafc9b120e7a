package horn

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"nell/kb"
	"nell/ontology"
)

// Term is a variable or a constant.
type Term struct {
	Name     string
	Constant bool
}

// Atom is a fact whose arguments may be variables. A Predicate in double quotes
// is no relation but a phrase of the corpus: "arg1 flows through arg2".
type Atom struct {
	Predicate       string
	Subject, Object Term
}

// Clause is a rule by names, as it is stored, shown and judged.
type Clause struct {
	Head Atom
	Body []Atom
}

// PhrasePredicate is the predicate of the pairs that a phrase joins in text.
func PhrasePredicate(phrase string) string { return strconv.Quote(phrase) }

// Phrase undoes PhrasePredicate. It reports false for a relation.
func Phrase(predicate string) (string, bool) {
	phrase, err := strconv.Unquote(predicate)
	return phrase, err == nil && predicate[0] == '"'
}

func (t Term) String() string {
	if t.Constant {
		return strconv.Quote(t.Name)
	}
	return t.Name
}

func (a Atom) String() string { return fmt.Sprintf("%s(%s, %s)", a.Predicate, a.Subject, a.Object) }

// String is the clause's key: plays_sport(x, "basketball") <- in_league(x, "NBA").
func (c Clause) String() string {
	body := make([]string, len(c.Body))
	for i, atom := range c.Body {
		body[i] = atom.String()
	}
	return c.Head.String() + " <- " + strings.Join(body, ", ")
}

const (
	quoted = `"(?:[^"\\]|\\.)*"`
	term   = `([a-z]|` + quoted + `)`
)

var atomPattern = regexp.MustCompile(`^(` + quoted + `|\S+?)\(` + term + `, ` + term + `\)( <- |, |$)`)

// Parse reads a clause's key.
func Parse(key string) (Clause, error) {
	var atoms []Atom
	for rest := key; ; {
		match := atomPattern.FindStringSubmatch(rest)
		if match == nil {
			break
		}
		atoms = append(atoms, Atom{match[1], parseTerm(match[2]), parseTerm(match[3])})
		rest = rest[len(match[0]):]
	}
	if len(atoms) > 1 {
		if c := (Clause{atoms[0], atoms[1:]}); c.String() == key {
			return c, nil
		}
	}
	return Clause{}, fmt.Errorf("%.80q is not a rule such as r(x, y) <- s(x, z), t(z, y)", key)
}

func parseTerm(s string) Term {
	if name, err := strconv.Unquote(s); err == nil {
		return Term{name, true}
	}
	return Term{Name: s}
}

// Words is the clause as a sentence. say words one fact of a relation or of kb.IsA.
func (c Clause) Words(say func(kb.Fact) string) string {
	body := make([]string, len(c.Body))
	for i, atom := range c.Body {
		body[i] = atom.words(say)
	}
	return "If " + strings.Join(body, " and ") + ", then " + c.Head.words(say) + "."
}

func (a Atom) words(say func(kb.Fact) string) string {
	subject, object := a.Subject.words(), a.Object.words()
	if phrase, ok := Phrase(a.Predicate); ok {
		return "the text has “" + strings.NewReplacer(ontology.Arg1, subject, ontology.Arg2, object).Replace(phrase) + "”"
	}
	kind := kb.KindEntity
	if a.Predicate == kb.IsA {
		kind = kb.KindCategory
	}
	return say(kb.Fact{Subject: kb.Entity{Name: subject}, Predicate: a.Predicate, Object: kb.Value{Kind: kind, Name: object}})
}

func (t Term) words() string {
	if t.Constant {
		return t.Name
	}
	return strings.ToUpper(t.Name)
}
