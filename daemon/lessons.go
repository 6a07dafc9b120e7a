package daemon

// The review queue is ordered by the number of errors that an answer is expected
// to mend: the chance that NELL is wrong about the claim, times the beliefs that
// would follow it. Errors come in clusters, in one predicate, behind one pattern or
// one mistyped name. So it samples every predicate's weakest beliefs, and stays
// where the trainer has found errors until they show where the bar belongs.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"nell/internal/linear"
	"nell/kb"
	"nell/ontology"
)

// lesson is a question before its evidence is looked up.
type lesson struct {
	claim Claim
	group string
	// facts has the fact in question, or else examples of the pattern.
	facts   []kb.Fact
	pattern *kb.Pattern
	value   float64
	why     string
}

const (
	// maxLessons is how many facts of each predicate a survey keeps.
	maxLessons  = 600
	maxExamples = 5
	// A belief leans on a pattern that gives it this share of its support.
	leaning = 0.3
	// minLeaning beliefs make a pattern worth a question.
	minLeaning = 3
	// maxDependants caps a name's weight. More relations are by themselves
	// evidence that its category is right.
	maxDependants = 25
	// maxMoved caps a predicate's weight, or the largest would take every question.
	maxMoved = 200
	// usualRun is how many answers about a predicate's weakest beliefs hold one rejection.
	usualRun = 8
	// Beliefs with more than weakDoubt test a bar equally well: only errors that were not expected raise it.
	weakDoubt = 0.1
)

// askable is a belief or a candidate.
type askable struct {
	fact     *kb.Fact
	promoted bool
	// doubt is the chance that a verdict would reverse its standing.
	doubt float64
	// leansOn is its main pattern, if it has one.
	leansOn *reach
}

// reach is what leans on one pattern.
type reach struct {
	kb.Pattern
	beliefs int
	doubt   float64 // their sum
	// accepted and rejected count the trainer's verdicts on what leaned on it.
	accepted, rejected int
	examples           firstDraws
	// declared means that the ontology has answered the question already.
	declared bool
	// asked counts the questions so far that test it.
	asked int
}

// risk is the share of its beliefs that are expected to be wrong. What the
// learners think of them and of the pattern counts as much as two verdicts.
func (r *reach) risk() float64 {
	prior := (2*r.doubt/float64(max(r.beliefs, 1)) + 1 - r.Precision) / 3
	return (2*prior + float64(r.rejected)) / float64(2+r.accepted+r.rejected)
}

type planner struct {
	rulings  map[Claim]kb.Verdict
	counts   map[string]kb.Counts
	patterns map[Claim]*reach
	askable  map[string][]askable
	// uses counts the learned relation beliefs that each name is an argument of.
	uses map[string]int
	// answered counts each predicate's verdicts.
	answered map[string]answered
}

type answered struct{ accepted, rejected float64 }

// revise scales the odds of an error by how a predicate's verdicts compare with
// the usual. So a sure belief stays surer than a weak one.
func (a answered) revise(doubt float64) float64 {
	risk := (a.rejected + 1) / (a.accepted + a.rejected + usualRun)
	return linear.Sigmoid(linear.Logit(doubt) + linear.Logit(risk) - linear.Logit(1.0/usualRun))
}

// moved weighs the beliefs that one more rejection would move, by raising their
// predicate's bar. The more answers there are, the better the bar is known.
func (a answered) moved(beliefs int) float64 {
	const handful = 4
	return math.Sqrt(float64(min(beliefs, maxMoved))) / (1 + a.rejected*a.rejected/(handful*handful)) / (1 + a.accepted/usualRun)
}

func newPlanner(r kb.Reader, o *ontology.Ontology, rulings map[Claim]kb.Verdict) (*planner, error) {
	p := &planner{rulings: rulings, patterns: map[Claim]*reach{}, askable: map[string][]askable{}, uses: map[string]int{}, answered: map[string]answered{}}
	patterns, err := r.Patterns("")
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		p.patterns[PatternClaim(pattern)] = &reach{Pattern: pattern, declared: isDeclared(o, pattern)}
	}
	p.counts, err = r.Counts()
	return p, err
}

// isDeclared reports a seed pattern, or one that only calls a thing by its
// category's own noun: "_ is a river".
func isDeclared(o *ontology.Ontology, p kb.Pattern) bool {
	if c := o.Category(p.Predicate); c != nil {
		words := " " + strings.ReplaceAll(p.Key, ":", " ") + " "
		return slices.Contains(c.Patterns, p.Key) ||
			p.View == "class_noun" && slices.ContainsFunc(c.Names, func(noun string) bool { return strings.Contains(strings.ToLower(words), " "+strings.ToLower(noun)+" ") })
	}
	r := o.Relation(p.Predicate)
	return r != nil && slices.Contains(r.Patterns, p.Key)
}

func (p *planner) add(b *kb.Belief, fact *kb.Fact) {
	verdict, judged := p.rulings[FactClaim(b.Fact)]
	a := askable{fact: fact, promoted: b.Promoted, doubt: b.Confidence}
	if b.Promoted {
		a.doubt = 1 - b.Confidence
	}
	if so := p.answered[b.Group()]; judged && !verdict.Audit {
		if verdict.True {
			so.accepted++
		} else {
			so.rejected++
		}
		p.answered[b.Group()] = so
	}
	for _, r := range p.leanedOn(b) {
		switch a.leansOn = cmp.Or(a.leansOn, r); {
		case verdict.Audit: // its labels steer nothing
		case judged && verdict.True:
			r.accepted++
		case judged:
			r.rejected++
		case isLearned(b):
			r.beliefs, r.doubt = r.beliefs+1, r.doubt+a.doubt
			r.examples.add(drawOf("example", fact), maxExamples)
		}
	}
	if isLearned(b) && b.Predicate != kb.IsA {
		p.uses[b.Subject.Name]++
		p.uses[b.Object.Name]++
	}
	if !judged && (isLearned(b) || !b.Promoted) {
		p.askable[b.Group()] = append(p.askable[b.Group()], a)
	}
}

