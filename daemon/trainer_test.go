package daemon

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

func memberClaim(name, category string) Claim {
	return Claim{Subject: name, Predicate: kb.IsA, Object: category}
}

func TestARejectionTakesWhatItsPreviewSaidAndUndoRestoresIt(t *testing.T) {
	g := newGazetteer(t, 30)
	g.settle()
	before, rejection := g.beliefs(false), Judgement{Claim: memberClaim(strings.ToLower(fiction.City(20)), "City")}
	fallout := must(g.Fallout(t.Context(), rejection))
	if fallout.Total != 1 || fallout.Beliefs[0].Predicate != "country_capital" {
		t.Fatalf("the preview: %+v", fallout)
	}
	g.wantBeliefs(false, before)
	verdicts := must(g.Judge(" Ann ", rejection))
	if g.knowsCity(20) || verdicts[0].Who != "Ann" || verdicts[0].When.IsZero() {
		t.Errorf("after the verdict %+v", verdicts[0])
	}
	g.write(20, 1) // new evidence must not bring it back
	if g.settle(); g.knowsCity(20) || g.believes(fiction.Country(20), "country_capital", fiction.City(20)) {
		t.Error("relearning kept the rejected belief, or what rested on it")
	}
	g.write(20, 0)
	noError(g.Undo("Bob", verdicts[0].ID))
	g.settle()
	g.wantBeliefs(false, before)
	if history := must(g.VerdictHistory()); len(history) != 1 || history[0].Standing != "undone" || history[0].UndoneBy != "Bob" {
		t.Errorf("the history: %+v", history)
	}
}

// newClassroom has the given beliefs, and no documents.
func newClassroom(t *testing.T, outcome kb.Outcome) *gazetteer {
	g := newGazetteer(t, 0)
	must(g.KB.Commit(outcome, kb.Basis{}))
	return g
}

// readBy is a city that one pattern found.
func readBy(pattern, name string, confidence float64) kb.Belief {
	return kb.Belief{
		Fact:     kb.Fact{Subject: kb.Entity{Name: name}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: "city"}},
		Promoted: confidence > 0.5, Confidence: confidence, Origin: kb.OriginRead,
		Evidence: []kb.Evidence{{View: "cpl", Share: 1, Witnesses: []kb.Witness{{Pattern: pattern, Quote: name}}}},
	}
}

func TestJudgementsAreAllOrNone(t *testing.T) {
	g := newClassroom(t, kb.Outcome{Beliefs: []kb.Belief{readBy("in _", "Loire", 0.8)}})
	good := Judgement{Claim: memberClaim("loire", "city"), Instead: "River"}
	for want, bad := range map[string]Judgement{
		"did you mean":     {Claim: memberClaim("Loire", "citty")},
		"cannot be right":  {Claim: good.Claim, Instead: "city"},
		"only a rejection": {Claim: good.Claim, Instead: "river", Audit: true},
		"among those":      {Claim: Claim{Predicate: "city", Pattern: "near _"}},
		"needs a subject":  {Claim: memberClaim(" ", "city")},
		"sample":           {Claim: memberClaim("Oz", "city"), Audit: true},
	} {
		if _, err := g.Judge("", good, bad); err == nil || !strings.Contains(err.Error(), want) || !g.believes("Loire", kb.IsA, "city") {
			t.Errorf("%+v: got %v, want %q and no change", bad, err, want)
		}
	}
	if must(g.Judge("", good)); g.believes("Loire", kb.IsA, "city") || !g.believes("Loire", kb.IsA, "river") {
		t.Errorf("after the correction: %q", g.beliefs(false))
	}
}

func TestTheQueueAsksWhatWouldMendMost(t *testing.T) {
	outcome := kb.Outcome{Patterns: []kb.Pattern{
		{Predicate: "city", View: "cpl", Key: "along _", Precision: 0.6}, {Predicate: "city", View: "cpl", Key: "mayor of _", Precision: 0.99},
	}}
	for n := range 40 {
		outcome.Beliefs = append(outcome.Beliefs, readBy("mayor of _", fiction.City(n), 0.99), readBy("along _", fiction.River(n), 0.75))
	}
	g := newClassroom(t, outcome)
	questions := must(g.Review(t.Context(), "", 0, 10))
	pattern := slices.IndexFunc(questions, func(q Question) bool { return q.Claim.Pattern == "along _" })
	if pattern < 0 || questions[pattern].Fallout.Total != 40 || len(questions[pattern].Examples) != maxExamples {
		t.Fatalf("the doubtful pattern is at %d of %+v", pattern, questions)
	}
	for _, q := range questions {
		if q.Belief != nil && q.Belief.Confidence > 0.9 {
			t.Errorf("asked about a sure belief: %s", q.Belief.Fact)
		}
		must(g.Judge("", Judgement{Claim: q.Claim, True: true}))
	}
	for _, later := range must(g.Review(t.Context(), "city", 0, 200)) {
		if slices.ContainsFunc(questions, func(q Question) bool { return q.Claim == later.Claim }) {
			t.Errorf("asked twice: %+v", later.Claim)
		}
	}
	if other := must(g.Review(t.Context(), "river", 0, 10)); len(other) > 0 {
		t.Errorf("the filter let through %+v", other)
	}
}

