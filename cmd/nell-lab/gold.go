package main

import (
	"path/filepath"
	"slices"
	"strings"

	"nell/kb"
)

// longTails are the categories in which bench/score judges only the names that
// some list knows.
var longTails = []string{"athlete", "city", "company", "river", "sports_team", "university"}

// gold judges single facts from data/gold, by the rules of bench/score.
type gold struct {
	// rows and subjects are by predicate. A relation's row has a tab.
	rows, subjects map[string]map[string]bool
	names          map[string]bool
}

func goldName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "the ")
}

func readGold(shared sharedDir) (*gold, error) {
	g := &gold{rows: map[string]map[string]bool{}, subjects: map[string]map[string]bool{}, names: map[string]bool{}}
	paths, err := shared.files("gold/*.gz")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := g.read(path); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *gold) read(path string) error {
	predicate, _, _ := strings.Cut(filepath.Base(path), ".")
	rows, subjects := map[string]bool{}, map[string]bool{}
	g.rows[predicate], g.subjects[predicate] = rows, subjects
	return eachRow(path, func(cells []string) error {
		if subject := goldName(cells[0]); len(cells) > 1 {
			rows[subject+"\t"+goldName(cells[1])], subjects[subject] = true, true
		} else {
			rows[subject], g.names[cells[0]] = true, true
		}
		return nil
	})
}

// judge reports whether the lists hold a fact, and whether they can tell.
func (g *gold) judge(f kb.Fact) (right, known bool) {
	rows, subject := g.rows[f.Group()], goldName(f.Subject.Name)
	if f.Predicate != kb.IsA {
		return rows[subject+"\t"+goldName(f.Object.Name)], g.subjects[f.Predicate][subject]
	}
	return rows[subject], rows != nil && (rows[subject] || g.names[subject] || !slices.Contains(longTails, f.Group()))
}
