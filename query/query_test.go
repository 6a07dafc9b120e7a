package query

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nell/kb"
	"nell/ontology"
)

const testOntology = `
categories:
  place:
  city: {parent: place}
  country: {parent: place}
  state: {parent: place}
  team:
relations:
  city_in_country: {domain: city, range: country, inverse: has_city}
  capital: {domain: country, range: city, parent: has_city}
  city_in_state: {domain: city, range: state}
  team_in_city: {domain: team, range: city}
  borders: {domain: country, range: country, symmetric: true}
  founded: {domain: team, range: date}
`

// belief reads "subject|predicate|object"; a sense follows its name after "#".
func belief(line string, confidence float64) kb.Belief {
	parts := strings.Split(line, "|")
	b := kb.Belief{Promoted: confidence >= 0.5, Confidence: confidence, Origin: kb.OriginRead}
	b.Subject.Name, b.Subject.Sense, _ = strings.Cut(parts[0], "#")
	b.Object.Name, b.Object.Sense, _ = strings.Cut(parts[2], "#")
	b.Predicate, b.Object.Kind = parts[1], kb.KindEntity
	if kind, ok := map[string]kb.Kind{kb.IsA: kb.KindCategory, "founded": kb.KindDate}[b.Predicate]; ok {
		b.Object.Kind = kind
	}
	return b
}

func open(t testing.TB, beliefs []kb.Belief) (*kb.Store, *ontology.Ontology) {
	t.Helper()
	o, err := ontology.Parse("test.yaml", []byte(testOntology))
	if err != nil {
		t.Fatal(err)
	}
	store, err := kb.Open(filepath.Join(t.TempDir(), "kb.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	if _, err := store.Commit(kb.Outcome{Beliefs: beliefs}, kb.Basis{}); err != nil {
		t.Fatal(err)
	}
	return store, o
}

func world(t testing.TB) (*kb.Store, *ontology.Ontology) {
	var beliefs []kb.Belief
	for line, confidence := range map[string]float64{
		"Lyon|is_a|city": 0.9, "St. Louis|is_a|city": 0.9, "France|is_a|country": 1, "Narnia|is_a|country": 0.2,
		"Georgia|is_a|country": 0.9, "Georgia#state|is_a|state": 0.9, "Atlanta|city_in_state|Georgia#state": 0.9,
		"Lyon|city_in_country|France": 0.9, "Orléans|city_in_country|France": 0.6, "France|capital|Paris": 0.95,
		"St. Louis|city_in_country|United States": 0.9, "France|borders|Spain": 0.9,
		"Olympique|team_in_city|Lyon": 0.8, "PSG|team_in_city|Paris": 0.9, `The "Cards"|team_in_city|St. Louis`: 0.9,
		"PSG|founded|1970-08-12": 0.9,
	} {
		beliefs = append(beliefs, belief(line, confidence))
	}
	return open(t, beliefs)
}

func ask(t *testing.T, store *kb.Store, o *ontology.Ontology, text string, options Options) (Answers, []string) {
	t.Helper()
	q, err := Parse(text, o)
	if err != nil {
		t.Fatal(err)
	}
	answers, err := q.Run(t.Context(), store.Reader, options)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range answers.Rows {
		var names []string
		for _, v := range row.Values {
			names = append(names, v.Name)
		}
		rows = append(rows, strings.Join(names, "|"))
	}
	slices.Sort(rows)
	return answers, rows
}

func TestAnswers(t *testing.T) {
	store, o := world(t)
	for name, c := range map[string]struct{ query, want string }{
		"a join, through a subrelation": {"?t team_in_city ?c . ?c city_in_country France", "Olympique|Lyon; PSG|Paris"},
		"clauses on lines":              {"?c city_in_country france\r\n\r\n?t Team-In-City ?c.", "Lyon|Olympique; Paris|PSG"},
		"a clinging full stop":          {"?c city_in_country France. ?t team_in_city ?c", "Lyon|Olympique; Paris|PSG"},
		"subcategories, no candidates":  {"?x is a place", "France; Georgia; Georgia; Lyon; St. Louis"},
		"ancestors":                     {"Lyon is_a ?c", "city; place"},
		"an inverse":                    {"United States has_city ?c", "St. Louis"},
		"a symmetric relation":          {"Spain borders ?x", "France"},
		"accents":                       {"ORLEANS city_in_country ?x", "France"},
		"a full stop in a name":         {"?t team_in_city St. Louis", `The "Cards"`},
		"quotes":                        {`"The \"Cards\"" team_in_city ?c . ?c has city “St. Louis”`, ""},
		"escaped quotes":                {`"The \"Cards\"" team_in_city ?c`, "St. Louis"},
		"senses stay apart":             {"?c city_in_state ?g . ?g is_a country", ""},
		"senses join":                   {"?c city_in_state ?g . ?g is_a state", "Atlanta|Georgia"},
		"a variable predicate":          {"PSG ?p ?o", "founded|1970-08-12; team_in_city|Paris"},
		"a date as people write it":     {"?t founded 12 August 1970", "PSG"},
		"a repeated variable":           {"?x borders ?x", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if _, rows := ask(t, store, o, c.query, Options{}); strings.Join(rows, "; ") != c.want {
				t.Errorf("got %q, want %q", rows, c.want)
			}
		})
	}
}

