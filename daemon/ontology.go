package daemon

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"nell/internal/atomicfile"
	"nell/kb"
	"nell/ontology"
	"nell/seeds"
)

// ErrOntologyConflict means that an edit would overwrite someone else's.
var ErrOntologyConflict = errors.New("the ontology has changed meanwhile")

// ontologyCache holds the stored ontology, parsed. Every change goes through
// installOntology, under mu.
type ontologyCache struct {
	mu      sync.Mutex
	current atomic.Pointer[parsedOntology]
}

type parsedOntology struct {
	kb.OntologyFile
	*ontology.Ontology
}

func parseOntology(file kb.OntologyFile) (*parsedOntology, error) {
	o, err := ontology.Parse(cmp.Or(file.Path, seeds.OntologyName), file.Text)
	return &parsedOntology{file, o}, err
}

// parseStoredOntology takes whatever was once put in force.
func parseStoredOntology(file kb.OntologyFile) (*parsedOntology, error) {
	o, err := ontology.ParseStored(cmp.Or(file.Path, seeds.OntologyName), file.Text)
	return &parsedOntology{file, o}, err
}

// Ontology returns the ontology in force.
func (d *Daemon) Ontology() *ontology.Ontology { return d.ontology.current.Load().Ontology }

// OntologyFile returns its text, which the caller must not change, and its path
// if it is a file of the user's.
func (d *Daemon) OntologyFile() kb.OntologyFile { return d.ontology.current.Load().OntologyFile }

func (d *Daemon) hasBuiltInOntology() bool {
	file := d.OntologyFile()
	return file.Path == "" && bytes.Equal(file.Text, seeds.Ontology)
}

// loadOntology takes the stored ontology, or stores the built-in one.
func (d *Daemon) loadOntology() error {
	file, err := d.KB.Ontology()
	if err != nil {
		return err
	}
	if len(file.Text) == 0 && file.Path == "" {
		return d.installOntology(kb.OntologyFile{Text: seeds.Ontology})
	}
	parsed, err := parseStoredOntology(file)
	if err != nil {
		return fmt.Errorf("load the stored ontology: %w", err)
	}
	d.ontology.current.Store(parsed)
	return nil
}

func (d *Daemon) installOntology(file kb.OntologyFile) error {
	if old := d.ontology.current.Load(); old != nil && old.Path == file.Path && bytes.Equal(old.Text, file.Text) {
		return nil
	}
	parsed, err := parseOntology(file)
	if err != nil {
		return err
	}
	if err := d.KB.SetOntology(file); err != nil {
		return fmt.Errorf("store the ontology: %w", err)
	}
	d.ontology.current.Store(parsed)
	d.Wake()
	return nil
}

// UseOntology puts a file in force, and follows its changes from now on.
func (d *Daemon) UseOntology(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	text, err := ontology.ReadFile(path)
	if err != nil {
		return err
	}
	d.ontology.mu.Lock()
	defer d.ontology.mu.Unlock()
	return d.installOntology(kb.OntologyFile{Path: path, Text: text})
}

// ReloadOntology takes up an edit of the user's file. If that is broken or
// gone, the last good ontology stays in force.
func (d *Daemon) ReloadOntology() error {
	d.ontology.mu.Lock()
	defer d.ontology.mu.Unlock()
	return d.reloadOntology()
}

func (d *Daemon) reloadOntology() (err error) {
	file := d.OntologyFile()
	if file.Path == "" {
		return nil
	}
	old := file.Text
	if file.Text, err = ontology.ReadFile(file.Path); err != nil {
		return err
	}
	// An editor that saves in place empties the file first, and every belief would go.
	if len(file.Text) == 0 && len(old) > 0 {
		return fmt.Errorf("%s is empty: save it again, or name another with --ontology", file.Path)
	}
	return d.installOntology(file)
}

// ChangeOntology replaces the ontology's text with what edit makes of it, in the
// user's file too. Edit sees the file's latest text, so it can refuse with
// ErrOntologyConflict. If in is not nil it is imported in the same transaction,
// and emptied, so that the store can let go of its facts.
func (d *Daemon) ChangeOntology(edit func(current []byte) ([]byte, error), in *kb.Import) error {
	d.ontology.mu.Lock()
	defer d.ontology.mu.Unlock()
	if err := d.reloadOntology(); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%w: put the file back, or name another with --ontology", err)
	} else if err != nil {
		return fmt.Errorf("%w, and its file must be mended first: %w", ErrOntologyConflict, err)
	}
	old := d.OntologyFile()
	text, err := edit(old.Text)
	if err != nil {
		return err
	}
	parsed, err := parseOntology(kb.OntologyFile{Path: old.Path, Text: text})
	if err != nil {
		return err
	}
	if err := rewriteOntology(old, text); err != nil {
		return err
	}
	if in != nil {
		taken := *in
		taken.Ontology, *in = &parsed.OntologyFile, kb.Import{}
		err = d.KB.Import(taken)
	} else {
		err = d.KB.SetOntology(parsed.OntologyFile)
	}
	if err != nil {
		return errors.Join(err, rewriteOntology(parsed.OntologyFile, old.Text))
	}
	d.ontology.current.Store(parsed)
	d.Wake()
	return nil
}

// rewriteOntology replaces the user's file, keeping its permissions and any
// link to it.
func rewriteOntology(old kb.OntologyFile, text []byte) error {
	if old.Path == "" || bytes.Equal(old.Text, text) {
		return nil
	}
	path, err := filepath.EvalSymlinks(old.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only: make it writable, or use a copy with --ontology", path)
	}
	return atomicfile.WriteShared(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
