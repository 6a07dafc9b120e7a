package extend

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/ontology"
)

const atlasOntology = `categories:
  place:
  country: {parent: place}
  city: {parent: place}
  river: {parent: place}
  person: {overlaps: [person]}
  painter: {parent: person}
  poet: {parent: person}
`

const atlasSize = 60

func citizen(n int) string { return "Anna " + strings.TrimSuffix(fiction.Country(n+500), "ia") + "son" }

// atlasInput reads each sentence for n from 0 to atlasSize-1. $T, $R and $P are
// city, river and person n; $C is their country, which has six of each; $K and $L
// are country n and the next; and $U is a city of no relation to n.
func atlasInput(t *testing.T, relations string, sentences ...string) Input {
	t.Helper()
	var documents []corpus.Document
	for n := range atlasSize {
		fill := strings.NewReplacer("$T", fiction.City(n), "$R", fiction.River(n), "$P", citizen(n), "$C", fiction.Country(n/6),
			"$K", fiction.Country(n), "$L", fiction.Country(n+1), "$U", fiction.City((n+17)%atlasSize))
		for i, sentence := range sentences {
			if sentence, rare := strings.CutPrefix(sentence, "1/6 "); !rare || n%6 == 0 {
				documents = append(documents, corpus.Document{URL: fmt.Sprint(n, "/", i), Text: fill.Replace(sentence)})
			}
		}
	}
	return typedInput(t, relations, documents)
}

func typedInput(t *testing.T, relations string, documents []corpus.Document) Input {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := corpus.Open(t.TempDir())
	check(err)
	written, err := store.Write(t.Context(), documents)
	check(err)
	var in Input
	in.Corpus, err = store.Snapshot(t.Context(), []corpus.SegmentID{written}, nil)
	check(err)
	t.Cleanup(func() { check(in.Corpus.Close()) })
	in.Ontology, err = ontology.Parse("atlas.yaml", []byte(atlasOntology+relations))
	check(err)
	in.Members, in.Pairs = make([][]corpus.Name, len(in.Ontology.Categories)), make([][]corpus.Pair, len(in.Ontology.Relations))
	for n := range atlasSize + 1 {
		for category, spelling := range map[string]string{"country": fiction.Country(n), "city": fiction.City(n), "river": fiction.River(n), []string{"painter", "poet"}[n%2]: citizen(n)} {
			for _, c := range in.Ontology.Categories {
				if name := in.Corpus.Exact(spelling); name != corpus.NoName && in.Ontology.IsA(in.Ontology.Category(category).Index, c.Index) {
					in.Members[c.Index] = append(in.Members[c.Index], name)
				}
			}
		}
	}
	for _, members := range in.Members {
		slices.Sort(members)
	}
	return in
}

