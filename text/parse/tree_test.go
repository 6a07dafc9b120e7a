package parse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nell/internal/neural"
	"nell/text"
)

func TestWalkingATree(t *testing.T) {
	tree := &Tree{
		Tokens: text.BuiltinTagger().Tokens(strings.Fields("The mill was built by Ada Brook .")),
		Heads:  []int{1, 3, 3, -1, 5, 3, 5, 3},
		Labels: strings.Fields("det nsubj:pass aux:pass root case obl:agent flat punct"),
	}
	for i, c := range [][2]string{
		{fmt.Sprint(tree.Root(), tree.Child(3, "nsubj"), tree.Child(3, "obl:tmod"), tree.Children(5)), "3 1 -1 [4 6]"},
		{fmt.Sprint(tree.Span(5)), "4 7"},
		{fmt.Sprint(tree.HeadOf(4, 8), tree.HeadOf(7, 8)), "5 7"},
		{fmt.Sprint(tree.Path(0, 6)), "[{1 det true} {3 nsubj:pass true} {5 obl:agent false} {6 flat false}]"},
		{fmt.Sprint(tree.Path(3, 1), tree.Path(2, 2)), "[{1 nsubj:pass false}] []"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

// wellFormed is a slow check for one root, no cycle and no crossing. The root is its own head.
func wellFormed(heads []int) bool {
	under := func(i, ancestor int) bool {
		for range heads {
			if i == ancestor {
				return true
			}
			i = heads[i]
		}
		return false
	}
	root := 0
	for range heads {
		root = heads[root]
	}
	for i, head := range heads {
		for between := min(i, head); between < max(i, head); between++ {
			if !under(between, head) {
				return false
			}
		}
		if !under(i, root) {
			return false
		}
	}
	return heads[root] == root
}

func TestBestTreeAgreesWithTryingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var c chart
	for range 100 {
		n := 1 + random.IntN(5)
		scores := new(neural.Graph).Zeros(n, n)
		for i := range n * n {
			scores.Row(i / n)[i%n] = float32(random.IntN(100) - 50)
		}
		sum := func(heads []int) (total float32) {
			for i, head := range heads {
				total += scores.Row(i)[head]
			}
			return total
		}
		best, heads := float32(-1000), make([]int, n)
		for code := range int(math.Pow(float64(n), float64(n))) {
			for i := range heads {
				heads[i], code = code%n, code/n
			}
			if wellFormed(heads) != c.isTree(heads) {
				t.Fatalf("isTree(%v) is wrong", heads)
			} else if wellFormed(heads) {
				best = max(best, sum(heads))
			}
		}
		if c.bestTree(scores.Matrix, heads); !wellFormed(heads) || sum(heads) != best {
			t.Fatalf("%v scores %v, and the best tree %v", heads, sum(heads), best)
		}
	}
}

func TestAnyWordsGiveOneTree(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	vocabulary := append(strings.Fields("the river , flows of ( Zlorbia 1821 Волга 河 and \xff ."), "", " ")
	for _, n := range []int{0, 1, 2, 3, 17, 64, maxPiece, maxPiece + 1, 2*maxPiece + 9} {
		words := make([]string, n)
		for i := range words {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		tree := English().ParseWords(words)
		if len(tree.Heads) != n || slices.Contains(tree.Labels, "") {
			t.Fatalf("%d words gave %v", n, tree)
		}
		if heads := slices.Clone(tree.Heads); n > 0 {
			if heads[tree.Root()] = tree.Root(); slices.Contains(heads, -1) || !wellFormed(heads) {
				t.Errorf("%d words gave the heads %v", n, heads)
			}
		}
	}
}
