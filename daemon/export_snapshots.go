package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cespare/xxhash/v2"

	"nell/internal/atomicfile"
	"nell/kb/export"
)

// Snapshots say which exports Run keeps in the data folder.
type Snapshots struct {
	SnapshotSchedule      Schedule       `default:"@daily" placeholder:"CRON" help:"When to export to DIR/snapshots, if the beliefs have changed (default ${default})."`
	SnapshotFormat        []ExportFormat `default:"tsv" placeholder:"NAME" help:"The formats of those snapshots, as for nell export (default ${default})."`
	SnapshotPredicate     []string       `placeholder:"NAME" help:"Put only these predicates in them."`
	SnapshotMinConfidence float64        `placeholder:"0..1" help:"Put only beliefs at least this sure in them."`
	KeepSnapshots         int            `default:"7" placeholder:"N" help:"How many snapshots to keep of each format (default ${default})."`
}

// ExportFormat is the name of one of export.Formats.
type ExportFormat string

// UnmarshalText takes only a format that exists.
func (f *ExportFormat) UnmarshalText(text []byte) error {
	format, err := export.Lookup(string(text))
	*f = ExportFormat(format.Name)
	return err
}

// rotateSnapshots exports every format from the same moment.
func (d *Daemon) rotateSnapshots(ctx context.Context, s Snapshots) error {
	dir := filepath.Join(d.Dir, snapshotsName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	view, err := d.KB.Snapshot()
	if err != nil {
		return err
	}
	defer view.Close()
	start := filepath.Join(dir, "beliefs-"+stamp())
	for _, name := range s.SnapshotFormat {
		format, err := export.Lookup(string(name))
		if err != nil {
			return err
		}
		options := ExportOptions{Format: format.Name, Predicates: s.SnapshotPredicate, MinConfidence: s.SnapshotMinConfidence}
		extension := format.Extension
		if options.Gzip = filepath.Ext(extension) != ".zip"; options.Gzip {
			extension += ".gz"
		}
		if err := atomicfile.Write(start+extension, func(w io.Writer) error { return d.export(ctx, view.Reader, w, options) }); err != nil {
			return err
		}
		if err := pruneSnapshots(dir, extension, max(1, s.KeepSnapshots)); err != nil {
			return fmt.Errorf("remove old snapshots: %w", err)
		}
	}
	return nil
}

// pruneSnapshots removes the newest if it repeats the one before, so that idle days
// do not push out the history, and then all but the last few. It touches no file
// that is named otherwise than a snapshot.
func pruneSnapshots(dir, extension string, keep int) error {
	entries, err := os.ReadDir(dir)
	ours := regexp.MustCompile(`^beliefs-\d{8}T[\d.]{10}Z` + regexp.QuoteMeta(extension) + `$`)
	var files []string
	for _, entry := range entries {
		if ours.MatchString(entry.Name()) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if last := len(files) - 1; last > 0 && sameContent(files[last-1], files[last]) {
		err, files = errors.Join(err, os.Remove(files[last])), files[:last]
	}
	for _, old := range files[:max(0, len(files)-keep)] {
		err = errors.Join(err, os.Remove(old))
	}
	return err
}

func sameContent(a, b string) bool {
	var sums [2]uint64
	for i, path := range []string{a, b} {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		hash := xxhash.New()
		_, err = io.Copy(hash, file)
		if sums[i] = hash.Sum64(); errors.Join(err, file.Close()) != nil {
			return false
		}
	}
	return sums[0] == sums[1]
}
