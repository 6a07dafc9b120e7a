package daemon

// The settled beliefs are a function of the documents, ontology, verdicts and
// imports. A pass computes it from the seeds up, in rounds, and the store
// records the inputs' fingerprint and the rounds behind the beliefs. So nothing
// runs when nothing has changed, and a restart replays the rounds that were
// committed, silently, and goes on.

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"nell/engine"
	"nell/internal/service/annotate"
	"nell/kb"
)

// smallCorpus is the size of text up to which every round of a first pass is
// committed. The rule counts bytes and not seconds, so that beliefs get the same
// iteration numbers on any machine.
const smallCorpus = 256 << 10

// learner lets one pass run at a time. Its turn guards held and backlog.
type learner struct {
	turn    *semaphore.Weighted
	held    *pass
	backlog *backlog
	// waiterCount is the number of Learn calls that wait for the turn.
	waiterCount atomic.Int32
	// interrupt cancels the loop's pass.
	interrupt atomic.Pointer[context.CancelFunc]
	// cost is how long the last pass took.
	cost atomic.Int64
}

// cheap reports whether every change can have a full pass.
func (l *learner) cheap() bool { return time.Duration(l.cost.Load()) < cheapPass }

// seize takes the turn without waiting for the loop's pass to end.
func (l *learner) seize(ctx context.Context) error {
	if interrupt := l.interrupt.Load(); interrupt != nil {
		(*interrupt)()
	}
	return l.turn.Acquire(ctx, 1)
}

// pass is an engine.Pass with what it started from.
type pass struct {
	*engine.Pass
	corpus    *lease
	annotated *annotate.Annotated // nil until the encoding has ended
	inputs    *kb.Inputs
	basis     kb.Basis
	quick     quickState
}

// dropPass needs the learner's turn.
func (d *Daemon) dropPass() {
	d.learner.dropBacklog()
	if held := d.learner.held; held != nil {
		if held.annotated != nil {
			_ = held.annotated.Close() // it is read-only
		}
		held.corpus.release()
		d.learner.held = nil
	}
}

// dropFailedPass is deferred by whatever drives the engine. It turns a panic into
// an error, and drops a pass that may have stopped in mid-round.
func (d *Daemon) dropFailedPass(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
	if *err != nil {
		d.dropPass()
	}
}

// learn brings the beliefs up to date. It needs the learner's turn.
func (d *Daemon) learn(ctx context.Context, options LearnOptions) (err error) {
	state, err := d.KB.State()
	if err != nil {
		return err
	}
	in, err := d.briefInputs()
	if err != nil {
		return err
	}
	same, err := d.isAnnotationCurrent(ctx, in, state, options.inBackground)
	if err != nil {
		return err
	}
	same = same && options.Tune == nil && state.Fingerprint == computeFingerprint(in.Fingerprint, d.annotator.ComputeVersion())
	settled := same && state.Settled && options.Iterations == 0
	if proposed, err := d.KB.ProposedFor(); err != nil || settled && proposed == d.proposalBasis(state.Fingerprint) {
		return err
	}
	start := time.Now()
	var annotationTime time.Duration
	defer func() { d.learner.cost.Store(int64(time.Since(start) - annotationTime)) }()
	defer d.dropFailedPass(&err)
	defer saveMemory()()
	if held := d.learner.held; held == nil || !same || held.basis.Fingerprint != state.Fingerprint {
		if annotationTime, err = d.beginPass(ctx, options, state.Rounds == 0); err != nil {
			return err
		}
		if state, err = d.KB.State(); err != nil {
			return err
		}
		// Finding an annotation damaged changes the fingerprint.
		settled = settled && state.Fingerprint == d.learner.held.basis.Fingerprint
	}
	if !settled {
		err = d.runPass(ctx, d.learner.held, state, options.Iterations)
	} else if !d.learner.held.basis.Settled {
		err = d.replay(ctx, d.learner.held, state)
	}
	if err != nil {
		return err
	}
	return d.propose(ctx, d.learner.held)
}

