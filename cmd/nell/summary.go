package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"nell/daemon"
	"nell/kb"
)

// shown is how many lines each part of learn's summary has at most.
const shown = 10

// printSummary ends learn: what it read, what it learned, and what to try next.
// It fails if there are sources and none has given a document.
func printSummary(s *session, summary daemon.LearnSummary) error {
	status, err := s.daemon.Status()
	if err != nil {
		return err
	}
	if err := printReading(s, summary.Read, status); err != nil {
		return err
	}
	if status.Documents == 0 && slices.ContainsFunc(status.Sources, func(s kb.Source) bool { return !s.Paused && (len(s.Fates) > 0 || s.Problem != "") }) {
		return errors.New("no document could be read: `nell source list` says why")
	}
	printAnnotation(s, status)
	imported, err := countImported(s.daemon.KB)
	if err != nil {
		return err
	}
	printGrowth(s.out, summary, status, imported[""])
	example, err := printPredicates(s, status, imported)
	if err != nil {
		return err
	}
	// Few documents mention most of the built-in seeds, which are not the user's to mend.
	if status.Documents > 0 && !status.Sample && !status.BuiltIn {
		printSeeds(s.out, "Seeds that the documents never mention", status, func(p daemon.PredicateStatus) []string { return p.MissingSeeds })
		printSeeds(s.out, "Seeds that the documents use for something else too", status, func(p daemon.PredicateStatus) []string { return p.AmbiguousSeeds })
	}
	if line, err := describeProposals(s.daemon); err != nil {
		return err
	} else if line != "" {
		fmt.Fprintf(s.out, "\nProposed %s.\n", line)
	}
	return printAdvice(s.out, status, example)
}

// printReading names what was skipped on standard error, as a warning.
func printReading(s *session, read daemon.ReadSummary, status *daemon.Status) error {
	if read.Files > 0 {
		fmt.Fprintf(s.out, "Read %s from %s.\n", count(read.Documents, "document"), count(read.Files, "file"))
	}
	if len(read.Web.Fates) > 0 {
		fmt.Fprintf(s.out, "Pages: %s.\n", sourceState(kb.Source{Fates: read.Web.Fates}))
	}
	if read.Web.Searches > 0 {
		fmt.Fprintf(s.out, "Searches: %d.\n", read.Web.Searches)
	}
	if read.Gone > 0 {
		fmt.Fprintf(s.out, "Withdrew %s that had gone.\n", count(read.Gone, "file"))
	}
	for _, source := range status.Sources {
		if source.Problem != "" {
			fmt.Fprintf(s.err, "%s: %s\n", plain(source.Location), plain(source.Problem))
		}
	}
	if len(read.Troubled) == 0 {
		return nil
	}
	slices.SortStableFunc(read.Troubled, func(x, y kb.Item) int { return slices.Index(gravestFirst, y.Fate) - slices.Index(gravestFirst, x.Fate) })
	fmt.Fprintf(s.err, "Not read whole: %s.\n", count(len(read.Troubled), "file"))
	for _, item := range read.Troubled[:min(len(read.Troubled), shown)] {
		item.Problems = item.Problems[:min(len(item.Problems), 3)]
		printItem(s.err, item)
	}
	fmt.Fprint(s.err, "For the full list: nell source list --problems NUMBER\n\n")
	return nil
}

// gravestFirst is read from its end; other fates come last.
var gravestFirst = []kb.Fate{kb.FateNoText, kb.FateRead, kb.FateTooLarge, kb.FateFailed}

// countImported counts the imported beliefs of each predicate, and under "" of all.
func countImported(store *kb.Store) (map[string]int, error) {
	imported := map[string]int{}
	if imports, err := store.Imports(); err != nil || len(imports) == 0 {
		return imported, err
	}
	for b, err := range store.Skim() {
		if err != nil {
			return nil, err
		}
		if b.Promoted && b.Origin == kb.OriginImported {
			imported[b.Group()]++
			imported[""]++
		}
	}
	return imported, nil
}

func printGrowth(out io.Writer, summary daemon.LearnSummary, status *daemon.Status, imported int) {
	learned, given := status.Beliefs-status.Seeds-imported, count(status.Seeds, "seed")
	if facts := count(imported, "imported fact"); imported > 0 && status.Seeds == 0 {
		given = facts
	} else if imported > 0 {
		given += " and " + facts
	}
	switch before := summary.Before.Beliefs - summary.Before.Seeds - imported; {
	case len(summary.Iterations) == 0:
		fmt.Fprint(out, "Nothing has changed. ")
	case before > 0:
		promoted, demoted := 0, 0
		for _, iteration := range summary.Iterations {
			promoted, demoted = promoted+iteration.Promoted, demoted+iteration.Demoted
		}
		fmt.Fprintf(out, "Promoted %s and demoted %s. ", count(promoted, "belief"), humanize.Comma(int64(demoted)))
	}
	state := "Settled"
	if !status.Settled {
		state = "Stopped"
	}
	fmt.Fprintf(out, "%s at iteration %d: %s beyond %s, and %s.\n", state, status.Iteration,
		count(learned, "belief"), given, count(status.Candidates, "candidate"))
}

