package corpus

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"nell/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func snapshotOf(t *testing.T, batches ...[]Document) *Snapshot {
	t.Helper()
	store := must(Open(t.TempDir()))
	var ids []SegmentID
	for _, docs := range batches {
		ids = append(ids, must(store.Write(t.Context(), docs)))
	}
	s := must(store.Snapshot(t.Context(), ids, nil))
	t.Cleanup(func() { s.Close() })
	return s
}

func prose(texts ...string) (docs []Document) {
	for i, body := range texts {
		title, rest, titled := strings.Cut(body, "||")
		if !titled {
			title, rest = "", body
		}
		docs = append(docs, Document{URL: fmt.Sprint("test:", i), Title: title, Text: rest})
	}
	return docs
}

func featuresOf(m *Matrix, row int32) (texts []string) {
	for _, e := range m.Row(row) {
		texts = append(texts, m.Text(e.Feature))
	}
	slices.Sort(texts)
	return texts
}

func TestSpellingsOfOneNameMerge(t *testing.T) {
	s := snapshotOf(t, prose("Wolves hunt at night. The hunters saw a wolf. We heard the hungry wolves.",
		"Trinidad and Tobago||Trinidad and Tobago is a country.", "They flew to Trinidad and Tobago in June.",
		"The club fined Craig Bellamy. They said that Bellamy was late."))
	for name, want := range map[string]int{"wolf": 3, "Craig Bellamy": 2} {
		if n := s.Exact(name); n == NoName || s.Count(n) != want {
			t.Errorf("%s is not counted %d times", name, want)
		}
	}
	for _, name := range []string{"Wolves", "wolves", "hungry wolf", "Bellamy", "Tobago"} {
		if n := s.Exact(name); n != NoName && s.Count(n) > 0 {
			t.Errorf("%s is a name of its own", name)
		}
	}
	for _, typed := range []string{"Wolves", "WOLF", "the wolves"} {
		if s.Find(typed) != s.Exact("wolf") {
			t.Errorf("%q does not find wolf", typed)
		}
	}
}

func TestAListDecidesItsLetterCase(t *testing.T) {
	s := snapshotOf(t, prose("We went to Turkey. The farm has a turkey, an owl and a duck. An owl saw the duck."))
	if got := s.FindAll([]string{"Turkey", "Owls", "Ducks"})[0]; s.Text(got) != "turkey" {
		t.Errorf("among birds it is %s", s.Text(got))
	}
	if got := s.Find("Turkey"); s.Text(got) != "Turkey" {
		t.Errorf("alone it is %s", s.Text(got))
	}
}

func TestANamesakeKeepsItsPlace(t *testing.T) {
	s := snapshotOf(t, prose("Paris, Texas||Paris is a city in Texas.", "She lives in Paris, France.", "He was born in Paris, France."))
	if n := s.Exact("Paris, Texas"); n == NoName || !s.Titled(n) || s.Count(s.Exact("Paris")) != 2 {
		t.Error("the two cities are one name")
	}
}

func TestStatements(t *testing.T) {
	for sentence, want := range map[string]string{
		"Oelde||Oelde (pronounced so) is a small town in Germany.":                   "Oelde: _ is a town",
		"Brie||Brie is a kind of cheese.":                                            "Brie: _ is a cheese",
		"Aube||Aube is one of the original 83 departments of France.":                "Aube: _ is a department",
		"They crossed rivers such as the Nile and the Congo.":                        "Congo: river such as _",
		"He trained in Lyon and other cities.":                                       "Lyon: _ and other city",
		"They met in Oelde, a town near Beckum.":                                     "Oelde: _ , a town",
		"Queen (band)||Queen formed in London.":                                      "Queen: _ (band)",
		"Lakes, seas and islands||Lakes such as Erie freeze in winter.":              "Lakes: ",
		"Oelde||Oelde is not a river.":                                               "Oelde: ",
		"Birds such as the heron and the curlew nest in the reeds. A nest is small.": "nest: ",
		"If Oelde is a river, we can swim.":                                          "Oelde: ",
		"Do you think Oelde is a river?":                                             "Oelde: ",
		"History of Peru||Peru is a country in South America.":                       "Peru: _ is a country",
		"The mayor of Oelde is a lawyer who likes to swim every week.":               "Oelde: ",
	} {
		s := snapshotOf(t, prose(sentence))
		name, pattern, _ := strings.Cut(want, ": ")
		var got []string
		for _, st := range must(s.Statements(t.Context())).About(s.Find(name)) {
			if !st.Doubtful {
				got = append(got, st.Form.Pattern(s.Text(st.Head)))
			}
		}
		if strings.Join(got, "; ") != pattern {
			t.Errorf("%s\n got %q, want %q", sentence, got, pattern)
		}
	}
}

