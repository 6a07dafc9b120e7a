package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nell/text"
)

// wordNet holds the nouns of Princeton's WordNet 3.0, read from the files that
// wndb(5) describes. A synset is named by its offset.
type wordNet struct {
	senses    map[string][]string // by lemma, commonest first
	hypernyms map[string][]string
	irregular map[string][]string // a plural's singulars
}

func readWordNet(dir string) (*wordNet, error) {
	w := &wordNet{senses: map[string][]string{}, hypernyms: map[string][]string{}, irregular: map[string][]string{}}
	for name, record := range map[string]func([]string){"index.noun": w.addLemma, "data.noun": w.addSynset, "noun.exc": w.addPlural} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, fmt.Errorf("%w: install Debian's wordnet-base, or name WordNet's folder with --wordnet", err)
		}
		for line := range strings.Lines(string(data)) {
			line, _, _ = strings.Cut(line, "|") // the gloss
			// The lines of the licence begin with spaces.
			if fields := strings.Fields(line); len(fields) > 1 && line[0] != ' ' {
				record(fields)
			}
		}
	}
	return w, nil
}

func (w *wordNet) addLemma(fields []string) {
	// A lemma's synsets end its line, and only they have eight digits.
	if first := slices.IndexFunc(fields[1:], func(f string) bool { return len(f) == 8 }); first >= 0 {
		key := lemma(fields[0])
		w.senses[key] = append(w.senses[key], fields[1+first:]...)
	}
}

func (w *wordNet) addSynset(fields []string) {
	for i, field := range fields[:len(fields)-1] {
		if field == "@" || field == "@i" {
			w.hypernyms[fields[0]] = append(w.hypernyms[fields[0]], fields[i+1])
		}
	}
}

func (w *wordNet) addPlural(fields []string) { w.irregular[fields[0]] = fields[1:] }

var lemmaSeparators = strings.NewReplacer("_", " ", "-", " ")

func lemma(name string) string { return lemmaSeparators.Replace(text.Fold(name)) }

// forms returns a name's lemma, then those of its possible singulars.
func (w *wordNet) forms(name string) []string {
	forms := []string{lemma(name)}
	last := strings.LastIndexByte(forms[0], ' ') + 1
	for _, singular := range slices.Concat(w.irregular[forms[0][last:]], text.Singulars(forms[0][last:])) {
		forms = append(forms, forms[0][:last]+singular)
	}
	return forms
}

// synsets returns every sense of a name, or of its singular.
func (w *wordNet) synsets(name string) (all []string) {
	for _, form := range w.forms(name) {
		all = append(all, w.senses[form]...)
	}
	return all
}

// synset finds a sense that is written like "vessel#2".
func (w *wordNet) synset(sense string) (string, error) {
	word, number, _ := strings.Cut(sense, "#")
	n, err := strconv.Atoi(number)
	if senses := w.senses[lemma(word)]; err == nil && n >= 1 && n <= len(senses) {
		return senses[n-1], nil
	}
	return "", fmt.Errorf("WordNet has no noun %s: use its version 3.0", sense)
}

// under reports whether a synset is one of the roots, or a kind or instance of one.
func (w *wordNet) under(synset string, roots []string) bool {
	return slices.Contains(roots, synset) ||
		slices.ContainsFunc(w.hypernyms[synset], func(parent string) bool { return w.under(parent, roots) })
}
