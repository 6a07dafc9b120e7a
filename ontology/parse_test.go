package ontology

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Ontology {
	t.Helper()
	o, err := Parse("o.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return o
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestFaultsNameLineAndRemedy(t *testing.T) {
	const types = "categories: {a: {}, b: {}}\nrelations:\n"
	for name, c := range map[string]struct{ file, want string }{
		"unknown parent":    {"categories:\n  place:\n  city:\n    parent: plaec", `:4: unknown parent "plaec": did you mean "place"?`},
		"cycle":             {"categories:\n  a: {parent: b}\n  b: {parent: a}", ":2: the parents form a cycle, a -> b -> a"},
		"misspelt key":      {"categories:\n  a:\n    seed: [x]", `:3: unknown key "seed": did you mean "seeds"?`},
		"misspelt section":  {"category:\n  a:", `:1: unknown key "category": use one of version, categories`},
		"duplicate key":     {"categories:\n  a:\n  A:", `:3: duplicate key "A", first given on line 2`},
		"exclusive seed":    {"categories:\n  a: {seeds: [x]}\n  b: {seeds: [x]}", `:3: "x" is a seed of b and of a (line 2)`},
		"negative seed":     {"categories:\n  a: {negatives: [x]}\n  b: {parent: a, seeds: [x]}", `:2: "x" is a negative of a but a seed of b`},
		"no slot":           {"categories:\n  a: {patterns: [rivers such as X]}", ":2: pattern \"rivers such as X\" of a needs"},
		"curly quotes":      {"categories:\n  a:\n    seeds: [“Washington, D.C.”]", ":3: “Washington starts with a curly quote"},
		"tab indent":        {"categories:\n  a:\n\tseeds: [x]", ":3: not valid YAML (found character that cannot start any token): this line is indented by a tab"},
		"no-break space":    {"categories:\n  a:\n    names:\u00a0[x]\n    seeds: [x]", "this line has a no-break space"},
		"code fence":        {"```yaml\ncategories:\n```", ":1: not valid YAML (found character that cannot start any token): remove the lines"},
		"slot alone":        {"categories:\n  a: {patterns: [_]}", ":2: pattern"},
		"bare list":         {"categories:\n  a:\n    seeds: x, y", ":3: seeds could be one name or several"},
		"no hyphens":        {"categories:\n  a:\n    seeds:\n      New York\n      Lima", ":4: YAML reads these lines of seeds as one name"},
		"tight hyphens":     {"categories:\r\n  a:\r\n    negatives:\r\n      -Oslo \r\n      -Lima", ":4: YAML reads these lines of negatives"},
		"pasted hyphens":    {"categories:\n  a:\n    names:\n      -\u00a0town\n      -\u00a0city", ":4: YAML reads these lines of names"},
		"colon in a seed":   {"categories:\n  a:\n    seeds:\n    - Alien: Covenant", ":4: an item of seeds must be one piece of text"},
		"tag":               {"categories:\n  a:\n    seeds: [!Kung ]", ":3: YAML reads !Kung as a tag"},
		"list of entries":   {"categories:\n  - a", ":2: categories has the wrong shape"},
		"tab":               {"categories:\n\ta:", ":2: not valid YAML"},
		"not UTF-8":         {"categories:\n  a: {seeds: [C\xf4te]}", "save the file as UTF-8"},
		"two documents":     {"categories:\n---\nrelations:", ":2: a second YAML document"},
		"newer":             {"version: 2\nfuture: {}", ":1: format version 2 is newer"},
		"reserved":          {"categories:\n  is a:", ":2: is_a is built in"},
		"self merge":        {"categories:\n  a: &a {<<: *a}", "merges itself"},
		"shared name":       {types + "  a: {domain: a, range: a}", `:3: "a" is both a category and a relation`},
		"no range":          {types + "  r: {domain: a}", ":3: r has no range"},
		"misspelt range":    {types + "  r: {domain: a, range: numbr}", `did you mean "number"?`},
		"one slot":          {types + "  r: {domain: a, range: b, patterns: [arg1 and arg1]}", "exactly one arg1 and one arg2"},
		"triple":            {types + "  r: {domain: a, range: b, seeds: [[x, y, z]]}", ":3: a relation's seed or negative is a pair"},
		"not a flag":        {types + "  r: {domain: a, range: b, functional: maybe}", "write true or false"},
		"both symmetries":   {types + "  r: {domain: a, range: a, symmetric: yes, antisymmetric: yes}", "both symmetric and antisymmetric"},
		"symmetric types":   {types + "  r: {domain: a, range: b, symmetric: true}", "exclude each other"},
		"literal inverse":   {types + "  r: {domain: a, range: date, inverse: s}", "cannot be a subject"},
		"inverse types":     {types + "  r: {domain: a, range: b, inverse: s}\n  s: {domain: a, range: b}", "an inverse swaps domain and range"},
		"two inverses":      {types + "  r: {domain: a, range: b, inverse: s}\n  t: {domain: a, range: b, inverse: s}", ":4: t cannot have the inverse s"},
		"parent types":      {types + "  r: {domain: a, range: b}\n  s: {parent: r, domain: b}", ":4: s links b to b"},
		"parent symmetry":   {types + "  r: {domain: a, range: a, antisymmetric: true}\n  s: {parent: r, symmetric: true}", ":4: s implies r in both"},
		"reversed seed":     {types + "  r: {domain: a, range: a, antisymmetric: true, seeds: [[x, y], [y, x]]}", "and its reverse"},
		"symmetric negated": {types + "  r: {domain: a, range: a, symmetric: true, seeds: [[x, y]], negatives: [[y, x]]}", "follows from a seed"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Parse("o.yaml", []byte(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func TestAllFaultsAtOnce(t *testing.T) {
	_, err := Parse("o.yaml", []byte("relations:\n  r: {domain: x, range: a}\ncategories:\n  a: {sedes: []}\n  b: {parent: c}"))
	var faults *Error
	if !errors.As(err, &faults) {
		t.Fatal(err)
	}
	var lines []int
	for _, p := range faults.Problems {
		lines = append(lines, p.Line)
	}
	equal(t, "lines", lines, []int{2, 4, 5})
}

func TestLimits(t *testing.T) {
	bomb := "categories:\n  c0: &c0 {seeds: [x]}\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("  c%d: &c%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*c%d,", i-1), 9))
	}
	var many strings.Builder
	many.WriteString("categories:\n")
	for i := range MaxPredicates + 1 {
		fmt.Fprintf(&many, "  c%d:\n", i)
	}
	for want, file := range map[string]string{
		"once aliases are expanded": bomb,
		"the limit is 10000":        many.String(),
		"larger than 16 MiB":        strings.Repeat("#", MaxBytes+1),
		"max depth":                 strings.Repeat("[", 20_000),
	} {
		path := filepath.Join(t.TempDir(), "o.yaml")
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		data, err := ReadFile(path)
		if err == nil {
			_, err = Parse(path, data)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNamesStayAsTyped(t *testing.T) {
	o := mustParse(t, "Categories:\n  Film title:\n    Seeds: [No, 1984, null, 007, 1.10, ~, \"Co\u0302te  d'Or\", No]\n  date:\n"+
		"relations:\n  r: {domain: film-title, range: date}\n  s: {domain: date, range: Number}")
	c := o.Category("FILM_TITLE")
	equal(t, "seeds", c.Seeds, []string{"No", "1984", "null", "007", "1.10", "~", "Côte d'Or"})
	equal(t, "names", c.Names, []string{"Film title"})
	equal(t, "literal", []bool{o.Relation("r").Literal(), o.Relation("s").Literal()}, []bool{false, true})
}

func TestWhatCannotBeSeenIsNoPartOfAName(t *testing.T) {
	o := mustParse(t, "categories:\n  a:\n    seeds: [Li\u200bma\u200e, \"Oslo\\0\", \"\\e[1mRome\\e[0m\", \u0645\u06cc\u200c\u0631]")
	equal(t, "seeds", o.Category("a").Seeds, []string{"Lima", "Oslo", "Rome", "\u0645\u06cc\u200c\u0631"})
}

func TestALoneNameMayHaveSpaces(t *testing.T) {
	o := mustParse(t, "categories:\n  a:\n    seeds:\n      Bora Bora\n    negatives: New York # New\n    names: [small\n      town]")
	c := o.Category("a")
	equal(t, "names", slices.Concat(c.Seeds, c.Negatives, c.Names), []string{"Bora Bora", "New York", "small town"})
}

func TestAStoredFileOpensWithItsSlips(t *testing.T) {
	if o, err := ParseStored("o.yaml", []byte("categories:\n  a:\n    seeds:\n      Oslo\n      Lima")); err != nil || o.Category("a").Seeds[0] != "Oslo Lima" {
		t.Errorf("got %v", err)
	}
}

func TestInversesFold(t *testing.T) {
	o := mustParse(t, `
categories: {city: {}, country: {}}
relations:
  in: {domain: city, range: country, inverse: contains}
  capital_of: {inverse: has_capital, parent: in, functional: true, seeds: [[Lima, Peru]], patterns: [arg1 rules ARG2]}
  has_capital: {domain: country, range: city, seeds: [France: Paris]}
  old_capital: {parent: has_capital}`)
	r, flipped := o.Canonical("capital_of")
	equal(t, "flipped", flipped && o.Relation("capital_of") == nil, true)
	equal(t, "relation", *r, Relation{Name: "has_capital", Names: []string{"has capital"}, FlippedParents: []string{"in"},
		Domain: "country", Range: "city", Inverse: "capital_of", InverseFunctional: true, rangeIsCategory: true,
		Seeds: [][2]string{{"France", "Paris"}, {"Peru", "Lima"}}, Patterns: []string{"arg2 rules arg1"}})
	old, in := o.Relation("old_capital"), o.Relation("in")
	equal(t, "inherited range", old.Range, "city")
	equal(t, "implications", []bool{o.Implies(old.Index, r.Index), o.Implies(r.Index, old.Index),
		o.Implies(old.Index, in.Index), o.ImpliesFlipped(old.Index, in.Index)}, []bool{true, false, false, true})
}

// Two categories are compatible if some descendants of theirs are the same, or
// inherit an overlap. The order of the file must not matter.
func TestExclusionAgreesWithItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const n = 9
	for range 100 {
		var isA [n][n]bool
		var overlaps [][2]int
		var lines []string
		for c := range n {
			isA[c][c] = true
			parents, overlap := "", ""
			for p := range c {
				if random.IntN(5) == 0 {
					parents += fmt.Sprintf("c%d,", p)
					for a := range n {
						isA[c][a] = isA[c][a] || isA[p][a]
					}
				}
			}
			if other := random.IntN(5 * n); other < n {
				overlap, overlaps = fmt.Sprint("c", other), append(overlaps, [2]int{c, other}, [2]int{other, c})
			}
			lines = append(lines, fmt.Sprintf("  c%d: {parent: [%s], overlaps: [%s]}\n", c, parents, overlap))
		}
		random.Shuffle(n, func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		o := mustParse(t, "categories:\n"+strings.Join(lines, ""))
		for ab := range n * n {
			a, b, compatible := ab/n, ab%n, false
			for xy := range n * n {
				x, y := xy/n, xy%n
				overlap := slices.ContainsFunc(overlaps, func(p [2]int) bool { return isA[x][p[0]] && isA[y][p[1]] })
				compatible = compatible || isA[x][a] && isA[y][b] && (x == y || overlap)
			}
			if o.IsA(a, b) != isA[a][b] || o.Exclusive(a, b) == compatible {
				t.Fatalf("c%d, c%d: IsA %v, Exclusive %v in\n%s", a, b, o.IsA(a, b), o.Exclusive(a, b), strings.Join(lines, ""))
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(commented)
	f.Add("categories: {a, b: , c: {seeds: }}")
	f.Add("version: 1\ncategories:\n  a:\n  b: {parent: a, overlaps: [c]}\n  c:\nrelations:\n  r: {domain: a, range: b, inverse: s, functional: yes, seeds: [[x, y]]}\n  t: {parent: s, domain: b, range: a}")
	f.Add("categories: {a: &a {seeds: &s [x]}, b: {<<: *a, parent: a, names: *s}}")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := NewEditor("o.yaml", []byte(text))
		if err != nil {
			return
		}
		e.SetCategory(Category{Name: "added_by_the_test", Seeds: []string{"a seed of its own"}})
		if _, o, err := e.Result(); err != nil || o.Category("added_by_the_test") == nil {
			t.Fatalf("the edit failed: %v", err)
		}
	})
}
