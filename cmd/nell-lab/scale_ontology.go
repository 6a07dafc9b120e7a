package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"nell/daemon"
	"nell/ontology"
)

// writeOriginal imports the original NELL's sheets, and writes a part of their
// ontology to a file in dir.
func writeOriginal(shared sharedDir, program, dir string, every int) (path string, err error) {
	data, path := filepath.Join(dir, "sheets"), filepath.Join(dir, "original.yaml")
	defer os.RemoveAll(data)
	for _, sheet := range []string{"nell/categories.tsv", "nell/relations.tsv"} {
		if out, err := exec.Command(program, "import", "--data", data, shared.data(sheet)).CombinedOutput(); err != nil {
			return "", fmt.Errorf("import the ontology: %w\n%s", err, out)
		}
	}
	d, err := daemon.Open(daemon.Options{Dir: data})
	if err != nil {
		return "", err
	}
	defer d.Close()
	file, part, err := thinOut(d.Ontology(), max(1, every))
	if err != nil {
		return "", err
	}
	fmt.Printf("%d categories and %d relations\n", len(part.Categories), len(part.Relations))
	return path, os.WriteFile(path, file, 0o600)
}

// thinOut keeps every nth category and relation, with their ancestors and types.
func thinOut(o *ontology.Ontology, n int) ([]byte, *ontology.Ontology, error) {
	kept := map[string]bool{}
	var keep func(names ...string)
	keep = func(names ...string) {
		for _, name := range names {
			kept[name] = true
			if c := o.Category(name); c != nil {
				keep(c.Parents...)
			} else if r := o.Relation(name); r != nil {
				keep(slices.Concat(r.Parents, r.FlippedParents, []string{r.Domain, r.Range})...)
			}
		}
	}
	for i := 0; i < len(o.Categories); i += n {
		keep(o.Categories[i].Name)
	}
	for i := 0; i < len(o.Relations); i += n {
		keep(o.Relations[i].Name)
	}
	e, err := ontology.NewEditor("original.yaml", []byte("categories: {}\n"))
	if err != nil {
		return nil, nil, err
	}
	for _, c := range o.Categories {
		if own := *c; kept[c.Name] {
			own.Overlaps = slices.DeleteFunc(slices.Clone(c.Overlaps), func(other string) bool { return !kept[other] })
			e.SetCategory(own)
		}
	}
	for _, r := range o.Relations {
		if kept[r.Name] {
			e.SetRelation(*r)
		}
	}
	return e.Result()
}
