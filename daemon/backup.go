package daemon

// A backup is a tar archive in Zstandard, whose checksum covers all of it. It
// holds kb.db, the packs that it lists and the user's reader models, under their
// names in a data folder. The indexes are rebuilt.

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"nell/corpus"
	"nell/internal/atomicfile"
)

const (
	backupSuffix = ".tar.zst"
	// scheduledMark comes before the store's transaction number, in the name of a
	// backup that the schedule made.
	scheduledMark = "-scheduled-"
	// stampLayout names files so that they sort by time.
	stampLayout = "20060102T150405.000Z"
)

func stamp() string { return time.Now().UTC().Format(stampLayout) }

// Backup writes the data folder as it is at one moment, while work goes on.
func (d *Daemon) Backup(ctx context.Context, w io.Writer) error {
	d.segments.inUse.RLock()
	defer d.segments.inUse.RUnlock()
	// A sound backup must never give way to one of a damaged store.
	if _, err := d.KB.Check(); err != nil {
		return err
	}
	z, err := zstd.NewWriter(interruptible{ctx, w}, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(z)
	listed, err := d.archiveStore(archive)
	if err != nil {
		return err
	}
	for _, id := range listed {
		if err := d.segments.Check(id); errors.Is(err, corpus.ErrPackDamaged) {
			return err
		}
		if err := d.archiveFile(archive, path.Join(corpusName, filepath.Base(d.segments.Pack(id)))); err != nil {
			return err
		}
	}
	for _, name := range usersModels {
		if err := d.archiveFile(archive, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(archive.Close(), z.Close())
}

func (d *Daemon) archiveFile(archive *tar.Writer, name string) error {
	content, err := os.ReadFile(filepath.Join(d.Dir, name))
	if err == nil {
		err = startFile(archive, name, int64(len(content)))
	}
	if err == nil {
		_, err = archive.Write(content)
	}
	return err
}

func (d *Daemon) archiveStore(archive *tar.Writer) ([]corpus.SegmentID, error) {
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	if err := startFile(archive, storeName, view.Size()); err != nil {
		return nil, err
	}
	if _, err := view.WriteTo(archive); err != nil {
		return nil, err
	}
	contents, err := view.Contents()
	return segmentIDs(contents.Segments), err
}

func startFile(archive *tar.Writer, name string, size int64) error {
	return archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: time.Now()})
}

// interruptible is a writer that fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

// SaveBackup writes a backup into the data folder, and returns its path.
func (d *Daemon) SaveBackup(ctx context.Context) (string, error) { return d.saveBackup(ctx, "") }

func (d *Daemon) saveBackup(ctx context.Context, mark string) (string, error) {
	file := filepath.Join(d.Dir, backupsName, "nell-"+stamp()+mark+backupSuffix)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	if err := atomicfile.Write(file, func(w io.Writer) error { return d.Backup(ctx, w) }); err != nil {
		return "", fmt.Errorf("write a backup: %w", err)
	}
	return file, nil
}

// Backups lists those in a data folder, the oldest first.
func Backups(dir string) []string {
	entries, _ := os.ReadDir(filepath.Join(dir, backupsName))
	var files []string
	for _, entry := range entries {
		if is, _ := filepath.Match("nell-*"+backupSuffix, entry.Name()); is {
			files = append(files, filepath.Join(dir, backupsName, entry.Name()))
		}
	}
	return files
}

// rotateBackups saves one if the store or a model has been written since the last,
// and keeps the newest. It never removes one that the user asked for.
func (d *Daemon) rotateBackups(ctx context.Context, keep int) error {
	scheduled := func() []string {
		return slices.DeleteFunc(Backups(d.Dir), func(file string) bool { return !strings.Contains(filepath.Base(file), scheduledMark) })
	}
	write, err := d.KB.LastWrite()
	if err != nil {
		return err
	}
	mark := fmt.Sprint(scheduledMark, write)
	for _, name := range usersModels {
		if info, err := os.Stat(filepath.Join(d.Dir, name)); err == nil {
			mark += fmt.Sprintf("-%x", info.ModTime().UnixMicro())
		}
	}
	if files := scheduled(); len(files) > 0 && strings.HasSuffix(files[len(files)-1], mark+backupSuffix) {
		return nil
	}
	file, err := d.saveBackup(ctx, mark)
	if err != nil {
		return err
	}
	d.Log.Info().Str("file", file).Msg("backed up")
	files := scheduled()
	for _, old := range files[:max(0, len(files)-max(1, keep))] {
		err = errors.Join(err, os.Remove(old))
	}
	return err
}
