package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/reader"
)

func init() { microParts["webnlg"] = benchWebNLG }

// webText is a line of WebNLG, and what was read in it.
type webText struct {
	Text      string      `json:"text"`
	Triples   [][3]string `json:"triples"`
	Category  string      `json:"category"`
	Type      string      `json:"type"`
	Pipeline  string      `json:"pipeline"`
	Predicted [][3]string `json:"predicted"`
}

func (t webText) facts() (facts []reader.Fact) {
	for _, triple := range t.Triples {
		facts = append(facts, reader.FactOf(triple))
	}
	return facts
}

// The development split has hardly a triple that the training split lacks, and
// most of the test split does. So for tuning, these categories and one subject
// in unseenShare of the others are taken out of training.
var unseenCategories = []string{"Artist", "Building", "Company", "ComicsCharacter", "WrittenWork"}

const unseenShare = 3

func (t webText) tuningType() string {
	if slices.Contains(unseenCategories, t.Category) {
		return "unseen_category"
	}
	for _, triple := range t.Triples {
		isRoot := !slices.ContainsFunc(t.Triples, func(other [3]string) bool { return other[2] == triple[0] })
		if isRoot && xxhash.Sum64String(triple[0])%unseenShare == 0 {
			return "unseen_entities"
		}
	}
	return "seen"
}

var camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// f1Tally counts whole triples.
type f1Tally struct{ right, given, wanted float64 }

func (t f1Tally) f1() float64 { return 2 * t.right / max(1, t.given+t.wanted) }

func (t *f1Tally) add(gold, predicted []reader.Fact) {
	set := func(facts []reader.Fact) (keys []string) {
		for _, f := range facts {
			keys = append(keys, strings.ToLower(camelCase.ReplaceAllString(strings.ReplaceAll(f.Subject+"|"+f.Predicate+"|"+f.Object, "_", " "), "$1 $2")))
		}
		slices.Sort(keys)
		return slices.Compact(keys)
	}
	wanted, given := set(gold), set(predicted)
	t.wanted, t.given = t.wanted+float64(len(wanted)), t.given+float64(len(given))
	for _, key := range given {
		if slices.Contains(wanted, key) {
			t.right++
		}
	}
}

func readWebNLG(r *microRun) (splits map[string][]webText, err error) {
	splits = map[string][]webText{}
	for _, split := range []string{"train", "dev", r.split()} {
		splits[split] = nil
		err = readPacked(r.shared.data("webnlg/v3.0-"+split+".jsonl.gz"), func(in io.Reader) error {
			for lines := json.NewDecoder(in); lines.More(); {
				var t webText
				if err := lines.Decode(&t); err != nil {
					return err
				}
				splits[split] = append(splits[split], t)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// webNLGTraining gives the linkers every name, and the triples of the training split alone.
func webNLGTraining(r *microRun, splits map[string][]webText) (in reader.Training) {
	var entities, predicates []string
	for _, texts := range splits {
		for _, t := range texts {
			for _, f := range t.facts() {
				entities, predicates = append(entities, f.Subject, f.Object), append(predicates, f.Predicate)
			}
		}
	}
	slices.Sort(entities)
	slices.Sort(predicates)
	names := &reader.Memory{}
	for _, name := range slices.Compact(entities) {
		names.AddName(name)
	}
	in.Graph, in.Vocabulary = names, reader.NewVocabulary(nil, nil, slices.Compact(predicates))
	for i, t := range splits["train"] {
		if (!r.Dev || t.tuningType() == "seen") && (!r.Quick || i%3 == 0) {
			in.Examples = append(in.Examples, reader.Example{Text: t.Text, Facts: t.facts()})
		}
	}
	return in
}

func benchWebNLG(ctx context.Context, r *microRun) error {
	splits, err := readWebNLG(r)
	if err != nil {
		return err
	}
	in, spent := webNLGTraining(r, splits), startCost()
	model, err := reader.Train(ctx, in)
	if err != nil {
		return err
	}
	fmt.Printf("Trained on %d texts in %.0f CPU-s\n", len(in.Examples), spent().cpu)
	texts, read := splits[r.split()], reader.New(in.With(model))
	if r.Quick {
		texts = slices.DeleteFunc(texts, func(t webText) bool { return xxhash.Sum64String(t.Text)%3 > 0 })
	}
	pipelines := read.Pipelines()
	if r.Quick {
		pipelines = slices.DeleteFunc(pipelines, func(p reader.Pipeline) bool { return p.Extractors != "pairs" || p.Entities != "fuzzy" })
	}
	byType, fixed, chosen := map[string]*f1Tally{"all": {}}, make([]f1Tally, len(pipelines)), map[string]int{}
	for i := range texts {
		t := &texts[i]
		var facts []reader.Fact
		err := read.Read(ctx, reader.Request{Text: t.Text}, func(p reader.Passage) error {
			for _, s := range p.Statements {
				facts, t.Predicted = append(facts, s.Fact), append(t.Predicted, [3]string{s.Subject, s.Predicate, s.Object})
			}
			t.Pipeline = p.Pipeline
			return nil
		})
		if err != nil {
			return err
		}
		if chosen[t.Pipeline]++; r.Dev {
			t.Type = t.tuningType()
		}
		if byType[t.Type] == nil {
			byType[t.Type] = &f1Tally{}
		}
		byType["all"].add(t.facts(), facts)
		byType[t.Type].add(t.facts(), facts)
		for k, facts := range read.Compare(t.Text, pipelines) {
			fixed[k].add(t.facts(), facts)
		}
	}
	printWebNLG(r, byType, pipelines, fixed, chosen)
	return writePredictions(r, "webnlg", texts)
}

func printWebNLG(r *microRun, byType map[string]*f1Tally, pipelines []reader.Pipeline, fixed []f1Tally, chosen map[string]int) {
	row := func(name string, t f1Tally) {
		fmt.Printf("%-52s P %.3f  R %.3f  F1 %.3f\n", name, t.right/max(1, t.given), t.right/max(1, t.wanted), t.f1())
	}
	for _, kind := range []string{"all", "seen", "unseen_entities", "unseen_category"} {
		if t := byType[kind]; t != nil {
			row("chosen pipelines, "+kind, *t)
			r.figures[strings.Replace("webnlg_"+kind+"_f1", "all_", "", 1)] = t.f1()
		}
	}
	best := 0
	for k, p := range pipelines {
		if fixed[k].f1() > fixed[best].f1() {
			best = k
		}
		if n := chosen[p.String()]; n > 0 || p == reader.Default {
			row(fmt.Sprintf("fixed %s (chosen for %d)", p, n), fixed[k])
		}
	}
	row(fmt.Sprintf("best of %d fixed: %s", len(pipelines), pipelines[best]), fixed[best])
	r.figures["webnlg_best_fixed_f1"] = fixed[best].f1()
}