// beginPass makes the held pass. annotationTime is how long it took to download and encode.
func (d *Daemon) beginPass(ctx context.Context, options LearnOptions, isFirst bool) (annotationTime time.Duration, err error) {
	progress := d.begin("preparing the corpus", "", 0)
	defer progress.end()
	d.dropPass()
	p := &pass{}
	var parsed *parsedOntology
	err = d.withIndexes(ctx, func(*kb.Contents) (err error) {
		if p.inputs, err = d.KB.Inputs(); err == nil {
			parsed, err = parseStoredOntology(p.inputs.Ontology)
		}
		if err == nil {
			p.corpus, err = d.leaseCorpus(ctx, &p.inputs.Contents, p.inputs.Verdicts, parsed.Ontology)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("open the corpus: %w", err)
	}
	d.learner.held, p.basis = p, p.inputs.Basis()
	input := engine.Input{
		Corpus: p.corpus.Snapshot, Ontology: parsed.Ontology, Verdicts: p.inputs.Verdicts,
		Imported: p.inputs.Imported, Proposed: p.inputs.Proposed,
	}
	if input.Senses, err = d.KB.Homonyms(); err != nil {
		return 0, err
	}
	start := time.Now()
	err = d.annotateForPass(ctx, p, parsed.Ontology, options.inBackground, func() error {
		if !isFirst || options.Iterations > 0 {
			return nil
		}
		return d.commitFirstRound(ctx, *p, input, options.Tune)
	})
	if annotationTime = time.Since(start); err == nil {
		p.annotated, err = d.learner.backlog.OpenAnnotated()
	}
	if err != nil {
		return annotationTime, err
	}
	input.Sentences, input.Extractor = p.annotated.Sentences, p.annotated.Extractor
	if p.basis.Fingerprint = computeFingerprint(p.inputs.Fingerprint, p.annotated.Version); options.Tune != nil {
		options.Tune(&input)
		p.basis.Fingerprint = 0 // these are not the beliefs of the default settings
	}
	p.Pass, err = engine.NewPass(ctx, input)
	return annotationTime, err
}

// commitFirstRound commits one round of the learners that need no annotations, so that
// there are beliefs during a long encoding. The real pass then commits only its last round.
func (d *Daemon) commitFirstRound(ctx context.Context, p pass, input engine.Input, tune func(*engine.Input)) (err error) {
	defer d.begin("learning the first beliefs", "", 0).end()
	if tune != nil {
		tune(&input)
	}
	if p.Pass, err = engine.NewPass(ctx, input); err != nil {
		return err
	}
	if _, err := p.Step(ctx); err != nil {
		return err
	}
	p.basis.Fingerprint, p.basis.Rounds = 0, 1
	return d.commit(ctx, &p)
}

// runPass steps until the pass settles or, if forced is positive, for that many
// rounds beyond those of the stored beliefs. Those are never replaced by the
// beliefs of a shallower round, which would make them vanish and come back.
func (d *Daemon) runPass(ctx context.Context, p *pass, stored kb.State, forced int) error {
	counts, err := d.KB.Counts()
	if err != nil {
		return err
	}
	total := kb.Total(counts)
	resuming := stored.Fingerprint == p.basis.Fingerprint && stored.Fingerprint != 0
	relearning := !resuming && total.Beliefs > total.Seeds
	replay := 0
	if resuming || relearning {
		replay = stored.Rounds
	}
	progress := d.begin("learning", "rounds", 0)
	defer progress.end()
	for counted, start := 0, time.Now(); ; {
		progress.set(int64(p.basis.Rounds), int64(expectedRounds(p.basis.Rounds, replay, forced, relearning)))
		if p.basis.Settled, err = p.Step(ctx); err != nil {
			return err
		}
		if p.basis.Rounds++; p.basis.Rounds > replay {
			counted++
		} else if relearning && p.basis.Settled {
			replay = p.basis.Rounds
		}
		last := forced == 0 && p.basis.Settled || forced > 0 && counted == forced
		if relearning && forced == 0 {
			p.basis.Advance = 1
		} else if counted > 0 {
			p.basis.Advance++
		}
		if last {
			progress.set(int64(p.basis.Rounds), 0) // no count of rounds tells how long the rest takes
			return d.finish(ctx, p)
		}
		if counted > 0 && !relearning && worthCommitting(p) {
			if err := d.commit(ctx, p); err != nil {
				return err
			}
		} else if time.Since(start) > cheapPass {
			if err := d.quickPass(ctx, p); err != nil {
				return err
			}
		}
	}
}

// expectedRounds is for the progress bar.
func expectedRounds(done, replay, forced int, relearning bool) int {
	switch {
	case forced > 0:
		return replay + forced
	case relearning && done < replay:
		return replay
	}
	return max(engine.MaxRounds, done+1)
}

// worthCommitting picks only the first round of a large corpus, since an outcome
// costs about five rounds.
func worthCommitting(p *pass) bool {
	size := 0
	for _, segment := range p.inputs.Segments {
		size += livePart(&p.inputs.Contents, segment).Bytes
	}
	return size <= smallCorpus && p.corpus.volumes.Len() == 1 || p.basis.Rounds == 1
}

// commit includes what later documents give, which a quick pass may have shown already.
func (d *Daemon) commit(ctx context.Context, p *pass) error {
	outcome, err := p.Outcome(ctx)
	if err != nil {
		return err
	}
	p.quick.scored = nil // the commit replaces what they gave
	later, err := d.scoreNewDocuments(ctx, p)
	if err != nil {
		return err
	}
	basis := p.basis
	if len(later) > 0 {
		outcome.Beliefs, basis.Fingerprint, basis.Settled = append(outcome.Beliefs, later...), 0, false
	}
	iteration, err := d.KB.Commit(outcome, basis)
	if err != nil {
		return err
	}
	p.basis.Advance = 0
	d.logIteration(iteration)
	return nil
}

func (d *Daemon) logIteration(it kb.Iteration) {
	d.Log.Info().Int("iteration", it.Number).Int("beliefs", it.Beliefs).Int("promoted", it.Promoted).
		Int("demoted", it.Demoted).Bool("settled", it.Settled).Msg("learned")
}
