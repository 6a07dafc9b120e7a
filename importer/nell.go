package importer

// The files of the Never-Ending Language Learner, of CMU's Read the Web project:
// its two sheets, which were edited by hand, and its exports of beliefs.

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"nell/internal/sheet"
	"nell/kb"
)

const (
	nellSheetColumns    = "generalizations humanformat description seedinstances knownnegatives seedextractionpatterns"
	nellCategoryColumns = " mutexexceptions"
	nellRelationColumns = " inverse antireflexive antisymmetric nrofvalues nrofinversevalues"
	nellExportColumns   = "entityliteralstrings valueliteralstrings bestentityliteralstring bestvalueliteralstring"
)

var (
	straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)
	// A list's items are in quotes, or else single words.
	listItem    = regexp.MustCompile(`"[^"]*"|[^\s,"]+`)
	listedPair  = regexp.MustCompile(`\{[^{}]*\}`)
	wellMade    = regexp.MustCompile(`^\{\s*"([^"]+)"[\s,]*"([^"]+)"\s*\}$`)
	highlighted = regexp.MustCompile(`\{([^{}]+)\}`)

	spacedMark     = regexp.MustCompile(` ([.,!?;:])( |$)`)
	spacedInitials = regexp.MustCompile(`\b[A-Z]( \. [A-Z]\b)+ \.`)
	spacedGenitive = regexp.MustCompile(` ' ?s\b`)
)

