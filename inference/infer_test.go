package inference

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"nell/inference/horn"
	"nell/kb"
)

func TestChainRuleIsCountedAndApplied(t *testing.T) {
	c := league(t).infer(t)
	if r := c.rule(sportRule); r.Positive != 200 || r.Negative != 0 || r.Unlabelled != 40 || r.Precision < 0.9 {
		t.Errorf("the rule is %+v", r)
	}
	if len(c.Proposals) != 40 {
		t.Errorf("%d proposals, want the 40 missing sports", len(c.Proposals))
	}
	b := c.proposal(fact("player11 plays_sport sport1"))
	if b.Confidence < 0.9 || b.Origin != kb.OriginInferred {
		t.Fatalf("the proposal is %+v", b)
	}
	want := kb.Witness{Pattern: sportRule, Premises: []kb.Fact{fact("player11 plays_for team1"), fact("team1 team_sport sport1")}}
	if got := b.Evidence[0].Witnesses; !reflect.DeepEqual(got, []kb.Witness{want}) {
		t.Errorf("witnesses %+v, want %+v", got, want)
	}
}

func TestConclusionFallsWithItsPremise(t *testing.T) {
	w := league(t)
	w.Facts = slices.DeleteFunc(w.Facts, func(f kb.Fact) bool { return f == fact("player11 plays_for team1") })
	w.add("player11 is_a athlete")
	if b := w.infer(t).proposal(fact("player11 plays_sport sport1")); b.Confidence > 0 {
		t.Errorf("still proposed: %+v", b)
	}
}

// biased knows the league of basketball teams only where it is the NBA, and
// several leagues of every other sport.
func biased(t *testing.T) *world {
	w := newWorld(t)
	for team := range 100 {
		w.add("hoops%d team_sport basketball", team)
		if team < 30 {
			w.add("hoops%d in_league NBA", team)
		}
	}
	for team := range 270 {
		w.add("team%d in_league league%d", team, team%27)
		if team < 243 {
			w.add("team%d team_sport sport%d", team, team%9)
		}
	}
	return w
}

const nbaRule = `in_league(x, "NBA") <- team_sport(x, "basketball")`

func TestBiasedRuleIsNotTrusted(t *testing.T) {
	c := biased(t).infer(t)
	if b := c.proposal(fact("hoops99 in_league NBA")); b.Confidence > 0.6 {
		t.Errorf("every basketball team is put in the NBA: %+v", b)
	}
	if r := c.rule(`team_sport(x, "basketball") <- in_league(x, "NBA")`); r.Precision < 0.9 || r.Positive != 30 {
		t.Errorf("the true converse is %+v", r)
	}
	if b := c.proposal(fact("team250 team_sport sport7")); b.Confidence < 0.9 {
		t.Errorf("the league does not give the sport: %+v", b)
	}
}

func TestOneKnownAnswerIsNeverEnough(t *testing.T) {
	w := newWorld(t)
	for team := range 500 {
		w.add("hoops%d team_sport basketball", team)
		w.add("hoops%d based_in city%d", team, team/2)
		if team%5 > 0 {
			w.add("hoops%d in_league NBA", team)
		}
	}
	if b := w.infer(t).proposal(fact("hoops0 in_league NBA")); b.Confidence == 0 || b.Confidence > 0.75 {
		t.Errorf("want a doubtful proposal, got %+v", b)
	}
}

func TestVerdictsOnRules(t *testing.T) {
	w := biased(t)
	w.judge(nbaRule, true)
	w.judge(`team_sport(x, "sport7") <- in_league(x, "league7")`, false)
	w.judge("no rule at all", true)
	c := w.infer(t)
	if b := c.proposal(fact("hoops99 in_league NBA")); b.Confidence < 0.95 || c.rule(nbaRule).Unlabelled != 70 {
		t.Errorf("the accepted rule %+v gave %+v", c.rule(nbaRule), b)
	}
	if b := c.proposal(fact("team250 team_sport sport7")); b.Confidence > 0 {
		t.Errorf("a rejected rule gave %+v", b)
	}

	w = league(t)
	w.judge(sportRule, false)
	const unseen = "lives_in(x, y) <- plays_for(x, z), based_in(z, y)"
	w.judge(unseen, true)
	w.add("team0 based_in Oslo")
	w.add("player99 lives_in Bergen")
	c = w.infer(t)
	if c.rule(sportRule).Key != "" {
		t.Error("the rejected chain came back")
	}
	if b := c.proposal(fact("player0 lives_in Oslo")); b.Confidence < 0.95 {
		t.Errorf("an accepted chain without support gave %+v", b)
	}
}

