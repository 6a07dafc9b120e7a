package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"nell/daemon"
	"nell/internal/fiction"
)

func TestEveryRequestIsAnsweredByACopy(t *testing.T) {
	w, err := newWorkbench(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.discard()
	file, text := filepath.Join(t.TempDir(), "world.yaml"), filepath.Join(t.TempDir(), "text.txt")
	var articles []byte
	for n := range 30 {
		articles = append(articles, fiction.Text(n, 0)+"\n\n"...)
	}
	err = errors.Join(os.WriteFile(file, fiction.Ontology(), 0o600), os.WriteFile(text, articles, 0o600), w.UseOntology(file), w.learn(daemon.LearnOptions{}, text))
	if err != nil {
		t.Fatal(err)
	}
	var figures interfaceFigures
	if err := (&interfacesCommand{}).timeWay(w.Dir, t.TempDir(), "http", &figures); err != nil || figures.Errors > 0 || figures.Timed < 80 {
		t.Errorf("%d calls were timed and %d failed: %v", figures.Timed, figures.Errors, err)
	}
	if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, fiction.Ontology()) {
		t.Errorf("the user's ontology was changed: %v\n%s", err, now)
	}
}
