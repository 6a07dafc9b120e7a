package kb

import (
	"errors"
	"fmt"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

var (
	verdictsBucket = newBucket("verdicts") // id: LogEntry as JSON
	// overruledBucket keeps, by fact key, a belief as it was before a verdict
	// changed it, so that undo restores it without waiting for an iteration.
	overruledBucket = newBucket("overruled")
)

// LogEntry is a line of the append-only verdict log: a verdict, or the undoing
// of one.
type LogEntry struct {
	Verdict
	// Undoes is the id of the verdict that this entry takes back. The entry
	// repeats its fact or pattern.
	Undoes uint64 `json:"undoes,omitempty"`
}

// anchor identifies what was judged, by names alone.
func (v *Verdict) anchor() string {
	if v.Fact != nil {
		return string(v.Fact.anchor())
	}
	return "\x00" + string(v.Pattern.key()) // no fact has an empty subject
}

func (v *Verdict) validate() error {
	switch {
	case (v.Fact == nil) == (v.Pattern == nil):
		return errors.New("a verdict is on either a fact or a pattern")
	case v.Fact != nil:
		return v.Fact.Validate()
	case v.Pattern.Predicate == "" || v.Pattern.Key == "":
		return errors.New("a verdict on a pattern needs its predicate and key")
	}
	return nil
}

type verdictLog []LogEntry

func readVerdictLog(tx *bolt.Tx) (verdictLog, error) {
	return listJSON[LogEntry](verdictsBucket.in(tx), nil)
}

// rulings returns, by anchor, the latest verdict that is not undone. An audit
// label that agrees with a trainer's verdict does not displace it.
func (log verdictLog) rulings() map[string]*Verdict {
	undone := map[uint64]bool{}
	for _, entry := range log {
		undone[entry.Undoes] = true
	}
	rulings := map[string]*Verdict{}
	for i := range log {
		v := &log[i].Verdict
		if log[i].Undoes != 0 || undone[v.ID] {
			continue
		}
		anchor := v.anchor()
		if earlier := rulings[anchor]; earlier == nil || earlier.Audit || !v.Audit || earlier.True != v.True {
			rulings[anchor] = v
		}
	}
	return rulings
}

func (log verdictLog) inForce() []Verdict {
	var verdicts []Verdict
	rulings := log.rulings()
	for i := range log {
		if v := &log[i].Verdict; rulings[v.anchor()] == v {
			verdicts = append(verdicts, *v)
		}
	}
	return verdicts
}

func (log verdictLog) judgedSince(id uint64) map[string]bool {
	anchors := map[string]bool{}
	for i := range log {
		if v := &log[i].Verdict; v.ID > id && !v.idle() {
			anchors[v.anchor()] = true
		}
	}
	return anchors
}

// idle reports an audit's "right", which only measures.
func (v *Verdict) idle() bool { return v.Audit && v.True }

// overrule applies a verdict, if there is one, to a belief.
func overrule(b Belief, v *Verdict) Belief {
	switch {
	case v == nil || v.idle():
	case !v.True:
		b.Promoted, b.Blocked, b.Confidence, b.Reason = false, true, 0, "judged wrong by "+v.Who
	case !b.Promoted || b.Origin != OriginSeed:
		b.Promoted, b.Blocked, b.Confidence, b.Reason = true, false, 1, "judged right by "+v.Who
		b.Origin = OriginVerdict
	}
	if v != nil && v.True && v.Held != nil {
		b.Held = *v.Held
	}
	return b
}

// Judge appends the verdicts to the log, all or none, and returns them with
// their ids and times. A judged fact is promoted or demoted at once, in all its
// senses; what follows from that is left to the next iteration.
func (s *Store) Judge(verdicts ...Verdict) ([]Verdict, error) {
	entries := make([]LogEntry, len(verdicts))
	for i, v := range verdicts {
		if err := v.validate(); err != nil {
			return nil, err
		}
		entries[i].Verdict = v
	}
	if err := s.update(func(tx *bolt.Tx) error { return appendVerdicts(tx, entries) }); err != nil {
		return nil, fmt.Errorf("store the verdicts: %w", err)
	}
	stored := make([]Verdict, len(entries))
	for i := range entries {
		stored[i] = entries[i].Verdict
	}
	return stored, nil
}

// Undo takes verdicts back, all or none. Each fact returns at once to what an
// earlier verdict, or else the learners, made of it.
func (s *Store) Undo(who string, ids ...uint64) error {
	return s.update(func(tx *bolt.Tx) error {
		entries := make([]LogEntry, len(ids))
		for i, id := range ids {
			entry := &entries[i]
			err := getJSON(verdictsBucket.in(tx), numberKey(id), entry)
			if err == nil && entry.Undoes != 0 {
				err = ErrNotFound
			}
			if err != nil {
				return fmt.Errorf("verdict %d: %w", id, err)
			}
			entry.Undoes, entry.Who, entry.When = id, who, time.Time{}
		}
		return appendVerdicts(tx, entries)
	})
}

func appendVerdicts(tx *bolt.Tx, entries []LogEntry) error {
	b := verdictsBucket.in(tx)
	for i := range entries {
		entry := &entries[i]
		var err error
		if entry.ID, err = b.NextSequence(); err != nil {
			return err
		}
		if entry.When.IsZero() {
			entry.When = time.Now().UTC()
		}
		if err := putJSON(b, numberKey(entry.ID), entry); err != nil {
			return err
		}
	}
	log, err := readRenamedLog(tx)
	if err != nil {
		return err
	}
	e, err := editBetween(tx)
	if err != nil {
		return err
	}
	rulings, done := log.rulings(), map[string]bool{}
	for _, entry := range log[len(log)-len(entries):] {
		if v := &entry.Verdict; v.Fact != nil && !v.Fact.OnNames() && !done[v.anchor()] {
			done[v.anchor()] = true
			if err := e.enforce(*v.Fact, rulings[v.anchor()]); err != nil {
				return err
			}
		}
	}
	return errors.Join(e.finish(), touch(tx))
}

// enforce brings every sense of a fact in line with its ruling, which is nil
// once all verdicts on it are undone.
func (e *edit) enforce(fact Fact, ruling *Verdict) error {
	senses, err := readBeliefs(e.tx, fact.anchor())
	if err != nil {
		return err
	}
	saved := overruledBucket.in(e.tx)
	if ruling == nil || ruling.idle() {
		return e.restore(fact, senses)
	}
	if len(senses) == 0 {
		e.set(fact.key(), nil, overrule(Belief{Fact: fact, Origin: OriginVerdict}, ruling))
		return saved.Put(fact.key(), present)
	}
	for i := range senses {
		old, key := &senses[i], senses[i].key()
		if saved.Get(key) == nil {
			if err := saved.Put(key, encodeWhole(old)); err != nil {
				return err
			}
		}
		e.set(key, old, overrule(*old, ruling))
	}
	return nil
}

// restore puts back what enforce saved. An empty record stands for a fact that
// only the verdict brought in.
func (e *edit) restore(fact Fact, senses []Belief) error {
	saved := overruledBucket.in(e.tx)
	var restored batch
	for key, data := range scan(saved, fact.anchor(), nil) {
		restored.delete(key)
		var old *Belief
		if i := slices.IndexFunc(senses, func(b Belief) bool { return string(b.key()) == string(key) }); i >= 0 {
			old = &senses[i]
		}
		if len(data) > 0 {
			before, err := decodeWhole(key, data)
			if err != nil {
				return err
			}
			e.set(before.key(), old, before)
		} else if old != nil {
			e.remove(*old, "the verdict was undone")
		}
	}
	return restored.apply(saved)
}

// Verdicts returns those in force, oldest first: for each fact or pattern, the
// latest that is not undone, under the names that things have now.
func (r Reader) Verdicts() ([]Verdict, error) {
	log, err := read(r, readRenamedLog)
	return log.inForce(), err
}

// VerdictLog returns the whole log, oldest first.
func (r Reader) VerdictLog() ([]LogEntry, error) { return read(r, readVerdictLog) }
