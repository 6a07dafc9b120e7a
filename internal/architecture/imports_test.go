// Package architecture has only tests, which hold the code to docs/architecture.md.
package architecture

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

// rows gives each folder in the table of packages its row, from the top.
type rows map[string]int

func readRows(t *testing.T) rows {
	page, err := fs.ReadFile(repository, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	found := rows{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(section, -1) {
		for name := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune("|`, ", r) }) {
			found[strings.TrimSuffix(name, "/*")] = row
		}
	}
	return found
}

// of returns the row of a package, or else of the nearest folder above it that has one.
func (r rows) of(folder string) (row int, ok bool) {
	for ; folder != "." && !ok; folder = path.Dir(folder) {
		row, ok = r[folder]
	}
	return row, ok
}

// importsByFile lists the imports of each source file, tests aside.
func importsByFile(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(repository, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imports[name] = append(imports[name], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil || len(imports) == 0 {
		t.Fatalf("found %d files: %v", len(imports), err)
	}
	return imports
}

func TestImportsPointDownTheTableOfPackages(t *testing.T) {
	table := readRows(t)
	for file, imports := range importsByFile(t) {
		row, listed := table.of(path.Dir(file))
		if !listed && !strings.HasPrefix(file, "cmd/") { // any program stands in the top row
			t.Errorf("%s: its package has no row in docs/architecture.md", file)
		}
		for _, imported := range imports {
			folder, ours := strings.CutPrefix(imported, "nell/")
			if other, ok := table.of(folder); ours && ok && other < row {
				t.Errorf("%s imports %s, which stands above it in docs/architecture.md", file, folder)
			}
			if strings.HasPrefix(imported, "go.etcd.io/bbolt") && path.Dir(file) != "kb" {
				t.Errorf("%s imports bbolt, which is for kb alone", file)
			}
		}
	}
}
