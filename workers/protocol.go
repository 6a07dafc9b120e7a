// Package workers spreads reading over machines through NATS JetStream. A daemon
// has a Pool, which offers jobs; each Worker takes them, and keeps nothing.
//
// The life of a job:
//
//  1. The pool puts an offer on a work queue. A large input goes in the object store.
//  2. A worker takes the offer, and asks the pool for the job's lease. The pool
//     grants it to one claim only, so an offer may safely be repeated or redelivered.
//  3. The worker renews the lease as it works, and stops if it cannot.
//  4. It delivers the output, a segment through the object store. The pool checks it.
//
// The pool gives a job up only after its lease has run out at the worker, which
// is what keeps two workers off one host. It alone remembers what is to be done, so
// the server may restart, even with an empty store.
package workers

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"nell/corpus"
)

// protocolVersion covers the messages here, and the crawler's orders and reports.
const protocolVersion = 1

// What is kept on the server.
const (
	streamName = "NELL_JOBS"
	bucketName = "NELL"
)

// The subjects. Those that end in a dot are followed by an id.
const (
	jobsSubject   = "nell.jobs."   // offers, by build and queue
	poolSubject   = "nell.pool."   // a worker's requests about a job
	cancelSubject = "nell.cancel." // a job that is no longer wanted
	beatSubject   = "nell.beat"    // each worker's Member, as JSON
	rollSubject   = "nell.roll"    // asks for those at once
)

// The headers of offers and requests.
const (
	jobHeader    = "Nell-Job"
	poolHeader   = "Nell-Pool"
	leaseHeader  = "Nell-Lease"
	workerHeader = "Nell-Worker"
	claimHeader  = "Nell-Claim"
	stepHeader   = "Nell-Step"
	// objectHeader names the object that stands for the message's data.
	objectHeader = "Nell-Object"
)

// The steps that a worker asks for.
const (
	stepHold    = "hold" // take the lease, or renew it
	stepDeliver = "deliver"
	stepGiveUp  = "give-up" // the data says why
)

// The pool's answers. Any other says why it wants no more of this worker.
const (
	answerYes = "yes"
	answerNo  = "no"
)

// queue is a kind of job.
type queue string

const (
	batchQueue   queue = "batches" // a pack in, its index out
	hostQueue    queue = "hosts"   // a crawler's order in, its report out
	privateQueue queue = "private" // the same, for a named host that may be private
)

// buildOf names what must be the same in a daemon and its workers, for results
// not to depend on who did the work.
func buildOf(version string) string {
	return fmt.Sprintf("%s, index %s, protocol %d", version, corpus.Analysis(), protocolVersion)
}

// name keeps the queues of different builds apart.
func (q queue) name(build string) string {
	return fmt.Sprintf("%s-%016x", q, xxhash.Sum64String(build))
}
