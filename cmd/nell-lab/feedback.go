package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"nell/daemon"
	"nell/engine"
	"nell/kb"
)

type benchFeedback struct {
	Answers int    `default:"200" help:"How many questions the trainer answers."`
	Draws   int    `default:"2" help:"How many random trainers to average."`
	Small   bool   `help:"Learn from the small corpus."`
	Data    string `type:"existingdir" placeholder:"DIR" help:"Use this data folder, which has learned world.yaml, and undo the verdicts afterwards."`
}

// trainerTrial relearns after some answers, and counts what they did to the
// beliefs that they were not about.
type trainerTrial struct {
	*daemon.Daemon
	gold *gold
	// before has the learned beliefs at the start, with their evidence.
	before []kb.Belief
}

// effect compares the beliefs that the trainer did not judge, before and after.
type effect struct{ answers, rejections, errorsBefore, errorsAfter, rightBefore, rightAfter int }

func (e effect) fall() float64 { return float64(e.errorsBefore - e.errorsAfter) }

func (e effect) print(trainer string) {
	fmt.Printf("%-10s %7d %10d %13d %12d %12d %11d\n", trainer, e.answers, e.rejections, e.errorsBefore, e.errorsAfter, e.rightBefore, e.rightAfter)
}

func (c benchFeedback) Run(shared sharedDir) (err error) {
	ctx, t := context.Background(), trainerTrial{}
	if t.gold, err = readGold(shared); err != nil {
		return err
	}
	if c.Data != "" {
		if t.Daemon, err = daemon.Open(daemon.Options{Dir: c.Data}); err != nil {
			return err
		}
		defer t.Close()
	} else {
		patterns := fullCorpus
		if c.Small {
			patterns = smallCorpus
		}
		w, err := shared.openWorld(getDefaultEncoder(), patterns...)
		if err != nil {
			return err
		}
		defer w.discard()
		t.Daemon = w.Daemon
	}
	if t.before, err = t.relearn(ctx); err != nil {
		return err
	}
	return c.compare(ctx, &t)
}

func (c benchFeedback) compare(ctx context.Context, t *trainerTrial) error {
	answers, err := t.answerQueue(ctx, c.Answers)
	if err != nil {
		return err
	}
	fmt.Println("trainer   verdicts rejections errors before errors after right before right after")
	queue, err := t.try(ctx, answers)
	if err != nil {
		return err
	}
	queue.print("queue")
	var randomFall float64
	for draw := range c.Draws {
		random, err := t.try(ctx, t.answerAtRandom(uint64(draw), c.Answers))
		if err != nil {
			return err
		}
		random.print(fmt.Sprint("random ", draw+1))
		randomFall += random.fall() / float64(c.Draws)
	}
	return printFigures(map[string]any{
		// Random answers may mend nothing, or do harm: they count as mending one error.
		"gain_over_random": queue.fall() / max(randomFall, 1),
		"queue_fall":       queue.fall(), "random_fall": randomFall, "errors_before": queue.errorsBefore,
		"queue_right_change": queue.rightAfter - queue.rightBefore,
	})
}

func (t *trainerTrial) relearn(ctx context.Context) (learned []kb.Belief, err error) {
	// Tune forces a pass: a given folder may hold the beliefs of another build.
	if _, err := t.Learn(ctx, daemon.LearnOptions{Tune: func(*engine.Input) {}}); err != nil {
		return nil, err
	}
	for b, err := range t.KB.All(kb.Query{Evidence: true}) {
		if err != nil {
			return nil, err
		}
		if b.Origin == kb.OriginRead || b.Origin == kb.OriginInferred {
			learned = append(learned, b)
		}
	}
	return learned, nil
}

// answerQueue takes the first n questions that the lists can tell. It judges a
// pattern by the examples on its card, as a person would: wrong if most are,
// right if all are. A mixed one uses up a question, and gets no verdict.
func (t *trainerTrial) answerQueue(ctx context.Context, n int) (answers []daemon.Judgement, err error) {
	const page, minExamples = 100, 3
	// The queue hears the answers as they come, as in the console. try gives them again.
	var given []uint64
	defer func() { err = errors.Join(err, t.Undo("simulated trainer", given...)) }()
	seen := map[daemon.Claim]bool{}
	for skip := 0; n > 0; {
		questions, err := t.Review(ctx, "", skip, page)
		if err != nil || len(questions) == 0 {
			return answers, err
		}
		skip += page
		for _, q := range questions {
			shown, needed := q.Examples, minExamples
			if q.Belief != nil {
				shown, needed = []kb.Belief{*q.Belief}, 1
			}
			right, wrong := t.count(shown, nil)
			if right+wrong < needed || n == 0 || seen[q.Claim] {
				continue
			}
			if n, seen[q.Claim] = n-1, true; wrong > 0 && wrong <= right {
				continue
			}
			answers = append(answers, daemon.Judgement{Claim: q.Claim, True: wrong == 0})
			verdicts, err := t.Judge("simulated trainer", answers[len(answers)-1])
			if err != nil {
				return nil, err
			}
			if given = append(given, verdicts[0].ID); len(given)%10 == 0 {
				skip = 0
				break
			}
		}
	}
	return answers, nil
}

func (t *trainerTrial) answerAtRandom(seed uint64, n int) (answers []daemon.Judgement) {
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(t.before)) {
		if right, known := t.gold.judge(t.before[i].Fact); known && len(answers) < n {
			answers = append(answers, daemon.Judgement{Claim: daemon.FactClaim(t.before[i].Fact), True: right})
		}
	}
	return answers
}

func (t *trainerTrial) count(beliefs []kb.Belief, except []daemon.Judgement) (right, wrong int) {
	for _, b := range beliefs {
		ok, known := t.gold.judge(b.Fact)
		claim := daemon.FactClaim(b.Fact)
		switch {
		case !known || slices.ContainsFunc(except, func(j daemon.Judgement) bool { return j.Claim == claim }):
		case ok:
			right++
		default:
			wrong++
		}
	}
	return right, wrong
}

func (t *trainerTrial) try(ctx context.Context, answers []daemon.Judgement) (e effect, err error) {
	verdicts, err := t.Judge("simulated trainer", answers...)
	if err != nil {
		return e, err
	}
	ids := make([]uint64, len(verdicts))
	for i, v := range verdicts {
		if ids[i], e.answers = v.ID, e.answers+1; !v.True {
			e.rejections++
		}
	}
	after, err := t.relearn(ctx)
	e.rightBefore, e.errorsBefore = t.count(t.before, answers)
	e.rightAfter, e.errorsAfter = t.count(after, answers)
	return e, errors.Join(err, t.Undo("simulated trainer", ids...))
}
