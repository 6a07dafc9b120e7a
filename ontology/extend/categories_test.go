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
	"nell/learners/embedding"
	"nell/ontology"
)

// inventedKind is a kind of thing, and the sentences about one, $X.
type inventedKind struct {
	name      func(n int) string
	sentences []string
}

const inventedThings = 80

func inventedName(offset int, before, ending string) func(int) string {
	return func(n int) string { return before + strings.TrimSuffix(fiction.Country(n+offset), "ia") + ending }
}

var inventedKinds = map[string]inventedKind{
	"country": {fiction.Country, []string{"$X is a country.", "They sailed to $X.", "The army of $X marched.", "Wheat grows in $X.",
		"He fled from $X.", "The king of $X abdicated.", "$X exports wool.", "Rain is rare in $X.", "$X signed the treaty.", "Nations such as $X agreed."}},
	"city": {fiction.City, []string{"$X is a city.", "They drove to $X.", "The mayor of $X resigned.", "She works in $X.",
		"He came from $X.", "The streets of $X flooded.", "$X hosts a fair.", "Rents are high in $X.", "$X elected a council."}},
	"river": {fiction.River, []string{"The $X is a river.", "The $X flows south.", "We crossed the $X.", "The banks of the $X eroded.",
		"Salmon swim up the $X.", "The $X froze.", "They dammed the $X.", "A bridge over the $X fell.", "The $X rises in the hills."}},
	"painter": {inventedName(300, "Anna ", "son"), []string{"$X is a painter.", "$X was born in 1901.", "$X died in 1980.", "A portrait by $X sold well.",
		"$X painted clouds.", "The studio of $X burned.", "$X exhibited widely.", "$X married late.", "$X was the daughter of a baker."}},
	"poet": {inventedName(400, "Karl ", "berg"), []string{"$X is a poet.", "$X was born in 1850.", "$X died in 1920.", "A sonnet by $X survives.",
		"$X wrote odes.", "The verse of $X rhymes.", "$X recited often.", "$X married young."}},
	// No sentence says what these are.
	"ship": {inventedName(500, "", "wyn"), []string{"The $X sank at dawn.", "The crew of the $X mutinied.", "Pirates boarded the $X.", "The $X anchored offshore.",
		"The hull of the $X cracked.", "They launched the $X.", "The $X carried tea.", "Cargo aboard the $X spoiled.", "The $X docked.", "A storm wrecked the $X."}},
}

// inventedWorld reads about every kind. The ontology's categories believe the things of their names.
func inventedWorld(t *testing.T, file string, more ...string) Input {
	t.Helper()
	var documents []corpus.Document
	for _, k := range inventedKinds {
		for n := range inventedThings {
			random := rand.New(rand.NewPCG(corpus.Key(k.name(n)), 0))
			for i, sentence := range k.sentences {
				if i == 0 || random.IntN(10) > 0 {
					more = append(more, strings.ReplaceAll(sentence, "$X", k.name(n)))
				}
			}
		}
	}
	for _, text := range more {
		documents = append(documents, corpus.Document{URL: fmt.Sprint("test:", corpus.Key(text)), Text: text})
	}
	store := noFailure(corpus.Open(t.TempDir()))
	snapshot := noFailure(store.Snapshot(t.Context(), []corpus.SegmentID{noFailure(store.Write(t.Context(), documents))}, nil))
	t.Cleanup(func() { snapshot.Close() })
	in := Input{Corpus: snapshot, Ontology: noFailure(ontology.Parse("test.yaml", []byte(file))), Vector: noFailure(embedding.New(t.Context(), snapshot)).Space().Vector}
	in.Members = make([][]corpus.Name, len(in.Ontology.Categories))
	for _, above := range in.Ontology.Categories {
		for _, c := range in.Ontology.Categories {
			if k, ok := inventedKinds[c.Names[0]]; ok && in.Ontology.IsA(c.Index, above.Index) {
				for n := range inventedThings {
					in.Members[above.Index] = append(in.Members[above.Index], snapshot.Exact(k.name(n)))
				}
			}
		}
		slices.Sort(in.Members[above.Index])
	}
	return in
}

func noFailure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// proposalOf returns the proposal whose members are of an invented kind, and checks that all are.
func proposalOf(t *testing.T, proposals []Proposal, kind string) Proposal {
	t.Helper()
	var things []string
	for n := range inventedThings {
		things = append(things, inventedKinds[kind].name(n))
	}
	for _, p := range proposals {
		if len(p.Members) > 0 && slices.Contains(things, p.Members[0]) && p.Name != "person" && p.Name != "place" {
			if stray := slices.IndexFunc(p.Members, func(m string) bool { return !slices.Contains(things, m) }); stray >= 0 {
				t.Errorf("%s has %s", p.Name, p.Members[stray])
			}
			return p
		}
	}
	t.Fatalf("nothing is proposed for %s: %v", kind, proposalNames(proposals))
	return Proposal{}
}

