package inference

import (
	"fmt"
	"strings"
	"testing"

	"nell/kb"
	"nell/ontology"
)

const leagueOntology = `
categories:
  person: {}
  athlete: {parent: person}
  coach: {parent: person}
  team: {}
  league: {}
  sport: {}
  city: {}
relations:
  plays_for: {domain: person, range: team}
  plays_sport: {domain: person, range: sport, functional: true}
  team_sport: {domain: team, range: sport, functional: true}
  in_league: {domain: team, range: league, functional: true}
  captain_of: {domain: person, range: team, functional: true, inverse_functional: true}
  lives_in: {domain: person, range: city, functional: true}
  based_in: {domain: team, range: city, functional: true}
  rival_of: {domain: team, range: team, symmetric: true}
  founded: {domain: team, range: date}
`

const sportRule = "plays_sport(x, y) <- plays_for(x, z), team_sport(z, y)"

// world is knowledge under construction.
type world struct{ Knowledge }

func newWorld(t testing.TB) *world {
	o, err := ontology.Parse("league.yaml", []byte(leagueOntology))
	if err != nil {
		t.Fatal(err)
	}
	return &world{Knowledge{Ontology: o}}
}

// fact reads "subject predicate object", after formatting.
func fact(format string, args ...any) kb.Fact {
	words := strings.Fields(fmt.Sprintf(format, args...))
	kind := map[string]kb.Kind{kb.IsA: kb.KindCategory, "founded": kb.KindDate}[words[1]]
	if kind == "" {
		kind = kb.KindEntity
	}
	return kb.Fact{Subject: kb.Entity{Name: words[0]}, Predicate: words[1], Object: kb.Value{Kind: kind, Name: words[2]}}
}

func (w *world) add(format string, args ...any) { w.Facts = append(w.Facts, fact(format, args...)) }

func (w *world) judge(key string, accepted bool) {
	w.Verdicts = append(w.Verdicts, kb.Verdict{Pattern: &kb.Pattern{View: ViewHorn, Key: key}, True: accepted})
}

// league has 40 teams of 8 sports, each with 6 players. Player p plays for team
// p/6, which plays sport p/6%8; the sport of each team's last player is unknown.
func league(t testing.TB) *world {
	w := newWorld(t)
	for team := range 40 {
		w.add("team%d team_sport sport%d", team, team%8)
		w.add("team%d founded %d", team, 1900+team%13)
		for p := 6 * team; p < 6*team+6; p++ {
			w.add("player%d plays_for team%d", p, team)
			if p%6 != 5 {
				w.add("player%d plays_sport sport%d", p, team%8)
			}
		}
	}
	return w
}

func (w *world) infer(t testing.TB) *Conclusions {
	c, err := Infer(t.Context(), w.Knowledge)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// proposal has no confidence if the fact was not proposed.
func (c *Conclusions) proposal(f kb.Fact) kb.Belief {
	for _, b := range c.Proposals {
		if b.Fact == f {
			return b
		}
	}
	return kb.Belief{}
}

func (c *Conclusions) rule(key string) kb.Pattern {
	for _, p := range c.Rules {
		if p.Key == key {
			return p
		}
	}
	return kb.Pattern{}
}
