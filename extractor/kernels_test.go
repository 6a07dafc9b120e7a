package extractor

import (
	"math"
	"math/rand/v2"
	"testing"
)

// slowSubsequences sums over every pair of subsequences that go on from places i and j.
func slowSubsequences(a, b []symbol, i, j, length int) (sum float64) {
	for x := i + 1; x < len(a) && length < maxSubsequence; x++ {
		for y := j + 1; y < len(b); y++ {
			worth := traitWorth * float64(a[x].shared(&b[y]))
			if length > 0 {
				worth *= math.Pow(decay, float64(x-i-1+y-j-1))
			}
			sum += worth * (1 + slowSubsequences(a, b, x, y, length+1))
		}
	}
	return sum
}

func TestTheSubsequenceKernelAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	invent := func() []symbol {
		s := make([]symbol, 1+random.IntN(8))
		for i := range s {
			s[i] = symbol{random.Uint32N(4), random.Uint32N(3), random.Uint32N(2)}
		}
		return s
	}
	for range 100 {
		a, b := invent(), invent()
		if got, want := float64(subsequenceKernel{}.Compare(&a, &b)), slowSubsequences(a, b, -1, -1, 0); math.Abs(got-want) > 1e-4*want {
			t.Fatalf("K(%v, %v) = %v, want %v", a, b, got, want)
		}
	}
}

func TestThePathKernelMultipliesWhatEachPlaceShares(t *testing.T) {
	arrow := newSymbol("up")
	a := []symbol{newSymbol("ada", "PERSON", "PROPN"), arrow, newSymbol("founded", "", "VERB")}
	b := []symbol{newSymbol("ben", "PERSON", "PROPN"), arrow, newSymbol("founded", "", "VERB")}
	shorter := b[:1]
	if same, unequal := (pathKernel{}).Compare(&a, &b), (pathKernel{}).Compare(&a, &shorter); same != 2*1*2 || unequal != 0 {
		t.Errorf("got %v and %v", same, unequal)
	}
}

func TestSamplingGivesUpUnlabelledExamplesFirst(t *testing.T) {
	for _, c := range []struct{ labelled, want int }{{3, 3}, {50, 5}, {98, 8}} {
		examples := make([]Example, 100)
		for i := range c.labelled {
			examples[i].Labels = []int{0}
		}
		kept, labelled := sample(examples, 10), 0
		for _, e := range kept {
			labelled += len(e.Labels)
		}
		if len(kept) != 10 || labelled != c.want {
			t.Errorf("of %d labelled, %d are among %d kept", c.labelled, labelled, len(kept))
		}
	}
}