func TestContextsAndTheirQuotes(t *testing.T) {
	s := snapshotOf(t, prose("The new mayor of Zürich spoke. Zürich lies on a lake."))
	contexts, name := must(s.Contexts(t.Context())), s.Exact("Zürich")
	for _, want := range []string{"mayor of _", "_ lies on"} {
		if got := featuresOf(contexts, name); !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
	for _, e := range contexts.Row(name) {
		q := contexts.Quote(e)
		if span := q.Spans[0]; q.Text[span[0]:span[1]] != "Zürich" || q.URL != "test:0" || contexts.Key(e.Feature) != Key(contexts.Text(e.Feature)) {
			t.Errorf("bad quote or key: %+v", q)
		}
	}
	matches := must(s.Matches(t.Context(), []string{"the mayor of _", "_ flows into"}))
	if got := featuresOf(matches, name); !slices.Equal(got, []string{"the mayor of _"}) {
		t.Errorf("seed patterns: %q", got)
	}
}

func TestPairPatterns(t *testing.T) {
	for sentence, want := range map[string]string{
		"The Douro (897 km) slowly flows through northern Spain and Portugal.": "arg1 … flows … arg2",
		"The Douro flows through Portugal.":                                    "arg1 flows through arg2",
		"Douro||The Douro is a river. It ends in Portugal.":                    "arg1 ends in arg2",
		"The Douro does not flow through Portugal.":                            "",
		"Does the Douro flow through Portugal?":                                "",
		"The Douro might flow through Portugal.":                               "",
	} {
		s := snapshotOf(t, prose(sentence))
		pair := Pair{s.Exact("Douro"), s.Exact("Portugal")}
		pairs := must(s.Pairs(t.Context(), []Name{pair.Subject}, func(n Name) bool { return n == pair.Object }, nil))
		var got []string
		if row, ok := pairs.Find(pair); ok {
			got = featuresOf(pairs.Patterns, row)
		}
		if want == "" && len(got) > 0 || want != "" && !slices.Contains(got, want) {
			t.Errorf("%s\n got %q, want %q", sentence, got, want)
		}
	}
}

func TestDemonymsAreLearned(t *testing.T) {
	var texts []string
	for _, town := range []string{"Delft", "Gouda", "Breda", "Venlo"} {
		texts = append(texts, town+"||"+town+" is a Dutch town in the Netherlands.")
	}
	s := snapshotOf(t, prose(append(texts, "Edam||Edam is a Dutch town.", "They spoke to the Dutch in Dutch.")...))
	var towns []Name
	for _, town := range []string{"Delft", "Gouda", "Breda", "Venlo", "Edam"} {
		towns = append(towns, s.Find(town))
	}
	country := s.Exact("Netherlands")
	if _, ok := must(s.Pairs(t.Context(), towns, func(n Name) bool { return n == country }, nil)).Find(Pair{s.Find("Edam"), country}); !ok {
		t.Error("Dutch does not stand for the Netherlands")
	}
}

func TestTablesGiveWrappersAndPairs(t *testing.T) {
	s := snapshotOf(t, []Document{{URL: "https://example.org/a", Tables: []Table{{
		Path: "table", Header: []string{"Country", "Capital", "Founded"},
		Rows: [][]string{{"Peru", "Lima [2]", "1535"}, {"Korea, South", "Seoul", ""}, {"Bahamas, The", "Nassau 274,400", "1670"}},
	}}}})
	pairs := must(s.Pairs(t.Context(), []Name{s.Exact("Peru"), s.Exact("South Korea"), s.Exact("Bahamas")}, func(Name) bool { return true }, nil))
	row, ok := pairs.Find(Pair{s.Exact("South Korea"), s.Exact("Seoul")})
	if !ok || len(pairs.All) != 5 || s.Exact("Nassau") == NoName || !slices.Contains(featuresOf(pairs.Wrappers, row), "column “country” arg1 , column “capital” arg2") {
		t.Fatalf("pairs: %v", pairs.All)
	}
	if q := pairs.Wrappers.Quote(pairs.Wrappers.Row(row)[0]); q.Text != "Country: South Korea | Capital: Seoul" {
		t.Errorf("quote: %q", q.Text)
	}
	if _, ok := pairs.Find(Pair{s.Exact("Peru"), s.Literal("1535", text.Date)}); !ok {
		t.Error("the date is not a value")
	}
	if got := featuresOf(must(s.Wrappers(t.Context())), s.Exact("Lima")); len(got) != 1 || !strings.Contains(got[0], "column 2 “Capital”") {
		t.Errorf("wrappers: %q", got)
	}
}

func describeAll(t *testing.T, s *Snapshot) (lines []string) {
	contexts, statements := must(s.Contexts(t.Context())), must(s.Statements(t.Context()))
	for name := range Name(s.Len()) {
		lines = append(lines, fmt.Sprint(s.Text(name), s.Count(name), featuresOf(contexts, name), statements.About(name)))
	}
	return lines
}

func TestASnapshotIgnoresBatchingCopiesAndWithdrawnDocuments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	names, forms := strings.Fields("Oslo Lima Paris Rome wolves oaks"), []string{"%s is a town near %s.", "We saw %s and %s.", "Things such as %s reach %s."}
	var texts []string
	for range 30 {
		texts = append(texts, fmt.Sprintf(forms[random.IntN(3)]+" "+forms[random.IntN(3)], names[random.IntN(6)], names[random.IntN(6)], names[random.IntN(6)], names[random.IntN(6)]))
	}
	docs := prose(texts...)
	want := describeAll(t, snapshotOf(t, docs))
	for range 5 {
		gone := Document{URL: "test:gone", Text: "Berlin is a town near Oslo. We saw Wolves."}
		mixed := append(slices.Clone(docs), gone, Document{URL: "test:copy", Text: docs[3].Text}, docs[7])
		random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		store := must(Open(t.TempDir()))
		var ids []SegmentID
		for batch := range slices.Chunk(mixed, 1+random.IntN(12)) {
			ids = append(ids, must(store.Write(t.Context(), batch)))
		}
		s := must(store.Snapshot(t.Context(), ids, func(id DocID) bool { return id != gone.ID() }))
		if got := describeAll(t, s); !slices.Equal(got, want) {
			t.Fatalf("got  %q\nwant %q", got, want)
		}
		s.Close()
	}
}

