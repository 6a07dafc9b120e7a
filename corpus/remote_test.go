package corpus

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"testing"
	"unsafe"

	"nell/internal/bounded"
)

func mixedBatch() []Document {
	docs := prose("Peru (country)||Peru is a country. It borders Chile, Brazil and Ecuador, and had 33 million people in 2020.", "Rivers such as the Nile flood.\xff")
	docs[0].Lists = []List{{Heading: "Cities", Items: []string{"Lima", "Cusco"}}}
	docs[0].Fields = []Field{{"Capital", "Lima"}}
	docs[1].Tables = []Table{{Header: []string{"River", "Length"}, Rows: [][]string{{"Nile", "6,650 km"}, {"Rhine", "1,233 km"}}}}
	return docs
}

func TestAnIndexMadeElsewhereIsThatOfItsPack(t *testing.T) {
	store := must(Open(t.TempDir()))
	id := must(store.WriteThrough(t.Context(), mixedBatch(), func(ctx context.Context, pack []byte, check func([]byte) error) ([]byte, error) {
		index := must(Analyse(ctx, pack))
		return index, check(index)
	}))
	remote := must(os.ReadFile(store.index(id)))
	if err := store.Rebuild(t.Context(), id); err != nil || !bytes.Equal(remote, must(os.ReadFile(store.index(id)))) {
		t.Errorf("the indexes differ (%v)", err)
	}
}

func TestAnIndexOfOtherDocumentsOrCutShortIsRefused(t *testing.T) {
	batch := identify(mixedBatch())
	index := must(Analyse(t.Context(), must(encodePack(batch))))
	if checkIndex(index, batch[:1]) == nil || checkIndex(index, identify(prose("a", "b"))) == nil || !errors.Is(checkIndex(index[:len(index)-8], batch), ErrIndexDamaged) {
		t.Error("it passed")
	}
}

// FuzzPacks analyses any documents, as a worker would, and checks their index as the daemon would.
func FuzzPacks(f *testing.F) {
	f.Add(must(bounded.Unpacked(must(encodePack(identify(mixedBatch()))), 1<<20)))
	f.Fuzz(func(t *testing.T, lines []byte) {
		docs, err := decodeFrame("fuzz", must(compressor()).EncodeAll(lines, nil))
		if err != nil && !errors.Is(err, ErrPackDamaged) {
			t.Errorf("a bad pack gave %v", err)
		}
		batch := identify(docs)
		if err := checkIndex(must(Analyse(t.Context(), must(encodePack(batch)))), batch); err != nil {
			t.Error(err)
		}
	})
}

// FuzzBatches gives a worker any bytes for a pack, with their checksum mended.
func FuzzBatches(f *testing.F) {
	whole := must(encodePack(identify(mixedBatch())))
	f.Add(whole)
	f.Add(whole[:len(whole)-9])
	f.Add(whole[:packHeader+8])
	f.Fuzz(func(t *testing.T, pack []byte) {
		if pack = bytes.Clone(pack); len(pack) >= packHeader {
			binary.LittleEndian.PutUint32(pack[packHeader-4:], crc32.Checksum(pack[packHeader:], castagnoli))
		}
		_, err := Analyse(t.Context(), pack)
		if err != nil && !errors.Is(err, ErrPackDamaged) && !errors.Is(err, ErrNewerFormat) {
			t.Errorf("a bad pack gave %v", err)
		}
		if err == nil {
			if _, err := bounded.Unpacked(pack, 1<<30); err != nil {
				t.Errorf("a pack was taken that cannot be unpacked: %v", err)
			}
		}
	})
}

// FuzzIndexes writes over an index and mends its checksum. One that passes the check must be safe to read.
func FuzzIndexes(f *testing.F) {
	batch := identify(mixedBatch())
	whole, store := must(Analyse(f.Context(), must(encodePack(batch)))), must(Open(f.TempDir()))
	id := must(store.Write(f.Context(), mixedBatch()))
	f.Add(uint16(0), []byte{})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		index := bytes.Clone(whole)
		copy(index[int(at)*257%len(index):], patch)
		var headers []segmentHeader
		sectionOf(&headers).set(index)
		headers[0].checksum = crc32.Checksum(index[unsafe.Sizeof(headers[0]):], castagnoli)
		if checkIndex(index, batch) == nil {
			must(0, os.WriteFile(store.index(id), index, 0o600))
			s := must(store.Snapshot(t.Context(), []SegmentID{id}, nil))
			defer s.Close()
			for _, table := range []func(context.Context) (*Matrix, error){s.Contexts, s.Classes, s.Neighbours, s.Wrappers} {
				must(table(t.Context()))
			}
			must(s.Statements(t.Context()))
			for name := range Name(s.Len()) {
				if s.InProse(name) {
					s.Example(name)
				}
			}
		}
	})
}
