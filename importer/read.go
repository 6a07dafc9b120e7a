package importer

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"nell/crawler/extract"
	"nell/internal/bounded"
)

// Read parses a file, plain or packed with gzip or Zstandard. It keeps the faults
// of single rows for Plan, which reports them with its own. Any other fault of
// the content is an *Error.
func Read(r io.Reader, options Options) (*Batch, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	b := &Batch{options: options}
	switch data, err := bounded.ReadPacked(r, MaxBytes); {
	case errors.Is(err, bounded.ErrTooLarge):
		b.giveUp(origin{}, "%v: split it", err)
	case err != nil:
		b.giveUp(origin{}, "it cannot be read to its end: %v", err)
	default:
		b.read(data)
	}
	if len(b.statements)+len(b.claims)+len(b.problems) == 0 {
		b.giveUp(origin{}, "it holds no fact, seed or predicate: a table needs rows under the header subject, predicate, object")
	}
	if b.gaveUp {
		return nil, b.err(options.Name)
	}
	return b, nil
}

// How the formats begin.
var (
	xmlStart      = regexp.MustCompile(`^\s*<(\?xml|!--|!DOCTYPE|[\w:.-]+\s+[\w:.-]+\s*=)`)
	turtleStart   = regexp.MustCompile(`^(\s*#.*\n)*\s*(@prefix|@base|(?i:prefix)\s+\S*:\s*<|(?i:base)\s*<|(<\w+:[^\s>]*>|_:\S+)\s+(<|a\s))`)
	jsonStart     = regexp.MustCompile(`^\s*(\[\s*)?\{`)
	owlTextStart  = regexp.MustCompile(`^(\s*#.*\n)*\s*(Prefix|Ontology)\s*[(:]`)
	ontologyStart = regexp.MustCompile(`(?mi)^(categories|relations):\s*$`)
)

func (b *Batch) read(data []byte) {
	// The second is the container of Excel's old format and of any encrypted workbook.
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		b.readWorkbook(data)
		return
	}
	text, err := extract.Input{Body: data}.Decoded()
	if err != nil {
		b.giveUp(origin{}, "%v", err)
		return
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(b.options.Name), ".gz"), ".zst"))
	switch head := text[:min(len(text), 16<<10)]; {
	case extension == ".csv" || extension == ".tsv":
		b.readText(text)
	case xmlStart.Match(head):
		b.readRDF(text, parseRDFXML)
	case jsonStart.Match(head) || extension == ".jsonl":
		b.readJSON(text)
	case turtleStart.Match(head) || extension == ".ttl" || extension == ".nt" || extension == ".nq":
		b.readRDF(text, parseTurtle)
	case owlTextStart.Match(head):
		b.giveUp(origin{}, "this is OWL's functional or Manchester syntax: save it as Turtle or RDF/XML")
	case ontologyStart.Match(head):
		b.giveUp(origin{}, "this is an ontology file: give it with --ontology")
	default:
		b.readText(text)
	}
}
