package ontology

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Version is the newest format of the ontology file that Parse reads.
const Version = 1

// The limits of an ontology file. NELL's own has 749 predicates and 14,000
// seeds in under 1 MB; the tables of constraints grow with the square of the
// number of predicates, and take 63 MB at the limit.
const (
	MaxBytes      = 16 << 20
	MaxPredicates = 10_000 // categories, and relations
	MaxNameBytes  = 500

	// maxValues counts a value again for each alias that leads to it.
	maxValues     = 2_000_000
	maxMergeDepth = 32
)

// The two sections of the file.
const (
	sectionCategories = "categories"
	sectionRelations  = "relations"
)

var (
	topKeys      = []string{"version", sectionCategories, sectionRelations}
	sharedKeys   = []string{"description", "parent", "names", "seeds", "negatives", "patterns"}
	categoryKeys = slices.Concat(sharedKeys, []string{"overlaps"})
	relationKeys = slices.Concat(sharedKeys, []string{"domain", "range", "inverse",
		"functional", "inverse_functional", "symmetric", "antisymmetric", "reflexive"})
)

// ReadFile returns the bytes of an ontology file, or, of one that is too large,
// just enough for Parse to refuse it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the ontology: %w", err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the ontology: %w", err)
	}
	return data, nil
}

// Parse checks an ontology file. Its error is an *Error that lists every fault.
func Parse(filename string, data []byte) (*Ontology, error) {
	return (&reader{problems: &Error{File: filename}, lines: linesOf(data)}).ontology(data)
}

// ParseStored is Parse for a file that is already in force. It lets pass the slips
// that an earlier release took, so that its data folder opens.
func ParseStored(filename string, data []byte) (*Ontology, error) {
	return (&reader{problems: &Error{File: filename}}).ontology(data)
}

func (r *reader) ontology(data []byte) (*Ontology, error) {
	categories, relations := r.file(data)
	var o *Ontology
	if !r.gaveUp {
		o = build(r.problems, categories, relations)
	}
	if err := r.problems.orNil(); err != nil {
		return nil, err
	}
	return o, nil
}

// word is a piece of text and the line that it stands on.
type word struct {
	text string
	line int
}

type pair struct {
	args [2]string
	line int
}

// declaration is a category or a relation as the file has it.
type declaration struct {
	name, description                  word
	parents, names, overlaps, patterns []word
	seeds, negatives                   []word
	seedPairs, negativePairs           []pair
	domain, target, inverse            word

	functional, inverseFunctional       bool
	symmetric, antisymmetric, reflexive bool
}

// reader turns YAML nodes into declarations. It takes every scalar as it was
// typed, so that the seeds No, 1984 and null stay names.
type reader struct {
	problems *Error
	// lines are the file's, if its slips are to be found.
	lines  [][]byte
	values int
	gaveUp bool
}

func (r *reader) giveUp(line int, format string, args ...any) {
	if !r.gaveUp {
		r.problems.add(line, format, args...)
	}
	r.gaveUp = true
}

func (r *reader) file(data []byte) (categories, relations []*declaration) {
	// The parser takes hundreds of bytes for each value, before any can be counted.
	if bytes.Count(data, []byte(",")) > maxValues {
		r.giveUp(0, "more than %d values: import so many seeds as facts", maxValues)
		return nil, nil
	}
	doc := r.document(data)
	if doc == nil {
		return nil, nil
	}
	fields := r.mapping(doc.Content[0], "the file", "categories: and relations:", 0)
	for _, f := range fields {
		if Key(f.key.text) != "version" {
			continue
		}
		switch version, err := strconv.Atoi(r.word(f.value, "version").text); {
		case err != nil || version < 1:
			r.problems.add(f.key.line, "version is that of the file's format: write version: %d, or leave it out", Version)
		case version > Version:
			r.giveUp(f.key.line, "format version %d is newer than this program's %d: upgrade nell", version, Version)
			return nil, nil
		}
	}
	for _, f := range fields {
		switch r.key(f.key, topKeys) {
		case sectionCategories:
			categories = r.section(f)
		case sectionRelations:
			relations = r.section(f)
		}
	}
	return categories, relations
}

// key returns the known key that was meant, or "".
func (r *reader) key(key word, known []string) string {
	if k := Key(key.text); slices.Contains(known, k) {
		return k
	}
	blame{Error: r.problems}.unknown(key, "key", func() []string { return known }, "use one of "+strings.Join(known, ", "))
	return ""
}

func (r *reader) section(section field) []*declaration {
	entries := r.mapping(section.value, section.key.text, "one indented name: for each, with no dash", 0)
	if len(entries) > MaxPredicates {
		r.giveUp(section.key.line, "%d %s, and the limit is %d: keep those that you want learned", len(entries), section.key.text, MaxPredicates)
		return nil
	}
	var declarations []*declaration
	for _, entry := range entries {
		declarations = append(declarations, r.declaration(entry, Key(section.key.text)))
	}
	return declarations
}

func (r *reader) declaration(entry field, section string) *declaration {
	keys := categoryKeys
	if section == sectionRelations {
		keys = relationKeys
	}
	d := &declaration{name: word{Identifier(entry.key.text), entry.key.line}}
	for _, f := range r.mapping(entry.value, d.name.text, "indented keys such as seeds: [a, b]", 0) {
		r.fill(d, r.key(f.key, keys), f.value, section == sectionRelations)
	}
	return d
}

func (r *reader) fill(d *declaration, key string, value *yaml.Node, relation bool) {
	words := map[string]*word{"description": &d.description, "domain": &d.domain, "range": &d.target, "inverse": &d.inverse}
	lists := map[string]*[]word{"parent": &d.parents, "names": &d.names, "overlaps": &d.overlaps,
		"patterns": &d.patterns, "seeds": &d.seeds, "negatives": &d.negatives}
	flags := map[string]*bool{"functional": &d.functional, "inverse_functional": &d.inverseFunctional,
		"symmetric": &d.symmetric, "antisymmetric": &d.antisymmetric, "reflexive": &d.reflexive}
	switch {
	case relation && key == "seeds":
		d.seedPairs = r.pairs(value)
	case relation && key == "negatives":
		d.negativePairs = r.pairs(value)
	case words[key] != nil:
		*words[key] = r.word(value, key)
	case lists[key] != nil:
		*lists[key] = r.list(value, key)
	case flags[key] != nil:
		*flags[key] = r.flag(value, key)
	}
}
