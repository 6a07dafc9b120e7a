package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nell/kb"
)

// anyBURLLengths gives the longest cyclic rule for each data set on which
// AnyBURL is run, as in bench/README.md.
var anyBURLLengths = map[string]int{"fb15k-237": 3, "wn18rr": 5}

const anyBURLSeconds = 100

// runAnyBURL has AnyBURL learn for 100 s on two threads, and scores its answers.
func runAnyBURL(ctx context.Context, jar string, length int, set linkSet, asked []kb.Fact) (result rankingResult, err error) {
	dir, err := os.MkdirTemp("", "nell-anyburl-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	// AnyBURL filters its rankings by the valid and test files, so "valid" also
	// holds the test triples that are not asked.
	for name, facts := range map[string][]kb.Fact{"train": set.train, "valid": slices.Concat(set.valid, set.test), "test": asked} {
		err := writeLines(filepath.Join(dir, name), func(w io.Writer) {
			for _, f := range facts {
				fmt.Fprintf(w, "%s\t%s\t%s\n", f.Subject.Name, f.Predicate, f.Object.Name)
			}
		})
		if err != nil {
			return result, err
		}
	}
	rules := fmt.Sprintf("rules-%d", anyBURLSeconds)
	result.learn, err = runAnyBURLClass(ctx, jar, dir, "Learn", rules,
		fmt.Sprintf("PATH_OUTPUT = rules\nSNAPSHOTS_AT = %d\nMAX_LENGTH_CYCLIC = %d\n", anyBURLSeconds, length))
	if err != nil {
		return result, err
	}
	result.answer, err = runAnyBURLClass(ctx, jar, dir, "Apply", "answers",
		fmt.Sprintf("PATH_VALID = valid\nPATH_TEST = test\nPATH_RULES = %s\nPATH_OUTPUT = answers\nTOP_K_OUTPUT = %d\n", rules, topAnswers))
	if err != nil {
		return result, err
	}
	answers, err := os.ReadFile(filepath.Join(dir, "answers"))
	if err != nil {
		return result, err
	}
	ranks := anyBURLRanks(string(answers))
	if len(ranks) != 2*len(asked) {
		return result, fmt.Errorf("AnyBURL answered %d queries of %d", len(ranks), 2*len(asked))
	}
	result.setRanks(ranks)
	return result, nil
}

// runAnyBURLClass judges success by the output file, as AnyBURL's exit status
// is 1 even after learning well.
func runAnyBURLClass(ctx context.Context, jar, dir, class, output, settings string) (cost, error) {
	settings = "PATH_TRAINING = train\nWORKER_THREADS = 2\n" + settings
	if err := os.WriteFile(filepath.Join(dir, "settings"), []byte(settings), 0o644); err != nil {
		return cost{}, err
	}
	java := exec.CommandContext(ctx, "java", "-Xmx4G", "-cp", jar, "de.unima.ki.anyburl."+class, "settings")
	java.Dir = dir
	start := time.Now()
	log, err := java.CombinedOutput()
	if java.ProcessState == nil {
		return cost{}, fmt.Errorf("start AnyBURL: %w", err)
	}
	if _, err := os.Stat(filepath.Join(dir, output)); err != nil {
		return cost{}, fmt.Errorf("AnyBURL's %s wrote no result: %s", class, log[max(0, len(log)-1000):])
	}
	return cost{cpu: cpuOf(java), wall: time.Since(start).Seconds()}, nil
}

// anyBURLRanks reads its answers: a triple, then a line "Heads:" and a line
// "Tails:" of names and scores, best first.
func anyBURLRanks(answers string) (ranks []int) {
	var triple []string
	for line := range strings.Lines(answers) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
		case fields[0] == "Heads:" && len(triple) == 3:
			ranks = append(ranks, (slices.Index(fields, triple[0])+1)/2)
		case fields[0] == "Tails:" && len(triple) == 3:
			ranks = append(ranks, (slices.Index(fields, triple[2])+1)/2)
		default:
			triple = fields
		}
	}
	return ranks
}
