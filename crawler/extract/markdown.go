package extract

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"go.yaml.in/yaml/v4"

	"nell/corpus"
	"nell/internal/bounded"
	"nell/internal/records"
)

var markdownParser = parser.New(parser.WithExtensions(
	extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(),
	extension.NewFootnoteParser(), extension.NewDefinitionListParser(),
))

// The HTML is only parsed, never shown, so raw HTML in the Markdown may stay.
var markdownRenderer = html.New(html.WithUnsafe(), html.WithExtensions(
	extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(),
	extension.NewFootnoteHTMLRenderer(), extension.NewDefinitionListHTMLRenderer(),
))

// maxMarks bounds the brackets and emphasis marks of a paragraph. The parser's
// time grows with their square, and its stack with their nesting.
const maxMarks = 5000

// maxFrontBytes is where front matter ends, and text between two rules begins.
const maxFrontBytes = 1 << 20

func checkMarkdown(body []byte) error {
	if err := checkParts(bytes.Count(body, []byte("\n")), "lines"); err != nil {
		return err
	}
	marks := 0
	for line := range bytes.Lines(body) {
		text := bytes.TrimLeft(line, ">-+*0123456789.) \t")
		opening := line[:len(line)-len(text)]
		blank := len(bytes.TrimSpace(text)) == 0
		if bytes.Count(opening, []byte(">")) > MaxNesting || !blank && len(opening) > 4*MaxNesting {
			return ErrTooDeep
		}
		// An item or a table's row begins anew.
		if blank || text[0] == '|' || bytes.HasSuffix(opening, []byte(" ")) && len(bytes.Trim(opening, "> \t")) > 0 {
			marks = 0
		}
		for _, c := range text {
			if c == '[' || c == '*' || c == '_' || c == '~' || c == '`' || c == '<' {
				marks++
			}
		}
		if marks > maxMarks {
			return fmt.Errorf("%w: a paragraph has over %d brackets and marks", bounded.ErrTooLarge, maxMarks)
		}
	}
	return nil
}

// Markdown reads CommonMark with GitHub's tables, and the title and date of YAML front matter.
func Markdown(in Input) (corpus.Document, error) {
	body, err := in.Decoded()
	if err != nil {
		return corpus.Document{}, err
	}
	body = records.UnixLines(body)
	if err := checkMarkdown(body); err != nil {
		return corpus.Document{}, err
	}
	var front struct{ Title, Date, Lang string }
	if first, rest, _ := bytes.Cut(bytes.TrimSpace(body), []byte("\n")); string(bytes.TrimSpace(first)) == "---" {
		if matter, rest, ok := bytes.Cut(rest, []byte("\n---")); ok && len(matter) <= maxFrontBytes && yaml.Unmarshal(matter, &front) == nil {
			body = rest
		}
	}
	var rendered bytes.Buffer
	if err := markdownRenderer.Render(&rendered, body, markdownParser.Parse(body)); err != nil {
		return corpus.Document{}, fmt.Errorf("parse Markdown: %w", err)
	}
	p, err := parsePage(in.URL, rendered.Bytes())
	if err != nil {
		return corpus.Document{}, err
	}
	p.title, p.lang, p.Meta["date"] = oneLine(front.Title), front.Lang, front.Date
	return p.Document()
}