// outlines gives each relation proposal as its name and constraints.
func outlines(t *testing.T, in Input) (lines []string) {
	t.Helper()
	proposals, err := Relations(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range proposals {
		e, _ := ontology.NewEditor("atlas.yaml", []byte(atlasOntology))
		Declare(e, &p)
		if _, _, err := e.Result(); err != nil || len(p.Evidence) != MaxEvidence {
			t.Errorf("%s has %d quotes, and as a declaration: %v", p.Name, len(p.Evidence), err)
		}
		line := p.Name
		for i, holds := range []bool{p.Functional, p.InverseFunctional, p.Symmetric} {
			if holds {
				line += []string{" functional", " inverse_functional", " symmetric"}[i]
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestRelationsThatSentencesSuggest(t *testing.T) {
	for name, c := range map[string]struct{ sentences, want []string }{
		"wordings of one relation merge, in either direction": {
			[]string{"The $R flows through $C.", "The $R is located in $C.", "1/6 $C is watered by the $R."}, []string{"river_flows_through_country functional"}},
		"wordings of two relations do not": {
			[]string{"$P was born in $T.", "$P died in $U."}, []string{"person_born_in_city", "person_died_in_city"}},
		"a class noun adds nothing": {
			[]string{"$T is a town in $C.", "1/6 $U is a city of $K."}, []string{"city_in_country"}},
		"the passive needs no shared pair": {
			[]string{"$P founded $T.", "1/6 $U was founded by $P."}, []string{"person_founded_city"}},
		"symmetric":  {[]string{"$K is bordered by $L.", "$L is bordered by $K."}, []string{"country_bordered_by_country symmetric"}},
		"vague":      {[]string{"$T and $C are old.", "$P saw $T.", "$K is known as $L.", "$P is older than $T."}, nil},
		"incomplete": {[]string{"$P awarded $T the prize.", "$P moved from $T to $U.", "$K urged $L to leave."}, nil},
		"denied":     {[]string{"The $R never flows through $C."}, nil},
		"mistyped, as a surname is for a town": {
			[]string{"$P was born in $C.", "1/6 $T was born in $K.", "$T is a town in $C.", "$T is a port in $C.", "$T is a resort in $C.", "$T is a city in $C."},
			[]string{"city_in_country functional", "person_born_in_country"}},
		"about one thing": {[]string{"$P was born in " + fiction.City(0) + "."}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outlines(t, atlasInput(t, "", c.sentences...)); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestKnownRelationIsNotProposedButANarrowerOneIs(t *testing.T) {
	in := atlasInput(t, "relations:\n  has_city: {domain: country, range: city}\n", "$T is a town in $C.", "$T is the seat of $K.")
	for n := range atlasSize {
		in.Pairs[0] = append(in.Pairs[0], corpus.Pair{Subject: in.Corpus.Exact(fiction.Country(n / 6)), Object: in.Corpus.Exact(fiction.City(n))})
	}
	if got := outlines(t, in); !slices.Equal(got, []string{"city_seat_of_country"}) {
		t.Errorf("%q", got)
	}
	towns, capitals := pairSet{}, pairSet{}
	for n := range corpus.Name(1200) {
		if towns[corpus.Pair{Subject: n, Object: n / 20}] = 1; n%20 == 0 {
			capitals[corpus.Pair{Subject: n, Object: n / 20}] = 1
		}
	}
	if wide, narrow := newExtension(towns), newExtension(capitals); !narrow.narrower(wide) || wide.narrower(narrow) {
		t.Error("one town of each country is not told from all its towns")
	}
}

func TestRandomProseGivesSoundFormAndTheSameAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("$T $R $P $C $K $T $C is was the a of in , and ( ) 's its which flows born capital club to from \" not 1990 It")
	sentences := []string{"The $R flows through $C."}
	for range 150 {
		var sentence []string
		for range 2 + random.IntN(10) {
			sentence = append(sentence, words[random.IntN(len(words))])
		}
		sentences = append(sentences, strings.Join(sentence, " ")+".")
	}
	in := atlasInput(t, "", sentences...)
	first, _ := Relations(t.Context(), in)
	second, _ := Relations(t.Context(), in)
	if len(outlines(t, in)) == 0 || !reflect.DeepEqual(first, second) {
		t.Error("two runs differ, or gave nothing")
	}
}

func TestProposalIsKnownAgain(t *testing.T) {
	lake := Identify(&Proposal{Name: "lake", Names: []string{"lake"}, Members: strings.Fields("a b c d")})
	for want, proposals := range map[bool][]Proposal{
		true:  {{Name: "Lake"}, {Name: "tarn", Names: []string{"lake"}}, {Name: "loch", Members: strings.Fields("c d e f g h i")}},
		false: {{Name: "sea", Members: strings.Fields("d e f g")}, {Name: "sea"}, {Name: "lake", Domain: "city"}},
	} {
		for _, p := range proposals {
			if lake.Matches(&p) != want {
				t.Errorf("%+v: want %v", p, want)
			}
		}
	}
}
