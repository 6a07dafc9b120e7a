package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"nell/daemon"
	"nell/kb"
)

type whyCommand struct {
	Statement
	JSON bool `help:"Print JSON."`
}

func (*whyCommand) Help() string {
	return `For a belief it shows the evidence. For any other fact it names the stage that lost it, and the remedy.

Examples:

	nell why Lyon is_a city
	nell why Wellington capital_of "New Zealand"`
}

func (c *whyCommand) execute(ctx context.Context, s *session) error {
	e, err := s.daemon.Why(ctx, c.Subject, c.Predicate, c.Object)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(e)
	}
	rivalry := "In its way"
	switch e.Stage {
	case daemon.StageBelieved:
		fmt.Fprintf(s.out, "%s: believed\n", plain(e.Fact.String()))
	case daemon.StagePast:
		rivalry = "In its place"
		fmt.Fprintf(s.out, "%s: %s (%s)\n", plain(e.Fact.String()), e.Stage, e.Beliefs[0].Held)
	default:
		fmt.Fprintf(s.out, "%s: not believed (%s)\n", plain(e.Fact.String()), e.Stage)
	}
	fmt.Fprintf(s.out, "Reason: %s\n", plain(e.Reason))
	if e.Remedy != "" {
		fmt.Fprintf(s.out, "Remedy: %s\n", plain(e.Remedy))
	}
	if v := e.Verdict; v != nil && v.Quote != "" {
		fmt.Fprintln(s.out, "Accepted from:")
		printWitness(s.out, kb.Witness{Quote: v.Quote, URL: v.Source})
	}
	for _, rival := range e.Rivals {
		fmt.Fprintf(s.out, "%s: %s (confidence %.2f)\n", rivalry, plain(rival.String()), rival.Confidence)
	}
	for _, b := range e.Beliefs {
		printBelief(s.out, b)
	}
	return nil
}

func printBelief(out io.Writer, b kb.Belief) {
	standing := "a candidate"
	if b.Promoted {
		standing = fmt.Sprintf("%s, iteration %d", b.Origin, b.Iteration)
	}
	standing += heldText(b.Held)
	fmt.Fprintf(out, "\n%s: confidence %.2f (%s)\n", plain(b.String()), b.Confidence, standing)
	for _, view := range b.Evidence {
		name := plain(view.View)
		if title, known := daemon.ViewTitles[view.View]; known {
			name += " (" + strings.ToLower(title) + ")"
		}
		fmt.Fprintf(out, "  %s: score %.2f, %.0f%% of the support\n", name, view.Score, 100*view.Share)
		for _, w := range view.Witnesses {
			printWitness(out, w)
		}
	}
}

func printWitness(out io.Writer, w kb.Witness) {
	indent := "    "
	line := func(text string) {
		if text != "" {
			fmt.Fprintln(out, indent+plain(text))
			indent = "      "
		}
	}
	line(w.Pattern)
	line(markSpans(w.Quote, w.Spans))
	for _, premise := range w.Premises {
		line("because " + premise.String())
	}
	if w.Date.IsZero() {
		line(w.URL)
	} else {
		line(w.URL + " (" + w.Date.Format("2006-01-02") + ")")
	}
}

// markSpans puts brackets round the arguments in a quote.
func markSpans(quote string, spans [][2]int) string {
	var marked strings.Builder
	at := 0
	for _, span := range slices.SortedFunc(slices.Values(spans), func(x, y [2]int) int { return x[0] - y[0] }) {
		if at <= span[0] && span[0] < span[1] && span[1] <= len(quote) {
			marked.WriteString(quote[at:span[0]] + "[" + quote[span[0]:span[1]] + "]")
			at = span[1]
		}
	}
	return marked.String() + quote[at:]
}
