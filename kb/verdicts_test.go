package kb

import (
	"errors"
	"reflect"
	"testing"
)

var lyon, gotham = member("Lyon", "city"), member("Gotham", "city")

func promoted(s *Store, fact Fact) bool {
	b, err := s.Belief(fact)
	check(orZero(err))
	return b.Promoted
}

func TestVerdictOutranksEveryLaterIteration(t *testing.T) {
	s, outcome := newStore(t), Outcome{Beliefs: []Belief{learned(gotham, 0.99), learned(lyon, 0.5)}}
	must(s.Commit(outcome, Basis{}))
	must(s.Judge(Verdict{Fact: &gotham, Who: "ann"}, Verdict{Fact: &lyon, True: true, Who: "ann"}))
	for range 2 {
		if promoted(s, gotham) || !promoted(s, lyon) {
			t.Fatal("the verdicts are not in force")
		}
		must(s.Commit(outcome, must(s.Inputs()).Basis()))
	}
}

func TestCommitHonoursVerdictsThatArrivedWhileItRan(t *testing.T) {
	s := newStore(t)
	basis := must(s.Inputs()).Basis()
	must(s.Judge(Verdict{Fact: &gotham}, Verdict{Fact: &lyon, True: true}))
	otherSense := learned(gotham, 0.99)
	otherSense.Subject.Sense = "city"
	must(s.Commit(Outcome{Beliefs: []Belief{learned(gotham, 0.99), otherSense}}, basis))
	if got := all(s.Reader, Query{}); len(got) != 1 || got[0].Fact != lyon {
		t.Errorf("beliefs: %v", got)
	}
}

func TestUndoRestoresTheBeliefAndTheFingerprint(t *testing.T) {
	s := newStore(t)
	must(s.Commit(Outcome{Beliefs: []Belief{learned(lyon, 0.95)}}, Basis{}))
	before, fingerprint := all(s.Reader, Query{Status: Both, Evidence: true}), must(s.Inputs()).Fingerprint
	verdicts := must(s.Judge(Verdict{Fact: &lyon}, Verdict{Fact: &gotham, True: true}))
	if must(s.Inputs()).Fingerprint == fingerprint {
		t.Error("a verdict leaves the fingerprint as it was")
	}
	check(s.Undo("ann", verdicts[0].ID, verdicts[1].ID))
	if after := all(s.Reader, Query{Status: Both, Evidence: true}); !reflect.DeepEqual(before, after) {
		t.Errorf("got %v, want %v", after, before)
	}
	if must(s.Inputs()).Fingerprint != fingerprint || len(must(s.VerdictLog())) != 4 {
		t.Error("the fingerprint differs, or the log is not append-only")
	}
	if err := s.Undo("ann", 99); !errors.Is(err, ErrNotFound) {
		t.Errorf("Undo: %v", err)
	}
}

func TestBulkVerdictsAreAllOrNone(t *testing.T) {
	s := newStore(t)
	if _, err := s.Judge(Verdict{Fact: &lyon}, Verdict{}); err == nil || len(must(s.VerdictLog())) > 0 {
		t.Errorf("Judge: %v, or a verdict was stored", err)
	}
}

func TestAmendOnlyAddsAndYieldsToVerdicts(t *testing.T) {
	s, nice := newStore(t), member("Nice", "city")
	must(s.Commit(Outcome{Beliefs: []Belief{learned(lyon, 0.95), learned(nice, 0.5)}}, Basis{Fingerprint: 7, Settled: true}))
	must(s.Judge(Verdict{Fact: &gotham}))
	quick := []Belief{learned(gotham, 0.99), learned(lyon, 0.91)}
	if must(s.Amend(quick, Basis{})); !must(s.State()).Settled {
		t.Error("an amendment with nothing new was committed")
	}
	iteration := must(s.Amend(append(quick, learned(nice, 0.92)), Basis{}))
	if iteration.Number != 2 || iteration.Promoted != 1 || !promoted(s, nice) || promoted(s, gotham) || must(s.Belief(lyon)).Confidence != 0.95 {
		t.Errorf("%+v: %v", iteration, all(s.Reader, Query{}))
	}
	if state := must(s.State()); state.Settled || state.Fingerprint == 7 {
		t.Errorf("no full pass is due: %+v", state)
	}
}
