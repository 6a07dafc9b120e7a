package kb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	bolt "go.etcd.io/bbolt"
)

var ontologyKey = []byte("ontology")

// OntologyFile is the ontology in force, as its author wrote it.
type OntologyFile struct {
	// Path is the file that it came from and is reloaded from, if any.
	Path string `json:"path,omitempty"`
	Text []byte `json:"text"`
}

// Ontology returns the stored ontology, whose Text is empty if there is none.
func (r Reader) Ontology() (OntologyFile, error) { return read(r, readOntology) }

func readOntology(tx *bolt.Tx) (file OntologyFile, err error) {
	err = orZero(getJSON(metaBucket.in(tx), ontologyKey, &file))
	return file, err
}

// SetOntology stores an ontology, which the caller has checked.
func (s *Store) SetOntology(file OntologyFile) error {
	return s.update(func(tx *bolt.Tx) error {
		return errors.Join(putJSON(metaBucket.in(tx), ontologyKey, file), touch(tx))
	})
}

// touch records that something which learning depends on may have changed.
func touch(tx *bolt.Tx) error {
	_, err := metaBucket.in(tx).NextSequence()
	return err
}

// LastWrite is a number that changes with every write to the store.
func (r Reader) LastWrite() (int, error) {
	return read(r, func(tx *bolt.Tx) (int, error) { return tx.ID(), nil })
}

// Revision is a number that grows whenever the Inputs may have changed. It
// costs nothing, so an idle daemon can poll it.
func (r Reader) Revision() (uint64, error) {
	return read(r, func(tx *bolt.Tx) (uint64, error) { return metaBucket.in(tx).Sequence(), nil })
}

// Inputs is everything that the beliefs are a function of, at one moment.
type Inputs struct {
	Revision uint64
	Ontology OntologyFile
	Contents
	// Verdicts are those in force, oldest first, and LastVerdict ends the log.
	Verdicts    []Verdict
	LastVerdict uint64
	Imported    []Fact
	Proposed    []Belief
	// Fingerprint hashes the ontology, documents, verdicts and imports, but
	// not their order of arrival or how the documents are packed.
	// Guidance hashes the same without the documents.
	Fingerprint, Guidance uint64
	// Sample means that the documents are the sample's.
	Sample bool
}

// Basis starts the basis of a pass over these inputs.
func (in *Inputs) Basis() Basis {
	return Basis{Fingerprint: in.Fingerprint, LastVerdict: in.LastVerdict, Revision: in.Revision, Sample: in.Sample}
}

// Inputs reads what a pass of learning starts from.
func (r Reader) Inputs() (*Inputs, error) {
	return read(r, func(tx *bolt.Tx) (*Inputs, error) {
		in, err := readerIn(tx).BriefInputs()
		if err == nil {
			in.Imported, in.Proposed, err = readImports(tx)
		}
		return in, err
	})
}

// BriefInputs is Inputs without Imported and Proposed, which may be millions. It
// is enough to tell what has changed.
func (r Reader) BriefInputs() (*Inputs, error) {
	return read(r, func(tx *bolt.Tx) (*Inputs, error) {
		in := &Inputs{
			Revision: metaBucket.in(tx).Sequence(), LastVerdict: verdictsBucket.in(tx).Sequence(),
			Contents: readContents(tx),
		}
		log, err := readVerdictLog(tx)
		if err != nil {
			return nil, err
		}
		in.Verdicts = log.inForce()
		if in.Ontology, err = readOntology(tx); err != nil {
			return nil, err
		}
		in.Guidance = in.guidance(tx)
		in.Fingerprint = xxhash.Sum64(binary.LittleEndian.AppendUint64(encodeIDs(in.Documents), in.Guidance))
		in.Sample, err = hasSample(tx)
		return in, err
	})
}

func (in *Inputs) guidance(tx *bolt.Tx) uint64 {
	h, header := xxhash.New(), make([]byte, 1, 1+binary.MaxVarintLen64)
	add := func(kind byte, data []byte) {
		header[0] = kind
		_, _ = h.Write(binary.AppendUvarint(header, uint64(len(data))))
		_, _ = h.Write(data)
	}
	add('o', in.Ontology.Text)
	for _, v := range in.Verdicts {
		if !v.idle() {
			add('v', fmt.Append(nil, v.anchor(), v.True, v.Audit))
		}
		if v.Held != nil {
			add('h', fmt.Append(nil, v.Held.From, "/", v.Held.Until, v.Held.Past))
		}
	}
	for key := range importedKeys(tx) {
		add('i', key)
	}
	for key, data := range importedCandidates(tx) {
		add('p', key)
		add('e', data)
	}
	return h.Sum64()
}

// Homonyms returns the is_a beliefs of the names that have a second sense.
func (r Reader) Homonyms() ([]Fact, error) {
	var homonyms, ofName []Fact
	flush := func() {
		if slices.ContainsFunc(ofName, func(f Fact) bool { return f.Subject.Sense != "" }) {
			homonyms = append(homonyms, ofName...)
		}
		ofName = ofName[:0]
	}
	for b, err := range r.All(Query{Predicate: IsA}) {
		if err != nil {
			return nil, err
		}
		if len(ofName) > 0 && ofName[0].Subject.Name != b.Subject.Name {
			flush()
		}
		ofName = append(ofName, b.Fact)
	}
	flush()
	return homonyms, nil
}
