package daemon

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
	"nell/query"
)

// note adds a file that is not about one country.
func (g *gazetteer) note(name, text string) {
	noError(os.WriteFile(filepath.Join(g.folder, name), []byte(text), 0o600))
}

// answers lists the first value of each row of a query.
func (g *gazetteer) answers(pattern, at string) (names []string) {
	for _, row := range must(g.Query(g.t.Context(), pattern, query.Options{At: at})).Rows {
		names = append(names, row.Values[0].Name)
	}
	slices.Sort(names)
	return names
}

func (g *gazetteer) wantAnswers(pattern, at string, want ...string) {
	g.t.Helper()
	if got := g.answers(pattern, at); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		g.t.Errorf("%s at %q: got %q, want %q", pattern, at, got, want)
	}
}

func (g *gazetteer) exported(options ExportOptions) string {
	var out bytes.Buffer
	noError(g.Export(g.t.Context(), &out, options))
	return out.String()
}

// retold is the article on country n under another name.
func retold(n int, name string) string {
	return strings.ReplaceAll(fiction.Text(n, 0), fiction.Country(n), name)
}

func TestMergedNamesPoolTheirEvidenceAndKeepResolving(t *testing.T) {
	g := newGazetteer(t, 20)
	country, city, seed := fiction.Country(15), fiction.City(15), fiction.Country(2)
	g.note("other.txt", retold(15, "Brenland"))
	g.settle()
	if !g.believes("Brenland", kb.IsA, "country") {
		t.Fatal("the second name is no country of its own at first")
	}
	var id string
	for line := range strings.Lines(g.exported(ExportOptions{Format: "graphml"})) {
		if strings.Contains(line, ">Brenland<") {
			id = strings.Split(line, `"`)[1]
		}
	}
	must(g.Judge("", Judgement{Claim: Claim{Subject: "Brenland", Predicate: kb.IsA, Object: "river"}}))
	must(g.Import(t.Context(), strings.NewReader("subject,predicate,object\nBrenland,is_a,country\n"), ImportOptions{Name: "facts.csv"}))

	g.note("names.jsonl", fmt.Sprintf(`{"url": "test:a", "title": %[1]q, "text": "%[1]s, also known as Brenland, is a country in the north."}
{"url": "test:b", "title": %[2]q, "text": "%[2]s, also known as Tessland, is a country in the south."}
`, country, seed))
	g.settle()
	if g.believes("Brenland", kb.IsA, "country") || must(g.KB.Senses(must(g.Fact(country, kb.IsA, "country"))))[0].Origin != kb.OriginImported {
		t.Error("the import did not follow its name")
	}
	if e := must(g.Why(t.Context(), country, kb.IsA, "river")); e.Stage != StageRejected {
		t.Errorf("the verdict did not follow its name: %s", e.Stage)
	}
	g.wantAnswers("brenland country_capital ?c", "", city)
	for _, typed := range []string{"Brenland", "BRENLAND", id} {
		p := must(g.Profile(typed))
		if p.Name != country || len(p.Aliases) != 1 || !strings.Contains(p.Aliases[0].Witness.Quote, "also known as Brenland") {
			t.Errorf("%s leads to %+v", typed, p.Names)
		}
	}
	if e := must(g.Why(t.Context(), "Brenland", "country_capital", city)); e.Stage != StageBelieved || e.Fact.Subject.Name != country {
		t.Errorf("why: %+v", e)
	}
	if found := must(g.Search("brenl", 5)).Entities; len(found) != 1 || found[0].Name.Name != country || found[0].Alias != "Brenland" {
		t.Errorf("search: %+v", found)
	}
	if page := must(g.Beliefs(kb.Query{Subject: "Tessland", Predicate: "country"})); len(page.Beliefs) != 1 || page.Beliefs[0].Origin != kb.OriginSeed {
		t.Errorf("the seed is not found by its other name: %+v", page)
	}
	for format, want := range map[string]string{
		"tsv": "\tBrenland\n", "jsonl": `"subject_aliases":[{"name":"Brenland"`, "turtle": "entity:Brenland owl:sameAs entity:" + country,
		"graphml": `"other_names">Brenland<`, "nell": `"Brenland"`, "names": "Brenland\t" + country + "\t\t" + id,
	} {
		if !strings.Contains(g.exported(ExportOptions{Format: format}), want) {
			t.Errorf("the %s export lacks %s", format, want)
		}
	}

	// Without the document that linked them, they are two again.
	noError(os.Remove(filepath.Join(g.folder, "names.jsonl")))
	g.settle()
	if name := must(g.knownName("Brenland")); name.Alias != "" || !g.believes("Brenland", kb.IsA, "country") {
		t.Errorf("still merged: %v", name)
	}
	if e := must(g.Why(t.Context(), country, kb.IsA, "river")); e.Stage == StageRejected {
		t.Error("the verdict stayed with the other name")
	}
}

