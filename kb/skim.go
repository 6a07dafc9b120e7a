package kb

import (
	"iter"

	bolt "go.etcd.io/bbolt"
)

// skimmer decodes many records cheaply: without reasons, and without the quotes,
// spans, URLs and titles of witnesses. Evidence is good until it decodes more.
type skimmer struct {
	known map[string]string
	spare []Evidence
}

func newSkimmer() *skimmer { return &skimmer{known: map[string]string{}} }

func (s *skimmer) belief(key, record []byte) (Belief, error) {
	return (&decoder{rest: record, known: s.known}).belief(key)
}

func (s *skimmer) evidence(data []byte) (_ []Evidence, err error) {
	s.spare, err = (&decoder{rest: data, known: s.known}).evidence(s.spare)
	return s.spare, err
}

// Skim yields every belief and candidate, of any time, within one transaction.
// It is several times quicker than All. A belief has no Reason, its witnesses have
// only their patterns, documents, dates and premises, and it is overwritten by the next.
func (r Reader) Skim() iter.Seq2[*Belief, error] {
	return stream(r, func(tx *bolt.Tx, yield func(*Belief) bool) (err error) {
		var b Belief
		s, evidence := newSkimmer(), follow(evidenceBucket.in(tx))
		for key, record := range scan(beliefsBucket.in(tx), nil, nil) {
			if b, err = s.belief(key, record); err == nil {
				b.Evidence, err = s.evidence(evidence.get(key))
			}
			if err != nil || !yield(&b) {
				break
			}
		}
		return err
	})
}