func TestAfterManyRejectionsTheQueueMovesOnAndSparesTheSureBeliefs(t *testing.T) {
	var outcome kb.Outcome
	for n := range 200 {
		river := readBy("banks of _", fiction.River(n), 0.9)
		river.Object.Name = "river"
		outcome.Beliefs = append(outcome.Beliefs, readBy("mayor of _", fiction.City(n), []float64{0.9, 0.99}[n%2]), river)
	}
	g := newClassroom(t, outcome)
	for _, q := range must(g.Review(t.Context(), "city", 0, surveyLife)) {
		must(g.Judge("", Judgement{Claim: q.Claim}))
	}
	if next := must(g.Review(t.Context(), "", 0, 1))[0]; next.Belief.Group() != "river" {
		t.Errorf("after %d rejections of cities it asks %+v", surveyLife, next.Claim)
	}
	for _, q := range must(g.Review(t.Context(), "city", 0, 10)) {
		if q.Belief.Confidence > 0.9 {
			t.Errorf("asked about a sure belief: %s", q.Belief.Fact)
		}
	}
}

func TestTheAuditMeasuresAndNeverTeaches(t *testing.T) {
	g := newGazetteer(t, 30)
	g.settle()
	sample := must(g.AuditSample(t.Context(), "city", 0, 4))
	wrong, before := FactClaim(sample[0].Fact), g.beliefs(false)
	must(g.Judge("", Judgement{Claim: wrong, Audit: true}))
	for _, b := range sample[1:] {
		must(g.Judge("", Judgement{Claim: FactClaim(b.Fact), True: true, Audit: true}))
	}
	g.settle()
	g.wantBeliefs(false, slices.DeleteFunc(before, func(line string) bool { return strings.HasPrefix(line, sample[0].String()) }))
	for _, b := range must(g.AuditSample(t.Context(), "", 0, 200)) {
		if b.Origin == kb.OriginSeed || slices.ContainsFunc(sample, func(old kb.Belief) bool { return old.Fact == b.Fact }) {
			t.Errorf("drew %s", b.Fact)
		}
	}
	must(g.Judge("", Judgement{Claim: wrong, Instead: "river"})) // mending an error must not hide it
	want := Precision{Predicate: "city", Labels: 4, Right: 3, Estimate: 0.75, Low: 0.301, High: 0.954}
	if report := must(g.Audit()); len(report.Predicates) != 1 || report.Predicates[0] != want || len(report.History) != 4 {
		t.Errorf("the report: %+v", report)
	}
}

// The errors all sit at one end of the alphabet and of the confidence scale.
func TestTheAuditsSampleIsUnbiased(t *testing.T) {
	var outcome kb.Outcome
	for n := range 3000 {
		outcome.Beliefs = append(outcome.Beliefs, readBy("in _", fmt.Sprintf("Town %04d", n), 0.6+float64(n)/10000))
	}
	wrong := 0
	for _, b := range must(newClassroom(t, outcome).AuditSample(t.Context(), "", 0, 400)) {
		if b.Subject.Name < "Town 0600" {
			wrong++
		}
	}
	if wrong < 60 || wrong > 100 {
		t.Errorf("%d of 400 come from the first fifth", wrong)
	}
}

func TestTheOverallIntervalCoversTheTruth(t *testing.T) {
	counts := map[string]kb.Counts{"large": {Beliefs: 9000}, "small": {Beliefs: 1000}}
	random, covered, sum := rand.New(rand.NewPCG(1, 1)), 0, 0.0
	const trials, truth = 500, 0.9*0.9 + 0.1*0.5
	for range trials {
		strata := map[string]Precision{}
		for _, audit := range []Precision{{Predicate: "large", Labels: 40, Estimate: 0.9}, {Predicate: "small", Labels: 100, Estimate: 0.5}} {
			for range audit.Labels {
				if random.Float64() < audit.Estimate {
					audit.Right++
				}
			}
			strata[audit.Predicate] = audit
		}
		p := stratified(strata, counts)
		if sum += p.Estimate; p.Low <= truth && truth <= p.High {
			covered++
		}
	}
	if covered < trials*93/100 || math.Abs(sum/trials-truth) > 0.01 {
		t.Errorf("covered %d of %d, with a mean of %.3f", covered, trials, sum/trials)
	}
}
