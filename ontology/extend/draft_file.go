package extend

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nell/corpus"
	"nell/ontology"
)

// Draft is an ontology file in the making.
type Draft struct {
	text     []byte
	Ontology *ontology.Ontology
	// notes are the comments above each predicate.
	notes map[string][]string
}

const draftName = "the draft"

// NewDraft declares the categories of DraftCategories.
func NewDraft(categories []Proposal) (*Draft, error) {
	d := &Draft{notes: map[string][]string{}}
	return d, d.declare(categories...)
}

func (d *Draft) declare(proposals ...Proposal) error {
	e, err := ontology.NewEditor(draftName, d.text)
	if err != nil {
		return err
	}
	for _, p := range proposals {
		if slices.Equal(p.Names, []string{strings.ReplaceAll(p.Name, "_", " ")}) {
			p.Names = nil // the default
		}
		Declare(e, &p)
	}
	text, o, err := e.Result()
	if err != nil {
		return err
	}
	d.text, d.Ontology = text, o
	for _, p := range proposals {
		d.notes[p.Name] = []string{p.Reason}
		if len(p.Evidence) > 0 {
			d.notes[p.Name] = append(d.notes[p.Name], "For example: "+excerpt(p.Evidence[0].Quote))
		}
	}
	return nil
}

// minDraftRelationScore leaves out the relations that rest on a handful of sentences.
const minDraftRelationScore = 0.1

// AddRelations declares at most limit of some proposals, best first. It passes
// over one whose name is taken, or that the file would refuse.
func (d *Draft) AddRelations(proposals []Proposal, limit int) {
	for _, p := range proposals {
		if len(d.Ontology.Relations) < limit && p.Score >= minDraftRelationScore && d.notes[p.Name] == nil {
			_ = d.declare(p) // a failure changes nothing
		}
	}
}

// NoteYield records what a pass has learned with the draft's categories.
func (d *Draft) NoteYield(known Input) {
	for i, c := range known.Ontology.Categories {
		seeds := known.Corpus.FindAll(c.Seeds)
		learned := slices.DeleteFunc(slices.Clone(known.Members[i]), func(name corpus.Name) bool { return slices.Contains(seeds, name) })
		note := "A trial run learned no more members. More documents or more seeds would help."
		if len(learned) > 0 {
			var some []string
			for _, name := range corpus.Spread(learned, 4) {
				some = append(some, known.Corpus.Text(name))
			}
			if len(some) < len(learned) {
				some = append(some, "…")
			}
			note = fmt.Sprintf("A trial run learned %d more: %s", len(learned), strings.Join(some, "; "))
		}
		d.notes[c.Name] = append(d.notes[c.Name], note)
	}
}

const draftHeader = `# An ontology drafted by "nell discover" from %d documents.
# Read it before you learn with it: delete what you do not need, rename what is
# badly named, and replace any seed that is wrong or means two things.
# Categories exclude each other, unless one is under the other or they overlap.
`

// File returns the draft with its comments.
func (d *Draft) File(documents int) []byte {
	var file bytes.Buffer
	fmt.Fprintf(&file, draftHeader, documents)
	for line := range strings.Lines(string(d.text)) {
		key, _, _ := strings.Cut(strings.TrimPrefix(line, "  "), ":")
		if !strings.HasPrefix(line, " ") {
			file.WriteString("\n")
		} else if notes := d.notes[strings.Trim(key, `"'`)]; notes != nil {
			file.WriteString("\n")
			for _, note := range notes {
				writeComment(&file, note)
			}
		}
		file.WriteString(line)
	}
	return file.Bytes()
}

const commentWidth = 100

// writeComment wraps a note, and drops whatever could end a comment or break the file.
func writeComment(file *bytes.Buffer, note string) {
	line := "  #"
	for word := range strings.FieldsFuncSeq(note, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }) {
		if len(line)+len(word) >= commentWidth && line != "  #" {
			file.WriteString(line + "\n")
			line = "  #"
		}
		line += " " + strings.ToValidUTF8(word, "")
	}
	file.WriteString(line + "\n")
}

func excerpt(quote string) string {
	if runes := []rune(quote); len(runes) > 180 {
		return string(runes[:180]) + "…"
	}
	return quote
}
