package kb

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Retract removes the quotes of withdrawn documents from the evidence. Whether
// the beliefs stand without them is for the next pass to say.
func (s *Store) Retract() error {
	return s.update(func(tx *bolt.Tx) error {
		contents := Contents{Documents: readLiveDocuments(tx)}
		var writes batch
		skimmer := newSkimmer()
		for key, data := range scan(evidenceBucket.in(tx), nil, nil) {
			evidence, err := skimmer.evidence(data)
			if _, changed := contents.liveEvidence(evidence); changed && err == nil {
				evidence, err = decodeEvidence(data)
				evidence, _ = contents.liveEvidence(evidence)
				writes.put(slices.Clone(key), encodeEvidence(evidence))
			}
			if err != nil {
				return err
			}
		}
		return errors.Join(writes.apply(evidenceBucket.in(tx)), retractProposals(tx, &contents), retractAliases(tx))
	})
}

// liveEvidence leaves out the witnesses whose documents are withdrawn. It does
// not change its argument.
func (c *Contents) liveEvidence(evidence []Evidence) (kept []Evidence, changed bool) {
	withdrawn := func(w Witness) bool { return w.Document != 0 && !c.Live(w.Document) }
	kept = evidence
	for i, view := range evidence {
		if !slices.ContainsFunc(view.Witnesses, withdrawn) {
			continue
		}
		if !changed {
			kept, changed = slices.Clone(evidence), true
		}
		kept[i].Witnesses = slices.DeleteFunc(slices.Clone(view.Witnesses), withdrawn)
	}
	return kept, changed
}
