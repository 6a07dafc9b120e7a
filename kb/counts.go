package kb

import bolt "go.etcd.io/bbolt"

// Counts is the size of one predicate, or of all.
type Counts struct {
	// Beliefs includes the Seeds.
	Beliefs    int `json:"beliefs"`
	Seeds      int `json:"seeds"`
	Candidates int `json:"candidates"`
}

// Add returns the sum of both counts.
func (c Counts) Add(other Counts) Counts {
	return Counts{c.Beliefs + other.Beliefs, c.Seeds + other.Seeds, c.Candidates + other.Candidates}
}

// countOf is what n copies of the belief add to its group's counts.
func countOf(b *Belief, n int) Counts {
	switch {
	case !b.Promoted:
		return Counts{Candidates: n}
	case b.Origin == OriginSeed:
		return Counts{Beliefs: n, Seeds: n}
	}
	return Counts{Beliefs: n}
}

func addCounts(b *bolt.Bucket, deltas map[string]Counts) error {
	for group, delta := range deltas {
		if delta == (Counts{}) {
			continue
		}
		var counts Counts
		err := orZero(getJSON(b, []byte(group), &counts))
		if err != nil {
			return err
		}
		if counts = counts.Add(delta); counts == (Counts{}) {
			err = b.Delete([]byte(group))
		} else {
			err = putJSON(b, []byte(group), counts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Counts returns the size of each category and relation that has any belief or
// candidate. A category's counts leave out its subcategories.
func (r Reader) Counts() (map[string]Counts, error) { return read(r, readCounts) }

func readCounts(tx *bolt.Tx) (map[string]Counts, error) {
	all := map[string]Counts{}
	for group, data := range scan(countsBucket.in(tx), nil, nil) {
		var counts Counts
		if err := decodeJSON(data, &counts); err != nil {
			return nil, err
		}
		all[string(group)] = counts
	}
	return all, nil
}

// Total sums the counts of all predicates.
func Total(counts map[string]Counts) Counts {
	var total Counts
	for _, c := range counts {
		total = total.Add(c)
	}
	return total
}
