package reader

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/internal/records"
	"nell/ontology"
)

// The most that a file of examples may hold.
const (
	MaxExamples     = 200_000
	maxExampleBytes = 64 << 10
	maxFileBytes    = 1 << 30
)

var undecorated = strings.NewReplacer("_", " ", `"`, "")

// FactOf reads a triple whose names may be written as DBpedia's are: with
// underscores, and a value in quotation marks.
func FactOf(triple [3]string) Fact {
	clean := func(name string) string {
		return ontology.CleanName(undecorated.Replace(name))
	}
	return Fact{clean(triple[0]), ontology.Identifier(triple[1]), clean(triple[2])}
}

// ReadExamples reads JSON Lines of the form {"text": "...", "triples": [["subject", "predicate", "object"]]}.
// They may stand in a list, and be packed with gzip or Zstandard.
func ReadExamples(r io.Reader) (examples []Example, err error) {
	const form = `write it as {"text": "...", "triples": [["subject", "predicate", "object"]]}`
	data, err := bounded.ReadPacked(r, maxFileBytes)
	if err == nil {
		data, err = extract.Input{Body: data}.Decoded()
	}
	if err != nil {
		return nil, err
	}
	for record, err := range records.JSON[struct {
		Text    string
		Triples [][]string
	}](data) {
		written, number := record.Value, record.Line
		switch {
		case err != nil:
			return nil, fmt.Errorf("line %d is no example (%w): %s", number, err, form)
		case strings.TrimSpace(written.Text) == "":
			return nil, fmt.Errorf("line %d has no text: %s", number, form)
		case len(written.Text) > maxExampleBytes:
			return nil, fmt.Errorf("the text of line %d may have at most %d KiB: split it", number, maxExampleBytes>>10)
		}
		e := Example{Text: written.Text}
		for _, triple := range written.Triples {
			if len(triple) != 3 || slices.ContainsFunc(triple, func(name string) bool { return strings.Trim(name, `_" `) == "" }) {
				return nil, fmt.Errorf("line %d has a triple that is not three names: %s", number, form)
			}
			e.Facts = append(e.Facts, FactOf([3]string(triple)))
		}
		if examples = append(examples, e); len(examples) > MaxExamples {
			return nil, fmt.Errorf("there are more than %d examples: train on a sample", MaxExamples)
		}
	}
	return examples, nil
}