func proposalNames(proposals []Proposal) (names []string) {
	for _, p := range proposals {
		names = append(names, p.Name)
	}
	return names
}

const inventedOntology = `categories:
  place:
  land: {parent: place, names: [country], seeds: [Utopia]}
  city: {parent: place, seeds: [Atlantis]}
  person:
  poet: {parent: person, seeds: [Homer]}
`

func TestClassNounsAndClustersBecomeCategories(t *testing.T) {
	in := inventedWorld(t, inventedOntology)
	proposals := noFailure(Categories(t.Context(), in))
	river, painter, ship := proposalOf(t, proposals, "river"), proposalOf(t, proposals, "painter"), proposalOf(t, proposals, "ship")
	if river.Name != "river" || !river.Sound || len(river.Seeds) != MaxSeeds || !strings.Contains(river.Evidence[0].Quote, river.Seeds[0]+" is a river") {
		t.Errorf("%+v", river)
	}
	if painter.Name != "painter" || !slices.Equal(painter.Parents, []string{"person"}) || slices.Contains(river.Parents, "person") {
		t.Errorf("painter is under %v, and river under %v", painter.Parents, river.Parents)
	}
	if !strings.HasPrefix(ship.Name, "like_") || ship.Sound || !strings.Contains(ship.Reason, "_") {
		t.Errorf("%+v", ship)
	}
	// Not "country" or "nation", which it has as "land", and not "daughter".
	if len(proposals) != 3 {
		t.Error(proposalNames(proposals))
	}
	if again := noFailure(Categories(t.Context(), inventedWorld(t, inventedOntology))); !reflect.DeepEqual(again, proposals) {
		t.Error("a second run differs")
	}
}

func TestPartOfACategoryIsItsSubcategory(t *testing.T) {
	var more []string
	for n := range inventedThings / 5 {
		for _, sentence := range []string{"$X is a spa.", "Spas such as $X are busy.", "Invalids visit $X.", "The baths of $X are hot."} {
			more = append(more, strings.ReplaceAll(sentence, "$X", fiction.City(n)))
		}
	}
	spa := proposalOf(t, noFailure(Categories(t.Context(), inventedWorld(t, inventedOntology, more...))), "city")
	if spa.Name != "spa" || !slices.Equal(spa.Parents, []string{"city"}) {
		t.Errorf("%+v", spa)
	}
}

func TestAShorterNounIsNoNewCategory(t *testing.T) {
	in := inventedWorld(t, inventedOntology+"  mountain_river: {seeds: [Styx]}\n", "A mountain river is cold.")
	category := in.Ontology.Category("mountain_river").Index
	for n := range inventedThings / 8 {
		in.Members[category] = append(in.Members[category], in.Corpus.Exact(fiction.River(n)))
	}
	slices.Sort(in.Members[category])
	if names := proposalNames(noFailure(Categories(t.Context(), in))); slices.Contains(names, "river") || !slices.Contains(names, "painter") {
		t.Error(names)
	}
}

func TestOneListMakesNoCategory(t *testing.T) {
	list := "Wonders such as the " + fiction.River(0)
	for n := 1; n < 12; n++ {
		list += ", the " + fiction.River(n)
	}
	in := inventedWorld(t, inventedOntology+"  river: {seeds: [Styx]}\n", list+" and the Styx draw crowds.")
	if names := proposalNames(noFailure(Categories(t.Context(), in))); slices.Contains(names, "wonder") {
		t.Error(names)
	}
}

func TestDraftHasAHierarchyAndNoSeedTwice(t *testing.T) {
	proposals := noFailure(DraftCategories(t.Context(), inventedWorld(t, "categories: {}\n"), 40))
	for kind, parent := range map[string]string{"country": "place", "city": "place", "painter": "person", "poet": "person"} {
		if p := proposalOf(t, proposals, kind); p.Name != kind || !slices.Equal(p.Parents, []string{parent}) {
			t.Errorf("%s is %s, under %v", kind, p.Name, p.Parents)
		}
	}
	owners := map[string]string{}
	for _, p := range proposals {
		for _, seed := range p.Seeds {
			if owners[seed] != "" {
				t.Errorf("%s is a seed of %s and %s", seed, owners[seed], p.Name)
			}
			owners[seed] = p.Name
		}
	}
}
