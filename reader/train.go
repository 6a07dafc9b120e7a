package reader

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"nell/internal/linear"
)

// Example is a text and facts that it states.
type Example struct {
	Text  string
	Facts []Fact
}

// Training is what a Model is trained on.
type Training struct {
	// Options give the graph and vocabulary, to which the examples' own facts and
	// predicates are added.
	Options
	Examples []Example
	// Partial means that a text may state more facts than it lists, as a belief's
	// witness does. Nothing then shows what a guess costs, so the chooser is left
	// only the components that do not guess.
	Partial bool
}

const (
	// One example in chooserShare, up to maxTrials, is kept from the linkers to train the chooser.
	chooserShare = 8
	maxTrials    = 2000
	minTrials    = 20
	// An alias or a wording needs minSightings examples, and to be right in this share of its uses.
	minSightings   = 3
	minAliasShare  = 0.4
	minPhraseShare = 0.8
)

// lesson is an example in training.
type lesson struct {
	Example
	passages []*passage
	hidden   func(Fact) bool
}

func (l *lesson) mentions(name string) bool {
	return slices.ContainsFunc(l.Facts, func(f Fact) bool { return f.Subject == name || f.Object == name })
}

type trainer struct {
	*Reader
	Training
}

// Train fits the linkers and the chooser. The model depends on the examples, but
// not on their order.
func Train(ctx context.Context, in Training) (*Model, error) {
	if !slices.ContainsFunc(in.Examples, func(e Example) bool { return len(e.Facts) > 0 }) {
		return nil, errors.New("there is no example with a triple to train on")
	}
	examples := slices.SortedStableFunc(slices.Values(in.Examples), func(a, b Example) int {
		return cmp.Or(cmp.Compare(xxhash.Sum64String(a.Text), xxhash.Sum64String(b.Text)), slices.CompareFunc(a.Facts, b.Facts, Fact.compare))
	})
	model, uses := &Model{}, map[Fact]int{}
	for _, e := range examples {
		for _, f := range e.Facts {
			if uses[f]++; uses[f] == 1 {
				model.Facts = append(model.Facts, f)
			}
		}
	}
	in.Model = model
	t := trainer{New(in.With(model)), in}
	lessons := make([]*lesson, len(examples))
	for i, e := range examples {
		lessons[i] = &lesson{e, slices.Collect(t.passages(e.Text)), t.blinds(e, uses, i%2 == 0)}
	}
	held := min(len(lessons)/chooserShare, maxTrials)
	if held < minTrials {
		held = 0
	}
	for _, step := range []func(context.Context, []*lesson){t.learnAliases, t.learnEntities, t.learnWordings, t.learnRelations} {
		step(ctx, lessons[held:])
	}
	if held > 0 {
		t.learnChooser(ctx, lessons[:held])
	}
	if in.Partial {
		model.Facts = nil // they are the graph's, which may withdraw them
	}
	return model, ctx.Err()
}

// blinds returns which facts to hide while an example is read: those that only it
// states; and for a stranger, all about its subjects, as if they were new. Well-known
// subjects, which many facts point to, stay.
func (t trainer) blinds(e Example, uses map[Fact]int, stranger bool) func(Fact) bool {
	var subjects []string
	for _, f := range e.Facts {
		pointers := 0
		for _, other := range t.graph.Facts(f.Subject) {
			pointers += count(other.Object == f.Subject)
		}
		if stranger && pointers <= 3 {
			subjects = append(subjects, f.Subject)
		}
	}
	return func(f Fact) bool {
		return f.Predicate != isA && (slices.Contains(subjects, f.Subject) || slices.Contains(subjects, f.Object) || uses[f] == 1 && slices.Contains(e.Facts, f))
	}
}

func (r *Reader) hide(hidden func(Fact) bool) {
	r.hidden = hidden
	clear(r.known)
	clear(r.kinds)
}

func (t trainer) each(ctx context.Context, lessons []*lesson, visit func(*lesson, *passage)) {
	for _, l := range lessons {
		t.hide(l.hidden)
		for _, p := range l.passages {
			if ctx.Err() == nil {
				visit(l, p)
			}
		}
	}
}

// learnAliases finds the words that stand where an entity is not named: "American".
func (t trainer) learnAliases(ctx context.Context, lessons []*lesson) {
	uses, together := map[string]float64{}, map[[2]string]float64{}
	t.each(ctx, lessons, func(l *lesson, p *passage) {
		var named, missing []string
		words := p.words()
		for _, f := range l.Facts {
			for _, entity := range []string{f.Subject, f.Object} {
				n := t.name(entity)
				if n.value != "" || n.main == 0 || slices.ContainsFunc(words, func(w textWord) bool { return likeness(w.text, n.words[0]) > 0 }) {
					named = append(named, n.words...)
				} else if !slices.Contains(missing, entity) {
					missing = append(missing, entity)
				}
			}
		}
		for _, w := range words {
			if isCapitalised(p.word(w.token)) && !slices.Contains(named, w.text) {
				uses[w.text]++
				for _, entity := range missing {
					together[[2]string{w.text, entity}]++
				}
			}
		}
	})
	t.model.Aliases = map[string][]string{}
	for _, key := range slices.SortedFunc(maps.Keys(together), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if n := together[key]; n >= minSightings && n >= minAliasShare*uses[key[0]] {
			t.model.Aliases[key[0]] = append(t.model.Aliases[key[0]], key[1])
		}
	}
}

