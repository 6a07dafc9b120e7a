package daemon

import (
	"testing"

	"nell/kb"
)

func TestTheStatusOfALargeCorpusDoesNotListItsDocuments(t *testing.T) {
	g := newGazetteer(t, 0)
	g.running.Store(true)
	hold := func(url string, from, n int) {
		r := kb.Reading{Source: 1, Item: kb.Item{URL: url, Fate: kb.FateRead}, Gone: n == 0}
		for id := range n {
			r.IDs = append(r.IDs, uint64(from+id))
		}
		noError(g.KB.Record(kb.Intake{Readings: []kb.Reading{r}}))
	}
	want := func(when string, documents int, listed bool) {
		t.Helper()
		if got := g.documents(); got != documents || (g.digest.Load().revision == must(g.KB.Revision())) != listed {
			t.Errorf("%s: %d documents, from %+v", when, got, g.digest.Load())
		}
	}
	hold("few", 1, 10)
	hold("a copy", 1, 10)
	want("while it is small", 10, true)
	hold("many", 11, manyDocuments)
	want("once it is large", manyDocuments+10, false)
	hold("another copy", 1, 10)
	want("before the loop has seen a copy", manyDocuments+20, false)
	noError((&loop{Daemon: g.Daemon}).look())
	want("after that", manyDocuments+10, true)
	hold("a copy", 0, 0)
	want("after a withdrawal", manyDocuments+10, true)

	g.running.Store(false)
	hold("a copy", 1, 10)
	want("with no loop", manyDocuments+10, true)
	noError(g.KB.RemoveSource(1)) // its documents are in no segment
}
