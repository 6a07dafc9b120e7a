package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/daemon"
	"nell/engine"
	"nell/kb"
)

// The first two columns of a file of labels name an item, and the third says
// whether it is right.
var (
	//go:embed labels/merges.tsv
	mergeLabels string
	//go:embed labels/times.tsv
	timeLabels string
)

// sampledMerges and sampledTimes are the sizes of the samples.
const sampledMerges, sampledTimes = 200, 100

// sampleSeed picks the samples. Change it, and label anew, after tuning on their errors.
const sampleSeed = "b"

// conceptsCommand judges a data folder as `bench extend` judges its own, and its
// dated beliefs too.
type conceptsCommand struct {
	Data string `arg:"" type:"existingdir" help:"A data folder that has learned world.yaml."`
	Out  string `help:"Write the samples and their evidence to this folder, to label." type:"existingdir" placeholder:"DIR"`
}

func (c *conceptsCommand) Run(shared sharedDir) error {
	lists, err := readGold(shared)
	if err != nil {
		return err
	}
	d, err := daemon.Open(daemon.Options{Dir: c.Data})
	if err != nil {
		return err
	}
	defer d.Close()
	r := extendRun{&extendCommand{Out: c.Out}, workbench{d}, lists, map[string]float64{}}
	if err := errors.Join(r.judgeConcepts(), r.judgeTimes()); err != nil {
		return err
	}
	return printFigures(r.figures)
}

// item is something to label: its two key columns, and what to judge it by.
type item struct{ key, evidence string }

// judgeSample looks up the labels of the n items with the lowest hashes, a random
// sample that hardly changes when other items come and go.
func (r extendRun) judgeSample(name string, items []item, n int, labels string) error {
	draw := func(it item) uint64 { return xxhash.Sum64String(sampleSeed + it.key) }
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(draw(a), draw(b)) })
	verdicts := map[string]bool{}
	for line := range strings.Lines(labels) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) > 2 {
			verdicts[cells[0]+"\t"+cells[1]] = cells[2] == "yes"
		}
	}
	var right, labelled int
	var listing strings.Builder
	sample := items[:min(n, len(items))]
	for _, it := range sample {
		isRight, ok := verdicts[it.key]
		right, labelled = right+countOf(isRight), labelled+countOf(ok)
		if !ok {
			fmt.Fprintf(&listing, "%s\t%s\n", it.key, it.evidence)
		}
	}
	fmt.Printf("%s: %d in all; of a sample of %d, %d have labels and %d of those are right\n", name, len(items), len(sample), labelled, right)
	r.figures[name], r.figures[name+"_unlabelled"] = float64(len(items)), float64(len(sample)-labelled)
	if r.figures[name+"_right"] = float64(right) / float64(max(1, labelled)); r.Out == "" {
		return nil
	}
	return os.WriteFile(filepath.Join(r.Out, name+".tsv"), []byte(listing.String()), 0o644)
}

func (r extendRun) judgeConcepts() error {
	var merges, beyondSpelling []item
	for a, err := range r.bench.KB.AllAliases() {
		if err != nil {
			return err
		}
		it := item{min(a.Name, a.Of) + "\t" + max(a.Name, a.Of), a.Reason}
		if a.Witness != nil {
			it.evidence += "\t" + a.Witness.Quote
		}
		if merges = append(merges, it); a.Ground != kb.GroundSpelling {
			beyondSpelling = append(beyondSpelling, it)
		}
	}
	return errors.Join(r.judgeSample("merges", merges, sampledMerges, mergeLabels),
		r.judgeSample("merges_beyond_spelling", beyondSpelling, sampledMerges, mergeLabels), r.countDoubles())
}

// countDoubles finds the countries that are believed under two names. The gold
// lists give each of a country's names the same cities.
func (r extendRun) countDoubles() error {
	cities := map[string]uint64{}
	for row := range r.lists.rows["city_in_country"] {
		city, country, _ := strings.Cut(row, "\t")
		cities[country] += xxhash.Sum64String(city)
	}
	names := map[uint64][]string{}
	for b, err := range r.bench.KB.All(kb.Query{Predicate: "country"}) {
		if err != nil {
			return err
		}
		if country, known := cities[goldName(b.Subject.Name)]; known {
			names[country] = append(names[country], b.Subject.Name)
		}
	}
	doubles := slices.DeleteFunc(slices.SortedFunc(maps.Values(names), slices.Compare), func(all []string) bool { return len(all) < 2 })
	fmt.Printf("countries: %d of %d are listed twice: %q\n", len(doubles), len(names), doubles)
	r.figures["countries_listed_twice"] = float64(len(doubles))
	return nil
}

func (r extendRun) judgeTimes() error {
	var past, current []item
	for b, err := range r.bench.KB.All(kb.Query{At: kb.Always, Evidence: true}) {
		if err != nil {
			return err
		}
		it := item{key: b.String() + "\t" + b.Held.String()}
		for _, e := range b.Evidence {
			for i := 0; i < len(e.Witnesses) && e.View == engine.ViewTime; i++ {
				it.evidence += "\t" + e.Witnesses[i].Quote
			}
		}
		if b.Held.Past {
			past = append(past, it)
		} else if b.Held != (kb.Interval{}) {
			current = append(current, it)
		}
	}
	return errors.Join(r.judgeSample("past_beliefs", past, sampledTimes, timeLabels), r.judgeSample("dated_current_beliefs", current, sampledTimes, timeLabels))
}
