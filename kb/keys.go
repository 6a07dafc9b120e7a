package kb

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// A fact's key is six fields, each ended by a zero byte: subject, predicate,
// object, the object's kind, the subject's sense and the object's sense. Inside
// a field, bytes 0 and 1 are written as 1 1 and 1 2. The names come first, so
// that the senses of one statement are neighbours:
//
//	Paris\0is_a\0city\0category\0\0\0

// MaxFactBytes limits the names of one fact together, well under bbolt's limit
// on a key. A long name has about a hundred bytes.
const MaxFactBytes = 4096

var (
	escaper   = strings.NewReplacer("\x00", "\x01\x01", "\x01", "\x01\x02")
	unescaper = strings.NewReplacer("\x01\x01", "\x00", "\x01\x02", "\x01")
)

// Group is the predicate under which a fact is listed and counted: its
// relation, or the category of an is_a fact.
func (f Fact) Group() string {
	if f.Predicate == IsA {
		return f.Object.Name
	}
	return f.Predicate
}

// String is the fact as it is typed on the command line: Paris is_a city.
func (f Fact) String() string { return f.Subject.Name + " " + f.Predicate + " " + f.Object.Name }

// Validate reports why the fact cannot be stored.
func (f Fact) Validate() error {
	if f.Subject.Name == "" || f.Predicate == "" || f.Object.Name == "" {
		return errors.New("a fact needs a subject, a predicate and an object")
	}
	size := len(f.Subject.Name) + len(f.Subject.Sense) + len(f.Predicate) +
		len(f.Object.Kind) + len(f.Object.Name) + len(f.Object.Sense)
	if size > MaxFactBytes {
		return fmt.Errorf("the fact about %.40q has %d bytes, over the limit of %d: shorten its names", f.Subject.Name, size, MaxFactBytes)
	}
	return nil
}

// fieldsKey joins fields so that the key of any first few is a prefix of it.
func fieldsKey(fields ...string) []byte {
	size := len(fields)
	for _, field := range fields {
		size += len(field)
	}
	key := make([]byte, 0, size+1) // a rank prefix adds a byte
	for _, field := range fields {
		if strings.IndexByte(field, 0) >= 0 || strings.IndexByte(field, 1) >= 0 {
			field = escaper.Replace(field)
		}
		key = append(append(key, field...), 0)
	}
	return key
}

func (f Fact) key() []byte {
	return fieldsKey(f.Subject.Name, f.Predicate, f.Object.Name, string(f.Object.Kind), f.Subject.Sense, f.Object.Sense)
}

// anchor is the prefix that the keys of all senses of the fact share.
func (f Fact) anchor() []byte { return fieldsKey(f.Subject.Name, f.Predicate, f.Object.Name) }

// reversed swaps subject and object, which turns a fact's key into its key in
// the index by object, and back.
func (f Fact) reversed() Fact {
	f.Subject.Name, f.Object.Name = f.Object.Name, f.Subject.Name
	return f
}

func decodeFact(key []byte) (Fact, error) {
	var fields [6]string
	rest, escaped := string(key), bytes.IndexByte(key, 1) >= 0
	for i := range fields {
		var ended bool
		if fields[i], rest, ended = strings.Cut(rest, "\x00"); !ended {
			return Fact{}, fmt.Errorf("%w: unreadable key %.80q", ErrDamaged, key)
		}
		if escaped {
			fields[i] = unescaper.Replace(fields[i])
		}
	}
	return Fact{
		Subject:   Entity{Name: fields[0], Sense: fields[4]},
		Predicate: fields[1],
		Object:    Value{Name: fields[2], Kind: Kind(fields[3]), Sense: fields[5]},
	}, nil
}
