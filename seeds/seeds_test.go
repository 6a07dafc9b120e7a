package seeds

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nell/ontology"
)

func general(t *testing.T) *ontology.Ontology {
	t.Helper()
	o, err := ontology.Parse(OntologyName, Ontology)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestEveryLeafHasSeedsAndADescription(t *testing.T) {
	o := general(t)
	for _, c := range o.Categories {
		isParent := slices.ContainsFunc(o.Categories, func(child *ontology.Category) bool { return slices.Contains(child.Parents, c.Name) })
		if c.Description == "" || !isParent && len(c.Seeds) < 10 && c.Name != "continent" {
			t.Errorf("%s has %d seeds and the description %q", c.Name, len(c.Seeds), c.Description)
		}
	}
	for _, r := range o.Relations {
		if r.Description == "" || len(r.Seeds) < 10 {
			t.Errorf("%s has %d seeds and the description %q", r.Name, len(r.Seeds), r.Description)
		}
	}
}

func TestSeedsObeyTheConstraints(t *testing.T) {
	o := general(t)
	types := map[string][]*ontology.Category{}
	claim := func(name string, c *ontology.Category) {
		for _, other := range types[name] {
			if o.Exclusive(c.Index, other.Index) {
				t.Errorf("%s is used as %s and as %s", name, c.Name, other.Name)
			}
		}
		types[name] = append(types[name], c)
	}
	for _, c := range o.Categories {
		for _, seed := range c.Seeds {
			claim(seed, c)
		}
	}
	for _, r := range o.Relations {
		subjects := map[string]bool{}
		for _, seed := range r.Seeds {
			if r.Functional && subjects[seed[0]] {
				t.Errorf("%s has two values of %s", seed[0], r.Name)
			}
			subjects[seed[0]] = true
			claim(seed[0], o.Category(r.Domain))
			if !r.Literal() {
				claim(seed[1], o.Category(r.Range))
			}
		}
	}
}

func TestSampleLinksReachEveryPage(t *testing.T) {
	link := regexp.MustCompile(`href="([^"]*)"`)
	reached := []string{"index.html"}
	for i := 0; i < len(reached); i++ {
		page, err := fs.ReadFile(Sample, reached[i])
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(page), -1) {
			if !slices.Contains(reached, match[1]) {
				reached = append(reached, match[1])
			}
		}
	}
	slices.Sort(reached)
	if all, err := fs.Glob(Sample, "*"); err != nil || !slices.Equal(all, reached) {
		t.Errorf("reached %s of %v (%v)", strings.Join(reached, " "), all, err)
	}
}
