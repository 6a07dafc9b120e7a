package daemon

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFirstDrawsAreTheLowestRanks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var first firstDraws
		all, n := make([]draw, random.IntN(200)), 1+random.IntN(12)
		for i := range all {
			all[i].rank = random.Uint64()
			first.add(all[i], n)
		}
		if slices.SortFunc(all, byRank); len(first.draws) > 2*n || !slices.Equal(first.sorted(n), all[:min(n, len(all))]) {
			t.Fatalf("kept %v of %d draws", first.draws, len(all))
		}
	}
}
