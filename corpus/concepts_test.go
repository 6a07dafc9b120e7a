package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func namedSnapshot(t *testing.T, naming Naming, docs []Document) *Snapshot {
	t.Helper()
	store := must(Open(t.TempDir()))
	s := must(store.NamedSnapshot(t.Context(), []SegmentID{must(store.Write(t.Context(), docs))}, nil, naming))
	t.Cleanup(func() { s.Close() })
	return s
}

// copies writes a text n times, with a number in place of #, so that none is dropped as a copy.
func copies(n int, text string) (texts []string) {
	for i := range n {
		texts = append(texts, strings.ReplaceAll(text, "#", fmt.Sprint(20+i)))
	}
	return texts
}

func TestNamesOfOneThingMerge(t *testing.T) {
	s := snapshotOf(t, prose(slices.Concat([]string{
		"Valoria||Valoria, officially the Republic of Valoria and also known as Brenland, is a country in the north.",
		"The Northern Hockey League (NHL) has twelve teams.", "He signed with the Northern Hockey League in May.", "She left the N.H.L. for twelve teams.",
		"They sailed to Port Désirée in June.", "We left Port Desiree at dawn.", "The mayor of Port Désirée resigned.",
		"Dorwick||Dorwick is a town on the coast.", "Dorwick Rovers||Dorwick Rovers is a club in Dorwick.",
		"The mayor of Dorwick, known as Big Jim, resigned.", "The capital is Karlby (Tessland).",
		"Lake Orsa||Lake Orsa, formerly known as Black Water, is a lake.",
		"The pitcher Gregg Olson retired.", "We met Greg Golson at dawn.", "Orland||Orland is a city.", "They sailed to Ørland in June.",
		"Faro||Faro is a city on the coast.", "Farø||Farø is an island on the coast.",
	},
		copies(7, "The pitcher joined the New Dorset Otters for # games. The Otters won the pennant with that pitcher after # games."),
		copies(7, "The striker joined the East Haven Giants for # games. The Giants won the cup with that striker after # games."),
		copies(6, "The striker joined the West Haven Giants for # days. The Giants won the cup with that striker after # days."),
	)...))
	for alias, want := range map[string]string{
		"Brenland": "Valoria", "NHL": "Northern Hockey League", "Port Desiree": "Port Désirée", "Otters": "New Dorset Otters",
	} {
		if got := s.Exact(alias); got == NoName || got != s.Exact(want) || alias != "Brenland" && s.Text(got) != want {
			t.Errorf("%s is not shown as %s", alias, want)
		}
	}
	for _, pair := range [][2]string{
		{"Dorwick", "Dorwick Rovers"}, {"Dorwick", "Big Jim"}, {"Karlby", "Tessland"}, {"Lake Orsa", "Black Water"},
		{"Faro", "Farø"}, {"Gregg Olson", "Greg Golson"}, {"Orland", "Ørland"}, {"Giants", "East Haven Giants"},
	} {
		if a, b := s.Exact(pair[0]), s.Exact(pair[1]); a == NoName || b == NoName || a == b {
			t.Errorf("%q are not two names", pair)
		}
	}
	if got := s.Count(s.Exact("Otters")); got != 14 {
		t.Errorf("the team has %d mentions, want those of both its names", got)
	}
	for _, a := range s.Aliases() {
		if q, ok := s.AliasQuote(&a); a.Ground != Respelt && (!ok || !strings.Contains(q.Text, a.Text)) {
			t.Errorf("%s is shown by %q", a.Text, q.Text)
		}
	}
}

func TestNamesakesSplit(t *testing.T) {
	docs := prose(
		"Camford||Camford is a city in Albion. It has a castle.",
		"Norton, Albion||Norton is a town in Albion.",
		"Camford, Westland||Camford is a city in Westland. It was named after Camford, Albion.",
		"She moved to Camford, Westland in May. She liked Camford.",
		"He was born in Camford in May.",
		"Camford lies in Ostmark. The mayor of Camford resigned.")
	counts := func(s *Snapshot) (got []int) {
		for _, name := range []string{"Camford", "Camford, Westland", "Camford, Ostmark"} {
			if got = append(got, 0); s.Exact(name) != NoName {
				got[len(got)-1] = s.Count(s.Exact(name))
			}
		}
		return got
	}
	if got := counts(namedSnapshot(t, Naming{}, docs)); !slices.Equal(got, []int{6, 4, 0}) {
		t.Errorf("mentions by their titles: %v", got)
	}
	settled := namedSnapshot(t, Naming{Namesakes: [][2]string{{"Camford", "Ostmark"}}}, docs)
	if got := counts(settled); !slices.Equal(got, []int{4, 4, 2}) {
		t.Errorf("mentions after a split: %v", got)
	}
	fresh := namedSnapshot(t, Naming{Settled: settled}, prose("We saw Camford, Westland.", "Camford is the pride of Ostmark.", "We saw Camford."))
	if got := counts(fresh); !slices.Equal(got, []int{1, 1, 1}) {
		t.Errorf("mentions in new documents: %v", got)
	}
}

// Whatever people rule, the last ruling holds, and so does any that no later one
// contradicts; no mention is lost; and every alias leads to a shown name.
func TestRulingsHold(t *testing.T) {
	docs := prose("Valoria||Valoria, also known as Brenland, is a country.", "The Northern Hockey League (NHL) has twelve teams.",
		"Tessland||Tessland is a country.", "We left Port Desiree for Port Désirée.")
	names := []string{"Valoria", "Brenland", "Northern Hockey League", "NHL", "Tessland", "Port Desiree", "Port Désirée", "Unread"}
	mentions := func(s *Snapshot) (n int) {
		for name := range Name(s.Len()) {
			n += s.Count(name)
		}
		return n
	}
	want, random := mentions(namedSnapshot(t, Naming{}, docs)), rand.New(rand.NewPCG(7, 7))
	for range 60 {
		var naming Naming
		for range 1 + random.IntN(7) {
			pair := random.Perm(len(names))
			naming.Rulings = append(naming.Rulings, Ruling{[2]string{names[pair[0]], names[pair[1]]}, random.IntN(2) == 0})
		}
		s := namedSnapshot(t, naming, docs)
		for i, r := range naming.Rulings {
			contested := slices.ContainsFunc(naming.Rulings[i+1:], func(later Ruling) bool { return later.Same != r.Same })
			if same := s.Exact(r.Names[0]) == s.Exact(r.Names[1]); same != r.Same && !contested {
				t.Fatalf("%v does not hold after %v", r, naming.Rulings)
			}
		}
		if got := mentions(s); got != want {
			t.Fatalf("%d mentions of %d are left after %v", got, want, naming.Rulings)
		}
		for _, a := range s.Aliases() {
			if s.Exact(a.Text) != a.Of || s.IsAlias(s.Text(a.Of)) || s.Exact(a.Via) != a.Of {
				t.Fatalf("%+v leads nowhere after %v", a, naming.Rulings)
			}
		}
	}
}
