package extractor

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nell/text/parse"
)

const (
	semevalFile = "1\t\"The <e1>smoke</e1> came from a \"big\" bush<e2>fire</e2>. It stank.\"\nCause-Effect(e2,e1)\nComment: not <e1>smog</e1>\n\n" +
		"2\t\"A <e1>café</e1> and a <e2>book shop</e2>.\"\nOther\nComment:\n"
	bratSource      = "Zoë left.\nZoë runs Yahoo! Japan from home.\n"
	bratAnnotations = "R1\tRuns Arg2:T2 Arg1:T1\t\nT1\tPerson 10 13\tZoë\nT2\tFirm 19 25;26 31\tYahoo! Japan\n#1\tAnnotatorNotes T1\tsure?\nA1\tNegated T1\n"
	docredFile      = `[{"title": "t", "sents": [["Zoë", "left"], ["She", "runs", "Acme"]], "labels": [{"h": 0, "t": 1, "r": "P169"}],
		"vertexSet": [[{"name": "Zoë", "sent_id": 0, "pos": [0, 1], "type": "PER"}, {"sent_id": 1, "pos": [0, 1]}], [{"sent_id": 1, "pos": [2, 3], "type": "ORG"}]]}]`
)

// readFiles writes some files, given as name and contents, and reads the first.
func readFiles(t *testing.T, files ...string) ([]Document, error) {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(filepath.Join(dir, files[0]), parse.English())
}

func spell(documents []Document) (s string) {
	for _, d := range documents {
		s += d.ID + ":"
		for _, e := range d.Entities {
			s += fmt.Sprintf(" [%s %s]", d.Spelling(e.Mentions[0]), e.Type)
		}
		for _, f := range d.Facts {
			s += fmt.Sprintf(" %d %s %d", f.Subject, f.Relation, f.Object)
		}
		s += "; "
	}
	return s
}

func TestEachFormatReadsAlikeHoweverItWasSaved(t *testing.T) {
	for name, resave := range map[string]func(string) string{
		"clean": func(s string) string { return s },
		"crlf":  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"cr":    func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"bom":   func(s string) string { return "\uFEFF" + s + "\n\n" },
		"utf-16": func(s string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
		},
	} {
		for want, files := range map[string][]string{
			"1: [smoke ] [fire ] 1 Cause-Effect 0; 2: [café ] [book shop ]; ": {"a.TXT", resave(semevalFile)},
			"a: [Zoë Person] [Yahoo ! Japan Firm] 0 Runs 1; ":                 {"a.ann", resave(bratAnnotations), "a.txt", resave(bratSource)},
			"t: [Zoë PER] [Acme ORG] 0 P169 1; ":                              {"a.json", resave(docredFile)},
		} {
			if documents, err := readFiles(t, files...); err != nil || spell(documents) != want {
				t.Errorf("%s %s: got %q, %v; want %q", name, files[0], spell(documents), err, want)
			}
		}
	}
}

func TestAccentsAndNumbersMayBeRespelt(t *testing.T) {
	for want, files := range map[string][]string{
		"a: [Zoë Person] [Yahoo ! Japan Firm] 0 Runs 1; ": {"a.ann", bratAnnotations, "a.txt", strings.ReplaceAll(bratSource, "ë", "e\u0308")},
		"t: [Zoë PER] [Acme ORG] 0 P169 1; ":              {"a.json", strings.NewReplacer("[2, 3]", "[2.0, 3.0]", `"t": 1`, `"t": "1"`).Replace(docredFile)},
	} {
		if documents, err := readFiles(t, files...); err != nil || spell(documents) != want {
			t.Errorf("got %q, %v; want %q", spell(documents), err, want)
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	edit := func(s, old, with string) string { return strings.Replace(s, old, with, 1) }
	for want, files := range map[string][]string{
		`line 2: "Cause-Effect" is no label`: {"a", edit(semevalFile, "(e2,e1)", "")},
		"line 5: a sentence needs":           {"a", edit(semevalFile, "shop</e2>", "shop")},
		"sentence 2 has no label":            {"a", edit(semevalFile, "Other", "")},
		"line 2: the text does not have":     {"a.ann", bratAnnotations, "a.txt", "Title\n" + bratSource},
		"line 1: there is no entity T9":      {"a.ann", edit(bratAnnotations, ":T2", ":T9"), "a.txt", bratSource},
		"not in brat's format":               {"a.ann", "T1,Person,0,3", "a.txt", bratSource},
		".txt file is missing":               {"a.ann", bratAnnotations},
		"entities 0 and 7":                   {"a", edit(docredFile, `"t": 1`, `"t": 7`)},
		"found 2.5 where a whole":            {"a", edit(docredFile, "[2, 3]", "[2.5, 3]")},
		`a label needs "h"`:                  {"a", edit(docredFile, `"h"`, `"head"`)},
		"words [2, 4)":                       {"a", edit(docredFile, "[2, 3]", "[2, 4]")},
		"cut short":                          {"a", strings.TrimSuffix(docredFile, "]")},
		`needs "sents"`:                      {"a", `{"token": ["a"]}`},
		"not brat's, SemEval's or DocRED's":  {"a.txt", "[1] Just words."},
	} {
		if _, err := readFiles(t, files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDocREDIsWrittenAsItIsRead(t *testing.T) {
	var file bytes.Buffer
	want := stories(0, 2)
	if err := WriteDocRED(&file, want); err != nil {
		t.Fatal(err)
	}
	if got := must(ReadDocRED(file.Bytes())); spell(got) != spell(want) || !reflect.DeepEqual(got[1].Sentences, want[1].Sentences) {
		t.Errorf("got %s", spell(got))
	}
}

func TestASentenceAboutCommentsIsNoComment(t *testing.T) {
	documents, err := readFiles(t, "a", "Comments on the <e1>plan</e1> came from <e2>voters</e2>.\nThe <e1>lid</e1> of the <e2>jar</e2>.\n")
	if want := "1: [plan ] [voters ]; 2: [lid ] [jar ]; "; err != nil || spell(documents) != want {
		t.Errorf("got %q, %v; want %q", spell(documents), err, want)
	}
}

func TestBratOffsetsMayCountAByteOrderMark(t *testing.T) {
	documents, err := readFiles(t, "a.ann", "T1\tPerson 1 4\tZoë\n", "a.txt", "\uFEFF"+bratSource)
	if want := "a: [Zoë Person]; "; err != nil || spell(documents) != want {
		t.Errorf("got %q, %v; want %q", spell(documents), err, want)
	}
}
