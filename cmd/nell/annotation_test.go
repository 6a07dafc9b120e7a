package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nell/daemon"
	"nell/internal/service/annotate"
	"nell/internal/service/annotate/annotatetest"
	"nell/kb"
)

func TestLearnAndStatusReportTheShareRead(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	wantAll(t, sh.ok("learn", "--ontology", "world.yaml", "--word-budget", "500", "articles"), "% read (5", "`nell run` or a higher --word-budget")
	wantAll(t, sh.ok("status"), "compact", "% read (5")
	wantAll(t, sh.ok("learn", "--word-budget", "500"), "Nothing has changed")
	wantAll(t, sh.ok("learn", "--annotation-limit", "200kB"), "limit of 200 kB: raise --annotation-limit")
	if stdout := sh.ok("learn"); strings.Contains(stdout, "% read") {
		t.Errorf("a corpus that was read whole is reported:\n%s", stdout)
	}
	wantAll(t, sh.ok("status"), "100% read")
	wantAll(t, sh.ok("status", "--json"), `"model": "compact"`, `"due_words": 0`)
}

func TestLearnAndStatusReportTheFallback(t *testing.T) {
	sh, hub := newShell(t), annotatetest.StartHub(t)
	sh.invent()
	options := daemon.Options{Dir: defaultData, Create: true, Catalog: hub.Catalog}
	options.Settings.Model, options.Settings.Offline = annotate.ModelAuto, true
	d, err := daemon.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr output
	if _, err = d.StoreSources(kb.SourceOptions{}, "articles"); err == nil {
		err = (&learnCommand{}).execute(t.Context(), &session{console{out: &stdout, err: &stderr}, d})
	}
	if _ = d.Close(); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{stderr.String(), sh.ok("status")} {
		wantAll(t, text, "compact, which finds fewer facts", annotatetest.Repository, "offline", "--model DIR")
	}
}

func TestModelSetting(t *testing.T) {
	sh := newShell(t)
	sh.write("etc/encoder/weights", "")
	directory, _ := filepath.Abs("etc/encoder")
	for value, expected := range map[string]string{"": "auto", "none": "none", "encoder": directory} {
		sh.write("etc/nell.yaml", "offline: true\nmodel: "+value)
		if run := parseRun(t, "--config", "etc/nell.yaml").Run; string(run.Model) != expected || !run.Offline {
			t.Errorf("model: %s gives %+v", value, run.EncoderSettings)
		}
	}
	sh.fails(`"missing" is not a directory`, "learn", "--model", "missing")
}

func TestProgressPrintsANoticeOnce(t *testing.T) {
	var stderr output
	display := progressDisplay{console: console{err: &stderr}, lastLine: time.Now().Add(time.Hour)}
	for done := range int64(2) {
		display.show(daemon.Activity{Stage: "downloading", Done: done, Notice: "Downloading a model."})
	}
	if stderr.String() != "Downloading a model.\n" {
		t.Errorf("printed %q", stderr.String())
	}
}
