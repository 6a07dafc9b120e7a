package importer

import (
	"slices"
	"strings"

	"nell/internal/sheet"
	"nell/kb"
	"nell/kb/export"
)

func (t *table) readFacts() {
	if t.statesSchema() {
		t.readSchema()
		return
	}
	first, past := len(t.statements), 0
	for _, row := range t.rows {
		if t.gaveUp || !t.complete(row, "subject", "predicate", "object") {
			continue
		}
		if strings.EqualFold(t.cell(row, "past"), "true") {
			past++
			continue
		}
		s := statement{origin: t.at(row), role: t.labelled(row, Facts),
			subject: t.cell(row, "subject"), predicate: t.cell(row, "predicate"), object: t.cell(row, "object"),
			kind: kb.Kind(t.cell(row, "objectkind"))}
		if t.has("objectkind") && !t.verbatim {
			s.subject, s.predicate, s.object = export.Unguard(s.subject), export.Unguard(s.predicate), export.Unguard(s.object)
		}
		if strings.EqualFold(t.cell(row, "promoted"), "false") {
			s.role = Candidates
		}
		if s.role == Candidates || t.options.As == Candidates {
			s.evidence = t.proposal(s.origin, "", t.cell(row, "confidence"), kb.Witness{Quote: t.cell(row, "quote"), URL: t.cell(row, "url")})
		}
		t.add(s)
	}
	if past > 0 {
		t.note(origin{sheet: t.sheet}, "rows marked past are left out, since an import states what holds now: %d", past)
	}
	if t.has("confidence") && t.options.As == "" && !t.has("promoted") {
		t.note(origin{sheet: t.sheet}, "the rows are trusted whatever their confidence; to have them weighed, import the file as candidates")
	}
	t.settleValues(t.statements[first:])
}

// settleValues reads the numbers and dates that could mean two things as the rest
// of their table writes them.
func (t *table) settleValues(statements []statement) {
	for i := range statements {
		t.habits.Observe(statements[i].object)
	}
	for i := range statements {
		s := &statements[i]
		s.value, s.doubt = t.habits.Settle(s.object)
	}
}

// The published tables below are NELL's own, which are known by their exact headers.

func (t *table) readCategorySeeds() {
	published := slices.Equal(t.header, []string{"category", "phrase", "label"})
	for _, row := range t.rows {
		if t.complete(row, "category", "seed") {
			t.addSeed(row, published, t.cell(row, "seed"), kb.IsA, t.cell(row, "category"))
		}
	}
}

func (t *table) readRelationSeeds() {
	published, first := slices.Equal(t.header, []string{"relation", "arg1", "arg2", "label"}), len(t.statements)
	for _, row := range t.rows {
		if t.complete(row, "relation", "arg1", "arg2") {
			t.addSeed(row, published, t.cell(row, "arg1"), t.cell(row, "relation"), t.cell(row, "arg2"))
		}
	}
	t.settleValues(t.statements[first:])
}

func (t *table) addSeed(row sheet.Row, published bool, subject, predicate, object string) {
	s := statement{origin: t.at(row), role: t.labelled(row, Seeds), subject: subject, predicate: predicate, object: object}
	if published {
		s = s.fromNELL()
	}
	t.add(s)
}

func (t *table) readPatterns() {
	for _, row := range t.rows {
		if t.complete(row, "predicate", "pattern") {
			at := t.at(row)
			at.lenient = slices.Equal(t.header, []string{"kind", "predicate", "pattern"})
			t.claim(at, t.cell(row, "predicate"), "patterns", t.cell(row, "pattern"))
		}
	}
}
