package main

import (
	"os"
	"path/filepath"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
)

// The benchmarks' corpora, as patterns below data/.
var (
	textCorpus  = []string{"text/*.zst"}
	fullCorpus  = []string{"text/*.zst", "web/*.warc.*"}
	smallCorpus = []string{"text/bbc-*.zst", "text/agnews-*.zst", "text/wikinews-*.zst", "text/travel-*.zst"}
)

// world returns the path of the benchmarks' ontology.
func (shared sharedDir) world() string { return filepath.Join(string(shared), "bench", "world.yaml") }

func (shared sharedDir) parseWorld() (*ontology.Ontology, error) {
	file, err := os.ReadFile(shared.world())
	if err != nil {
		return nil, err
	}
	return ontology.Parse("world.yaml", file)
}

// openWorld starts a workbench with world.yaml and some files of data/, not yet read.
func (shared sharedDir) openWorld(encoder daemon.EncoderSettings, patterns ...string) (workbench, error) {
	files, err := shared.files(patterns...)
	if err != nil {
		return workbench{}, err
	}
	world, err := os.ReadFile(shared.world())
	if err != nil {
		return workbench{}, err
	}
	w, err := newWorkbenchWith(world, daemon.Settings{EncoderSettings: encoder})
	if err == nil && len(files) > 0 {
		if _, err = w.AddSources(kb.SourceOptions{}, files...); err != nil {
			w.discard()
		}
	}
	return w, err
}
