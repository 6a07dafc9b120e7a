// Package store keeps annotations on disk, by model ID and sentence hash.
//
// A Store is a directory of append-only files, each a sequence of checksummed batches
// of one model. A View maps one model's files into memory. Everything here is derived
// data: an invalid batch is ignored, and its sentences count as not annotated.
//
// The vectors that a View returns are read-only, and invalid once it is closed.
// Appending and collecting do not affect an open View.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

const (
	fileSuffix = ".batches"
	// defaultFileSize bounds what is rewritten to remove one sentence, and keeps 2 GB to 30 files.
	defaultFileSize = 64 << 20
)

// Store is safe for concurrent use. Only one process may write to its directory.
type Store struct {
	directory string
	// maxFileSize is the size from which a file takes no further batch.
	maxFileSize int64

	mu            sync.Mutex
	unsyncedPaths map[string]bool
}

// New returns the store in directory, which the first Append creates.
func New(directory string) *Store {
	return &Store{directory: directory, maxFileSize: defaultFileSize, unsyncedPaths: map[string]bool{}}
}

// batchFile is named MODEL-SEQUENCE.batches, with a hash of the model ID.
type batchFile struct {
	path, modelHash string
	sequence        uint64
	size            int64
}

func hashModelID(modelID string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(modelID)) }

func (s *Store) makeFile(modelHash string, sequence uint64) batchFile {
	name := fmt.Sprintf("%s-%012d%s", modelHash, sequence, fileSuffix)
	return batchFile{path: filepath.Join(s.directory, name), modelHash: modelHash, sequence: sequence}
}

// listFiles returns the files of modelHash in sequence order, or those of all models if it is empty.
func (s *Store) listFiles(modelHash string) (files []batchFile, err error) {
	entries, err := os.ReadDir(s.directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list the annotations: %w", err)
	}
	for _, entry := range entries {
		hash, digits, _ := strings.Cut(strings.TrimSuffix(entry.Name(), fileSuffix), "-")
		sequence, err := strconv.ParseUint(digits, 10, 64)
		file := s.makeFile(hash, sequence)
		if err != nil || filepath.Base(file.path) != entry.Name() || modelHash != "" && hash != modelHash {
			continue
		}
		// Not entry.Info: on Windows the directory's copy of the size may be stale.
		if info, err := os.Stat(file.path); err == nil {
			file.size = info.Size()
			files = append(files, file)
		}
	}
	return files, nil
}

// GetTotalSize returns the bytes of all models. An unreadable directory counts as empty.
func (s *Store) GetTotalSize() int64 { return s.sumSizes("") }

// GetModelSize returns the bytes of one model.
func (s *Store) GetModelSize(modelID string) int64 { return s.sumSizes(hashModelID(modelID)) }

func (s *Store) sumSizes(modelHash string) (size int64) {
	files, _ := s.listFiles(modelHash)
	for _, file := range files {
		size += file.size
	}
	return size
}

// ComputeVersion hashes modelID and the names and sizes of its files. The result
// changes whenever annotations are added or removed, and no file is read for it.
func (s *Store) ComputeVersion(modelID string) uint64 {
	description := []byte(modelID)
	files, _ := s.listFiles(hashModelID(modelID))
	for _, file := range files {
		description = fmt.Appendf(description, " %d:%d", file.sequence, file.size)
	}
	return xxhash.Sum64(description)
}

// Append adds a result of EncodeBatch. It then survives a kill of the process, and
// after Sync also a power failure.
func (s *Store) Append(modelID string, batch []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.appendBatch(hashModelID(modelID), batch, 0)
}

// appendBatch writes to a file whose sequence number is at least minSequence. It needs mu.
func (s *Store) appendBatch(modelHash string, batch []byte, minSequence uint64) error {
	files, err := s.listFiles(modelHash)
	if err != nil {
		return err
	}
	sequence := minSequence
	if len(files) > 0 {
		last := files[len(files)-1]
		if sequence = max(sequence, last.sequence); sequence == last.sequence && last.size >= s.maxFileSize {
			sequence++
		}
	}
	if err := os.MkdirAll(s.directory, 0o700); err != nil {
		return fmt.Errorf("store annotations: %w", err)
	}
	path := s.makeFile(modelHash, sequence).path
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		s.unsyncedPaths[path] = true
		_, err = file.Write(batch)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("store annotations: %w", err)
	}
	return nil
}

// Sync flushes the appended batches to the disk.
func (s *Store) Sync() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.syncFiles()
}

// syncFiles needs mu.
func (s *Store) syncFiles() error {
	for path := range s.unsyncedPaths {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("sync annotations: %w", err)
		}
		delete(s.unsyncedPaths, path)
	}
	return nil
}
