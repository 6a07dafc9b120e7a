package export

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nell/kb"
	"nell/ontology"
)

var places = func() *ontology.Ontology {
	o, err := ontology.Parse("places.yaml", []byte(`
categories:
  place: {description: 'Somewhere, "here" or there'}
  city: {parent: place}
  country: {parent: place}
  person:
relations:
  near: {domain: place, range: place, symmetric: true}
  inside: {domain: place, range: place, inverse: holds}
  capital: {domain: country, range: city, parent: holds, functional: true}
  motto: {domain: place, range: text}
  founded: {domain: place, range: date}
  odd/name.: {domain: place, range: number}
`))
	if err != nil {
		panic(err)
	}
	return o
}()

func relate(subject, predicate string, kind kb.Kind, object string) kb.Belief {
	return kb.Belief{Fact: kb.Fact{Subject: kb.Entity{Name: subject}, Predicate: predicate, Object: kb.Value{Kind: kind, Name: object}},
		Promoted: true, Confidence: 0.95, Origin: kb.OriginRead}
}

func member(name, category string) kb.Belief { return relate(name, kb.IsA, kb.KindCategory, category) }

func storeOf(t testing.TB, beliefs ...kb.Belief) *kb.Store {
	t.Helper()
	store, err := kb.Open(filepath.Join(t.TempDir(), "kb.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	if _, err := store.Commit(kb.Outcome{Beliefs: beliefs}, kb.Basis{}); err != nil {
		t.Fatal(err)
	}
	return store
}

func write(ctx context.Context, w io.Writer, store *kb.Store, format string, options Options) error {
	f, err := Lookup(format)
	if err != nil {
		return err
	}
	source, err := Select(ctx, store.Reader, places, f, options)
	if err != nil {
		return err
	}
	return f.Write(w, source)
}

func export(t *testing.T, store *kb.Store, format string, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := write(t.Context(), &out, store, format, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFilters(t *testing.T) {
	doubtful, candidate, blocked := member("Cusco", "city"), member("Arequipa", "city"), member("Andes", "city")
	doubtful.Confidence, candidate.Promoted, blocked.Promoted, blocked.Blocked = 0.8, false, false, true
	store := storeOf(t, member("Lima", "city"), member("Ana", "person"), relate("Peru", "capital", kb.KindEntity, "Lima"), doubtful, candidate, blocked)
	for want, options := range map[string]Options{
		"Ana Cusco Lima Peru": {},
		"Cusco Lima":          {Predicates: []string{"Place"}},
		"Ana Cusco Lima":      {Predicates: []string{"is a"}},
		"Ana Peru":            {Predicates: []string{"holds", "person"}},
		"Ana Lima Peru":       {MinConfidence: 0.95},
		"Arequipa":            {Candidates: true},
	} {
		var subjects []string
		for line := range strings.Lines(export(t, store, "tsv", options)) {
			subjects = append(subjects, strings.Split(line, "\t")[0])
		}
		if got := strings.Join(subjects[1:], " "); got != want {
			t.Errorf("%+v gave %s, want %s", options, got, want)
		}
	}
	for want, options := range map[string]Options{
		"did you mean city?": {Predicates: []string{"ctiy"}},
		"from 0 to 1":        {MinConfidence: 90},
		"NaN":                {MinConfidence: math.NaN()},
		"cannot start":       {Base: "https://example.org/a> <b/"},
	} {
		if err := write(t.Context(), io.Discard, store, "turtle", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %s", options, err, want)
		}
	}
}

// The ids and IRIs here are a promise to whoever has loaded an earlier export.
func TestWhatEachFormatSays(t *testing.T) {
	georgia, capital := member("Georgia", "country"), relate("Peru", "capital", kb.KindEntity, "Lima")
	georgia.Subject.Sense, capital.Held.From = "country", "822"
	capital.Evidence = []kb.Evidence{{View: "cpl", Score: 0.9, Witnesses: []kb.Witness{{Quote: "Lima, Peru's capital", URL: "https://example.org/a b"}}}}
	store := storeOf(t, georgia, capital, member("Lima", "city"))
	for format, wants := range map[string][]string{
		"tsv":   {"subject\tpredicate\tobject\tconfidence\titeration\t", "Peru\tcapital\tLima\t0.95\t1\tread\tentity\t\t\t822\t\tb83b21b393e9ee10650d188a6\ttrue\tfalse\t\n"},
		"jsonl": {`{"id":"b83b21b393e9ee10650d188a6","subject_id":"eb954983921814cf254e0684a",`, `"quote":"Lima, Peru's capital"`},
		"nell":  {"concept:entity:Peru\tconcept:capital\tconcept:entity:Lima\t1\t0.95\t", "\tPeru\tLima\t\t concept:city\t%5Bcpl-Iter%3A1", "concept:entity_country:Georgia\tgeneralizations\tconcept:country"},
		"turtle": {"entity:Georgia:country a category:country .", "rdfs:subPropertyOf relation:holds ;\n    a owl:FunctionalProperty",
			"owl:disjointWith category:country", "owl:inverseOf relation:inside"},
		"nquads":  {"<urn:nell:entity/Lima> <urn:nell:belief/b83b21b393e9ee10650d188a6> .", "wasQuotedFrom> <https://example.org/a%20b>", `"0822"^^<http://www.w3.org/2001/XMLSchema#gYear>`},
		"graphml": {`<edge id="b83b21b393e9ee10650d188a6" source="eb954983921814cf254e0684a"`, `<data key="categories">city</data>`},
	} {
		got := export(t, store, format, Options{})
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
	}
	if got := strings.Count(export(t, store, "turtle", Options{}), "disjointWith"); got != 2 {
		t.Errorf("%d disjoint pairs, want city with country and person with place", got)
	}
}

func TestEachEntityIsListedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	entity := func() kb.Entity {
		return kb.Entity{Name: strings.Repeat(string(rune(random.IntN(200))), 1+random.IntN(3)), Sense: []string{"", "", "other"}[random.IntN(3)]}
	}
	var beliefs []kb.Belief
	want := map[kb.Entity]int{}
	for range 900 {
		subject, object := entity(), entity()
		b := relate(subject.Name, []string{"near", "inside"}[random.IntN(2)], kb.KindEntity, object.Name)
		b.Subject.Sense, b.Object.Sense = subject.Sense, object.Sense
		if beliefs = append(beliefs, b); b.Predicate == "near" {
			want[subject], want[object] = 1, 1
		}
	}
	source, err := Select(t.Context(), storeOf(t, beliefs...).Reader, places, Formats[0], Options{Predicates: []string{"near"}})
	if err != nil {
		t.Fatal(err)
	}
	for e, err := range source.entities {
		if want[e]--; err != nil {
			t.Fatal(err)
		}
	}
	for e, missing := range want {
		if missing != 0 {
			t.Errorf("%q is listed %d times too few", e, missing)
		}
	}
}

func FuzzNamesStayApartAndInert(f *testing.F) {
	for _, name := range slices.Concat(awkwardNames, []string{"'=1", "''@x", " +1", "\t=1", "-5", "a; '-b"}) {
		f.Add(name, strings.ReplaceAll(name, " ", "_"))
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if a != b && slug(a) == slug(b) {
			t.Errorf("%q and %q share a slug", a, b)
		}
		guarded := guardFormula(a)
		if Unguard(guarded) != a {
			t.Errorf("%q came back as %q", a, Unguard(guarded))
		}
		for _, cell := range strings.Split(guarded, ";") {
			if cell != "" && strings.Contains("=+-@", cell[:1]) && !negativeNumber.MatchString(guarded) {
				t.Errorf("%q holds a formula", guarded)
			}
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailuresEndAnExport(t *testing.T) {
	store := storeOf(t, awkwardBeliefs()...)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, f := range Formats {
		if err := write(t.Context(), fullDisk{}, store, f.Name, Options{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s on a full disk: %v", f.Name, err)
		}
		if err := write(cancelled, io.Discard, store, f.Name, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s when cancelled: %v", f.Name, err)
		}
		if ForFile("Beliefs"+f.Extension).Name != f.Name {
			t.Errorf("%s is not found by its extension", f.Name)
		}
	}
}
