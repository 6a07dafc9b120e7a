package engine

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nell/corpus"
	"nell/crawler"
	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
	"nell/seeds"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func snapshotOf(t *testing.T, docs ...corpus.Document) *corpus.Snapshot {
	t.Helper()
	store := must(corpus.Open(t.TempDir()))
	s := must(store.Snapshot(t.Context(), []corpus.SegmentID{must(store.Write(t.Context(), docs))}, nil))
	t.Cleanup(func() { s.Close() })
	return s
}

func article(n int) corpus.Document {
	return corpus.Document{URL: fmt.Sprint("test:", n), Title: fiction.Country(n), Text: fiction.Text(n, 0)}
}

// gazetteer is an invented world of thirty countries, and some more documents.
func gazetteer(t *testing.T, more ...corpus.Document) Input {
	for n := range 30 {
		more = append(more, article(n))
	}
	return Input{Corpus: snapshotOf(t, more...), Ontology: must(ontology.Parse("test.yaml", fiction.Ontology()))}
}

func settle(t *testing.T, in Input) (*Pass, kb.Outcome) {
	t.Helper()
	p := must(NewPass(t.Context(), in))
	for rounds := 1; !must(p.Step(t.Context())); rounds++ {
		if rounds == MaxRounds {
			t.Fatal("the pass did not settle")
		}
	}
	return p, must(p.Outcome(t.Context()))
}

func find(beliefs []kb.Belief, subject, predicate, object string) kb.Belief {
	for _, b := range beliefs {
		if b.Subject.Name == subject && b.Predicate == predicate && b.Object.Name == object {
			return b
		}
	}
	return kb.Belief{}
}

func isA(name, category string) *kb.Fact {
	return &kb.Fact{Subject: kb.Entity{Name: name}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: category}}
}

func TestItLearnsWhatIsTrueAndShowsWhy(t *testing.T) {
	_, outcome := settle(t, gazetteer(t))
	truth := map[[3]string]bool{}
	for n := range 30 {
		country, city := fiction.Country(n), fiction.City(n)
		for _, fact := range [][3]string{{country, kb.IsA, "country"}, {city, kb.IsA, "city"}, {fiction.River(n), kb.IsA, "river"}, {country, "country_capital", city}} {
			if truth[fact] = true; !find(outcome.Beliefs, fact[0], fact[1], fact[2]).Promoted {
				t.Errorf("not learned: %v", fact)
			}
		}
	}
	for _, b := range outcome.Beliefs {
		if b.Promoted && !truth[[3]string{b.Subject.Name, b.Predicate, b.Object.Name}] {
			t.Errorf("false: %+v", b.Fact)
		}
		quoted := false
		for _, e := range b.Evidence {
			for _, w := range e.Witnesses {
				quoted = quoted || len(w.Spans) > 0 && w.Quote[w.Spans[0][0]:w.Spans[0][1]] == b.Subject.Name && w.URL != ""
			}
		}
		if b.Promoted && b.Origin == kb.OriginRead && (!quoted || b.Reason == "") {
			t.Errorf("no quote or reason: %+v", b)
		}
	}
}

func TestACategorysNounIsNoMemberWithACapitalEither(t *testing.T) {
	text := strings.ReplaceAll(fiction.Text(50, 0), fiction.City(50), "City")
	in := gazetteer(t, corpus.Document{URL: "test:short", Title: fiction.Country(50), Text: text})
	if in.Corpus.Exact("City") == corpus.NoName {
		t.Fatal("the text does not use the noun as a name")
	}
	if _, outcome := settle(t, in); find(outcome.Beliefs, "City", kb.IsA, "city").Promoted {
		t.Error("City is a city")
	}
}

func TestTheOutcomeIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, one := settle(t, gazetteer(t))
	runtime.GOMAXPROCS(7)
	if _, many := settle(t, gazetteer(t)); !reflect.DeepEqual(one, many) {
		t.Error("the outcomes differ")
	}
}

func TestVerdictsOutrankTheLearners(t *testing.T) {
	in := gazetteer(t)
	in.Verdicts = []kb.Verdict{{Fact: isA(fiction.City(20), "city")}, {Fact: isA("Nowhere", "river"), True: true}, {Fact: isA(fiction.City(21), "city"), Audit: true}}
	_, outcome := settle(t, in)
	if b := find(outcome.Beliefs, fiction.City(20), kb.IsA, "city"); b.Promoted || !b.Blocked {
		t.Errorf("rejected: %+v", b)
	}
	if find(outcome.Beliefs, fiction.Country(20), "country_capital", fiction.City(20)).Promoted {
		t.Error("a relation kept an argument of the wrong type")
	}
	if b := find(outcome.Beliefs, "Nowhere", kb.IsA, "river"); !b.Promoted || b.Origin != kb.OriginVerdict {
		t.Errorf("confirmed: %+v", b)
	}
	if !find(outcome.Beliefs, fiction.Country(21), "country_capital", fiction.City(21)).Promoted {
		t.Error("an audit label was trained on")
	}
}

