package daemon

import (
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rs/zerolog"

	"nell/corpus"
)

func TestThoseWhoAskAtOnceShareOneSnapshot(t *testing.T) {
	g := newGazetteer(t, 30)
	g.readAll()
	var prepared atomic.Int32
	g.Log = zerolog.New(io.Discard).Hook(zerolog.HookFunc(func(_ *zerolog.Event, _ zerolog.Level, message string) {
		if message == "ended" && len(g.Activities()) == 1 && g.Activities()[0].Stage == "preparing the corpus" {
			prepared.Add(1)
		}
	}))
	var askers sync.WaitGroup
	var lent [4]*corpus.Snapshot
	for i := range lent {
		askers.Go(func() {
			noError(g.WithCorpus(t.Context(), func(s *corpus.Snapshot) error { lent[i] = s; return nil }))
		})
	}
	if askers.Wait(); prepared.Load() != 1 || lent != [4]*corpus.Snapshot{lent[0], lent[0], lent[0], lent[0]} {
		t.Errorf("the status showed %d preparations, or the snapshots differ", prepared.Load())
	}
}
