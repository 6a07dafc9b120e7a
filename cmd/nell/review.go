package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"nell/daemon"
)

type reviewCommand struct {
	Predicate string `arg:"" optional:"" help:"Ask only about this category or relation."`
}

const reviewPrompt = "\nIs “%s” right?\ny, n, n WHAT IT IS INSTEAD, s to skip, u to undo, q to quit: "

func (*reviewCommand) Help() string {
	return "The questions whose answers teach most come first. Each answer is a line, and is stored at once.\n\n" +
		examples("nell review", "nell review city")
}

// review is one sitting of a trainer's.
type review struct {
	*session
	skipped int
	// answers has the verdicts of each answer that stands.
	answers [][]uint64
}

func (c *reviewCommand) execute(ctx context.Context, s *session) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r, lines := &review{session: s}, readLines(ctx, s.in)
	for more := true; more; {
		questions, err := s.daemon.Review(ctx, c.Predicate, r.skipped, 1)
		if err != nil {
			return err
		}
		if len(questions) == 0 {
			fmt.Fprintln(s.out, "There is nothing more to ask.")
			break
		}
		printQuestion(s.out, questions[0])
		more = r.hear(ctx, lines, questions[0].Claim)
	}
	if len(r.answers) > 0 {
		s.remindToLearn()
	}
	return ctx.Err()
}

// hear prompts until it gets an answer that it can use, and reports whether to go on.
func (r *review) hear(ctx context.Context, lines <-chan string, claim daemon.Claim) bool {
	for {
		fmt.Fprintf(r.err, reviewPrompt, plain(cmp.Or(claim.Pattern, claim.Subject+" "+claim.Predicate+" "+claim.Object)))
		var line string
		var open bool
		select {
		case line, open = <-lines:
		case <-ctx.Done():
		}
		key, instead, _ := strings.Cut(strings.TrimSpace(line), " ")
		if key = strings.ToLower(key); !open || key == "q" || key == "quit" {
			fmt.Fprintln(r.err)
			return false
		}
		err := r.answer(claim, key, instead)
		if err == nil {
			return true
		}
		fmt.Fprintln(r.err, plain(err.Error()))
	}
}

func (r *review) answer(claim daemon.Claim, key, instead string) error {
	switch key {
	case "y", "yes", "n", "no":
		ids, err := r.judge(daemon.Judgement{Claim: claim, True: key[0] == 'y', Instead: instead})
		if err == nil {
			r.answers = append(r.answers, ids)
		}
		return err
	case "s", "skip":
		r.skipped++
		return nil
	case "u", "undo":
		if last := len(r.answers) - 1; last >= 0 {
			ids := r.answers[last]
			r.answers = r.answers[:last]
			return r.daemon.Undo("", ids...)
		}
	}
	return fmt.Errorf("%q does nothing here", key)
}

// readLines reads apart from its caller, since a read of standard input cannot be interrupted.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

func printQuestion(out io.Writer, q daemon.Question) {
	if q.Belief != nil {
		printBelief(out, *q.Belief)
	} else {
		fmt.Fprintf(out, "\nJudge %s, which finds:\n", plain(patternText(q.Pattern)))
	}
	for _, b := range q.Examples {
		fmt.Fprintf(out, "  %s\n", plain(b.String()))
		for _, view := range b.Evidence {
			for _, w := range view.Witnesses {
				w.Pattern = ""
				printWitness(out, w)
			}
		}
	}
	if q.Fallout.Total > 0 {
		fmt.Fprintf(out, "If it is wrong, %s would fall too, such as: %s.\n", count(q.Fallout.Total, "belief"), plain(q.Fallout.Beliefs[0].Sentence))
	}
}