func TestRareRelationDoesNotFollowFromACommonOne(t *testing.T) {
	w := league(t)
	for team := range 30 {
		w.add("player%d captain_of team%d", 6*team, team)
	}
	for _, b := range w.infer(t).Proposals {
		if b.Predicate == "captain_of" {
			t.Fatalf("proposed %+v", b)
		}
	}
}

func TestRuleDoesNotReachFarBeyondWhatIsKnown(t *testing.T) {
	w := league(t)
	for p := range 240 {
		w.add("player%d lives_in city%d", p, p/6)
		w.add("team%d based_in city%[1]d", p/6)
	}
	for p := range 3000 {
		w.add("neighbour%d lives_in city%d", p, p%40)
		w.add("neighbour%d is_a person", p)
	}
	for p := range 300 {
		w.add("town%d is_a city", p)
	}
	for _, b := range w.infer(t).Proposals {
		if b.Predicate == "plays_for" && b.Confidence > 0.5 {
			t.Fatalf("whoever lives in a city plays for its team: %+v", b)
		}
	}
}

func TestProposalMustNotContradictWhatIsKnownThroughARule(t *testing.T) {
	w := league(t)
	for p := range 240 {
		w.Links = append(w.Links, Link{fmt.Sprint("player", p), "arg1 trains at arg2", fmt.Sprint("ground", p/6)})
	}
	for team := range 40 {
		w.Links = append(w.Links, Link{fmt.Sprint("team", team), "arg1 owns arg2", fmt.Sprint("ground", team)})
	}
	for name, sport := range map[string]int{"fitting": 3, "misfit": 4} {
		w.add("%s plays_sport sport%d", name, sport)
		w.Links = append(w.Links, Link{name, "arg1 trains at arg2", "ground3"})
	}
	c := w.infer(t)
	if fitting, misfit := c.proposal(fact("fitting plays_for team3")), c.proposal(fact("misfit plays_for team3")); fitting.Confidence < 0.8 || misfit.Confidence > 0 {
		t.Errorf("the player of the team's sport has %v, and the other %v", fitting.Confidence, misfit.Confidence)
	}
}

// commuters has athletes who live where their team is based, and coaches who
// do so one time in three.
func commuters(t *testing.T) *world {
	w := newWorld(t)
	for p := range 400 {
		team, home, category := p%20, p%20, "athlete"
		if p >= 200 {
			category, home = "coach", (p+p%3*p/20)%20
		}
		w.add("p%d is_a %s", p, category)
		w.add("p%d plays_for team%d", p, team)
		w.add("team%d based_in city%d", team, team)
		if p%200 >= 20 {
			w.add("p%d lives_in city%d", p, home)
		}
	}
	return w
}

func TestCategoryCondition(t *testing.T) {
	c := commuters(t).infer(t)
	if r := c.rule(`lives_in(x, y) <- plays_for(x, z), based_in(z, y), is_a(x, "athlete")`); r.Positive != 180 || r.Negative != 0 {
		t.Errorf("the rule is %+v among %+v", r, c.Rules)
	}
	if athlete, coach := c.proposal(fact("p3 lives_in city3")), c.proposal(fact("p203 lives_in city3")); athlete.Confidence < 0.9 || coach.Confidence > 0.6 {
		t.Errorf("an athlete has %v and a coach %v", athlete.Confidence, coach.Confidence)
	}
}

// In hearsay, each of some phrases joins a person to a team, in whose city two in three live.
func hearsay(t *testing.T, phrases int) *world {
	w := newWorld(t)
	for p := range 330 {
		w.add("p%d is_a person", p)
		w.add("team%d based_in city%d", p%10, p%10)
		if p >= 30 {
			w.add("p%d lives_in city%d", p, (p+p%3/2*(1+p/30))%10)
		}
		for i := range phrases {
			w.Links = append(w.Links, Link{fmt.Sprint("p", p), fmt.Sprint("cheers for ", i), fmt.Sprint("team", p%10)})
		}
	}
	w.Quote = func(l Link) (kb.Witness, bool) {
		return kb.Witness{Quote: l.Subject + " " + l.Phrase + " " + l.Object}, true
	}
	return w
}

func TestRedundantPathsDoNotAddUp(t *testing.T) {
	one, many := hearsay(t, 1).infer(t).proposal(fact("p4 lives_in city4")), hearsay(t, 10).infer(t).proposal(fact("p4 lives_in city4"))
	if one.Confidence < 0.5 || many.Confidence > one.Confidence+0.1 {
		t.Errorf("one phrase gives %v, and ten copies of it %v", one.Confidence, many.Confidence)
	}
	w := one.Evidence[1].Witnesses[0]
	if w.Quote != "p4 cheers for 0 team4" || !slices.Equal(w.Premises, []kb.Fact{fact("team4 based_in city4")}) {
		t.Errorf("the witness is %+v", w)
	}
}