func TestDamageIsReportedAndAnIndexRebuilt(t *testing.T) {
	store := must(Open(t.TempDir()))
	id := must(store.Write(t.Context(), prose("The Douro flows through Portugal.")))
	spoil := func(path string, at int, want error) {
		t.Helper()
		whole := must(os.ReadFile(path))
		bad := slices.Clone(whole)
		bad[(at+len(bad))%len(bad)] += 7
		if err := errors.Join(os.WriteFile(path, bad, 0o600), store.Check(id)); !errors.Is(err, want) {
			t.Errorf("byte %d of %s: %v, want %v", at, path, err, want)
		}
		if err := os.WriteFile(path, whole, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spoil(store.index(id), -9, ErrIndexDamaged)
	spoil(store.index(id), 8, ErrNewerFormat)
	spoil(store.Pack(id), -1, ErrPackDamaged)
	spoil(store.Pack(id), len(packMagic), ErrNewerFormat)

	if err := errors.Join(os.Remove(store.index(id)), store.Rebuild(t.Context(), id)); err != nil {
		t.Fatal(err)
	}
	if got := must(store.Sightings([]SegmentID{id}, nil, "douro", "Portugal")); got != (Sightings{Mentions: 1, Together: 1}) {
		t.Errorf("sightings: %+v", got)
	}
	if got := must(store.Sightings([]SegmentID{id}, nil, "flows through", "")); got != (Sightings{Words: 1}) {
		t.Errorf("sightings of no noun phrase: %+v", got)
	}
}

func TestACellTakesTheCaseOfProse(t *testing.T) {
	s := snapshotOf(t, []Document{{URL: "test:a", Text: "We saw zebras and eagles.", Lists: []List{{Items: []string{"Zebra", "EAGLE", "Okapi"}}}}})
	for _, name := range []string{"zebra", "eagle"} {
		if n := s.Exact(name); n == NoName || s.Count(n) != 2 {
			t.Errorf("%s is not counted twice", name)
		}
	}
}

func TestADemonymStandsForNoCommonNoun(t *testing.T) {
	texts, clubs := []string{"They like football. They spoke to the Dutch in Dutch.", "Edam||Edam is a Dutch club."}, []string{"Edam"}
	for _, club := range []string{"Delft", "Gouda", "Breda", "Venlo"} {
		texts, clubs = append(texts, club+"||"+club+" is a Dutch football club."), append(clubs, club)
	}
	s := snapshotOf(t, prose(texts...))
	sport := s.Exact("football")
	if pairs := must(s.Pairs(t.Context(), s.FindAll(clubs), func(n Name) bool { return n == sport }, nil)); len(pairs.All) != 4 {
		t.Errorf("%d clubs play football", len(pairs.All))
	}
}
