package ontology

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nell/internal/records"
)

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// slips are the usual causes of a syntax error that are hard to see.
var slips = []struct {
	pattern *regexp.Regexp
	remedy  string
}{
	{regexp.MustCompile("(?m)^```"), "remove the lines of ``` round the file"},
	{regexp.MustCompile(`(?m)^ *\t\s*[^#\s]`), "this line is indented by a tab: use spaces"},
	{regexp.MustCompile(`(?m)^[ \w-]*:?\x{a0}`), "this line has a no-break space, as text from a web page does: type a plain space"},
}

// diagnose returns the likeliest place and remedy of a syntax error.
func diagnose(data []byte, line int, message string) (int, string) {
	if strings.Contains(message, "UTF-") || strings.Contains(message, "control characters") {
		return line, "save the file as UTF-8 text"
	}
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return 1 + bytes.Count(data[:at[0]], []byte("\n")), slip.remedy
		}
	}
	return line, "from this line on, check that brackets close, that indentation is by spaces, and that text with any of : # ? [ ] { } is in quotes"
}

// linesOf cuts a file into lines, up to as many as it may have values.
func linesOf(data []byte) [][]byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // the parser reports a bad encoding
	return bytes.SplitN(records.UnixLines(data), []byte("\n"), maxValues)
}

// runsOn reports whether n is text without quotes that goes on below its first line.
// That is what YAML makes of a list that lacks its hyphens, or the spaces after them.
func (r *reader) runsOn(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode || n.Style != 0 || n.Line < 1 || n.Line > len(r.lines) || len(n.Value) > MaxNameBytes {
		return false
	}
	line := bytes.TrimRight(r.lines[n.Line-1], " \t")
	for end := range len(n.Value) {
		if n.Value[end] == ' ' && bytes.HasSuffix(line, []byte(n.Value[:end])) {
			return !bytes.Contains(line, []byte(n.Value))
		}
	}
	return false
}

// document returns the file's one YAML document, or nil if it is empty or bad.
func (r *reader) document(data []byte) *yaml.Node {
	if len(data) > MaxBytes {
		r.giveUp(0, "larger than %d MiB: keep a few dozen seeds for each predicate, and load the rest with nell import", MaxBytes>>20)
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			parts := syntaxError.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(parts[1]) // 0 if there is none
			line, remedy := diagnose(data, line, parts[2])
			r.giveUp(line, "not valid YAML (%s): %s", parts[2], remedy)
			return nil
		case isNull(doc.Content[0]):
		case root != nil:
			r.giveUp(doc.Line, "a second YAML document starts here: remove the --- and join the two")
			return nil
		default:
			root = &doc
		}
	}
}