func TestExpectationIgnoresTheFactInItsSlot(t *testing.T) {
	w := league(t)
	w.add("player11 plays_sport sport2")
	expected, err := Expect(t.Context(), w.Knowledge)
	if err != nil {
		t.Fatal(err)
	}
	for player, want := range map[string]string{"player10": "sport1", "player11": "sport1", "player17": "sport2"} {
		if got := expected[Slot{Relation: "plays_sport", Subject: player}]; got.Name != want {
			t.Errorf("expected %+v of %s, want %s", got, player, want)
		}
	}
}

func TestRejectedConclusionsCountAgainstTheirRule(t *testing.T) {
	w := league(t)
	for team := range 30 {
		w.Negatives = append(w.Negatives, fact("player%d plays_sport sport%d", 6*team+5, team%8))
	}
	if r := w.infer(t).rule(sportRule); r.Negative != 30 || r.Unlabelled != 10 || r.Precision > 0.87 {
		t.Errorf("the rule is %+v", r)
	}
}

// noisy adds random facts to a league.
func noisy(t *testing.T, seed uint64) *world {
	w, r := league(t), rand.New(rand.NewPCG(seed, 0))
	for range 60 {
		team, player := r.IntN(40), r.IntN(240)
		if other := (team + 8*r.IntN(5)) % 40; other != team {
			names := []string{fmt.Sprint("team", team), fmt.Sprint("team", other)}
			w.add("%s rival_of %s", slices.Min(names), slices.Max(names))
		}
		w.add("team%d based_in city%d", team, team%11)
		w.add("team%d in_league league%d", team, team%16)
		w.add("player%d lives_in city%d", player, (player/6+r.IntN(9)/8)%11)
		w.add("player%d is_a athlete", r.IntN(240))
	}
	return w
}

func TestProposalsAreNewAndRestOnRealPremises(t *testing.T) {
	for seed := range uint64(8) {
		w := noisy(t, seed)
		c, g, seen := w.infer(t), w.Graph(), map[kb.Fact]bool{}
		for _, b := range c.Proposals {
			if slices.Contains(w.Facts, b.Fact) || seen[b.Fact] {
				t.Fatalf("seed %d: %v is not new", seed, b.Fact)
			}
			seen[b.Fact] = true
			for _, e := range b.Evidence {
				for _, witness := range e.Witnesses {
					if c.rule(witness.Pattern).Key == "" || len(witness.Premises) == 0 {
						t.Fatalf("seed %d: %v cites %+v", seed, b.Fact, witness)
					}
					for _, p := range witness.Premises {
						if p.Predicate != kb.IsA && !slices.Contains(w.Facts, p) {
							t.Fatalf("seed %d: %v rests on the unknown %v", seed, b.Fact, p)
						}
					}
				}
			}
		}
		for _, r := range c.Rules {
			if clause, err := horn.Parse(r.Key); err != nil || len(clause.Rules(g)) == 0 {
				t.Fatalf("seed %d: %s cannot be read back: %v", seed, r.Key, err)
			}
		}
	}
}

func TestConclusionsIgnoreOrderAndCores(t *testing.T) {
	w := noisy(t, 1)
	want := w.infer(t)
	slices.Reverse(w.Facts)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := w.infer(t); !reflect.DeepEqual(got, want) {
		t.Error("the conclusions differ")
	}
}

func TestInferWithoutFactsAndWhenCancelled(t *testing.T) {
	if c := newWorld(t).infer(t); len(c.Proposals)+len(c.Rules) > 0 {
		t.Errorf("concluded %+v from nothing", c)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Infer(ctx, league(t).Knowledge); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

// BenchmarkInfer has a relation that is single-valued in fact but not declared so.
// Ten times the people should take about ten times as long.
func BenchmarkInfer(b *testing.B) {
	for _, people := range []int{6_000, 60_000} {
		w := newWorld(b)
		for p := range people {
			w.add("player%d lives_in city%d", p, p/6)
			if w.add("team%d based_in city%d", p/6, p/6); p%6 != 5 {
				w.add("player%d plays_for team%d", p, p/6)
			}
		}
		b.Run(fmt.Sprint(people), func(b *testing.B) {
			for b.Loop() {
				w.infer(b)
			}
		})
	}
}
