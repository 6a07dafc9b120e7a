package conllu

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var sample = strings.ReplaceAll(`# newdoc id = tales
1-2;well-;_;_;_;_;_;_;_;_
1;well;_;ADV;_;_;3;advmod;_;SpaceAfter=No
2;-;_;PUNCT;_;_;1;punct;_;SpaceAfter=No
3;known;_;VERB;_;_;4;amod;_;_
3.1;are;_;_;_;_;_;_;_;_
4;tales;_;NOUN;_;_;0;root;_;_

1;Rain;_;NOUN;_;_;0;root;_;_
`, ";", "\t")

func mustRead(t *testing.T, file string) []Sentence {
	t.Helper()
	sentences, err := Read(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

func TestHyphenatedWordTakesItsHeadsPlace(t *testing.T) {
	sentences := mustRead(t, sample)
	if got := fmt.Sprint(Examples(sentences)[1:]); got != "[{[well-known tales] [ADJ NOUN] true} {[Rain] [NOUN] false}]" {
		t.Errorf("examples: %s", got)
	}
	if s := sentences[0].Hyphenated(); s.Document != "tales" || s.Words[0].Head != 1 || s.Words[0].Label != "amod" || s.Words[1].Head != -1 {
		t.Errorf("tree: %v", s)
	}
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, file := range map[string]string{
		"byte order mark": "\ufeff" + sample,
		"UTF-16":          wide,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(sample, "\n", "\r"),
		"padded rows":     strings.ReplaceAll(sample, "\n", "\t\t\n"),
		"no empty lines":  strings.ReplaceAll(sample, "\n\n", "\n"),
		"letter case":     strings.NewReplacer("NOUN", "noun", "root", "ROOT").Replace(sample),
	} {
		if got := mustRead(t, file); !reflect.DeepEqual(got, mustRead(t, sample)) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, file := range map[string]string{
		"no sentences":             "# text = Rain\n",
		"line 2 has 1 columns":     strings.ReplaceAll(sample, "\t", " "),
		`line 7: UPOS is "NN"`:     strings.ReplaceAll(sample, "NOUN", "NN"),
		`line 7: HEAD is "_"`:      strings.ReplaceAll(sample, "\t0\t", "\t_\t"),
		"line 5: DEPREL is empty":  strings.ReplaceAll(sample, "amod", "_"),
		`line 7: the ID is "5"`:    strings.ReplaceAll(sample, "4\ttales", "5\ttales"),
		"line 3: the heads form a": strings.Replace(sample, "0\troot", "1\tobj", 1),
		"word 4 is past its end":   strings.Replace(sample, "0\troot", "9\tobj", 1),
		"line 9 is not UTF-8":      strings.Replace(sample, "Rain", "R\xe9gen", 1),
	} {
		if _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWrittenTreesReadBack(t *testing.T) {
	var file strings.Builder
	if err := Write(&file, mustRead(t, sample)); err != nil {
		t.Fatal(err)
	}
	if got := mustRead(t, file.String()); len(got) != 2 || got[0].Words[2] != mustRead(t, sample)[0].Words[2] {
		t.Errorf("read back %v", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, file string) {
		sentences, err := Read(strings.NewReader(file))
		if err != nil {
			return
		}
		for _, s := range sentences {
			if err := s.Hyphenated().check(); err != nil {
				t.Errorf("with its hyphens joined, %v", err)
			}
		}
		var written strings.Builder
		if err := Write(&written, sentences); err != nil || len(mustRead(t, written.String())) != len(sentences) {
			t.Errorf("it was written as %q, %v", &written, err)
		}
	})
}
