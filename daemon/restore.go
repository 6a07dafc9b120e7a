package daemon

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

	"github.com/klauspost/compress/zstd"

	"nell/corpus"
	"nell/internal/atomicfile"
	"nell/kb"
)

// Restore replaces all that the daemon holds with a backup, in one transaction
// and without stopping. It returns the backup that it saved of the state before.
func (d *Daemon) Restore(ctx context.Context, backup io.Reader) (saved string, err error) {
	err = withUnpacked(ctx, d.Dir, backup, func(staged string) error {
		if saved, err = d.SaveBackup(ctx); err != nil {
			return fmt.Errorf("%w\nThe present state could not be saved first. Stop the daemon, and restore then", err)
		}
		err := d.exclusively(ctx, func() error {
			if err := adoptPacks(staged, d.Dir); err != nil {
				return err
			}
			if err := d.KB.Restore(filepath.Join(staged, storeName)); err != nil {
				return err
			}
			return d.loadOntology()
		})
		if err != nil {
			return err
		}
		return d.changeReader(func() error { return adoptModels(staged, d.Dir) })
	})
	return saved, err
}

// exclusively runs change while nothing reads, learns or edits the ontology,
// and then forgets all that was derived from the store.
func (d *Daemon) exclusively(ctx context.Context, change func() error) error {
	defer d.crawling.halt()()
	if err := d.watcher.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.watcher.turn.Release(1)
	if err := d.learner.seize(ctx); err != nil {
		return err
	}
	defer d.learner.turn.Release(1)
	d.dropPass()
	d.segments.inUse.Lock()
	defer d.segments.inUse.Unlock()
	d.leases.keep(nil) // only now, for one may have been in the making
	d.ontology.mu.Lock()
	defer d.ontology.mu.Unlock()
	defer d.Wake()
	d.segments.forget()
	clear(d.watcher.seen)
	return errors.Join(change(), d.forgetTaxonomy())
}

// RestoreClosed puts a backup into a data folder that no process has open, and
// that may be new or damaged. It returns where it put what was there, if anything.
func RestoreClosed(ctx context.Context, dir string, backup io.Reader) (aside string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	err = withUnpacked(ctx, dir, backup, func(staged string) error {
		// The store leaves first and arrives last: a crash in between leaves a
		// folder that is reported as damaged, never one that mixes the two.
		store, packs := filepath.Join(dir, storeName), filepath.Join(dir, corpusName)
		replaced := []string{store, packs, filepath.Join(dir, taxonomyName)}
		for _, name := range modelsIn(staged) {
			replaced = append(replaced, filepath.Join(dir, name))
		}
		if aside, err = setAside(dir, replaced...); err != nil {
			return err
		}
		if err := adoptModels(staged, dir); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(staged, corpusName), packs); err != nil {
			return err
		}
		return atomicfile.Rename(filepath.Join(staged, storeName), store)
	})
	return aside, err
}

// setAside moves those of the files that exist to a new folder, and returns it.
func setAside(dir string, files ...string) (aside string, err error) {
	name := filepath.Join(dir, replacedPrefix+stamp())
	for _, file := range files {
		if !exists(file) {
			continue
		}
		aside = name
		if err := errors.Join(os.MkdirAll(aside, 0o700), os.Rename(file, filepath.Join(aside, filepath.Base(file)))); err != nil {
			return "", err
		}
	}
	return aside, nil
}

func adoptPacks(staged, dir string) error {
	entries, err := os.ReadDir(filepath.Join(staged, corpusName))
	for _, entry := range entries {
		name := filepath.Join(corpusName, entry.Name())
		err = errors.Join(err, atomicfile.Rename(filepath.Join(staged, name), filepath.Join(dir, name)))
	}
	return err
}

func modelsIn(dir string) []string {
	return slices.DeleteFunc(slices.Clone(usersModels), func(name string) bool { return !exists(filepath.Join(dir, name)) })
}

// adoptModels leaves alone a model that the backup lacks, since those of the first release had none.
func adoptModels(staged, dir string) (err error) {
	for _, name := range modelsIn(staged) {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, readerFolder), 0o700), atomicfile.Rename(filepath.Join(staged, name), filepath.Join(dir, name)))
	}
	return err
}

// withUnpacked calls use with a temporary data folder that holds the backup,
// checked and with its indexes.
func withUnpacked(ctx context.Context, dir string, backup io.Reader, use func(staged string) error) error {
	staged, err := os.MkdirTemp(dir, restorePrefix+"*"+atomicfile.Suffix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	if err = unpack(ctx, backup, staged); err == nil {
		err = checkFolder(ctx, staged)
	}
	var system *fs.PathError
	switch {
	case err == nil:
		return use(staged)
	case ctx.Err() != nil || errors.As(err, &system) || errors.Is(err, kb.ErrNewerFormat) || errors.Is(err, corpus.ErrNewerFormat):
		return fmt.Errorf("unpack the backup: %w", err)
	}
	// Not wrapped: it is the backup that is damaged, not the data folder.
	return fmt.Errorf("this is not a whole backup from `nell backup`, so nothing was changed: %s", err.Error())
}

func unpack(ctx context.Context, backup io.Reader, staged string) error {
	z, err := zstd.NewReader(backup, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer z.Close()
	if err := errors.Join(os.Mkdir(filepath.Join(staged, corpusName), 0o700), os.Mkdir(filepath.Join(staged, readerFolder), 0o700)); err != nil {
		return err
	}
	for archive := tar.NewReader(z); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, z) // reaches the checksum
			return err
		}
		if err != nil {
			return err
		}
		isPack, _ := path.Match(packPattern, header.Name)
		if !isPack && header.Name != storeName && !slices.Contains(usersModels, header.Name) || !filepath.IsLocal(header.Name) {
			return fmt.Errorf("it holds %q", header.Name)
		}
		err = atomicfile.Write(filepath.Join(staged, header.Name), func(w io.Writer) error {
			_, err := io.Copy(interruptible{ctx, w}, archive)
			return err
		})
		if err != nil {
			return err
		}
	}
}

func checkFolder(ctx context.Context, dir string) error {
	if !exists(filepath.Join(dir, storeName)) {
		return errors.New("it has no " + storeName)
	}
	d, err := Open(Options{Dir: dir})
	if err != nil {
		return err
	}
	_, err = d.Check(ctx)
	return errors.Join(err, d.Close())
}
