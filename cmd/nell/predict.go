package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nell/crawler/extract"
	"nell/daemon"
	"nell/internal/bounded"
	"nell/internal/sheet"
	"nell/kb"
)

// maxQuestionBytes has room for daemon.MaxGaps questions about long names.
const maxQuestionBytes = 64 << 20

type predictCommand struct {
	Subject   string `arg:"" optional:"" help:"A name, or ? to ask for it."`
	Predicate string `arg:"" optional:"" help:"A relation."`
	Object    string `arg:"" optional:"" help:"A name or value; leave it out to ask for it."`
	File      string `short:"f" placeholder:"FILE" help:"Answer each row of a CSV or TSV file (subject, predicate, object, one of them ? or empty), as TSV. - is standard input."`
	Limit     int    `default:"10" placeholder:"N" help:"Answers to each question (default ${default})."`
	Unlinked  bool   `help:"Only names that no fact joins to the given one yet."`
	JSON      bool   `help:"Print JSON."`
}

func (*predictCommand) Help() string {
	return `It ranks the answers that the knowledge base lacks, each with the rules and facts that lead to it. It needs no documents: imported facts are enough.

Examples:

	nell predict Lyon city_in_country
	nell predict '?' city_in_country France
	nell predict --file questions.tsv > answers.tsv`
}

func (c *predictCommand) inputFile() string { return c.File }

func (c *predictCommand) execute(ctx context.Context, s *session) (err error) {
	gaps := []daemon.Gap{{Subject: c.Subject, Predicate: c.Predicate, Object: c.Object}}
	options := daemon.PredictOptions{Limit: c.Limit, Reasons: 2, Unlinked: c.Unlinked}
	switch {
	case (c.File == "") == (c.Predicate == "") || c.File != "" && c.Subject != "":
		return errors.New("give a subject and a relation, or else --file: see `nell predict --help`")
	case c.File != "":
		if gaps, err = readGaps(s.in); err != nil {
			return fmt.Errorf("read %s: %w", c.File, err)
		}
	}
	predictions, err := s.daemon.Predict(ctx, options, gaps...)
	switch {
	case err != nil:
		return err
	case c.File == "" && c.JSON:
		return s.printJSON(predictions[0])
	case c.JSON:
		return s.printJSON(predictions)
	case c.File != "":
		return printPredictionRows(s.console, predictions)
	}
	printPrediction(s.out, predictions[0])
	return nil
}

func readGaps(in io.Reader) (gaps []daemon.Gap, err error) {
	data, err := bounded.ReadPacked(in, maxQuestionBytes)
	if err != nil {
		return nil, err
	}
	if data, err = (extract.Input{Body: data}).Decoded(); err != nil {
		return nil, err
	}
	rows, err := sheet.Read(data)
	if err != nil {
		return nil, err
	}
	return gapsOf(rows)
}

// gapsOf takes the columns from a header, if there is one, and else in order.
func gapsOf(rows []sheet.Row) (gaps []daemon.Gap, err error) {
	cell := func(row sheet.Row, column int) string {
		if column < 0 || column >= len(row.Cells) {
			return ""
		}
		return row.Cells[column]
	}
	columns := [3]int{0, 1, 2}
	for i, row := range rows {
		var named [3]int
		for c, name := range []string{"subject", "predicate", "object"} {
			named[c] = slices.IndexFunc(row.Cells, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) })
		}
		if named[1] >= 0 && max(named[0], named[2]) >= 0 {
			columns, rows = named, rows[i+1:]
			break
		}
	}
	for _, row := range rows {
		gap := daemon.Gap{Subject: cell(row, columns[0]), Predicate: cell(row, columns[1]), Object: cell(row, columns[2])}
		if gap.Predicate == "" {
			return nil, fmt.Errorf("line %d has no predicate: the columns are subject, predicate and object", row.Line)
		}
		gaps = append(gaps, gap)
	}
	return gaps, nil
}

func printPrediction(out io.Writer, p daemon.Prediction) {
	for _, fact := range p.Known {
		fmt.Fprintf(out, "known  %s\n", plain(fact.String()))
	}
	if more := p.KnownTotal - len(p.Known); more > 0 {
		fmt.Fprintf(out, "       and %s\n", count(more, "more known fact"))
	}
	for _, a := range p.Answers {
		fmt.Fprintf(out, "%.3f  %s\n", a.Score, plain(a.String()))
		for _, r := range a.Reasons {
			fmt.Fprintf(out, "         %s (%.0f%%)\n           because %s\n", plain(r.Words), 100*r.Precision, plain(premises(r.Premises)))
		}
		if len(a.Reasons) == 0 {
			fmt.Fprintln(out, "         It is a common answer.")
		}
	}
	if p.Note != "" {
		fmt.Fprintln(out, plain(p.Note))
	}
}

func premises(facts []kb.Fact) string {
	texts := make([]string, len(facts))
	for i, fact := range facts {
		texts[i] = fact.String()
	}
	return strings.Join(texts, "; ")
}

// printPredictionRows writes TSV, and says on standard error why a question has no row.
func printPredictionRows(c console, predictions []daemon.Prediction) error {
	out := bufio.NewWriter(c.out)
	fmt.Fprintln(out, "question\trank\tanswer\tscore\trule\tpremises")
	for _, p := range predictions {
		for i, a := range p.Answers {
			var best daemon.PredictedReason
			if len(a.Reasons) > 0 {
				best = a.Reasons[0]
			}
			fmt.Fprintf(out, "%s\t%d\t%s\t%.4f\t%s\t%s\n", plain(p.String()), i+1, plain(a.Answer), a.Score, plain(best.Rule), plain(premises(best.Premises)))
		}
		if p.Note != "" {
			fmt.Fprintf(c.err, "%s: %s\n", plain(p.String()), plain(p.Note))
		}
	}
	return out.Flush()
}