func TestASeedMayBeAnyNameOfItsThing(t *testing.T) {
	g := newGazetteer(t, 20)
	g.note("names.txt", "The United Coast Republic (UCR) is a country in the west. The president of the United Coast Republic spoke.")
	noError(os.WriteFile(g.ontologyPath, bytes.Replace(fiction.Ontology(), []byte("seeds: ["), []byte("seeds: [ucr, UCR, "), 1), 0o600))
	noError(g.UseOntology(g.ontologyPath))
	g.settle()
	page := must(g.Beliefs(kb.Query{Subject: "UCR"}))
	if len(page.Beliefs) != 1 || page.Beliefs[0].Subject.Name != "United Coast Republic" || page.Beliefs[0].Origin != kb.OriginSeed || g.believes("ucr", "", "") {
		t.Errorf("got %+v", page.Beliefs)
	}
}

func TestATrainerSplitsANamesake(t *testing.T) {
	g := newGazetteer(t, 20)
	city := fiction.City(15)
	g.note("other.txt", strings.ReplaceAll("$ is a city in Ostmark. The mayor of $ closed a school. He walked the streets of $ by day. Cities such as $ have buses.", "$", city))
	g.settle()
	if _, err := g.SplitBy(t.Context(), "", city, "Nowhere"); err == nil {
		t.Error("a split by a name that never goes with it was taken")
	}
	v := must(g.SplitBy(t.Context(), "Ann", city, "Ostmark"))
	if names := must(g.Names(city)); len(names.NameVerdicts) != 1 || !names.NameVerdicts[0].Pending {
		t.Errorf("before the pass: %+v", names)
	}
	g.settle()
	if names := must(g.Names(city)); !slices.Equal(names.Namesakes, []string{city + ", Ostmark"}) || names.NameVerdicts[0].Pending || !g.knowsCity(15) {
		t.Errorf("after the pass: %+v", names)
	}
	noError(g.Undo("Ann", v.ID))
	g.settle()
	if names := must(g.Names(city)); len(names.Namesakes)+len(names.NameVerdicts) > 0 {
		t.Errorf("after the undo: %+v", names)
	}
}

func TestBadMergesAndSplitsAreRefused(t *testing.T) {
	g := newGazetteer(t, 12)
	g.settle()
	known := fiction.Country(1)
	for _, pair := range [][2]string{{known, ""}, {known, strings.ToUpper(known)}, {"Nowhere", "Neverland"}, {known, strings.Repeat("x", 5000)}} {
		if _, err := g.Merge("", pair[0], pair[1]); err == nil {
			t.Errorf("merged %.40q", pair)
		}
	}
	for _, pair := range [][2]string{{known, ""}, {known, "Nowhere"}} {
		if _, err := g.Split("", pair[0], pair[1]); err == nil {
			t.Errorf("split %q", pair)
		}
	}
	if verdicts := must(g.NameVerdicts()); len(verdicts) > 0 {
		t.Errorf("recorded %+v", verdicts)
	}
}

