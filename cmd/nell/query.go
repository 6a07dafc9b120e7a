package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"nell/query"
)

type queryCommand struct {
	Pattern       []string `arg:"" help:"Clauses of subject, predicate and object, joined by full stops."`
	MinConfidence float64  `placeholder:"P" help:"Use only beliefs this confident, from 0 to 1."`
	At            string   `placeholder:"DATE" help:"Answer as of this date, or for all times with all (default: what holds now)."`
	Limit         uint     `placeholder:"N" help:"Stop after this many rows."`
	JSON          bool     `help:"Print JSON, with the beliefs behind each row."`
}

func (*queryCommand) Help() string {
	return `Examples:

	nell query '?x is_a river'
	nell query '?team team_in_city ?c . ?c city_in_country France'
	nell query --at 1985 'Germany country_capital ?city'
	nell query --min-confidence 0.9 '"New York" ?relation ?x'`
}

func (c *queryCommand) Validate() error {
	if !(c.MinConfidence >= 0 && c.MinConfidence <= 1) {
		return errors.New("--min-confidence is from 0 to 1, such as 0.9")
	}
	return nil
}

func (c *queryCommand) execute(ctx context.Context, s *session) error {
	answers, err := s.daemon.Query(ctx, strings.Join(c.Pattern, " "), query.Options{MinConfidence: c.MinConfidence, At: c.At, Limit: int(c.Limit)})
	if err != nil {
		return err
	}
	for _, name := range answers.Unknown {
		fmt.Fprintf(s.err, "No belief or candidate mentions %q.\n", name)
	}
	if c.JSON {
		return s.printJSON(answers)
	}
	out := bufio.NewWriter(s.out)
	header := append(answers.Variables, "confidence")
	if c.At != "" {
		header = append(header, "held")
	}
	fmt.Fprintln(out, strings.Join(header, "\t"))
	for _, row := range answers.Rows {
		for _, value := range row.Values {
			fmt.Fprint(out, plain(value.Name), "\t")
		}
		if fmt.Fprintf(out, "%.2f", row.Confidence); c.At != "" {
			fmt.Fprint(out, "\t", row.Held)
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}
