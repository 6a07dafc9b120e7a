package workers

// What a job carries is fuzzed where it is decoded: orders and reports in crawler,
// and batches and indexes in corpus.

import (
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

func offlinePool() *Pool {
	return &Pool{roster: roster{build: "c", log: zerolog.Nop(), members: map[string]Member{}}, jobs: map[string]*job{}}
}

func FuzzAddresses(f *testing.F) {
	f.Add("nats://user:secret@a.example:4222, [::1]:4222")
	f.Fuzz(func(t *testing.T, text string) {
		if hosts, _, _ := (Server{NATS: text}).hosts(); strings.Contains(hosts, "@") {
			t.Errorf("%q holds credentials", hosts)
		}
	})
}

// FuzzBeats hears one beat a line.
func FuzzBeats(f *testing.F) {
	f.Add(`{"id":"A","name":"b","build":"c","cores":2,"private":true,"done":1}` + "\n" + `{"id":"A","cores":2,"leaving":true}`)
	f.Add("null\n" + `{"id":"B","build":"c","cores":-9}`)
	f.Fuzz(func(t *testing.T, beats string) {
		p := offlinePool()
		for beat := range strings.Lines(beats) {
			p.hear(&nats.Msg{Data: []byte(beat)})
		}
		for id, m := range p.members {
			if id == "" || m.Cores < 1 {
				t.Errorf("%+v counts as a worker", m)
			}
		}
		if p.Batches() < minBatches || p.Batches() > maxBatches {
			t.Errorf("%d batches for %+v", p.Batches(), p.Members())
		}
	})
}

// FuzzOffers checks the subjects of an offer by the server's own rules.
func FuzzOffers(f *testing.F) {
	f.Add("JOB", "POOL", "15s")
	f.Add(">.A", "B C", "1m")
	f.Add("A", "B", "-1s")
	f.Fuzz(func(t *testing.T, job, pool, lease string) {
		offered, err := termsOf(nats.Header{jobHeader: {job}, poolHeader: {pool}, leaseHeader: {lease}})
		if err != nil {
			return
		}
		for _, subject := range []string{cancelSubject + offered.job, poolSubject + offered.pool} {
			if !server.IsValidPublishSubject(subject) || len(subject) > server.MAX_CONTROL_LINE_SIZE/2 {
				t.Errorf("the server would refuse %q", subject)
			}
		}
		if again, err := termsOf(offered.header()); again != offered || err != nil || offered.lease < minLease {
			t.Errorf("%+v came back as %+v, %v", offered, again, err)
		}
	})
}

// FuzzRequests asks about one job, a request a line: its step, job, claim, worker and object.
func FuzzRequests(f *testing.F) {
	f.Add("hold,J,A,W\nhold,J,B,V\ndeliver,J,A,W,A\ndeliver,J,A,W,A\ngive-up,K,A,W")
	f.Add("eat,J,A,W")
	f.Add("deliver,J,A,W,K")
	f.Fuzz(func(t *testing.T, requests string) {
		p, j, holder := offlinePool(), &job{id: "J", ended: make(chan *nats.Msg, 1)}, ""
		defer p.enter(j)()
		for line := range strings.SplitSeq(requests, "\n") {
			fields := strings.Split(line+",,,,", ",")
			m := &nats.Msg{Header: request{fields[0], fields[1], fields[2], fields[3]}.header()}
			if m.Header.Set(objectHeader, fields[4]); p.answer(m) == answerNo {
				continue
			}
			if fields[1] != j.id || fields[2] == "" || holder != "" && holder != fields[2] {
				t.Fatalf("%q got the lease, which is with %q", line, holder)
			}
			holder = fields[2]
		}
		if len(j.ended) == 0 {
			return
		}
		end := (<-j.ended).Header
		if step, object := end.Get(stepHeader), end.Get(objectHeader); step != stepDeliver && step != stepGiveUp || end.Get(claimHeader) != holder || object != "" && object != holder {
			t.Errorf("the job of %q was ended by %v", holder, end)
		}
	})
}
