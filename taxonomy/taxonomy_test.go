package taxonomy

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// snapshotOf stores each batch of texts as a segment.
func snapshotOf(t *testing.T, batches ...[]string) *corpus.Snapshot {
	t.Helper()
	store := must(corpus.Open(t.TempDir()))
	var segments []corpus.SegmentID
	for _, texts := range batches {
		var docs []corpus.Document
		for _, text := range texts {
			docs = append(docs, corpus.Document{URL: fmt.Sprint("test:", corpus.Key(text)), Text: text})
		}
		segments = append(segments, must(store.Write(t.Context(), docs)))
	}
	s := must(store.Snapshot(t.Context(), segments, nil))
	t.Cleanup(func() { s.Close() })
	return s
}

const countries = 30

func gazetteer() (texts []string) {
	for n := range countries {
		texts = append(texts, fiction.Text(n, 0))
	}
	return texts
}

func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.walk(visit)
	}
}

func written(t *Taxonomy, format string) string {
	var out strings.Builder
	must(0, must(Lookup(format)).Write(t, &out))
	return out.String()
}

func TestThingsOfAKindGatherUnderTheirClassNoun(t *testing.T) {
	tree := must(Build(t.Context(), snapshotOf(t, gazetteer()), DefaultTerms))
	truth := map[string]string{}
	for n := range countries {
		truth[fiction.Country(n)], truth[fiction.City(n)], truth[fiction.River(n)] = "country", "city", "river"
	}
	placed := 0
	for _, triple := range tree.Triples() {
		switch class := truth[triple.Subject]; {
		case class == "":
		case triple.Predicate == SimilarTo && truth[triple.Object] != class && truth[triple.Object] != "":
			t.Errorf("%+v joins two kinds", triple)
		case triple.Predicate == kb.IsA && (strings.Replace(triple.Object, "capital", "city", 1) != class || triple.Basis != ByClassNoun):
			t.Errorf("%+v, want %s", triple, class)
		case triple.Predicate == kb.IsA:
			placed++
		}
	}
	if placed != len(truth) {
		t.Errorf("%d of %d names have a class:\n%s", placed, len(truth), written(tree, "txt"))
	}
}

// babble is text in which no sentence gives a class noun.
func babble(seed uint64) (texts []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words string) string { list := strings.Fields(words); return list[random.IntN(len(list))] }
	for range 400 {
		texts = append(texts, fmt.Sprintf("The %s %s %s the %s in the %s.", pick("old young poor tired"), pick("farmer baker soldier priest doctor sailor"),
			pick("ate bought cooked sold"), pick("bread cheese soup meat rice cake"), pick("village kitchen garden market castle street")))
	}
	return texts
}

func TestEveryTermStandsOnceAndIsAHasNoCycle(t *testing.T) {
	for seed := range uint64(5) {
		limit := MinTerms + 25*int(seed)
		tree := must(Build(t.Context(), snapshotOf(t, babble(seed), gazetteer()[:4*seed+1]), limit))
		var terms []string
		tree.Root.walk(func(n *Node) {
			var below []string
			n.walk(func(m *Node) {
				if m.Children == nil {
					below = append(below, m.Label)
				}
			})
			if n.Children == nil {
				terms = append(terms, n.Label)
			} else if len(below) != n.Terms || len(n.Children) > flatGroup || n.Basis == ByCentre && !slices.Contains(below, n.Label) {
				t.Errorf("group %s of %d terms holds %v", n.Label, n.Terms, below)
			}
		})
		if slices.Sort(terms); len(terms) > limit || len(slices.Compact(terms)) != tree.Root.Terms {
			t.Errorf("%d terms of at most %d: %v", tree.Root.Terms, limit, terms)
		}
		parents := map[string]string{}
		for _, triple := range tree.Triples() {
			if triple.Predicate == kb.IsA {
				if parents[triple.Subject] != "" || descends(parents, triple.Object, triple.Subject) {
					t.Fatalf("%+v is a second parent, or closes a cycle", triple)
				}
				parents[triple.Subject] = triple.Object
			}
		}
	}
}