func (t trainer) learnEntities(ctx context.Context, lessons []*lesson) {
	if t.Partial {
		return
	}
	var examples []linear.Example
	t.each(ctx, lessons, func(l *lesson, p *passage) {
		all := t.candidates(p)
		for i := range all {
			c := &all[i]
			// An entity's worse places are coincidences too, if a better one is another entity's.
			outdone := slices.ContainsFunc(all, func(o candidate) bool {
				return o.name != c.name && o.from < c.to && c.from < o.to && o.cover >= c.cover && o.to-o.from > c.to-c.from && l.mentions(o.entity)
			})
			examples = append(examples, linear.Example{Vector: t.describeCandidate(p, all, c).vector(), Positive: l.mentions(c.entity) && !outdone, Weight: 0.2})
		}
	})
	t.model.Entities = linear.Fit(examples, dimensions, 4)
}

// usual is the discourse on which the relation linkers are trained.
func (t trainer) usual(p *passage) *discourse {
	if t.Partial {
		return t.discourse(t.layout(p, "exact"), "sieve")
	}
	return t.discourse(t.layout(p, "fuzzy"), "sieve")
}

// learnWordings keeps those that nearly always go with one predicate. With partial
// examples, a pair that has no fact at all says nothing against a wording.
func (t trainer) learnWordings(ctx context.Context, lessons []*lesson) {
	type use struct {
		wording, predicate string
		reversed           bool
	}
	var order []use
	uses, right, wordings := map[string]float64{}, map[use]float64{}, map[string]wording{}
	t.each(ctx, lessons[:min(len(lessons), 4*maxTrials)], func(l *lesson, p *passage) {
		d := t.usual(p)
		for _, c := range slices.Concat(t.extract(d, "clauses").claims, t.extract(d, "nouns").claims) {
			left, other := d.referent(c.left), d.referent(c.right)
			if c.class != nil || c.loose || len(c.wording.Words) == 0 || !left.isThing() || !other.isThing() {
				continue
			}
			key, stated := c.wording.String(), false
			for _, f := range l.Facts {
				if u := (use{key, f.Predicate, f.Object == left.name}); f.Subject == left.name && f.Object == other.name || f.Subject == other.name && u.reversed {
					if right[u]++; right[u] == minSightings {
						order = append(order, u)
					}
					wordings[key], stated = c.wording, true
				}
			}
			uses[key] += float64(count(stated || !t.Partial))
		}
	})
	t.model.Wordings = phrases{}
	for _, u := range order {
		if share := right[u] / uses[u.wording]; share >= minPhraseShare {
			t.model.Wordings.add(u.predicate, phrase{Wording: wordings[u.wording], Reversed: u.reversed, Precision: min(share, 1)})
		}
	}
}

func (t trainer) learnRelations(ctx context.Context, lessons []*lesson) {
	var links []linear.Example
	var instances []instance
	t.each(ctx, lessons, func(l *lesson, p *passage) {
		d := t.usual(p)
		for _, two := range d.pairs() {
			for _, pair := range []*pair{t.newPair(d, two[0], two[1]), t.newPair(d, two[1], two[0])} {
				related := false
				for _, f := range l.Facts {
					if gold, ok := t.vocabulary.byName[f.Predicate]; ok && f.Subject == d.referent(pair.s).name && f.Object == d.referent(pair.o).name {
						instances, related = append(instances, instance{pair.describe(), pair.echoes(), gold}), true
					}
				}
				links = append(links, linear.Example{Vector: pair.describeLink().vector(), Positive: related, Weight: 0.1})
			}
		}
		p.layouts = nil
	})
	if len(instances) > 0 {
		t.model.Related, t.model.Predicates = linear.Fit(links, dimensions, 4), trainRanker(t.vocabulary, instances)
	}
}

func (t trainer) learnChooser(ctx context.Context, lessons []*lesson) {
	pipelines := slices.DeleteFunc(t.Pipelines(), func(p Pipeline) bool { return t.Partial && p.guesses() || p.uses("trained") })
	var trials []trial
	t.each(ctx, lessons, func(l *lesson, p *passage) {
		tallies := make([]tally, len(pipelines))
		for i, facts := range t.tryAll(p, pipelines) {
			tallies[i].wanted = float64(len(l.Facts)) / float64(len(l.passages))
			for _, f := range facts {
				if slices.Contains(l.Facts, f) {
					tallies[i].add(tally{1, 1, 0})
				} else if !t.Partial && f.Predicate != isA {
					tallies[i].given++
				}
			}
		}
		trials = append(trials, trial{p, l.hidden, tallies})
	})
	t.model.Chooser = t.trainChooser(pipelines, trials)
}

// tryAll returns the facts that each pipeline reads in a passage.
func (r *Reader) tryAll(p *passage, pipelines []Pipeline) [][]Fact {
	results := make([][]Fact, len(pipelines))
	for i, pipeline := range pipelines {
		d := r.discourse(r.layout(p, pipeline.Entities), pipeline.Coreference)
		for _, s := range d.statements(r.links(d, pipeline)) {
			if !slices.Contains(results[i], s.Fact) {
				results[i] = append(results[i], s.Fact)
			}
		}
	}
	return results
}

// Compare reads a short text with each of the pipelines, which share what work they can.
func (r *Reader) Compare(text string, pipelines []Pipeline) [][]Fact {
	results := make([][]Fact, len(pipelines))
	r.story = story{}
	for p := range r.passages(text) {
		for i, facts := range r.tryAll(p, pipelines) {
			results[i] = append(results[i], facts...)
		}
	}
	return results
}