func TestConfirmingPairsTakesNothingFromTheSeedsTables(t *testing.T) {
	table := corpus.Table{Header: []string{"Land", "Seat"}}
	for _, n := range []int{0, 1, 2, 3, 4, 40, 41} {
		table.Rows = append(table.Rows, []string{fiction.Country(n), fiction.City(n)})
	}
	in := gazetteer(t, corpus.Document{URL: "test:table", Title: "Seats", Tables: []corpus.Table{table}})
	for _, confirmed := range []int{0, 15} {
		for n := 15; n < 15+confirmed; n++ {
			in.Verdicts = append(in.Verdicts, kb.Verdict{True: true, Fact: &kb.Fact{
				Subject: kb.Entity{Name: fiction.Country(n)}, Predicate: "country_capital", Object: kb.Value{Kind: kb.KindEntity, Name: fiction.City(n)},
			}})
		}
		_, outcome := settle(t, in)
		if b := find(outcome.Beliefs, fiction.City(40), kb.IsA, "city"); !slices.ContainsFunc(b.Evidence, func(e kb.Evidence) bool { return e.View == "arguments" }) {
			t.Errorf("with %d pairs confirmed, the column is no evidence: %+v", confirmed, b)
		}
	}
}

func TestARejectedPatternGivesNoEvidence(t *testing.T) {
	in := gazetteer(t)
	_, before := settle(t, in)
	for _, view := range []string{"cpl", "class_noun"} {
		for _, predicate := range []string{"country", "country_capital"} {
			if i := slices.IndexFunc(before.Patterns, func(p kb.Pattern) bool { return p.View == view && p.Predicate == predicate }); i >= 0 {
				in.Verdicts = append(in.Verdicts, kb.Verdict{Pattern: &before.Patterns[i]})
			}
		}
	}
	if len(in.Verdicts) < 3 {
		t.Fatalf("too few patterns: %v", before.Patterns)
	}
	_, after := settle(t, in)
	for _, b := range after.Beliefs {
		for _, e := range b.Evidence {
			for _, v := range in.Verdicts {
				cites := slices.ContainsFunc(e.Witnesses, func(w kb.Witness) bool { return w.Pattern == v.Pattern.Key })
				if cites && e.View == v.Pattern.View && (b.Predicate == v.Pattern.Predicate || b.Object.Name == v.Pattern.Predicate) {
					t.Fatalf("%v still cites %q", b.Fact, v.Pattern.Key)
				}
			}
		}
	}
}

func TestANameHasTwoSensesWithLastingIDs(t *testing.T) {
	name := fiction.Country(20)
	river := strings.NewReplacer(fiction.River(40), name, fiction.River(44), name, fiction.River(47), name).
		Replace(fiction.Text(40, 0) + fiction.Text(44, 0) + fiction.Text(47, 0))
	in := gazetteer(t, corpus.Document{URL: "test:a", Text: river},
		corpus.Document{URL: "test:b", Title: name + " (river)", Text: name + " is a long river. Boats sail on rivers such as the " + name + "."})
	senses := func() (country, river kb.Belief) {
		_, outcome := settle(t, in)
		return find(outcome.Beliefs, name, kb.IsA, "country"), find(outcome.Beliefs, name, kb.IsA, "river")
	}
	a, b := senses()
	if !a.Promoted || !b.Promoted || a.Subject == b.Subject {
		t.Fatalf("country: %s %v\nriver: %s %v", a.Reason, a.Evidence, b.Reason, b.Evidence)
	}
	// Whichever came first, stored ids win.
	a.Subject.Sense, b.Subject.Sense = "country", ""
	in.Senses = []kb.Fact{a.Fact, b.Fact}
	if c, d := senses(); c.Subject != a.Subject || d.Subject != b.Subject {
		t.Errorf("ids moved: %v, %v", c.Subject, d.Subject)
	}
}

func TestDeniedAndSupposedSentencesAreNoEvidence(t *testing.T) {
	country, city := fiction.Country(20), fiction.City(21)
	_, outcome := settle(t, gazetteer(t, corpus.Document{URL: "test:doubt", Text: fmt.Sprintf(
		"%[2]s is not the capital of %[1]s.\nIf %[2]s is the capital of %[1]s, we are lost.\nIs it true that %[2]s is the capital of %[1]s?", country, city)}))
	if b := find(outcome.Beliefs, country, "country_capital", city); b.Confidence > 0.1 {
		t.Errorf("%+v", b)
	}
}