// leanedOn returns the pattern of the best witness of each weighty view.
func (p *planner) leanedOn(b *kb.Belief) (patterns []*reach) {
	for _, e := range b.Evidence {
		if e.Share < leaning || len(e.Witnesses) == 0 {
			continue
		}
		if r := p.patterns[witnessClaim(b, e.View, &e.Witnesses[0])]; r != nil && !slices.Contains(patterns, r) {
			patterns = append(patterns, r)
		}
	}
	return patterns
}

func (p *planner) plan() (queue []lesson) {
	for claim, r := range p.patterns {
		if _, judged := p.rulings[claim]; !judged && !r.declared && r.beliefs >= minLeaning {
			queue = append(queue, p.patternLesson(r))
		}
	}
	for group, facts := range p.askable {
		queue = append(queue, p.factLessons(group, facts)...)
	}
	slices.SortFunc(queue, func(x, y lesson) int {
		a, b := &x.claim, &y.claim
		return cmp.Or(cmp.Compare(y.value, x.value), strings.Compare(a.Predicate, b.Predicate), strings.Compare(a.Subject, b.Subject),
			strings.Compare(a.Object, b.Object), strings.Compare(a.View, b.View), strings.Compare(a.Pattern, b.Pattern))
	})
	asked := map[Claim]bool{} // a verdict covers every sense of its names
	return slices.DeleteFunc(queue, func(l lesson) bool {
		again := asked[l.claim]
		asked[l.claim] = true
		return again
	})
}

// patternLesson discounts the patterns of a large predicate, which have been
// tested on many more examples, unless the trainer's answers point to one.
func (p *planner) patternLesson(r *reach) lesson {
	tested := math.Sqrt(1 + float64(p.counts[r.Predicate].Beliefs)/300)
	if r.rejected > r.accepted {
		tested = 0.5
	}
	l := lesson{
		claim: PatternClaim(r.Pattern), group: r.Predicate, pattern: &r.Pattern, value: math.Sqrt(float64(r.beliefs)) * r.risk() / tested,
		why: fmt.Sprintf("%d beliefs lean on it.", r.beliefs),
	}
	if r.rejected > 0 {
		l.why += fmt.Sprintf(" You rejected %d that did.", r.rejected)
	}
	for _, example := range r.examples.sorted(maxExamples) {
		l.facts = append(l.facts, *example.fact)
	}
	return l
}

// factLessons lowers the value of each question by those before it that would
// teach the same, so that the queue takes turns among predicates and patterns.
func (p *planner) factLessons(group string, facts []askable) (lessons []lesson) {
	type valued struct {
		value float64
		place int
	}
	order := make([]valued, len(facts))
	for i := range facts {
		order[i] = valued{p.value(&facts[i]), i}
	}
	slices.SortFunc(order, func(x, y valued) int { return cmp.Or(cmp.Compare(y.value, x.value), x.place-y.place) })
	for i, next := range order[:min(len(order), maxLessons)] {
		a := facts[next.place]
		value := p.value(&a) / math.Sqrt(1+float64(i)/2)
		lessons = append(lessons, lesson{claim: FactClaim(*a.fact), group: group, facts: []kb.Fact{*a.fact}, value: value, why: p.explain(&a)})
		if a.leansOn != nil {
			a.leansOn.asked++
		}
	}
	return lessons
}

func (p *planner) value(a *askable) float64 {
	if !a.promoted {
		// A new example mends no error, but teaches much to a predicate that has few.
		return 3 * a.doubt / math.Sqrt(10+float64(p.counts[a.fact.Group()].Beliefs))
	}
	group := a.fact.Group()
	so := p.answered[group]
	doubt, followers := so.revise(a.doubt), 1+math.Sqrt(float64(min(p.dependants(a), maxDependants)))
	if r := a.leansOn; r != nil {
		doubt = (9*doubt + r.risk()) / 10
		followers += 1 / float64(1+r.asked) // what it tells of the pattern
	}
	return doubt*followers + so.revise(min(a.doubt, weakDoubt))*so.moved(p.counts[group].Beliefs)
}

func (p *planner) dependants(a *askable) int {
	if a.fact.Predicate != kb.IsA {
		return 0
	}
	return p.uses[a.fact.Subject.Name]
}

func (p *planner) explain(a *askable) string {
	name := strings.ReplaceAll(a.fact.Group(), "_", " ")
	switch uses := p.dependants(a); {
	case !a.promoted:
		return fmt.Sprintf("A yes would be one more example of %s to learn from.", name)
	case uses > 1:
		return fmt.Sprintf("%s is in %d other beliefs.", a.fact.Subject.Name, uses)
	case a.leansOn != nil && a.leansOn.beliefs > 2:
		return fmt.Sprintf("%d other beliefs were read in the same way.", a.leansOn.beliefs-1)
	}
	return fmt.Sprintf("An answer tests what NELL has learned of %s.", name)
}
