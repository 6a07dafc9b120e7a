package integrator

import (
	"math/rand/v2"
	"slices"
	"testing"

	"nell/corpus"
	"nell/learners"
	"nell/ontology"
)

func newIntegrator(t *testing.T) *Integrator {
	t.Helper()
	o, err := ontology.Parse("test.yaml", []byte(`
categories:
  animal: {}
  bird: {parent: animal, overlaps: [food]}
  country: {}
  food: {}
relations:
  capital: {domain: country, range: country, functional: true}
  spouse: {domain: animal, range: animal, functional: true, symmetric: true}
  within: {domain: country, range: country, antisymmetric: true, inverse_functional: true}
`))
	if err != nil {
		t.Fatal(err)
	}
	return &Integrator{Ontology: o, Quota: Unlimited, Strict: true, Alike: func(a, b corpus.Name) bool { return a == b }}
}

const animal, bird, country, food = 0, 1, 2, 3

func member(category int32, odds float64) Candidate {
	return Candidate{Claim: Claim{category, 1, corpus.NoName}, Odds: odds, Votes: []float32{2, 2}}
}

func with(c Candidate, change func(*Candidate)) Candidate {
	change(&c)
	return c
}

func TestCategoriesCompete(t *testing.T) {
	stated := func(c *Candidate) { c.OwnSense = true }
	for name, test := range map[string]struct {
		claims []Candidate
		want   []Status
	}{
		"the stronger excludes the weaker": {[]Candidate{member(bird, 6), member(country, 2)}, []Status{Promoted, Excluded}},
		"equals block each other":          {[]Candidate{member(bird, 4), member(country, 4)}, []Status{Excluded, Excluded}},
		"overlapping ones both hold":       {[]Candidate{member(bird, 4), member(food, 4)}, []Status{Promoted, Promoted}},
		"two stated senses both hold":      {[]Candidate{with(member(bird, 6), stated), with(member(country, 3), stated)}, []Status{Promoted, Promoted}},
		"one view is not enough":           {[]Candidate{with(member(bird, 6), func(c *Candidate) { c.Votes[1] = 0 })}, []Status{Lonely}},
		"a seed outranks evidence":         {[]Candidate{with(member(bird, -3), func(c *Candidate) { c.Status = Trusted }), member(country, 9)}, []Status{Trusted, Excluded}},
		"no animal is no bird":             {[]Candidate{with(member(animal, 0), func(c *Candidate) { c.Status = Rejected }), member(bird, 9)}, []Status{Rejected, Rejected}},
		"a held belief has a lower bar":    {[]Candidate{with(member(bird, 1.2), func(c *Candidate) { c.Held = true }), member(food, 1.2)}, []Status{Promoted, Weak}},
	} {
		byCategory := make([][]Candidate, 4)
		for _, c := range test.claims {
			byCategory[c.Predicate] = []Candidate{c}
		}
		newIntegrator(t).Categories(byCategory)
		for i, c := range test.claims {
			if got := byCategory[c.Predicate][0].Status; got != test.want[i] {
				t.Errorf("%s: claim %d is %d, want %d", name, i, got, test.want[i])
			}
		}
	}
}

func TestRelationsKeepTheirConstraints(t *testing.T) {
	in, random := newIntegrator(t), rand.New(rand.NewPCG(5, 6))
	for trial := range 300 {
		r := in.Ontology.Relations[trial%3]
		var candidates []Candidate
		for _, n := range random.Perm(36)[:20] {
			if claim := (Claim{int32(r.Index), int32(n / 6), int32(n % 6)}); !r.Symmetric || claim.Subject <= claim.Object {
				// Odds stay below those at which a functional relation takes two values.
				candidates = append(candidates, Candidate{Claim: claim, Odds: 1.5 + 1.5*random.Float64()})
			}
		}
		in.Relation(r, candidates)
		subjects, objects, held := map[int32]int{}, map[int32]int{}, map[Claim]bool{}
		for _, c := range candidates {
			if !c.Believed() {
				continue
			}
			subjects[c.Subject]++
			objects[c.Object]++
			held[c.Claim] = true
			partners := func(name int32) int { return subjects[name] + objects[name] }
			if c.Subject == c.Object || r.Functional && subjects[c.Subject] > 1 || r.InverseFunctional && objects[c.Object] > 1 ||
				r.Antisymmetric && held[Claim{c.Predicate, c.Object, c.Subject}] || r.Symmetric && max(partners(c.Subject), partners(c.Object)) > 1 {
				t.Fatalf("%s is broken by %v", r.Name, c.Claim)
			}
		}
		if len(held) == 0 {
			t.Fatalf("%s: nothing was promoted", r.Name)
		}
	}
}

