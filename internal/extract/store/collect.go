package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"nell/internal/atomicfile"
)

// rewrittenBatchSize is about the size of the batches that Collect writes.
const rewrittenBatchSize = 1 << 20

// RemoveModels deletes the annotations of every model but keptModelIDs.
func (s *Store) RemoveModels(keptModelIDs ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	files, err := s.listFiles("")
	for _, file := range files {
		if !slices.ContainsFunc(keptModelIDs, func(id string) bool { return hashModelID(id) == file.modelHash }) {
			err = errors.Join(err, removeFile(file.path))
		}
	}
	return err
}

// removeFile leaves a file for a later call where the system cannot remove one that a View maps.
func removeFile(path string) error {
	if err := os.Remove(path); err != nil && !atomicfile.OpenFilesStay {
		return fmt.Errorf("remove annotations: %w", err)
	}
	return nil
}

// Collect deletes the annotations of modelID whose keys are not in liveKeys, with
// duplicates and invalid batches, and merges small files. It returns the keys that remain.
//
// A file is deleted only after its live records have been appended to a later one and
// synced. So an interruption leaves only duplicates, and at most one file's size is
// needed in extra space.
func (s *Store) Collect(ctx context.Context, modelID string, liveKeys []Key) (storedKeys map[Key]bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	view, err := s.openView(hashModelID(modelID))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, view.Close()) }()
	storedKeys = make(map[Key]bool, len(view.records))
	for _, key := range liveKeys {
		if view.records[key] != nil {
			storedKeys[key] = true
		}
	}
	isGarbage := func(r record) bool { return !storedKeys[r.getKey()] || &view.records[r.getKey()][0] != &r[0] }
	hasGarbage := func(file mappedFile) bool { return file.isDamaged || slices.ContainsFunc(file.records, isGarbage) }
	if !slices.ContainsFunc(view.files, hasGarbage) {
		return storedKeys, nil
	}
	minSequence := view.files[len(view.files)-1].sequence + 1
	for i := range view.files {
		file := &view.files[i]
		if !hasGarbage(*file) && file.size >= s.maxFileSize/2 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.copyRecords(file.modelHash, slices.DeleteFunc(file.records, isGarbage), minSequence); err != nil {
			return nil, err
		}
		if err := errors.Join(file.unmap(), removeFile(file.path)); err != nil {
			return nil, err
		}
	}
	return storedKeys, nil
}

// copyRecords needs mu.
func (s *Store) copyRecords(modelHash string, records []record, minSequence uint64) error {
	batch := make([]byte, batchHeaderSize)
	for i, r := range records {
		if batch = append(batch, r...); int64(len(batch)) < min(rewrittenBatchSize, s.maxFileSize) && i < len(records)-1 {
			continue
		}
		writeBatchHeader(batch)
		if err := s.appendBatch(modelHash, batch, minSequence); err != nil {
			return err
		}
		batch = batch[:batchHeaderSize]
	}
	return s.syncFiles()
}
