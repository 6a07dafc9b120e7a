package kb

import (
	"bytes"
	"cmp"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// showImported promotes trusted facts at once, as Judge does. One that is judged,
// or believed in some sense, stays as it is. What follows from them is left to the
// next iteration.
func showImported(tx *bolt.Tx, facts batch) error {
	e, noState := editBetween(tx)
	log, noLog := readRenamedLog(tx)
	if err := cmp.Or(noState, noLog, renameKeys(tx, facts)); err != nil {
		return err
	}
	rulings, last := log.rulings(), []byte(nil)
	for _, entry := range facts {
		fact, err := decodeFact(entry.key)
		if err != nil {
			return err
		}
		anchor := fact.anchor()
		if v := rulings[string(anchor)]; bytes.Equal(anchor, last) || v != nil && !v.idle() {
			continue
		}
		senses, err := readBeliefs(tx, anchor)
		if last = anchor; err != nil {
			return err
		}
		b := Belief{Fact: fact, Promoted: true, Confidence: 1, Origin: OriginImported, Reason: "it is an imported fact"}
		if len(senses) == 0 {
			e.set(entry.key, nil, b)
		} else if !slices.ContainsFunc(senses, func(b Belief) bool { return b.Promoted }) {
			b.Fact, b.Evidence = senses[0].Fact, senses[0].Evidence
			e.set(b.key(), &senses[0], b)
		}
	}
	return e.finish()
}

// renameKeys gives facts the names that their things have now, and sorts them.
func renameKeys(tx *bolt.Tx, facts batch) error {
	for i := 0; i < len(facts) && hasAliases(tx); i++ {
		fact, err := decodeFact(facts[i].key)
		if err == nil {
			fact, err = rename(tx, fact)
		}
		if err != nil {
			return err
		}
		facts[i].key = fact.key()
	}
	facts.sort()
	return nil
}

// hideImported withdraws the beliefs that stand on one import alone, which is
// about to be deleted.
func hideImported(tx *bolt.Tx, name []byte) error {
	e, err := editBetween(tx)
	if err != nil {
		return err
	}
	imports := importsBucket.in(tx)
	var others []*bolt.Bucket
	for other := range scan(imports, nil, nil) {
		if !slices.Equal(other, name) {
			others = append(others, imports.Bucket(other).Bucket(factsKey))
		}
	}
	done := map[string]bool{}
	for key := range scan(imports.Bucket(name).Bucket(factsKey), nil, nil) {
		fact, err := decodeFact(key)
		if err == nil {
			fact, err = rename(tx, fact)
		}
		if err != nil {
			return err
		}
		if done[string(fact.anchor())] || slices.ContainsFunc(others, func(b *bolt.Bucket) bool { return b.Get(key) != nil }) {
			continue
		}
		done[string(fact.anchor())] = true
		senses, err := readBeliefs(tx, fact.anchor())
		if err != nil {
			return err
		}
		for _, b := range senses {
			if b.Promoted && b.Origin == OriginImported {
				e.remove(b, "its import was withdrawn")
			}
		}
	}
	return e.finish()
}
