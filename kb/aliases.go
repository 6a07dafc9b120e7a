package kb

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"
)

var (
	// aliasesBucket holds the folded alias, a zero byte and the alias: Alias as JSON.
	aliasesBucket = newBucket("aliases")
	// namesOfBucket holds the shown name and the alias.
	namesOfBucket = newBucket("names_of")
)

// The predicates of a verdict on names. No ontology has them, since they have spaces.
const (
	// SameAs says that subject and object name one thing.
	SameAs = "same as"
	// SplitBy says that the subject means something else in the object's company.
	SplitBy = "split by"
)

// OnNames reports whether the fact is about names, and so never a belief.
func (f Fact) OnNames() bool { return f.Predicate == SameAs || f.Predicate == SplitBy }

// GroundSpelling is the Ground of an alias that is only another spelling.
const GroundSpelling = "spelling"

// Alias is a further name of a thing, whose beliefs are stored under Of.
type Alias struct {
	Name string `json:"name"`
	Of   string `json:"of"`
	// Ground is the kind of evidence. Reason says it in words.
	Ground  string   `json:"ground" enum:"verdict,spelling,statement,initials,short form"`
	Reason  string   `json:"reason"`
	Witness *Witness `json:"witness,omitempty"`
}

func aliasKey(name string) []byte { return nameKey(foldWords(name), name) }

// replaceAliases leaves out the quotes of documents that have been withdrawn.
func replaceAliases(tx *bolt.Tx, aliases []Alias) (err error) {
	var contents Contents
	if len(aliases) > 0 {
		contents.Documents = readLiveDocuments(tx)
	}
	byName, byOf := make(map[string][]byte, len(aliases)), make(map[string][]byte, len(aliases))
	for _, a := range aliases {
		if len(a.Name)+len(a.Of) > MaxFactBytes {
			continue
		}
		if a.Witness != nil && !contents.Live(a.Witness.Document) {
			a.Witness = nil
		}
		if byName[string(aliasKey(a.Name))], err = json.Marshal(a); err != nil {
			return err
		}
		byOf[string(fieldsKey(a.Of, a.Name))] = aliasKey(a.Name)
	}
	return errors.Join(replaceAll(aliasesBucket.in(tx), byName), replaceAll(namesOfBucket.in(tx), byOf))
}

// retractAliases removes the quotes of withdrawn documents.
func retractAliases(tx *bolt.Tx) error {
	aliases, err := listJSON[Alias](aliasesBucket.in(tx), nil)
	if err != nil {
		return err
	}
	return replaceAliases(tx, aliases)
}

// Aliases returns the other names of a thing, in the order of their spelling.
func (r Reader) Aliases(of string) ([]Alias, error) {
	return read(r, func(tx *bolt.Tx) (aliases []Alias, err error) {
		for _, key := range scan(namesOfBucket.in(tx), fieldsKey(of), nil) {
			var a Alias
			if err := getJSON(aliasesBucket.in(tx), key, &a); err != nil {
				return nil, err
			}
			aliases = append(aliases, a)
		}
		return aliases, nil
	})
}

// AllAliases yields every alias, by the name that it was merged into, within one
// transaction.
func (r Reader) AllAliases() iter.Seq2[Alias, error] {
	return stream(r, func(tx *bolt.Tx, yield func(Alias) bool) error {
		for _, key := range scan(namesOfBucket.in(tx), nil, nil) {
			var a Alias
			if err := getJSON(aliasesBucket.in(tx), key, &a); err != nil || !yield(a) {
				return err
			}
		}
		return nil
	})
}

// Renamed returns a fact under the names that its things have now.
func (r Reader) Renamed(f Fact) (Fact, error) {
	return read(r, func(tx *bolt.Tx) (Fact, error) { return rename(tx, f) })
}

func hasAliases(tx *bolt.Tx) bool {
	first, _ := aliasesBucket.in(tx).Cursor().First()
	return first != nil
}

func rename(tx *bolt.Tx, f Fact) (Fact, error) {
	if !hasAliases(tx) || f.OnNames() {
		return f, nil
	}
	names := []*string{&f.Subject.Name}
	if f.Object.Kind == KindEntity {
		names = append(names, &f.Object.Name)
	}
	for _, name := range names {
		a := Alias{Of: *name}
		if err := orZero(getJSON(aliasesBucket.in(tx), aliasKey(*name), &a)); err != nil {
			return f, err
		}
		*name = a.Of
	}
	return f, nil
}

// readRenamedLog returns the verdict log under the names that things have now.
// The log keeps the names that were judged, so a verdict follows its name into a
// merge, and out of it again.
func readRenamedLog(tx *bolt.Tx) (verdictLog, error) {
	log, err := readVerdictLog(tx)
	for i := 0; i < len(log) && err == nil; i++ {
		if f := log[i].Fact; f != nil {
			*f, err = rename(tx, *f)
		}
	}
	return log, err
}

// matchAliases lists the things that have an alias under a prefix of the folded
// names, those with the most facts first.
func matchAliases(tx *bolt.Tx, prefix []byte, limit int) (names []Name, err error) {
	for _, data := range scan(aliasesBucket.in(tx), prefix, nil) {
		var a Alias
		if err := decodeJSON(data, &a); err != nil {
			return nil, err
		}
		if names = append(names, Name{Name: a.Of, Facts: factsOf(namesBucket.in(tx), a.Of), Alias: a.Name}); len(names) == limit {
			break
		}
	}
	slices.SortStableFunc(names, byFacts)
	return names, nil
}

// checkAliases verifies that each alias can be read, and is listed once under its thing.
func checkAliases(tx *bolt.Tx) error {
	aliases, err := listJSON[Alias](aliasesBucket.in(tx), nil)
	listed := func(a Alias) bool {
		return bytes.Equal(namesOfBucket.in(tx).Get(fieldsKey(a.Of, a.Name)), aliasKey(a.Name))
	}
	if err == nil && (namesOfBucket.in(tx).Stats().KeyN != len(aliases) || slices.ContainsFunc(aliases, func(a Alias) bool { return !listed(a) })) {
		return errors.Join(ErrDamaged, errors.New("its index of aliases disagrees with them"))
	}
	return err
}