func listed(cell string) (items []string) {
	for _, item := range listItem.FindAllString(straightQuotes.Replace(cell), -1) {
		if item = strings.Trim(item, `" `); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// untokenized writes a name as people do: "George W . Bush" has NELL's tokens.
func untokenized(name string) string {
	name = spacedInitials.ReplaceAllStringFunc(strings.ReplaceAll(name, "_", " "), func(s string) string { return strings.ReplaceAll(s, " ", "") })
	for range 2 { // two marks in a row share a space
		name = spacedMark.ReplaceAllString(name, "$1$2")
	}
	return spacedGenitive.ReplaceAllString(name, "'s")
}

func (s statement) fromNELL() statement {
	if s.lenient, s.subject = true, untokenized(s.subject); s.predicate != kb.IsA {
		s.object = untokenized(s.object)
	}
	return s
}

func predicateName(concept string) string {
	return unescaped(strings.TrimPrefix(strings.TrimPrefix(concept, "candidate:"), "concept:"))
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// declare takes what a row of either sheet says, and returns its predicate.
func (t *table) declare(row sheet.Row, column, kind string) (at origin, name string) {
	at, name = t.at(row), predicateName(t.cell(row, column))
	at.lenient = true
	t.claim(at, name, kind, "")
	t.claim(at, name, "description", t.cell(row, "description"))
	for parent := range strings.FieldsSeq(t.cell(row, "generalizations")) {
		t.claim(at, name, "parent", predicateName(parent))
	}
	patterns := []string{t.cell(row, "seedextractionpatterns")}
	if strings.ContainsAny(patterns[0], `"“”`) {
		patterns = listed(patterns[0])
	}
	for _, pattern := range patterns {
		t.claim(at, name, "patterns", pattern)
	}
	return at, name
}

// keyWords returns the words in braces of "%s is a kind of {room}".
func (t *table) keyWords(row sheet.Row) string {
	if match := highlighted.FindStringSubmatch(t.cell(row, "humanformat")); match != nil {
		return match[1]
	}
	return ""
}

// examples gives each of a sheet's two columns of examples with its role.
var examples = []struct {
	column string
	role   Role
}{{"seedinstances", Seeds}, {"knownnegatives", negatives}}

func (t *table) readCategorySheet() {
	for _, row := range t.rows {
		if !t.complete(row, "categoryname") {
			continue
		}
		at, name := t.declare(row, "categoryname", isCategory)
		t.claim(at, name, "names", spokenName(name))
		// Longer ones describe the category, and are not what text calls its members.
		if noun := t.keyWords(row); len(strings.Fields(noun)) <= 2 {
			t.claim(at, name, "names", strings.ToLower(noun))
		}
		for other := range strings.FieldsSeq(t.cell(row, "mutexexceptions")) {
			t.claim(at, name, "overlaps", predicateName(other))
		}
		for _, e := range examples {
			for _, seed := range listed(t.cell(row, e.column)) {
				t.add(statement{origin: at, role: e.role, subject: seed, predicate: kb.IsA, object: name}.fromNELL())
			}
		}
	}
}

func (t *table) readRelationSheet() {
	for _, row := range t.rows {
		if !t.complete(row, "relationname", "domain", "range") {
			continue
		}
		at, name := t.declare(row, "relationname", isRelation)
		t.claim(at, name, "names", cmp.Or(t.keyWords(row), spokenName(name)))
		t.claim(at, name, "inverse", predicateName(t.cell(row, "inverse")))
		// Without its categories a relation is worthless, so their lack is an error.
		t.claim(t.at(row), name, "domain", predicateName(t.cell(row, "domain")))
		t.claim(t.at(row), name, "range", predicateName(t.cell(row, "range")))
		for _, flag := range [][3]string{{"functional", "nrofvalues", "1"}, {"inverse_functional", "nrofinversevalues", "1"},
			{"antisymmetric", "antisymmetric", "true"}, {"reflexive", "antireflexive", "false"}} {
			if strings.EqualFold(t.cell(row, flag[1]), flag[2]) {
				t.claim(at, name, flag[0], "true")
			}
		}
		for _, e := range examples {
			t.addPairs(statement{origin: at, role: e.role, predicate: name}, straightQuotes.Replace(t.cell(row, e.column)))
		}
	}
}

func (t *table) addPairs(s statement, cell string) {
	for _, pair := range listedPair.FindAllString(cell, -1) {
		if match := wellMade.FindStringSubmatch(pair); match == nil {
			t.fault(s.origin, "%s is not a pair of names in quotes", pair)
		} else {
			s.subject, s.object = match[1], match[2]
			t.add(s.fromNELL())
		}
	}
	if rest := strings.Trim(listedPair.ReplaceAllString(cell, ""), " ,{}"); rest != "" {
		t.fault(s.origin, "%s is not a pair in braces", rest)
	}
}

func (t *table) readNELLExport() {
	candidates := slices.Contains(t.header, "candidateprobability")
	for _, row := range t.rows {
		if t.gaveUp || !t.complete(row, "entity", "relation", "value") {
			continue
		}
		s := statement{origin: t.at(row), role: Facts, predicate: predicateName(t.cell(row, "relation")), subject: t.conceptName(row, "entity")}
		if value := t.cell(row, "value"); s.predicate == "generalizations" {
			s.predicate, s.object = kb.IsA, predicateName(value)
		} else if strings.HasPrefix(value, "concept:") {
			s.object, s.kind = t.conceptName(row, "value"), kb.KindEntity
		} else {
			s.object, s.kind = value, kb.KindText
		}
		if candidates {
			s.role = Candidates
		}
		if candidates || t.options.As == Candidates {
			// A candidate has a probability from each component, and they sort as text.
			scores := strings.Split(strings.Trim(t.cell(row, "probability"), "[]"), ", ")
			s.evidence = t.proposal(s.origin, "nell", slices.Max(scores))
		}
		t.add(s)
	}
	if !candidates && t.options.As == "" {
		t.note(origin{sheet: t.sheet}, "the rows are trusted, though a program made them; to have them weighed, import the file as candidates")
	}
}

// conceptName returns the best spelling of concept:ceo:leslie_wexner. NELL's own
// choice may come from a URL, as "Leslie-Wexner" does, where text has spaces.
func (t *table) conceptName(row sheet.Row, column string) string {
	best := t.cell(row, "best"+column+"literalstring")
	if best == "" {
		parts := strings.SplitN(t.cell(row, column), ":", 3)
		if parts[0] != "concept" {
			return t.cell(row, column)
		}
		return unescaped(strings.ReplaceAll(parts[len(parts)-1], "_", " "))
	}
	spaced := strings.ReplaceAll(strings.ReplaceAll(best, "-", " "), "_", " ")
	if strings.Contains(t.cell(row, column+"literalstrings"), `"`+spaced+`"`) {
		return spaced
	}
	return best
}
