package kb

import (
	"encoding/binary"
	"time"
)

// The stored forms of beliefs and evidence. Their fields are in the order in which
// the functions below write them.

// encodeRecord encodes all of a belief but its fact and its evidence.
func encodeRecord(b *Belief) []byte {
	e := make(encoder, 0, 12+len(b.Origin)+len(b.Reason))
	e.flag(b.Promoted)
	e.flag(b.Blocked)
	e.int(percent(b.Confidence))
	e.int(b.Iteration)
	e.string(string(b.Origin))
	e.string(b.Reason)
	e.string(b.Held.From)
	e.string(b.Held.Until)
	if b.Held.Past {
		e.flag(true) // absent otherwise
	}
	return e
}

func decodeBelief(key, record []byte) (Belief, error) { return (&decoder{rest: record}).belief(key) }

func (d *decoder) belief(key []byte) (Belief, error) {
	fact, err := decodeFact(key)
	if err != nil {
		return Belief{}, err
	}
	b := Belief{
		Fact: fact, Promoted: d.flag(), Blocked: d.flag(), Confidence: d.fraction(), Iteration: d.int(),
		Origin: Origin(d.string()), Reason: d.prose(), Held: Interval{From: d.string(), Until: d.string()},
	}
	b.Held.Past = len(d.rest) > 0 && d.flag()
	return b, d.err()
}

// encodeEvidence returns nil for none. Scores are rounded as confidences are,
// so that evidence is seldom rewritten.
func encodeEvidence(evidence []Evidence) []byte {
	var e encoder
	e.evidence(evidence)
	return e
}

func (e *encoder) evidence(evidence []Evidence) {
	for _, view := range evidence {
		e.string(view.View)
		e.int(percent(view.Score))
		e.int(percent(view.Share))
		e.int(len(view.Witnesses))
		for i := range view.Witnesses {
			e.witness(&view.Witnesses[i])
		}
	}
}

func (e *encoder) witness(w *Witness) {
	e.string(w.Pattern)
	e.string(w.Quote)
	e.uint64(w.Document)
	e.string(w.URL)
	e.string(w.Title)
	e.flag(!w.Date.IsZero())
	if !w.Date.IsZero() {
		_, offset := w.Date.Zone()
		e.uint64(uint64(w.Date.Unix() + int64(offset))) // the day as the document wrote it
	}
	e.int(len(w.Spans))
	for _, span := range w.Spans {
		e.int(span[0])
		e.int(span[1])
	}
	e.int(len(w.Premises))
	for _, premise := range w.Premises {
		e.string(string(premise.key()))
	}
}

func decodeEvidence(data []byte) ([]Evidence, error) { return (&decoder{rest: data}).evidence(nil) }

// evidence overwrites spare, and its lists of witnesses.
func (d *decoder) evidence(spare []Evidence) ([]Evidence, error) {
	evidence := spare[:0]
	for len(d.rest) > 0 {
		view := Evidence{View: d.string(), Score: d.fraction(), Share: d.fraction()}
		if len(evidence) < cap(spare) {
			view.Witnesses = spare[:cap(spare)][len(evidence)].Witnesses[:0]
		}
		for range d.count() {
			view.Witnesses = append(view.Witnesses, d.witness())
		}
		evidence = append(evidence, view)
	}
	return evidence, d.err()
}

func (d *decoder) witness() Witness {
	w := Witness{Pattern: d.string(), Quote: d.prose(), Document: d.uint64(), URL: d.prose(), Title: d.prose()}
	if d.flag() {
		w.Date = time.Unix(int64(d.uint64()), 0).UTC()
	}
	for range d.count() {
		if span := [2]int{d.int(), d.int()}; d.known == nil {
			w.Spans = append(w.Spans, span)
		}
	}
	for range d.count() {
		w.Premises = append(w.Premises, d.fact())
	}
	return w
}

// encodeWhole encodes a belief's record and evidence as one value, for the
// buckets that are read whole.
func encodeWhole(b *Belief) []byte {
	var e encoder
	e.string(string(encodeRecord(b)))
	e.evidence(b.Evidence)
	return e
}

func decodeWhole(key, data []byte) (Belief, error) {
	d := decoder{rest: data}
	b, err := decodeBelief(key, d.bytes())
	if err == nil {
		b.Evidence, err = decodeEvidence(d.rest)
	}
	return b, err
}

// encodeIDs packs document ids, eight little-endian bytes each.
func encodeIDs(ids []uint64) []byte {
	data := make([]byte, 0, 8*len(ids))
	for _, id := range ids {
		data = binary.LittleEndian.AppendUint64(data, id)
	}
	return data
}

func appendIDs(ids []uint64, data []byte) []uint64 {
	for ; len(data) >= 8; data = data[8:] {
		ids = append(ids, binary.LittleEndian.Uint64(data))
	}
	return ids
}
