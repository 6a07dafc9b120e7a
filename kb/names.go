package kb

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode"

	bolt "go.etcd.io/bbolt"

	"nell/text"
)

var (
	// namesBucket holds the folded name, a zero byte and the name: the number of
	// beliefs and candidates that mention it.
	namesBucket = newBucket("names")
	// wordsBucket holds the same keys from each later word of the folded name on.
	wordsBucket = newBucket("words")
)

const (
	// maxFoldedBytes and maxWords bound what one very long name adds to the index.
	maxFoldedBytes = 96
	maxWords       = 12
	// searchDepth is how many matches Search ranks from each index. It keeps a
	// search for one letter within a millisecond or so.
	searchDepth = 1000
)

// Name is an entity's name, with the number of beliefs and candidates that
// mention it.
type Name struct {
	Name  string `json:"name"`
	Facts int    `json:"facts"`
	// Alias is the other name by which it was found, if it was.
	Alias string `json:"alias,omitempty"`
}

// foldWords splits a name into its words, without case, accents or punctuation.
func foldWords(name string) []string {
	return strings.FieldsFunc(text.Fold(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
}

func foldedPrefix(words []string) []byte {
	folded := strings.Join(words, " ")
	return []byte(folded[:min(len(folded), maxFoldedBytes)])
}

func nameKey(words []string, name string) []byte {
	return append(append(foldedPrefix(words), 0), name...)
}

func countNames(tx *bolt.Tx, deltas map[string]int) error {
	stored := namesBucket.in(tx)
	var names, later batch
	for name, delta := range deltas {
		if delta == 0 {
			continue
		}
		words := foldWords(name)
		key := nameKey(words, name)
		before, _ := binary.Uvarint(stored.Get(key))
		var count, mark []byte // nil deletes
		if after := int(before) + delta; after > 0 {
			count, mark = binary.AppendUvarint(nil, uint64(after)), present
		}
		names.put(key, count)
		if before == 0 || count == nil {
			for i := 1; i < min(len(words), maxWords); i++ {
				later.put(nameKey(words[i:], name), mark)
			}
		}
	}
	if err := names.apply(stored); err != nil {
		return err
	}
	return later.apply(wordsBucket.in(tx))
}

// Search returns up to limit names in which some word starts the query, blind
// to case, accents and punctuation. Whole matches come first, then names that
// start with the query, and among equals those with the most facts. A thing is
// found by the start of its other names too.
func (r Reader) Search(query string, limit int) ([]Name, error) {
	prefix := foldedPrefix(foldWords(query))
	if len(prefix) == 0 {
		return nil, nil
	}
	return read(r, func(tx *bolt.Tx) ([]Name, error) {
		stored := namesBucket.in(tx)
		var found []Name
		add := func(names []Name, err error) error {
			for _, name := range names {
				if len(found) < limit && !hasName(found, name.Name) {
					found = append(found, name)
				}
			}
			return err
		}
		whole := append(bytes.Clone(prefix), 0)
		err := errors.Join(add(rankNames(stored, whole, nil), nil), add(matchAliases(tx, whole, searchDepth)))
		for _, index := range []*bolt.Bucket{stored, wordsBucket.in(tx)} {
			if len(found) < limit && err == nil {
				err = add(rankNames(index, prefix, stored), nil)
			}
		}
		if len(found) < limit && err == nil {
			err = add(matchAliases(tx, prefix, searchDepth))
		}
		return found, err
	})
}

// Resolve returns the stored names that differ from name only in case, accents
// or punctuation, or that have such an alias: an exact match first, then by
// number of facts.
func (r Reader) Resolve(name string) ([]Name, error) {
	return read(r, func(tx *bolt.Tx) ([]Name, error) {
		words := foldWords(name)
		aliases, err := matchAliases(tx, nameKey(words, ""), searchDepth)
		matches := slices.DeleteFunc(append(rankNames(namesBucket.in(tx), nameKey(words, ""), nil), aliases...), func(n Name) bool {
			return n.Spelling() != name && (len(words) == 0 || !slices.Equal(foldWords(n.Spelling()), words))
		})
		var found []Name
		if i := slices.IndexFunc(matches, func(n Name) bool { return n.Spelling() == name }); i >= 0 {
			found = append(found, matches[i])
		}
		for _, n := range matches {
			if !hasName(found, n.Name) {
				found = append(found, n)
			}
		}
		return found, err
	})
}

// Spelling is what was matched: the alias, or else the name.
func (n Name) Spelling() string { return cmp.Or(n.Alias, n.Name) }

func hasName(names []Name, name string) bool {
	return slices.ContainsFunc(names, func(n Name) bool { return n.Name == name })
}

func factsOf(counts *bolt.Bucket, name string) int {
	facts, _ := binary.Uvarint(counts.Get(nameKey(foldWords(name), name)))
	return int(facts)
}

func byFacts(x, y Name) int { return cmp.Compare(y.Facts, x.Facts) }

// rankNames lists the names under a prefix of an index. It looks up in counts
// those for which the index has no count of its own.
func rankNames(index *bolt.Bucket, prefix []byte, counts *bolt.Bucket) []Name {
	var names []Name
	for key, count := range scan(index, prefix, nil) {
		name := string(key[bytes.IndexByte(key, 0)+1:])
		facts, _ := binary.Uvarint(count)
		if len(count) == 0 {
			facts = uint64(factsOf(counts, name))
		}
		if names = append(names, Name{Name: name, Facts: int(facts)}); len(names) == searchDepth {
			break
		}
	}
	slices.SortStableFunc(names, byFacts)
	return names
}
