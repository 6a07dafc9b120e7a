package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each archive holds the data folder of a release, and what that release printed
// from it. Never remake one: add another when a format changes.
func TestDataFoldersOfEarlierReleasesOpenWhole(t *testing.T) {
	archives, _ := filepath.Glob("testdata/release-*.zip")
	if len(archives) == 0 {
		t.Fatal("there is none")
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := zip.OpenReader(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			sh := newShell(t)
			if err := os.CopyFS(".", archive); err != nil {
				t.Fatal(err)
			}
			sh.ok("check")
			// A later release may add columns, at the end.
			wantAll(t, sh.ok("export"), strings.Split(strings.TrimSpace(sh.read("beliefs.tsv")), "\n")...)
			wantAll(t, sh.ok("export", "--ontology"), sh.read("world.yaml"))
			wantAll(t, sh.ok("import", "--list"), "known.csv")
			wantAll(t, sh.ok("source", "list"), "articles", "paused", "20 read")
			rejected, learned := strings.Fields(sh.read("rejected.txt")), strings.Fields(sh.read("learned.txt"))

			// Learning again needs the stored documents: their source is gone.
			for range 2 {
				wantAll(t, sh.ok(append([]string{"why"}, rejected...)...), "rejected")
				wantAll(t, sh.ok(append([]string{"why"}, learned...)...), ": believed", "["+learned[0]+"]")
				sh.ok("learn", "--iterations", "1")
			}
		})
	}
}
