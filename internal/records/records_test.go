package records

import (
	"fmt"
	"testing"
)

func read(text string) (got string) {
	for r, err := range JSON[struct{ A int }]([]byte(text)) {
		if err != nil {
			return got + fmt.Sprintf("line %d: %v", r.Line, err)
		}
		got += fmt.Sprintf("%d@%d ", r.Value.A, r.Line)
	}
	return got
}

func TestJSONAsItIsSaved(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "",
		"{\"a\":1}\r\r{\"a\":2}\r":            "1@1 2@3 ",
		"[\r\n {\n\"a\":1},\n {\"a\":2}\n]\n": "1@2 2@4 ",
		"[{\"a\":1}\n":                        "1@1 line 2: the list is cut short",
		"[{\"a\":1},\n":                       "1@1 line 2: the list is cut short",
		"[{\"a\":1},\n{\"a\"":                 "1@1 line 2: it is cut short",
		"[":                                   "line 1: the list is cut short",
		"{\"a\":1}\n{\"a\":":                  "1@1 line 2: it is cut short",
		"[]\n]":                               "line 2: something else follows the JSON",
		"\n{\"A\":\"x\"}":                     "line 2: a JSON string cannot stand for A",
	} {
		if got := read(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte("[\r\n {\n\"a\":1},\n 2\n]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		line, failed := 1, false
		for r, err := range JSON[any](text) {
			if r.Line < line || r.Line > 1+len(text) || failed {
				t.Fatalf("%+v follows line %d", r, line)
			}
			line, failed = r.Line, err != nil
		}
	})
}
