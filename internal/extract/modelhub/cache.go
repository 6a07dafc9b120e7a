package modelhub

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nell/internal/atomicfile"
)

const lockPollInterval = 100 * time.Millisecond

// modelCache is one model's part of a cache in huggingface_hub's layout:
//
//	models--OWNER--NAME/snapshots/REVISION/FILE      a complete file, or a symbolic link to a blob
//	models--OWNER--NAME/blobs/ETAG                   Python's content store; a large file's ETAG is its SHA-256
//	models--OWNER--NAME/blobs/SHA256.nell.incomplete our partial download
//	.locks/models--OWNER--NAME/SHA256.lock           held during a download; Python takes it too for a large file
//
// Files are stored directly in the snapshot, as Python stores them where
// symbolic links are unavailable. They appear there by rename, so readers need no lock.
type modelCache struct {
	root  string
	model Model
}

func (c modelCache) getRepositoryName() string {
	return "models--" + strings.ReplaceAll(c.model.Repository, "/", "--")
}

func (c modelCache) joinPath(elements ...string) string {
	return filepath.Join(c.root, c.getRepositoryName(), filepath.Join(elements...))
}

func (c modelCache) getSnapshotDirectory() string { return c.joinPath("snapshots", c.model.Revision) }

func (c modelCache) getSnapshotPath(file File) string {
	return filepath.Join(c.getSnapshotDirectory(), file.Name)
}

func (c modelCache) containsFile(file File) bool { return file.verify(c.getSnapshotPath(file)) == nil }

// reuseCopy fills in file from a blob or another revision with the same
// content, and reports whether it did.
func (c modelCache) reuseCopy(file File) bool {
	candidates := []string{c.joinPath("blobs", file.SHA256)}
	snapshots, _ := os.ReadDir(c.joinPath("snapshots")) // absent in a new cache
	for _, snapshot := range snapshots {
		if snapshot.Name() != c.model.Revision {
			candidates = append(candidates, c.joinPath("snapshots", snapshot.Name(), file.Name))
		}
	}
	for _, candidate := range candidates {
		if file.verify(candidate) == nil && linkOrCopy(candidate, c.getSnapshotPath(file)) == nil {
			return true
		}
	}
	return false
}

// linkOrCopy gives destination the content of source, atomically.
func linkOrCopy(source, destination string) error {
	source, err := filepath.EvalSymlinks(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return err
	}
	if os.Link(source, destination) == nil {
		return nil
	}
	input, err := os.Open(source)
	if err != nil {
		return err
	}
	defer input.Close()
	return atomicfile.WriteShared(destination, func(output io.Writer) error {
		_, err := io.Copy(output, input)
		return err
	})
}

// addFile takes the file's lock, has download complete and verify the partial
// file, and moves that into the snapshot. While another process holds the lock,
// reportProgress receives the size of that process's partial file.
func (c modelCache) addFile(ctx context.Context, file File, reportProgress func(int64), download func(partialPath string) error) error {
	lockPath := filepath.Join(c.root, ".locks", c.getRepositoryName(), file.SHA256+".lock")
	partialPath := c.joinPath("blobs", file.SHA256+".nell.incomplete")
	for _, path := range []string{lockPath, partialPath, c.getSnapshotPath(file)} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fmt.Errorf("%w; set HF_HOME to a writable directory", err)
		}
	}
	unlock, err := acquireLock(ctx, lockPath, func() {
		if info, err := os.Stat(partialPath); err == nil {
			reportProgress(min(info.Size(), file.Size))
		}
	})
	if err != nil {
		return err
	}
	defer unlock()
	if c.containsFile(file) { // the previous holder of the lock downloaded it
		return nil
	}
	if err := download(partialPath); err != nil {
		return err
	}
	return atomicfile.Rename(partialPath, c.getSnapshotPath(file))
}

// acquireLock polls for an exclusive lock on path, and calls onWait after each
// failed try. The operating system releases the lock if the process is killed.
func acquireLock(ctx context.Context, path string, onWait func()) (unlock func(), err error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o664))
	for {
		isLocked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
		if isLocked {
			return func() { _ = lock.Unlock() }, nil
		}
		onWait()
		if err := sleep(ctx, lockPollInterval); err != nil {
			return nil, err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
