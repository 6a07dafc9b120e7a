package daemon

import (
	"context"
	"errors"
	"sync"
	"time"

	"nell/kb"
)

// survey is what the trainer's operations need from a scan of all beliefs. It
// is made when first asked for, and serves until the next iteration.
type survey struct {
	learned  time.Time
	verdicts int
	// dependants lists the learned beliefs under the premises and patterns that
	// they may fall with.
	dependants map[Claim][]*kb.Fact
	// draws has the start of each predicate's audit sample.
	draws map[string]*firstDraws
	queue []lesson
}

// surveyLife is how many verdicts, given or undone, a survey lasts for. After that
// the queue is planned again, from what they showed.
const surveyLife = 20

type surveyCache struct {
	mu      sync.Mutex
	current *survey
}

func (c *surveyCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current = nil
}

// isLearned reports a belief that stands on NELL's own judgement.
func isLearned(b *kb.Belief) bool {
	return b.Promoted && (b.Origin == kb.OriginRead || b.Origin == kb.OriginInferred)
}

func (d *Daemon) survey(ctx context.Context, rulings map[Claim]kb.Verdict) (*survey, error) {
	d.surveys.mu.Lock()
	defer d.surveys.mu.Unlock()
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	state, err := view.State()
	if err != nil {
		return nil, err
	}
	if s := d.surveys.current; s != nil && s.learned.Equal(state.When) && max(len(rulings)-s.verdicts, s.verdicts-len(rulings)) < surveyLife {
		return s, nil
	}
	d.surveys.current = nil // so that two need not be in memory
	s := &survey{
		learned: state.When, verdicts: len(rulings),
		dependants: map[Claim][]*kb.Fact{}, draws: map[string]*firstDraws{},
	}
	planner, err := newPlanner(view.Reader, d.Ontology(), rulings)
	if err != nil {
		return nil, err
	}
	for b, err := range view.Skim() {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if b.Held.Past {
			continue
		}
		fact := new(b.Fact) // the one copy that all lists share
		if planner.add(b, fact); !isLearned(b) {
			continue
		}
		s.noteSupport(b, fact)
		if s.draws[b.Group()] == nil {
			s.draws[b.Group()] = &firstDraws{}
		}
		if _, judged := rulings[FactClaim(b.Fact)]; !judged {
			s.draws[b.Group()].add(drawOf("audit", fact), maxDraws)
		}
	}
	s.queue, d.surveys.current = planner.plan(), s
	return s, nil
}

// noteSupport looks at each view's first witness, since a view stands until all
// its witnesses are gone. A belief cannot lose half its support without losing
// a view that gives it a tenth.
func (s *survey) noteSupport(b *kb.Belief, fact *kb.Fact) {
	for _, e := range b.Evidence {
		if e.Share < 0.1 || len(e.Witnesses) == 0 {
			continue
		}
		pattern := witnessClaim(b, e.View, &e.Witnesses[0])
		s.dependants[pattern] = append(s.dependants[pattern], fact)
		for _, premise := range e.Witnesses[0].Premises {
			s.dependants[FactClaim(premise)] = append(s.dependants[FactClaim(premise)], fact)
		}
	}
}

// surveyFor starts an operation that a typed predicate may narrow.
func (d *Daemon) surveyFor(ctx context.Context, typed string) (predicate string, rulings map[Claim]kb.Verdict, s *survey, err error) {
	if predicate, err = d.optionalPredicate(typed); err != nil {
		return "", nil, nil, err
	}
	if rulings, err = d.Rulings(); err != nil {
		return "", nil, nil, err
	}
	s, err = d.survey(ctx, rulings)
	return predicate, rulings, s, err
}

// covers reports whether a filter, which may be empty, lets a group through.
func (d *Daemon) covers(filter, group string) bool {
	return filter == "" || filter == group || isWithin(d.Ontology(), group, filter)
}

// storedBelief looks up a fact of the survey, which an iteration may have
// removed since.
func (d *Daemon) storedBelief(fact kb.Fact) (b kb.Belief, found bool, err error) {
	if b, err = d.KB.Belief(fact); errors.Is(err, kb.ErrNotFound) {
		return b, false, nil
	}
	return b, err == nil, err
}