// printPredicates lists those that learned most, and returns one learned fact.
func printPredicates(s *session, status *daemon.Status, imported map[string]int) (example *kb.Fact, err error) {
	learned := func(p daemon.PredicateStatus) int { return p.Beliefs - p.Seeds - imported[p.Predicate] }
	best := slices.DeleteFunc(slices.Clone(status.Predicates), func(p daemon.PredicateStatus) bool { return learned(p) == 0 })
	slices.SortStableFunc(best, func(x, y daemon.PredicateStatus) int { return cmp.Compare(learned(y), learned(x)) })
	t := newTable(s.out)
	for i, p := range best[:min(len(best), shown)] {
		facts, err := surest(s.daemon.KB, p.Predicate, 3)
		if err != nil {
			return nil, err
		}
		names := make([]string, len(facts))
		for j, fact := range facts {
			if example, names[j] = cmp.Or(example, &fact), fact.Subject.Name; fact.Predicate != kb.IsA {
				names[j] += " → " + fact.Object.Name
			}
		}
		if i == 0 {
			t.row()
		}
		t.row("", p.Predicate, learned(p), strings.Join(names, "; "))
	}
	if len(best) > shown {
		t.row(fmt.Sprintf("  and %d more: nell status --predicates", len(best)-shown))
	}
	return example, t.Flush()
}

// surest returns the first n facts of a predicate that are neither seeds nor imports.
func surest(store *kb.Store, predicate string, n int) (facts []kb.Fact, err error) {
	for b, err := range store.All(kb.Query{Predicate: predicate}) {
		if err != nil || len(facts) == n {
			return facts, err
		}
		if b.Origin != kb.OriginSeed && b.Origin != kb.OriginImported {
			facts = append(facts, b.Fact)
		}
	}
	return facts, nil
}

func printSeeds(out io.Writer, title string, status *daemon.Status, of func(daemon.PredicateStatus) []string) {
	var lines []string
	for _, p := range status.Predicates {
		if seeds := of(p); len(seeds) > 0 {
			lines = append(lines, plain(fmt.Sprintf("  %s: %s", p.Predicate, some(seeds, 3))))
		}
	}
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("  and those of %d more predicates: nell status --json", len(lines)-shown))
	}
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s:\n%s\n", title, strings.Join(lines, "\n"))
	}
}

func printAdvice(out io.Writer, status *daemon.Status, example *kb.Fact) error {
	data := " --data " + shellWord(status.Dir)
	if filepath.Base(status.Dir) == defaultData {
		data = ""
	}
	fmt.Fprintln(out, "\nNext:")
	t := newTable(out)
	if example != nil {
		t.row("", "nell why"+data+" "+shellWord(example.Subject.Name)+" "+example.Predicate+" "+shellWord(example.Object.Name), "see the evidence")
		t.row("", "nell review"+data, "answer the questions that would teach it most")
		t.row("", "nell export"+data+" -o beliefs.tsv", "take the beliefs with you")
	}
	if !status.Running {
		t.row("", "nell run"+data, "browse and correct them, and keep reading")
	}
	if status.Beliefs > status.Seeds && status.Documents == 0 {
		t.row("", "nell rules"+data, "see the rules that it found in the facts")
		t.row("", "nell predict"+data+" SUBJECT RELATION", "rank what may be missing")
	}
	if i := slices.IndexFunc(status.Sources, isTable); i >= 0 && example == nil {
		t.row("", "nell import"+data+" "+shellWord(status.Sources[i].Location), "if its rows are facts: as a source, it was only read for evidence")
	}
	if example == nil || status.Sample {
		t.row("", "nell learn"+data+" FOLDER", "read documents that mention the seeds")
	}
	if status.BuiltIn {
		t.row("", "nell learn"+data+" --ontology FILE", "learn your own categories and relations")
		if status.Documents > 1 && !status.Sample {
			t.row("", "nell discover"+data+" -o draft.yaml", "have such a file drafted from the documents")
		}
	} else if status.Ontology != "" && slices.ContainsFunc(status.Predicates, func(p daemon.PredicateStatus) bool { return len(p.MissingSeeds) > 0 }) {
		t.row("", "edit "+shellWord(status.Ontology), "replace the missing seeds, and learn again")
	}
	return t.Flush()
}

func isTable(source kb.Source) bool {
	return !source.Kind.Fetched() && slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(source.Location)))
}

// shellWord quotes a word so that it can be pasted into a POSIX shell.
func shellWord(word string) string {
	safe := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:", r)
	}
	if !strings.ContainsFunc(word, func(r rune) bool { return !safe(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
