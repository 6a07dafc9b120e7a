// Package corpus stores documents and the index over them.
//
// A Store holds segments. Each is a pack of compressed documents, which is
// irreplaceable, and an index of their analysed text, which can be rebuilt from
// the pack. Both are immutable. The caller keeps the list of live segments and
// says which documents are withdrawn.
//
// A Snapshot is the learners' view of some segments: canonical names, and
// tables of name by context, class noun, list neighbour and page column, each
// entry with the way back to its sentence or row. It is a function of the live
// documents alone, not of how they were batched.
package corpus

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/internal/atomicfile"
)

// BatchBytes is the best size of one Write, by Document.Size: large enough to
// share dictionaries, small enough to bound memory.
const BatchBytes = 8 << 20

// Errors of Check and of every reader.
var (
	ErrIndexDamaged = errors.New("index segment is missing, damaged or outdated")
	ErrPackDamaged  = errors.New("document pack is missing or damaged")
	ErrNewerFormat  = errors.New("written by a newer release of nell; upgrade to open it")
)

// SegmentID names a pack and its index. It derives from the documents' IDs.
type SegmentID string

// Store is a folder of segments.
type Store struct{ dir string }

const (
	packSuffix   = ".jsonl.zst"
	indexSuffix  = ".index"
	tempSuffix   = ".tmp"
	volumeSuffix = ".volume"
)

// Open returns the store in dir, creating the folder if need be. It must be the only one open there.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("open corpus: %w", err)
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), volumeSuffix) { // left by a process that was killed
			err = errors.Join(err, os.Remove(filepath.Join(dir, e.Name())))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open corpus: %w", err)
	}
	return &Store{dir}, nil
}

// Pack returns the path of a segment's documents, the file to back up.
func (s *Store) Pack(id SegmentID) string { return filepath.Join(s.dir, string(id)+packSuffix) }

func (s *Store) index(id SegmentID) string { return filepath.Join(s.dir, string(id)+indexSuffix) }

// Size returns a segment's bytes on disk.
func (s *Store) Size(id SegmentID) int64 {
	var size int64
	for _, path := range []string{s.Pack(id), s.index(id)} {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Write analyses and stores docs as one synced segment. It uses one core, and
// may be called concurrently.
func (s *Store) Write(ctx context.Context, docs []Document) (SegmentID, error) {
	batch := identify(docs)
	id := segmentID(batch)
	if err := s.writeIndex(ctx, id, batch); err != nil {
		return "", err
	}
	pack, err := encodePack(batch)
	if err != nil {
		return "", fmt.Errorf("store documents: %w", err)
	}
	return id, s.writeFile(s.Pack(id), pack)
}

func segmentID(batch []identified) SegmentID {
	h := xxhash.New()
	for _, d := range batch {
		_, _ = h.Write(binary.LittleEndian.AppendUint64(nil, uint64(d.id)))
	}
	return SegmentID(fmt.Sprintf("%016x", h.Sum64()))
}

// identified is a document with its ID.
type identified struct {
	*Document
	id DocID
}

// identify sorts docs by ID and drops repeats.
func identify(docs []Document) []identified {
	batch := make([]identified, len(docs))
	for i := range docs {
		batch[i] = identified{&docs[i], docs[i].ID()}
	}
	slices.SortStableFunc(batch, func(a, b identified) int { return cmp.Compare(a.id, b.id) })
	return slices.CompactFunc(batch, func(a, b identified) bool { return a.id == b.id })
}

func (s *Store) writeIndex(ctx context.Context, id SegmentID, batch []identified) error {
	seg, err := buildSegment(ctx, batch)
	if err != nil {
		return err
	}
	return s.writeFile(s.index(id), seg.encode()...)
}

// writeFile replaces path atomically and durably.
func (s *Store) writeFile(path string, parts ...[]byte) error {
	f, err := os.CreateTemp(s.dir, "*"+tempSuffix)
	if err != nil {
		return fmt.Errorf("write segment: %w", err)
	}
	defer os.Remove(f.Name())
	for _, part := range parts {
		if err == nil {
			_, err = f.Write(part)
		}
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err == nil && runtime.GOOS != "windows" { // Windows cannot sync a folder.
		if f, err = os.Open(s.dir); err == nil {
			err = errors.Join(f.Sync(), f.Close())
		}
	}
	if err != nil {
		return fmt.Errorf("write segment: %w", err)
	}
	return nil
}

// Merge writes the live documents of ids as one new segment.
func (s *Store) Merge(ctx context.Context, ids []SegmentID, live func(DocID) bool) (SegmentID, error) {
	var all []Document
	for _, id := range ids {
		docs, err := readPack(s.Pack(id))
		if err != nil {
			return "", err
		}
		all = append(all, slices.DeleteFunc(docs, func(d Document) bool { return live != nil && !live(d.ID()) })...)
	}
	return s.Write(ctx, all)
}

// Rebuild makes a segment's index again from its pack.
func (s *Store) Rebuild(ctx context.Context, id SegmentID) error {
	docs, err := readPack(s.Pack(id))
	if err != nil {
		return err
	}
	return s.writeIndex(ctx, id, identify(docs))
}

// Check verifies the checksums and versions of a segment's two files.
func (s *Store) Check(id SegmentID) error {
	if _, err := packFrame(s.Pack(id)); err != nil {
		return err
	}
	seg, err := openSegment(s.index(id))
	if err != nil {
		return err
	}
	return seg.close()
}

// Collect removes the files of every segment but keep. No Write or Merge may
// be under way or waiting to be listed.
func (s *Store) Collect(keep []SegmentID) error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return fmt.Errorf("collect segments: %w", err)
	}
	kept := map[string]bool{}
	for _, id := range keep {
		kept[string(id)] = true
	}
	for _, e := range entries {
		id, suffix, _ := strings.Cut(e.Name(), ".")
		if !kept[id] && slices.Contains([]string{packSuffix, indexSuffix, tempSuffix}, "."+suffix) {
			// An index that a snapshot still maps is left for a later call.
			if failure := os.Remove(filepath.Join(s.dir, e.Name())); !atomicfile.OpenFilesStay || "."+suffix != indexSuffix {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}