func TestFloorPagesAndUnknownNames(t *testing.T) {
	store, o := world(t)
	answers, rows := ask(t, store, o, "?t team_in_city ?c . ?c city_in_country France", Options{MinConfidence: 0.85})
	if fmt.Sprint(rows) != "[PSG|Paris]" || answers.Rows[0].Confidence != 0.9 || len(answers.Rows[0].Facts) != 2 {
		t.Errorf("with a floor: %+v", answers)
	}
	first, _ := ask(t, store, o, "?c city_in_country France", Options{Limit: 2})
	rest, _ := ask(t, store, o, "?c city_in_country France", Options{Limit: 2, Offset: first.Next})
	if len(first.Rows) != 2 || len(rest.Rows) != 1 || rest.Next != 0 {
		t.Errorf("pages: %+v, %+v", first, rest)
	}
	if answers, rows := ask(t, store, o, "?c city_in_country Oz", Options{}); len(rows) > 0 || fmt.Sprint(answers.Unknown) != "[Oz]" {
		t.Errorf("an unknown name: %+v", answers)
	}
	if answers, _ := ask(t, store, o, "Lyon is_a place", Options{}); len(answers.Rows) != 1 {
		t.Errorf("a true query without variables has one row: %+v", answers)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	_, o := world(t)
	for text, want := range map[string]string{
		" . ":                             "empty",
		"?x is_a":                         "needs a subject",
		"?x is_a citty":                   "did you mean city?",
		"New York team_in_cty ?c":         "did you mean team_in_city?",
		"?a teem ?b ?c is_a city":         "more than three parts",
		"?x city Paris":                   "write ?x is_a city",
		`?x borders "Spain`:               "not closed",
		`?x borders ""`:                   "empty",
		"? borders Spain":                 "needs a name",
		"?a borders ?b ?b borders ?c":     `put " . "`,
		strings.Repeat("?a ?b ?c . ", 17): "over the limit",
		strings.Repeat("x", MaxBytes+1):   "over the limit",
	} {
		if _, err := Parse(text, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestEndlessJoinIsRefused(t *testing.T) {
	store, o := world(t)
	q, err := Parse("?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o . ?p ?q ?r", o)
	if err != nil {
		t.Fatal(err)
	}
	steps, _, err := q.resolve(store.Reader)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []*search{{work: MaxWork - 1000}, {cells: maxCells - 1000}} {
		s.Query, s.ctx, s.reader, s.steps = q, t.Context(), store.Reader, steps
		s.values, s.used, s.seen = make([]kb.Value, len(q.Variables)), make([]kb.Belief, len(steps)), map[string]bool{}
		if err := s.solve(0); !errors.Is(err, ErrTooBroad) || len(s.answers.Rows) > 1000 {
			t.Errorf("got %v after %d rows", err, len(s.answers.Rows))
		}
	}
}

// The join must agree with trying every assignment of the variables.
func TestAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names, relations := []string{"A", "B", "C", "D"}, []string{"borders", "capital", "city_in_country", "has_city"}
	var beliefs []kb.Belief
	holds := map[[3]string]bool{}
	for range 14 {
		s, p, o := names[random.IntN(4)], relations[random.IntN(3)], names[random.IntN(4)]
		beliefs, holds[[3]string{s, p, o}] = append(beliefs, belief(s+"|"+p+"|"+o, 0.9)), true
		for _, entailed := range map[string][][3]string{
			"borders": {{o, p, s}}, "city_in_country": {{o, "has_city", s}},
			"capital": {{s, "has_city", o}, {o, "city_in_country", s}},
		}[p] {
			holds[entailed] = true
		}
	}
	store, o := open(t, beliefs)
	terms := append([]string{"?x", "?y", "?z", "?x", "?y"}, names[:2]...)
	for range 200 {
		clauses := make([][3]string, 1+random.IntN(3))
		text := ""
		for i := range clauses {
			clauses[i] = [3]string{terms[random.IntN(7)], relations[random.IntN(4)], terms[random.IntN(7)]}
			text += strings.Join(clauses[i][:], " ") + " . "
		}
		answers, got := ask(t, store, o, text, Options{})
		var want []string
		for n := range 1 << (2 * len(answers.Variables)) {
			value, row := map[string]string{"A": "A", "B": "B"}, []string{}
			for i, v := range answers.Variables {
				value["?"+v] = names[n>>(2*i)&3]
				row = append(row, value["?"+v])
			}
			if !slices.ContainsFunc(clauses, func(c [3]string) bool { return !holds[[3]string{value[c[0]], c[1], value[c[2]]}] }) {
				want = append(want, strings.Join(row, "|"))
			}
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	store, o := world(f)
	f.Add(`?t team_in_city "St. Louis". ?t ?p 1970 ; x is a city`)
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := Parse(text, o); err == nil && len(q.clauses) < 4 {
			if _, err := q.Run(t.Context(), store.Reader, Options{Limit: 5}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
