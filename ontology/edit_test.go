package ontology

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const commented = `# Head.

categories:
    place: {}   # the root

    # Cities.
    city:
        parent:   place
        seeds:
          - Paris # not Texas
          # Asia
          - Tokyo
          # more to come

    country:
        seeds: [France,
                Peru]  # wrapped

# Links.
relations:
    capital:
        domain: country
        range: city
        inverse: capital_of
        seeds: [[France, Paris]] # one
# Foot.
`

func edited(t *testing.T, text string, change func(e *Editor)) (string, *Ontology) {
	t.Helper()
	e, err := NewEditor("o.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	change(e)
	data, o, err := e.Result()
	if err != nil {
		t.Fatal(err)
	}
	return string(data), o
}

func setSeeds(e *Editor, category string, seeds ...string) {
	c, _ := e.Category(category)
	c.Seeds = seeds
	e.SetCategory(c)
}

func TestEditsTouchOnlyTheirLines(t *testing.T) {
	want := strings.NewReplacer(
		"    place: {}   # the root\n", "    place: # the root\n      seeds: [\"null\", 1984]\n",
		"          - Tokyo\n", "          - Tokyo\n          - Lima\n",
		"Peru]  # wrapped\n", "Peru]  # wrapped\n    river:\n      parent: place\n",
		"[[France, Paris]] # one\n", "[[Peru, Lima]] # one\n        functional: true\n",
	).Replace(commented)
	for _, newline := range []string{"\n", "\r\n"} {
		got, _ := edited(t, "\uFEFF"+strings.ReplaceAll(commented, "\n", newline), func(e *Editor) {
			e.SetCategory(Category{Name: "river", Parents: []string{"place"}, Names: []string{"river"}})
			r, _ := e.Relation("capital")
			r.Functional, r.Seeds = true, [][2]string{{"Peru", "Lima"}}
			e.SetRelation(r)
			setSeeds(e, "place", "null", "1984")
			setSeeds(e, "City", "Paris", "Tokyo", "Lima", "Paris")
		})
		equal(t, "file", got, "\uFEFF"+strings.ReplaceAll(want, "\n", newline))
	}
}

func TestSettingWhatIsThereChangesNothing(t *testing.T) {
	got, _ := edited(t, commented, func(e *Editor) {
		for _, c := range e.before.Categories {
			e.SetCategory(*c)
		}
		e.SetRelation(*e.before.Relations[0])
	})
	equal(t, "file", got, commented)
}

func TestEditsDoNotLeakThroughAliases(t *testing.T) {
	_, o := edited(t, "categories:\n  a: &a\n    overlaps: [a, b, c, d]\n    seeds: &s [x, y]\n  b: *a\n  c: {<<: *a}\n  d: {<<: *a, seeds: *s}\n",
		func(e *Editor) { setSeeds(e, "a", "x", "y", "z"); setSeeds(e, "c") })
	for name, want := range map[string][]string{"a": {"x", "y", "z"}, "b": {"x", "y"}, "c": nil, "d": {"x", "y"}} {
		equal(t, name, o.Category(name).Seeds, want)
	}
}

func TestBadEditsAreRefused(t *testing.T) {
	e, err := NewEditor("o.yaml", []byte(commented))
	if err != nil {
		t.Fatal(err)
	}
	if err := e.Remove("citty"); err == nil || !strings.Contains(err.Error(), `did you mean city`) {
		t.Errorf("got %v", err)
	}
	if err := e.Remove("place"); err != nil {
		t.Fatal(err)
	}
	if _, _, err := e.Result(); err == nil || !strings.Contains(err.Error(), `unknown parent "place"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnyNameSurvivesAnEditOfAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", " ", ":", "#", ",", "[", "]", "{", "'", `"`, `\`, "&", "*", "!", "-", "?", "<<", "null", "~", "1", "東", "😀", "%", "|", "\x01"}
	layouts := []string{"", "# only a comment", "---\n", "categories:", "categories: {}\n...\n", `{"categories": {"k": {}}}`,
		"categories:\r  k: {}\r", "categories:\n  k:\n    description: |\n      text\n      # still text\n", commented}
	for i := range 400 {
		name := "x"
		if i%2 == 0 {
			name = ""
		}
		for len(CleanName(name)) == 0 || random.IntN(3) > 0 {
			name += pieces[random.IntN(len(pieces))]
		}
		name = CleanName(name)
		layout := layouts[i%len(layouts)]
		text, o := edited(t, layout, func(e *Editor) {
			k, _ := e.Category("k")
			k.Seeds = []string{name}
			e.SetCategory(k)
			e.SetRelation(Relation{Name: "r", Description: name, Domain: "k", Range: Text, Seeds: [][2]string{{name, name}}})
		})
		equal(t, text, []any{o.Category("k").Seeds, o.Relation("r").Seeds}, []any{[]string{name}, [][2]string{{name, name}}})
		equal(t, "description", o.Relation("r").Description, name)
		for line := range strings.Lines(layout) {
			if strings.Contains(line, "#") && !strings.Contains(text, line) {
				t.Fatalf("lost %q in\n%s", line, text)
			}
		}
	}
}
