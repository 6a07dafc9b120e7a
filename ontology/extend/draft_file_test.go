package extend

import (
	"slices"
	"strings"
	"testing"

	"nell/kb"
	"nell/ontology"
)

func TestDraftFileLoadsWhateverTheTextSays(t *testing.T) {
	const awkward = "a\n  evil: {}\r\u2028\u0085\x00\xff\ufeff # ]"
	seeds := []string{"No", "null", "Paris, Texas", "*star", "007", "a: b"}
	d := noFailure(NewDraft([]Proposal{
		{Name: "null", Names: []string{"null"}, Reason: awkward, Seeds: seeds, Evidence: []kb.Witness{{Quote: strings.Repeat(awkward, 40)}}},
		{Name: "city", Reason: "the second", Seeds: []string{"Lyon"}},
	}))
	relation := func(name, domain string) Proposal {
		return Proposal{Name: name, Score: 1, Domain: domain, Range: "null", SeedPairs: [][2]string{{"Lyon", "No"}}}
	}
	d.AddRelations([]Proposal{relation("city", "city"), relation("mistyped", "town"), relation("near", "city"), relation("beyond_the_limit", "city")}, 1)
	file := string(d.File(2))
	o := noFailure(ontology.Parse("draft.yaml", []byte(file)))
	if len(o.Categories) != 2 || len(o.Relations) != 1 || o.Relation("near") == nil ||
		!slices.Equal(slices.Sorted(slices.Values(o.Category("null").Seeds)), slices.Sorted(slices.Values(seeds))) {
		t.Error(file)
	}
	if !strings.Contains(file, "  # the second\n  city:\n") || !strings.Contains(file, "  # For example: a evil") {
		t.Error(file)
	}
}

func FuzzDraftFile(f *testing.F) {
	f.Add("river", "Paris, Texas", "It is # so:\n- a")
	f.Fuzz(func(t *testing.T, noun, seed, quote string) {
		name := ontology.Identifier(noun)
		if noun, seed = ontology.CleanName(noun), ontology.CleanName(seed); name == "" || seed == "" || len(noun+seed) > 200 {
			return
		}
		if d, err := NewDraft([]Proposal{{Name: name, Names: []string{noun}, Reason: quote, Seeds: []string{seed}, Evidence: []kb.Witness{{Quote: quote}}}}); err == nil {
			file := d.File(1)
			if o, err := ontology.Parse("draft.yaml", file); err != nil || len(o.Categories) > 1 {
				t.Errorf("%v in:\n%s", err, file)
			}
		}
	})
}
