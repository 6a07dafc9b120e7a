package crawler

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"nell/crawler/extract"
)

// objectsOf returns each object or error after its line, read through a buffer of that size.
func objectsOf(r io.Reader, buffer int) (found []string) {
	for objects := (objectReader{r: bufio.NewReaderSize(r, buffer)}); ; {
		object, line, err := objects.next()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			object = []byte(err.Error())
		}
		found = append(found, fmt.Sprintf("%d %s", line, object))
	}
}

func TestABrokenObjectEndsWhereTheNextBegins(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":\"b\n{}":                         `1 {"a":"b|2 {}`,
		"{\"a\":\"b\\\r\n\r\n{}":                 `1 {"a":"b\|3 {}`,
		"{\"a\":[{\"b\":\r{}":                    `1 {"a":[{"b":|2 {}`,
		"[\n {\n  \"a\":\n  {},\n {\n }\n]":      `2 { "a": {},|5 { }`,
		"oops {}\n{\"a\":\"\\\\\"}, {\"\\\"}\"}": `1 oops {}|2 {"a":"\\"}|2 {"\"}"}`,
		"{}\n{\"a\":\n":                          `1 {}|2 {"a":`,
		"{}\n{\n\"a\":\n":                        "1 {}|2 unexpected EOF",
		"{}\n{\"a\":":                            "1 {}|2 unexpected EOF",
	} {
		if got := strings.Join(objectsOf(strings.NewReader(text), 16), "|"); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestOnlyAnObjectHasALimitAndNotItsLine(t *testing.T) {
	got := objectsOf(strings.NewReader(`[{}, {"a":"`+strings.Repeat("x", extract.MaxBytes)+`"}, {}]`), 1<<16)
	if fmt.Sprint(got) != "[1 {} 1 too large: it is over the limit of 64 MiB 1 {}]" {
		t.Errorf("got %.80q", got)
	}
}

// FuzzObjects finds any valid object whole, in each layout that encoding/json can give it.
func FuzzObjects(f *testing.F) {
	f.Add(`{"a":["}",{"b":"\"\\"}],"c":{}}`, uint8(2))
	f.Fuzz(func(t *testing.T, text string, indent uint8) {
		objectsOf(strings.NewReader(text), 16)
		var object, list bytes.Buffer
		if json.Compact(&object, []byte(text)) != nil || object.Bytes()[0] != '{' {
			return
		}
		if list.WriteString("[" + object.String() + "," + object.String() + "]"); indent > 0 {
			flat := bytes.Clone(list.Bytes())
			list.Reset()
			check(t, json.Indent(&list, flat, "", strings.Repeat(" ", int(indent)%8+1)))
		}
		found := objectsOf(&list, 16)
		for _, f := range found {
			var got bytes.Buffer
			if _, f, _ = strings.Cut(f, " "); json.Compact(&got, []byte(f)) != nil || got.String() != object.String() {
				t.Errorf("got %s", f)
			}
		}
		if len(found) != 2 {
			t.Errorf("got %q", found)
		}
	})
}

func TestAFileOfSomethingElseIsGivenUp(t *testing.T) {
	lines := strings.Repeat("{\n", maxBroken)
	got := readFile(t, "a.json", []byte(lines+"{}\n"+lines+lines))
	if last := got[len(got)-1]; len(got) != 2*maxBroken+2 || !strings.Contains(last.Reason, "10000 lines in a row") {
		t.Errorf("%d results, the last %+v", len(got), last)
	}
}
