package reader

import (
	"cmp"
	"math"
	"slices"

	"nell/internal/linear"
	"nell/text"
)

// chooserDimensions is small, since the chooser has few features and many models.
const chooserDimensions = 1 << 10

// Chooser picks a pipeline for a passage.
type Chooser struct {
	// Best scored best over all the examples.
	Best Pipeline
	// Rivals each have a classifier for the passages on which they beat Best.
	Rivals []Rival
}

// Rival is a pipeline, and the odds that it is the better choice.
type Rival struct {
	Pipeline Pipeline
	Odds     *linear.Model
}

// choose returns the pipeline for a passage, with the components that the user fixed.
func (r *Reader) choose(p *passage, fixed Pipeline) Pipeline {
	chosen := Default
	if c := r.model.Chooser; c != nil {
		chosen = c.Best
		traits, most := r.describePassage(p, c.Best), 0.0
		for _, rival := range c.Rivals {
			if odds := rival.Odds.Margin(traits); odds > most {
				chosen, most = rival.Pipeline, odds
			}
		}
	}
	if r.extractor != nil && r.check(Pipeline{Extractors: "trained", Relations: chosen.Relations}) == nil && !chosen.uses("trained") {
		chosen.Extractors += "+trained"
	}
	for _, rest := range []Pipeline{chosen, Default, {chosen.Entities, chosen.Coreference, "pairs", "learned"}} {
		chosen = Pipeline{
			cmp.Or(fixed.Entities, rest.Entities), cmp.Or(fixed.Coreference, rest.Coreference),
			cmp.Or(fixed.Extractors, rest.Extractors), cmp.Or(fixed.Relations, rest.Relations),
		}
		if r.check(chosen) == nil {
			break
		}
	}
	return chosen
}

// describePassage gives the traits that the chooser goes by: the shape of the
// text, and how much of it the graph knows.
func (r *Reader) describePassage(p *passage, probe Pipeline) linear.Vector {
	l := r.layout(p, probe.Entities)
	var names []string
	var references, strangers, doubtful, clauses, familiar, joined int
	for _, m := range l.mentions {
		references += count(m.kind == pronoun || m.isDescription())
		strangers += count(m.kind == text.Proper && !m.known)
		doubtful += count(m.known && m.score < 0.7)
		clauses += count(m.Is(m.token, "nsubj"))
		if m.known && !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	for _, name := range names {
		familiar += count(len(r.facts(name)) > 0)
		joined += count(slices.ContainsFunc(r.facts(name), func(f Fact) bool { return slices.Contains(names, f.Subject) && slices.Contains(names, f.Object) }))
	}
	var f features
	opener := len(names) > 0 && len(r.facts(names[0])) > 0
	f.add("sentences", level(min(len(l.sentences), 4)), level(min(references, 3)))
	f.add("length", level(min(len(p.tokens)/12, 5)))
	f.add("clauses", level(min(clauses, 5)))
	f.add("strangers", level(min(strangers, 3)), level(min(doubtful, 3)))
	f.add("entities", level(min(len(names), 7)))
	f.add("unfamiliar", level(min(len(names)-familiar, 3)), level(count(opener)))
	f.add("apart", level(min(len(names)-joined, 3)), level(count(opener)))
	f.add("joined", level(5*joined/max(1, len(names))))
	v := f.vector()
	for i := range v.Index {
		v.Index[i] %= chooserDimensions
	}
	return v
}

// tally counts triples, for a micro F1.
type tally struct{ right, given, wanted float64 }

func (t *tally) add(u tally) { *t = tally{t.right + u.right, t.given + u.given, t.wanted + u.wanted} }

func (t tally) f1() float64 { return 2 * t.right / max(1, t.given+t.wanted) }

// trial is how each pipeline did on one passage.
type trial struct {
	passage *passage
	hidden  func(Fact) bool
	tallies []tally
}

// trainChooser fits, for each pipeline, a classifier of whether it beats the best
// one. A passage weighs as much as the difference would change the F1 of all.
func (r *Reader) trainChooser(pipelines []Pipeline, trials []trial) *Chooser {
	totals := make([]tally, len(pipelines))
	for _, t := range trials {
		for i := range totals {
			totals[i].add(t.tallies[i])
		}
	}
	best := max(0, slices.Index(pipelines, Default))
	for i := range pipelines {
		// The default gives way only to a clear gain.
		if totals[i].f1() > totals[best].f1()+0.02*float64(count(pipelines[best] == Default)) {
			best = i
		}
	}
	c, traits := &Chooser{Best: pipelines[best]}, make([]linear.Vector, len(trials))
	for k, t := range trials {
		r.hide(t.hidden)
		traits[k] = r.describePassage(t.passage, c.Best)
	}
	worth := func(t tally) float64 { return t.right - totals[best].f1()/2*t.given }
	for i, pipeline := range pipelines {
		var examples []linear.Example
		for k, t := range trials {
			if gain := worth(t.tallies[i]) - worth(t.tallies[best]); gain != 0 {
				examples = append(examples, linear.Example{Vector: traits[k], Positive: gain > 0, Weight: 0.15 * math.Abs(gain)})
			}
		}
		odds, gained := linear.Fit(examples, chooserDimensions, 10), 0.0
		for k, t := range trials {
			gained += float64(count(odds.Margin(traits[k]) > 0)) * (worth(t.tallies[i]) - worth(t.tallies[best]))
		}
		// A gain of a few triples is chance.
		if gained > 3+0.005*totals[best].wanted {
			c.Rivals = append(c.Rivals, Rival{pipeline, odds})
		}
	}
	return c
}