func TestAFunctionalRelationYieldsToStrongEvidence(t *testing.T) {
	in := newIntegrator(t)
	candidates := []Candidate{{Claim: Claim{0, 1, 2}, Odds: 6}, {Claim: Claim{0, 1, 3}, Odds: 5.8}, {Claim: Claim{0, 1, 4}, Odds: 3}}
	in.Relation(in.Ontology.Relation("capital"), candidates)
	if !candidates[1].Believed() || candidates[2].Status != Outvoted || candidates[2].Obstacle != candidates[0].Claim {
		t.Errorf("%+v", candidates)
	}
}

func TestAQuotaAdmitsTheBestFirst(t *testing.T) {
	candidates := []Candidate{{Status: Promoted, Odds: 2}, {Status: Promoted, Odds: 5}, {Status: Promoted, Odds: 1.5, Held: true}}
	ration(candidates, func(held int) int { return held + 1 })
	if candidates[0].Status != Waiting || !candidates[1].Believed() || !candidates[2].Believed() {
		t.Errorf("%+v", candidates)
	}
}

func TestVotesCombine(t *testing.T) {
	p := Panel{Views: []learners.View{{Family: learners.Statement}, {Family: learners.Usage}, {Family: learners.Usage}}}
	odds := func(familiarity float32, votes ...float32) float64 {
		c := Candidate{Votes: votes, Familiarity: familiarity}
		p.Weigh(&c)
		return c.Odds
	}
	if odds(0, 0, 2, 2) >= odds(0, 2, 2, 0) {
		t.Error("two views of one family count as much as two families")
	}
	objected, silent := odds(1, -3, 3, 0), odds(1, 0, 3, 0)
	p.LearnTrust([][]float32{{-3, 3, 0}, {-2, 3, 0}, {-3, 3, 0}, {-3, 2, 0}, {-2, 3, 0}})
	if odds(1, -3, 3, 0) <= objected+2 || odds(0, -3, 3, 0) != objected {
		t.Error("a view that objects to every seed should lose its say on names like them, and only on those")
	}
	p.LearnTrust([][]float32{{5, 3, 0}, {4, 3, 0}, {5, 3, 0}, {5, 2, 0}, {4, 3, 0}})
	if odds(1, 0, 3, 0) >= silent {
		t.Error("the silence of a view that supports every seed should count against")
	}
}

func TestRejectionsRaiseTheBarAndConfirmationsNeverLowerIt(t *testing.T) {
	caution := func(confirmed, rejected int) float64 {
		var candidates []Candidate
		for i := range confirmed + rejected {
			c := member(bird, 2)
			if c.Status = Trusted; i >= confirmed {
				c.Status = Rejected
			}
			candidates = append(candidates, c)
		}
		return Caution(candidates, func(*Candidate) bool { return true })
	}
	if caution(30, 0) != 0 || caution(30, 1) != 0 || caution(5, 2) <= 0 || caution(5, 5) <= caution(5, 2) {
		t.Error(caution(30, 0), caution(30, 1), caution(5, 2), caution(5, 5))
	}
}

func TestAFewRejectionsAmongManyVerdictsCostALargePredicateNothing(t *testing.T) {
	caution := func(beliefs, confirmed, rejected int) float64 {
		candidates := slices.Repeat([]Candidate{member(bird, 3)}, beliefs)
		for i := range confirmed + rejected {
			if candidates[i].Status = Trusted; i >= confirmed {
				candidates[i].Status = Rejected
			}
		}
		return Caution(candidates, func(*Candidate) bool { return true })
	}
	if got := caution(5000, 33, 3); got != 0 {
		t.Errorf("three rejections in 36 took %v from 5,000 beliefs", got)
	}
	if small, large := caution(50, 33, 3), caution(5000, 10, 10); small == 0 || large < 1 {
		t.Errorf("three rejections in 36 took %v from 50 beliefs, and ten in 20 took %v from 5,000", small, large)
	}
}

func TestOnlyACategorysFirstBeliefsHaveALowerBar(t *testing.T) {
	candidates := make([]Candidate, 2*easedRanks)
	for i := range candidates {
		candidates[i] = with(member(bird, 0.7), func(c *Candidate) { c.Subject = corpus.Name(i) })
	}
	candidates[0].Votes = []float32{2, 2, -2}
	in := newIntegrator(t)
	in.Strict = false
	in.Categories([][]Candidate{candidates})
	if got := []Status{candidates[0].Status, candidates[1].Status, candidates[easedRanks].Status}; got[0] != Weak || got[1] != Promoted || got[2] != Weak {
		t.Errorf("objected to, early and late are %v", got)
	}
	if candidates[1].Confidence != candidates[easedRanks].Confidence {
		t.Error("the lower bar changed a confidence")
	}
}
