package kb

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// ErrBadCursor means that Query.After is not the Next of a page.
var ErrBadCursor = errors.New("the cursor is not one that a page returned: start again without it")

// Status selects beliefs, candidates or both.
type Status int

// The values of Query.Status.
const (
	Promoted Status = iota
	Candidates
	Both
)

// defaultLimit is the size of a page, unless the query gives one.
const defaultLimit = 100

// Query selects beliefs. Empty fields match anything, and names match exactly,
// in any sense: see Resolve for names as people type them.
//
// With a predicate and no name the order is by falling confidence, beliefs
// before candidates. Otherwise it is by subject, predicate and object.
type Query struct {
	Subject string
	// Predicate is a relation, IsA, or a category, which selects its direct members.
	Predicate     string
	Object        string
	Status        Status
	MinConfidence float64
	WithoutSeeds  bool
	// At leaves out, by default, what held only in the past.
	At Moment
	// Evidence asks for each belief's evidence too.
	Evidence bool
	// ByObject orders by the object's name, at the cost of a whole scan.
	ByObject bool
	Limit    int
	// After is the Next of the page before.
	After string
}

// Page is a run of results. Next is empty on the last one.
type Page struct {
	Beliefs []Belief `json:"beliefs"`
	Next    string   `json:"next,omitempty"`
}

func (q *Query) matches(b *Belief) bool {
	return (q.Status == Both || b.Promoted == (q.Status == Promoted)) &&
		b.Confidence >= q.MinConfidence && (!q.WithoutSeeds || b.Origin != OriginSeed) &&
		(q.Subject == "" || q.Subject == b.Subject.Name) &&
		(q.Predicate == "" || q.Predicate == b.Predicate || q.Predicate == b.Group()) &&
		(q.Object == "" || q.Object == b.Object.Name)
}

// route is a range of one index, and the way from its keys to those of facts.
type route struct {
	index   bucket
	prefix  []byte
	factKey func(indexKey []byte) []byte
}

func (q *Query) route() route {
	switch {
	case q.ByObject:
		return route{objectsBucket, nil, unreverse}
	case q.Subject != "" && q.Predicate == IsA:
		return route{index: beliefsBucket, prefix: fieldsKey(q.Subject, IsA)}
	case q.Subject != "":
		return route{index: beliefsBucket, prefix: fieldsKey(q.Subject)}
	case q.Predicate == IsA && q.Object != "":
		return q.rankRoute(q.Object)
	case q.Object != "" && q.Predicate != "" && q.Predicate != q.Object:
		return route{objectsBucket, fieldsKey(q.Object, q.Predicate), unreverse}
	case q.Object != "":
		return route{objectsBucket, fieldsKey(q.Object), unreverse}
	case q.Predicate != "" && q.Predicate != IsA:
		return q.rankRoute(q.Predicate)
	}
	return route{index: beliefsBucket}
}

func (q *Query) rankRoute(group string) route {
	prefix := rankPrefix(group, q.Status == Promoted)
	header := len(prefix) + 1
	if q.Status == Both {
		prefix = fieldsKey(group)
	}
	return route{ranksBucket, prefix, func(key []byte) []byte { return key[header:] }}
}

// unreverse returns nil for an unreadable key, which then names no belief.
func unreverse(key []byte) []byte {
	fact, err := decodeFact(key)
	if err != nil {
		return nil
	}
	return fact.reversed().key()
}

// Find returns one page of the beliefs that match.
func (r Reader) Find(q Query) (Page, error) { return r.find(q, q.route()) }

// Recent is Find over the learned beliefs, the latest promoted first.
func (r Reader) Recent(q Query) (Page, error) {
	return r.find(q, route{index: recentBucket, factKey: func(key []byte) []byte { return key[recentHeader:] }})
}

func (r Reader) find(q Query, via route) (Page, error) {
	after, err := base64.RawURLEncoding.DecodeString(q.After)
	if err != nil || len(after) > 0 && !bytes.HasPrefix(after, via.prefix) {
		return Page{}, ErrBadCursor
	}
	if q.Limit <= 0 {
		q.Limit = defaultLimit
	}
	return read(r, func(tx *bolt.Tx) (page Page, err error) {
		records, evidence := beliefsBucket.in(tx), evidenceBucket.in(tx)
		var last []byte
		if len(after) > 0 { // a long run, in which growing each page would be a fifth of the work
			page.Beliefs = make([]Belief, 0, min(q.Limit, 256))
		}
		for indexKey, record := range scan(via.index.in(tx), via.prefix, after) {
			key := indexKey
			if via.factKey != nil {
				key = via.factKey(indexKey)
				record = records.Get(key)
			}
			if q.Status != Both && len(record) > 0 && (record[0] != 0) != (q.Status == Promoted) {
				continue // its first byte spares the decoding
			}
			b, err := decodeBelief(key, record)
			if err != nil {
				return Page{}, err
			}
			if via.index == ranksBucket && q.Status != Both && b.Confidence < q.MinConfidence {
				break
			}
			if !q.matches(&b) {
				continue
			}
			if held, err := q.At.admits(tx, &b); err != nil {
				return Page{}, err
			} else if !held {
				continue
			}
			if len(page.Beliefs) == q.Limit {
				page.Next = base64.RawURLEncoding.EncodeToString(last)
				break
			}
			if q.Evidence {
				if b.Evidence, err = decodeEvidence(evidence.Get(key)); err != nil {
					return Page{}, err
				}
			}
			page.Beliefs, last = append(page.Beliefs, b), indexKey
		}
		return page, nil
	})
}

// All yields every belief that matches, in flat memory, ignoring q.Limit. On a
// Snapshot the stream is consistent, and may be repeated.
func (r Reader) All(q Query) iter.Seq2[Belief, error] {
	return func(yield func(Belief, error) bool) {
		q := q
		q.Limit = 256
		for {
			page, err := r.Find(q)
			if err != nil {
				yield(Belief{}, err)
				return
			}
			for _, b := range page.Beliefs {
				if !yield(b, nil) {
					return
				}
			}
			if q.After = page.Next; q.After == "" {
				return
			}
		}
	}
}

// Belief returns the belief or candidate that states exactly this fact, with
// its evidence, or ErrNotFound.
func (r Reader) Belief(fact Fact) (Belief, error) {
	found, err := read(r, func(tx *bolt.Tx) ([]Belief, error) { return readBeliefs(tx, fact.key()) })
	if err != nil {
		return Belief{}, err
	}
	if len(found) == 0 {
		return Belief{}, fmt.Errorf("%s: %w", fact, ErrNotFound)
	}
	return found[0], nil
}

// Senses returns the beliefs and candidates, with evidence, that state the fact
// of any sense of its names. The kind of its object is ignored too.
func (r Reader) Senses(fact Fact) ([]Belief, error) {
	return read(r, func(tx *bolt.Tx) ([]Belief, error) { return readBeliefs(tx, fact.anchor()) })
}

func readBeliefs(tx *bolt.Tx, prefix []byte) (beliefs []Belief, err error) {
	for key, record := range scan(beliefsBucket.in(tx), prefix, nil) {
		b, err := decodeBelief(key, record)
		if err != nil {
			return nil, err
		}
		if b.Evidence, err = decodeEvidence(evidenceBucket.in(tx).Get(key)); err != nil {
			return nil, err
		}
		beliefs = append(beliefs, b)
	}
	return beliefs, nil
}
