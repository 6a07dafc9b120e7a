package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"

	"nell/daemon"
	"nell/internal/service/annotate"
	"nell/kb"
)

// workbench is a temporary knowledge base, driven through the product's daemon.
type workbench struct{ *daemon.Daemon }

// newWorkbench starts one with an ontology, or with the built-in one if that is nil.
func newWorkbench(ontology []byte) (workbench, error) {
	return newWorkbenchWith(ontology, daemon.Settings{EncoderSettings: getDefaultEncoder()})
}

// getDefaultEncoder is the product's default, which NELL_MODEL overrides.
func getDefaultEncoder() daemon.EncoderSettings {
	return daemon.EncoderSettings{Model: cmp.Or(annotate.ModelChoice(os.Getenv("NELL_MODEL")), annotate.ModelAuto)}
}

// compactEncoder is for the benchmarks that do not measure the quality of learning.
var compactEncoder = daemon.EncoderSettings{Model: annotate.ModelNone}

func newWorkbenchWith(ontology []byte, settings daemon.Settings) (workbench, error) {
	dir, err := os.MkdirTemp("", "nell-lab-")
	if err != nil {
		return workbench{}, err
	}
	d, err := daemon.Open(daemon.Options{Dir: dir, Create: true, Settings: settings})
	if err != nil {
		return workbench{}, errors.Join(err, os.RemoveAll(dir))
	}
	w := workbench{d}
	if ontology != nil {
		if err := d.ChangeOntology(func([]byte) ([]byte, error) { return ontology, nil }, nil); err != nil {
			w.discard()
			return workbench{}, err
		}
	}
	return w, nil
}

func (w workbench) discard() {
	_ = w.Close() // it is about to be removed
	_ = os.RemoveAll(w.Dir)
}

// read adds sources and only reads them.
func (w workbench) read(sources []string) error {
	if _, err := w.AddSources(kb.SourceOptions{}, sources...); err != nil {
		return err
	}
	_, err := w.Read(context.Background())
	return err
}

// learn adds sources and learns.
func (w workbench) learn(options daemon.LearnOptions, sources ...string) error {
	if _, err := w.AddSources(kb.SourceOptions{}, sources...); err != nil {
		return err
	}
	_, err := w.Learn(context.Background(), options)
	return err
}

// export returns the TSV export.
func (w workbench) export(options daemon.ExportOptions) ([]byte, error) {
	var tsv bytes.Buffer
	err := w.Export(context.Background(), &tsv, options)
	return tsv.Bytes(), err
}

// withRead lends use a workbench that has read some files of data/.
func (shared sharedDir) withRead(patterns []string, use func(workbench) error) error {
	files, err := shared.files(patterns...)
	if err != nil {
		return err
	}
	w, err := newWorkbench(nil)
	if err != nil {
		return err
	}
	defer w.discard()
	if err := w.read(files); err != nil {
		return err
	}
	return use(w)
}