// After any run of merges, splits and undos, the last verdict holds through a
// restart, every name resolves, and undoing them all restores the beliefs.
func TestMergesSplitsAndUndosInAnyOrder(t *testing.T) {
	g := newGazetteer(t, 14)
	g.note("other.txt", retold(12, "Brenland"))
	g.note("names.txt", "The United Coast Republic (UCR) is a country in the west. "+retold(13, "the United Coast Republic"))
	g.settle()
	start, names := g.beliefs(false), []string{"Brenland", "UCR", "United Coast Republic", fiction.Country(12), fiction.Country(13), fiction.Country(0)}
	shown := func(name string) string { return must(g.Names(name)).Name }
	random := rand.New(rand.NewPCG(3, 3))
	var open []uint64
	for step := range 14 {
		pair := random.Perm(len(names))
		a, b, action := names[pair[0]], names[pair[1]], random.IntN(5)
		switch {
		case action < 2:
			open = append(open, must(g.Merge("", a, b)).ID)
		case action < 4:
			open = append(open, must(g.Split("", a, b)).ID)
		case len(open) > 0:
			i := random.IntN(len(open))
			noError(g.Undo("", open[i]))
			open = slices.Delete(open, i, i+1)
		}
		if step%5 == 0 {
			g.restart()
		}
		g.settle()
		if action < 4 && (shown(a) == shown(b)) != (action < 2) {
			t.Fatalf("step %d: %s is %s, and %s is %s", step, a, shown(a), b, shown(b))
		}
		for _, name := range names {
			if now := shown(name); shown(now) != now || now != name && g.believes(name, "", "") {
				t.Fatalf("step %d: %s is merged into %s, and stands by itself too", step, name, now)
			}
		}
	}
	noError(g.Undo("", open...))
	g.settle()
	g.wantBeliefs(false, start)
}

func TestARelationTakesTheSenseThatTheTextMeans(t *testing.T) {
	g := newGazetteer(t, 20)
	// Varda is a country, and a river far from it.
	var ontology, pairs, text strings.Builder
	for n := range fiction.Seeds {
		fmt.Fprintf(&pairs, "[%s, %s], ", fiction.City(n), fiction.Country((n+5)%fiction.Seeds))
		fmt.Fprintf(&text, "%s is a city near %s.\n", fiction.City(n), fiction.Country((n+5)%fiction.Seeds))
	}
	ontology.Write(bytes.Replace(bytes.Replace(fiction.Ontology(), []byte("seeds: ["), []byte("seeds: [Varda, "), 1), []byte("relations:\n"),
		[]byte("relations:\n  city_near_country: {domain: city, range: country, seeds: ["+pairs.String()+"]}\n"), 1))
	g.note("near.txt", text.String())
	for i := range 3 {
		g.note(fmt.Sprint("country", i, ".txt"), fmt.Sprintf("Varda is a country in Nordia, beside the Gray Sea, with %d farms.", 30+i))
		g.note(fmt.Sprint("river", i, ".txt"), fmt.Sprintf("Varda is a river in Sudland, below the Red Hills, with %d bridges.", 30+i))
	}
	for i, text := range []string{" is a city near Varda. It lies in ", " is a small city near Varda. It stands in "} {
		g.note(fmt.Sprint("north", i, ".txt"), fiction.City(16)+text+"Nordia, beside the Gray Sea.")
		g.note(fmt.Sprint("south", i, ".txt"), fiction.City(17)+text+"Sudland, below the Red Hills.")
	}
	noError(os.WriteFile(g.ontologyPath, []byte(ontology.String()), 0o600))
	noError(g.UseOntology(g.ontologyPath))
	must(g.Judge("", Judgement{Claim: Claim{Subject: "Varda", Predicate: kb.IsA, Object: "river"}, True: true}))
	g.settle()
	g.wantAnswers("?city city_near_country Varda", "", fiction.City(16))
}
