package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nell/daemon"
	"nell/reader"
	"nell/reader/openie"
)

type readCommand struct {
	Input    []string `arg:"" name:"text|file|url" help:"The text itself, a file, a URL, or - for standard input."`
	Title    string   `placeholder:"NAME" help:"What the text is about, if it does not say."`
	Pipeline string   `xor:"components" placeholder:"COMPONENTS" help:"Use these components, and choose only the rest. 'nell reader list' names them."`
	Only     string   `xor:"components" placeholder:"COMPONENT" help:"Run this component alone, and show what it finds."`
	Accept   bool     `xor:"mode" help:"Believe the new statements, as verdicts."`
	CSV      bool     `xor:"mode,format" name:"csv" help:"Write every triple in the text's own words, as CSV."`
	JSON     bool     `xor:"format" help:"Print JSON."`
	Output   string   `short:"o" placeholder:"FILE" help:"Write here, whole or not at all."`
	// File is Input, if that names one.
	File string `kong:"-"`
}

func (*readCommand) Help() string {
	return `It answers each statement: I knew that; I did not know that, and accept it; or I disagree, because ...
Nothing is stored without --accept.

Examples:

	nell read "Lyon is a city in France. It is the capital of Spain."
	nell read --accept notes.docx
	nell read https://en.wikipedia.org/wiki/Lyon
	nell read --csv book.txt -o book.csv
	nell read --only sieve "Rembrandt painted The Night Watch. It was painted in 1642."`
}

var likeAPath = regexp.MustCompile(`^\S*/\S*$|^[^.!?]+(\.[a-z][a-z0-9]{1,7})+$`)

func (c *readCommand) Validate() error {
	if len(c.Input) == 0 || daemon.IsURL(c.Input[0]) && len(c.Input) == 1 {
		return nil
	}
	info, err := os.Stat(c.Input[0])
	isFile := err == nil && !info.IsDir()
	switch {
	case len(c.Input) > 1 && (isFile || daemon.IsURL(c.Input[0])):
		return errors.New("give one file or URL at a time")
	case len(c.Input) > 1:
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder: name a file in it, or learn from it with `nell learn`", c.Input[0])
	case isFile || c.Input[0] == "-" || likeAPath.MatchString(c.Input[0]):
		c.File = c.Input[0]
	}
	return nil
}

func (c *readCommand) inputFile() string  { return c.File }
func (c *readCommand) outputFile() string { return c.Output }

// runHere lets a text be read before there is any knowledge base, against the
// built-in ontology in a folder that is thrown away.
func (c *readCommand) runHere(ctx context.Context, g *globals, streams console) error {
	err := dispatch(ctx, g, "nell read", c, streams)
	if usual, _ := filepath.Abs(defaultData); !errors.Is(err, daemon.ErrNoData) || g.Data != usual || c.Accept {
		return err
	}
	dir, err := os.MkdirTemp("", "nell-read-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	empty, err := daemon.Open(daemon.Options{Dir: dir, Create: true})
	if err == nil {
		err = empty.Close()
	}
	if err != nil {
		return err
	}
	if !c.CSV {
		fmt.Fprintf(streams.err, "There is no knowledge base in %s, so I know only the built-in seeds.\n", defaultData)
	}
	return dispatch(ctx, &globals{Data: dir}, "nell read", c, streams)
}

func (c *readCommand) execute(ctx context.Context, s *session) error {
	request := daemon.ReadRequest{Title: c.Title, Pipeline: c.Pipeline, Only: c.Only, Accept: c.Accept, Named: true}
	switch input := strings.Join(c.Input, " "); {
	case c.File == "-":
		request.File, request.Name = s.in, "stdin"
	case c.File != "":
		request.File, request.Name = s.in, filepath.Base(c.File)
	case daemon.IsURL(input) && !strings.Contains(input, " "):
		request.URL = input
	default:
		request.Text = input
	}
	if c.CSV {
		return s.daemon.WriteTriples(ctx, request, s.out)
	}
	reading, err := s.daemon.Understand(ctx, request)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(reading)
	}
	out := bufio.NewWriter(s.out)
	if alone, _ := reader.ParsePipeline(c.Only); c.Only != "" && alone.Extractors+alone.Relations == "" {
		printMentions(out, reading)
	} else {
		printSentences(out, reading)
	}
	if c.Only == "" {
		c.printSummary(out, reading)
	}
	return out.Flush()
}

func printMentions(out io.Writer, reading *daemon.Reading) {
	table := newTable(out)
	table.row("BYTES", "MENTION", "STANDS FOR")
	for _, m := range reading.Mentions {
		table.row(fmt.Sprintf("%d-%d", m.Span[0], m.Span[1]), m.Text, m.Name)
	}
	_ = table.Flush() // the buffer keeps the error
}

// printSentences lists each sentence with its statements, and then with the
// triples for which the ontology has no predicate.
func printSentences(out io.Writer, reading *daemon.Reading) {
	lines := map[reader.Span][]string{}
	var sentences []reader.Span
	add := func(sentence reader.Span, line string) {
		if lines[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		lines[sentence] = append(lines[sentence], line)
	}
	for _, s := range reading.Statements {
		add(s.Sentence, s.Fact.String()+": "+s.Answer)
	}
	for _, t := range reading.Unlinked() {
		line := "(" + strings.Join(append([]string{t.Subject, t.Relation, t.Object}, t.Details...), "; ") + ")"
		if t.Mood != openie.Asserted {
			line += " " + string(t.Mood)
		}
		add(t.Sentence, line)
	}
	slices.SortFunc(sentences, func(a, b reader.Span) int { return a[0] - b[0] })
	for _, sentence := range sentences {
		fmt.Fprintln(out, plain(sentence.In(reading.Text)))
		for _, line := range lines[sentence] {
			fmt.Fprintln(out, "  "+plain(line))
		}
		fmt.Fprintln(out)
	}
}

func (c *readCommand) printSummary(out io.Writer, reading *daemon.Reading) {
	n := reading.Stances()
	fmt.Fprintf(out, "%s: %d known, %d new, %d disputed, %d left open.", count(len(reading.Statements), "statement"),
		n[daemon.StanceKnown], n[daemon.StanceNew], n[daemon.StanceDisagree], n[daemon.StanceNone])
	if unlinked := len(reading.Unlinked()); unlinked > 0 {
		fmt.Fprintf(out, " In brackets: %s that no predicate fits.", count(unlinked, "triple"))
	}
	fmt.Fprintf(out, "\nPipeline: %s\n", strings.Join(reading.Pipelines, "; "))
	if reading.Encoder != "" {
		fmt.Fprintf(out, "Encoder: %s\n", reading.Encoder)
		if reading.EncodedBytes < len(reading.Text) {
			fmt.Fprintf(out, "The encoder read the first %d KiB, and the pipeline alone the rest.\n", reading.EncodedBytes>>10)
		}
	}
	switch {
	case reading.Verdicts != nil:
		fmt.Fprintf(out, "Stored %s. To take that back: nell undo %s\n", count(len(reading.Verdicts), "new belief"),
			strings.Trim(fmt.Sprint(reading.Verdicts), "[]"))
	case n[daemon.StanceNew] > 0:
		fmt.Fprintln(out, "Nothing was stored: --accept stores what is new.")
	}
}