func TestWordsThatAreUsedAlikeAreNeighbours(t *testing.T) {
	foods, seen := strings.Fields("bread cheese soup meat rice cake"), 0
	must(Build(t.Context(), snapshotOf(t, babble(1)), DefaultTerms)).Root.walk(func(n *Node) {
		if n.Children == nil && slices.Contains(foods, n.Label) {
			if seen++; !slices.Contains(foods, n.Similar[0].Term) {
				t.Errorf("%s is like %v", n.Label, n.Similar)
			}
		}
	})
	if seen != len(foods) {
		t.Errorf("%d foods are terms", seen)
	}
}

func TestBatchingChangesNothing(t *testing.T) {
	texts := gazetteer()
	whole, parts := snapshotOf(t, texts), snapshotOf(t, texts[20:], texts[:7], texts[7:20])
	if !reflect.DeepEqual(must(Build(t.Context(), whole, 100)), must(Build(t.Context(), parts, 100))) {
		t.Error("the trees differ")
	}
}

func TestAPlayIsReadAsItsWords(t *testing.T) {
	play := "Then spoke the Gracious Lavinia to the guard.\n"
	for _, thing := range strings.Fields("sword crown horse ring letter cup cloak purse torch drum bell key map net oar") {
		play += fmt.Sprintf("LAVINIA.\nGive thy %[1]s to Lavinia, for thou hast lost it.\nWe saw Lavinia with the %[1]s of the US.\nThey gave us a %[1]s, and let us go, and told us so, and paid us.\n", thing)
	}
	var terms []string
	for _, term := range must(Embed(t.Context(), snapshotOf(t, []string{play}), DefaultTerms)).Terms {
		terms = append(terms, term.Text)
	}
	for term, want := range map[string]bool{"Lavinia": true, "sword": true, "US": true, "LAVINIA": false, "Gracious Lavinia": false, "thou": false, "thy sword": false} {
		if slices.Contains(terms, term) != want {
			t.Errorf("%s: want %v in %v", term, want, terms)
		}
	}
}

func TestTooLittleTextAndTooManyTermsAreRefused(t *testing.T) {
	s := snapshotOf(t, []string{"The cat sat on the mat."})
	if _, err := Build(t.Context(), s, DefaultTerms); !errors.Is(err, ErrTooLittle) {
		t.Error(err)
	}
	if _, err := Build(t.Context(), s, MaxTerms+1); err == nil || !strings.Contains(err.Error(), "20000") {
		t.Error(err)
	}
}

func TestEveryFormatKeepsTextAsText(t *testing.T) {
	const hostile = `=1+</text></script><script>"&'`
	leaf := func(label string) *Node { return &Node{Label: label, Count: 3, Similar: []Similar{{hostile, 0.5}}} }
	group := &Node{Label: hostile, Basis: ByCentre, Terms: 2, Typical: []string{hostile}, Children: []*Node{leaf(hostile), leaf("b")}}
	tree := &Taxonomy{Root: &Node{Basis: ByGrammar, Children: []*Node{{Label: "nouns", Basis: ByGrammar, Terms: 2, Children: []*Node{group}}}}}

	page := must(goquery.NewDocumentFromReader(strings.NewReader(written(tree, "html"))))
	if page.Find("script").Length() != 1 || page.Find(".node .node").AttrOr("data-label", "") != hostile {
		t.Error("the page lost its shape")
	}
	texts := ""
	for picture := xml.NewDecoder(strings.NewReader(written(tree, "svg"))); ; {
		token, err := picture.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if text, ok := must(token, err).(xml.CharData); ok {
			texts += string(text) + "\n"
		}
	}
	if !strings.Contains(texts, "\n"+hostile+"\n") {
		t.Errorf("the picture says:\n%s", texts)
	}
	rows := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(written(tree, "csv"), "\uFEFF"))).ReadAll())
	if want := []string{"b", "is_a", "'" + hostile, "0.00", "centre"}; len(rows) != 4 || !slices.Equal(rows[1], want) {
		t.Errorf("%q", rows)
	}
	var back Taxonomy
	if must(0, json.NewDecoder(bytes.NewBufferString(written(tree, "json"))).Decode(&back)); !reflect.DeepEqual(&back, tree) {
		t.Errorf("%+v", back)
	}
}
