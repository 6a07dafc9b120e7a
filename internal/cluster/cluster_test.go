package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nell/internal/linear"
)

func randomPoints(seed uint64, n int) (points [][]float32) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range n {
		p := make([]float32, 5)
		for i := range p {
			p[i] = float32(random.NormFloat64())
		}
		linear.Normalize(p)
		points = append(points, p)
	}
	return points
}

// scatter is the sum of squared distances from the centre.
func scatter(points [][]float32, group []int) (sum float64) {
	for d := range points[0] {
		total, squares := 0.0, 0.0
		for _, i := range group {
			x := float64(points[i][d])
			total, squares = total+x, squares+x*x
		}
		sum += squares - total*total/float64(len(group))
	}
	return sum
}

// naiveWard returns the cost of each cluster, joining the cheapest pair each time.
func naiveWard(points [][]float32) map[string]float64 {
	var groups [][]int
	for i := range points {
		groups = append(groups, []int{i})
	}
	costs := map[string]float64{}
	for len(groups) > 1 {
		a, b, least := 0, 0, math.Inf(1)
		for i := range groups {
			for j := range i {
				if cost := scatter(points, slices.Concat(groups[i], groups[j])) - scatter(points, groups[i]) - scatter(points, groups[j]); cost < least {
					a, b, least = j, i, cost
				}
			}
		}
		groups[a] = slices.Sorted(slices.Values(slices.Concat(groups[a], groups[b])))
		costs[fmt.Sprint(groups[a])], groups = least, slices.Delete(groups, b, b+1)
	}
	return costs
}

func TestWardAgreesWithTheDefinition(t *testing.T) {
	for seed := range uint64(20) {
		points := randomPoints(seed, 25)
		tree, err := Ward(t.Context(), points)
		if err != nil || len(tree) != 2*len(points)-1 {
			t.Fatalf("%d nodes, %v", len(tree), err)
		}
		want := naiveWard(points)
		for node := len(points); node < len(tree); node++ {
			group := fmt.Sprint(slices.Sorted(slices.Values(tree.Points(node))))
			if cost, ok := want[group]; !ok || math.Abs(cost-tree[node].Cost) > 1e-4 {
				t.Fatalf("seed %d: cluster %s costs %g, want %g (%v)", seed, group, tree[node].Cost, cost, ok)
			}
		}
	}
}

func TestWardOfEqualPointsAndOfNone(t *testing.T) {
	tree, err := Ward(t.Context(), slices.Repeat(randomPoints(1, 2), 40))
	root := tree[tree.Root()]
	if err != nil || root.Size != 80 || math.Abs(tree[root.Left].Cohesion()-1) > 1e-4 || tree[root.Left].Size != 40 {
		t.Errorf("root %+v, %v", root, err)
	}
	if tree, err := Ward(t.Context(), nil); len(tree) != 0 || err != nil {
		t.Errorf("%v, %v", tree, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Ward(ctx, randomPoints(1, 3)); err == nil {
		t.Error("it went on after its context ended")
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	points := randomPoints(3, 50)
	var all []Neighbour
	for j := 1; j < len(points); j++ {
		all = append(all, Neighbour{j, linear.Dot(points[0], points[j])})
	}
	slices.SortFunc(all, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	for _, k := range []int{0, 1, 7, 100} {
		if got := Nearest(points, 0, k); !slices.Equal(got, all[:min(k, len(all))]) {
			t.Errorf("k = %d: %v", k, got)
		}
	}
}
