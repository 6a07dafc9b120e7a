package workers

// What comes from the server is checked before it is used. An id becomes part of a
// subject, and the server closes for good a connection that sends a malformed one.

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// maxIDBytes is over twice the length of rand.Text.
const maxIDBytes = 64

// isID reports whether rand.Text could have made s.
func isID(s string) bool {
	return s != "" && len(s) <= maxIDBytes && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// terms are what an offer says of its job.
type terms struct {
	job, pool string
	lease     time.Duration
}

func (t terms) header() nats.Header {
	return nats.Header{jobHeader: {t.job}, poolHeader: {t.pool}, leaseHeader: {t.lease.String()}}
}

func termsOf(offer nats.Header) (t terms, err error) {
	t.job, t.pool = offer.Get(jobHeader), offer.Get(poolHeader)
	if t.lease, err = time.ParseDuration(offer.Get(leaseHeader)); err != nil || t.lease < minLease || !isID(t.job) || !isID(t.pool) {
		return terms{}, errors.New("it lacks a job, a daemon or a lease")
	}
	return t, nil
}

// request is what a worker asks of the pool about a job.
type request struct{ step, job, claim, worker string }

func (r request) header() nats.Header {
	return nats.Header{stepHeader: {r.step}, jobHeader: {r.job}, claimHeader: {r.claim}, workerHeader: {r.worker}}
}

// requestOf refuses one that names an object of another claim, which the pool would delete.
func requestOf(header nats.Header) (_ request, ok bool) {
	r := request{header.Get(stepHeader), header.Get(jobHeader), header.Get(claimHeader), header.Get(workerHeader)}
	object := header.Get(objectHeader)
	return r, (r.step == stepHold || r.step == stepDeliver || r.step == stepGiveUp) && isID(r.claim) && isID(r.worker) && (object == "" || object == r.claim)
}

// memberOf reads a beat.
func memberOf(beat []byte) (m Member, ok bool) {
	err := json.Unmarshal(beat, &m)
	return m, err == nil && isID(m.ID) && m.Cores > 0
}
