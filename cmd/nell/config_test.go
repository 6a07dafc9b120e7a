package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func parseRun(t *testing.T, args ...string) *cli {
	t.Helper()
	var root cli
	if _, err := newParser(&root, io.Discard, io.Discard).Parse(append([]string{"run"}, args...)); err != nil {
		t.Fatal(err)
	}
	return &root
}

func TestFlagBeatsVariableBeatsConfig(t *testing.T) {
	newShell(t).write("nell-data/config.yaml", "listen: 127.0.0.1:1\nkeep-backups: 9\ndisk-budget: 1 MB\n")
	t.Setenv("NELL_LISTEN", "127.0.0.1:2")
	t.Setenv("NELL_KEEP_BACKUPS", "8")
	run := parseRun(t, "--keep-backups", "7").Run
	if run.KeepBackups != 7 || run.Listen != "127.0.0.1:2" || run.DiskBudget != 1e6 || run.BackupSchedule != "@daily" {
		t.Errorf("%+v", run)
	}
}

func TestConfigAsPeopleTypeIt(t *testing.T) {
	newShell(t).write("etc/nell.yaml", "\ufeff---\r\n# mine\r\nversion: 1\r\nData: store\r\nLOG_LEVEL:\u00a0Warn\r\nlearn schedule: '@Hourly'\r\nlisten:\r\nontology: \"my world.yaml\" \r\n")
	root := parseRun(t, "--config", "etc/nell.yaml")
	etc, _ := filepath.Abs("etc")
	if run := root.Run; root.Data != filepath.Join(etc, "store") || run.Ontology != filepath.Join(etc, "my world.yaml") ||
		run.LogLevel != "warn" || run.LearnSchedule != "@hourly" || run.Listen != "127.0.0.1:8080" {
		t.Errorf("%s: %+v", root.Data, run)
	}
}

func TestBadConfigNamesLineAndRemedy(t *testing.T) {
	sh := newShell(t)
	sh.ok("source", "add", t.TempDir())
	for text, want := range map[string]string{
		"\nlisen: x":                "config.yaml:2: unknown setting \"lisen\": did you mean listen?",
		"listen: a\nListen: b":      "config.yaml:2: listen is set on line 1 too",
		"disk-budget: lots":         "config.yaml:1: disk-budget: \"lots\" is not a size",
		"disk-budget: 1,5 GB":       "config.yaml:1: disk-budget: \"1,5 GB\" is not a size",
		"keep-backups: [1, 2]":      "a single value",
		"log-level: loud":           "must be one of",
		"learn-schedule: @daily":    "put quotes round a schedule",
		"listen=127.0.0.1:80":       "a colon and a space",
		"sources: [a]":              "nell source add",
		"data: elsewhere":           "cannot set data",
		"version: 2":                "upgrade nell",
		strings.Repeat("# ", 1<<20): "over the limit",
	} {
		sh.write("nell-data/config.yaml", text)
		sh.fails(want, "learn")
		sh.ok("status")
	}
	sh.fails("missing.yaml", "status", "--config", "missing.yaml")
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\nlisten: 127.0.0.1:9000\nontology: a.yaml\ndisk-budget: 20GB\nlearn-schedule: '30 2 * * *'\nhost: [a, b]\ndelay: 2s\nlog_level: Warn\n---\nkeep-backups: 3")
	f.Add("scan-schedule: '*/5 1-3,7 ? jan-mar mon'\nbackup-schedule: &a '@every 10m'\nlearn-schedule: *a")
	path, settings := filepath.Join(f.TempDir(), "config.yaml"), settingsOf(newParser(&cli{}, io.Discard, io.Discard).Model, "run")
	f.Fuzz(func(t *testing.T, text string) {
		(&shell{t: t}).write(path, text)
		if _, err := readConfig(path, settings); err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("the file is not named in: %v", err)
		}
	})
}