func TestATableAloneTeachesARelationAndItsTypes(t *testing.T) {
	table := corpus.Table{Path: "table", Header: []string{"Country", "Seat"}}
	mixed := corpus.List{Path: "ul > li"}
	for n := range 40 {
		table.Rows = append(table.Rows, []string{fiction.Country(n), fiction.City(n)})
		mixed.Items = append(mixed.Items, fiction.Country(n/2), fiction.River(n/2))
	}
	in := gazetteer(t)
	in.Corpus = snapshotOf(t, corpus.Document{URL: "https://example.org/", Tables: []corpus.Table{table}, Lists: []corpus.List{mixed}})
	_, outcome := settle(t, in)
	if !find(outcome.Beliefs, fiction.Country(35), "country_capital", fiction.City(35)).Promoted {
		t.Error("the table taught nothing")
	}
	for _, p := range outcome.Patterns {
		if p.View == "seal" && strings.HasPrefix(p.Key, "ul > li") {
			t.Errorf("a list of countries and rivers is a wrapper for %s", p.Predicate)
		}
	}
}

func TestDatesAreValues(t *testing.T) {
	var docs []corpus.Document
	var pairs []string
	for n := range 30 {
		docs = append(docs, corpus.Document{URL: fmt.Sprint("test:d", n), Text: fmt.Sprintf("%s was founded on %d March %d.", fiction.City(n), n%28+1, 1700+n)})
		if n < 8 {
			pairs = append(pairs, fmt.Sprintf(`[%s, "March %d, %d"]`, fiction.City(n), n%28+1, 1700+n))
		}
	}
	in := gazetteer(t, docs...)
	file := fmt.Sprintf("%s  founded: {domain: city, range: date, functional: true, seeds: [%s]}\n", fiction.Ontology(), strings.Join(pairs, ", "))
	in.Ontology = must(ontology.Parse("test.yaml", []byte(file)))
	_, outcome := settle(t, in)
	if b := find(outcome.Beliefs, fiction.City(20), "founded", "1720-03-21"); !b.Promoted || b.Object.Kind != kb.KindDate {
		t.Errorf("%+v", b)
	}
}

func TestAQuickPassReadsOnlyWhatIsNew(t *testing.T) {
	p, _ := settle(t, gazetteer(t))
	beliefs := must(p.Quick(t.Context(), snapshotOf(t, article(50))))
	if !find(beliefs, fiction.Country(50), "country_capital", fiction.City(50)).Promoted || len(beliefs) != 4 {
		t.Errorf("%d beliefs: %+v", len(beliefs), beliefs)
	}
}

func TestItReportsOnItsSeedsAndPredicates(t *testing.T) {
	in := gazetteer(t)
	in.Ontology = must(ontology.Parse("test.yaml", []byte(strings.Replace(string(fiction.Ontology()), "categories:\n", "categories:\n  comet: {seeds: [Encke]}\n", 1))))
	_, outcome := settle(t, in)
	for _, state := range outcome.Predicates {
		if starved := state.Predicate == "comet"; starved != (state.State == "starved") || starved != slices.Contains(state.MissingSeeds, "Encke") {
			t.Errorf("%+v", state)
		}
	}
}

func TestAnEmptyCorpusLeavesTheSeeds(t *testing.T) {
	in := gazetteer(t)
	in.Corpus = must(must(corpus.Open(t.TempDir())).Snapshot(t.Context(), nil, nil))
	_, outcome := settle(t, in)
	if len(outcome.Beliefs) != 4*fiction.Seeds || slices.ContainsFunc(outcome.Beliefs, func(b kb.Belief) bool { return b.Origin != kb.OriginSeed }) {
		t.Errorf("%d beliefs", len(outcome.Beliefs))
	}
}

func TestSuggestedSeedsAreOfTheKind(t *testing.T) {
	rivers := map[string]bool{}
	for n := range 30 {
		rivers[fiction.River(n)] = n > 0
	}
	got := must(Suggest(t.Context(), gazetteer(t).Corpus, []string{"river"}, []string{fiction.River(0)}, 5))
	if len(got) != 5 || slices.ContainsFunc(got, func(name string) bool { return !rivers[name] }) {
		t.Errorf("%q", got)
	}
}

func TestARelationsNameSuggestsPatterns(t *testing.T) {
	o := must(ontology.Parse("test.yaml", fiction.Ontology()))
	if got := seedPatterns(o, o.Relation("country_capital")); !slices.Contains(got, "arg2 is capital of arg1") {
		t.Errorf("%q", got)
	}
}

// The sample is small, and mixes callings in one table: the hardest case for
// categories that do not exclude each other.
func TestOverlappingCategoriesKeepTheirOwnMembers(t *testing.T) {
	var docs []corpus.Document
	for result := range crawler.Read(t.Context(), must(crawler.ListFS(seeds.Sample, "sample:"))) {
		docs = append(docs, result.Doc)
	}
	_, outcome := settle(t, Input{Corpus: snapshotOf(t, docs...), Ontology: must(ontology.Parse("general.yaml", seeds.Ontology))})
	for name, want := range map[string]string{"Lise Meitner": "scientist", "Albert Einstein": "scientist", "Marcel Proust": "writer", "Antonio Vivaldi": "composer"} {
		for _, calling := range []string{"scientist", "writer", "composer"} {
			if got := find(outcome.Beliefs, name, kb.IsA, calling).Promoted; got != (calling == want) {
				t.Errorf("%s is_a %s: %v", name, calling, got)
			}
		}
	}
}
