package kb

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
)

var segmentsBucket = newBucket("segments") // id: bytes of text, document ids

// Segment is an entry of the list of live corpus segments.
type Segment struct {
	// ID is a corpus.SegmentID.
	ID string
	// Bytes is the size of its documents' text.
	Bytes int
	// Documents are the corpus.DocIDs that it stores, withdrawn ones too.
	Documents []uint64
}

// Contents says what the corpus holds.
type Contents struct {
	Segments []Segment
	// Documents are the ids of the live documents, sorted.
	Documents []uint64
}

// Live reports whether some item of some source holds the document.
func (c *Contents) Live(document uint64) bool {
	_, found := slices.BinarySearch(c.Documents, document)
	return found
}

// Contents returns the live segments and documents.
func (r Reader) Contents() (Contents, error) {
	return read(r, func(tx *bolt.Tx) (Contents, error) { return readContents(tx), nil })
}

func readContents(tx *bolt.Tx) Contents {
	contents := Contents{Documents: readLiveDocuments(tx)}
	for id, data := range scan(segmentsBucket.in(tx), nil, nil) {
		d := decoder{rest: data}
		size := d.int()
		contents.Segments = append(contents.Segments, Segment{string(id), size, appendIDs(nil, d.rest)})
	}
	return contents
}

func addSegments(tx *bolt.Tx, segments []Segment) error {
	for _, segment := range segments {
		var e encoder
		e.int(segment.Bytes)
		if err := segmentsBucket.in(tx).Put([]byte(segment.ID), append(e, encodeIDs(segment.Documents)...)); err != nil {
			return err
		}
	}
	return nil
}

// ReplaceSegments takes old off the list and puts merged, which are synced, on it.
func (s *Store) ReplaceSegments(old []Segment, merged ...Segment) error {
	return s.update(func(tx *bolt.Tx) error {
		return errors.Join(removeSegments(tx, old), addSegments(tx, merged))
	})
}

func removeSegments(tx *bolt.Tx, segments []Segment) (err error) {
	for _, segment := range segments {
		err = errors.Join(err, segmentsBucket.in(tx).Delete([]byte(segment.ID)))
	}
	return err
}

// storedDocuments returns the sorted ids of all that the segments hold.
func storedDocuments(segments []Segment) (ids []uint64) {
	for _, segment := range segments {
		ids = append(ids, segment.Documents...)
	}
	slices.Sort(ids)
	return ids
}

// LoseSegments takes segments off the list for good. An item that held a document
// which is now nowhere has failed, and is to be read again. It returns the number
// of such documents.
func (s *Store) LoseSegments(segments []Segment) (lost int, err error) {
	err = s.update(func(tx *bolt.Tx) error {
		if err := removeSegments(tx, segments); err != nil {
			return err
		}
		contents := readContents(tx)
		stored := Contents{Documents: storedDocuments(contents.Segments)}
		sources, err := readSources(tx)
		if err != nil {
			return err
		}
		for _, source := range sources {
			if err := loseDocuments(tx, source.ID, &stored); err != nil {
				return err
			}
		}
		lost = len(contents.Documents) - len(readLiveDocuments(tx))
		return nil
	})
	return lost, err
}

func loseDocuments(tx *bolt.Tx, source uint64, stored *Contents) error {
	var readings []Reading
	for key, data := range scan(sourcePart(tx, source, documentsKey), nil, nil) {
		held := appendIDs(nil, data)
		r := Reading{IDs: slices.DeleteFunc(slices.Clone(held), func(id uint64) bool { return !stored.Live(id) })}
		if len(r.IDs) == len(held) {
			continue
		}
		if err := getJSON(sourcePart(tx, source, itemsKey), key, &r.Item); err != nil {
			return err
		}
		r.Fate, r.Reason, r.Version = FateFailed, "its stored copy was damaged", ""
		readings = append(readings, r)
	}
	return recordReadings(tx, source, readings)
}
