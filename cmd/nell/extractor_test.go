package main

import (
	"fmt"
	"strings"
	"testing"

	"nell/internal/fiction"
)

func TestAnExtractorIsTrainedScoredAndApplied(t *testing.T) {
	sh := newShell(t)
	labelled := func(from, to int) (file string) {
		for n := from; n < to; n++ {
			file += fmt.Sprintf("%d\t\"<e1>%s</e1> is governed from <e2>%s</e2>.\"\nCapital(e2,e1)\n\n", n, fiction.Country(n), fiction.City(n))
			file += fmt.Sprintf("%d\t\"<e1>%s</e1> never heard of <e2>%s</e2>.\"\nOther\n\n", 1000+n, fiction.Country(n), fiction.City(n+1))
		}
		return file
	}
	sh.write("train.txt", labelled(0, 10))
	sh.write("test.txt", labelled(20, 23))
	sh.ok("extractor", "train", "-o", "m", "train.txt")
	if out := strings.Join(strings.Fields(sh.ok("extractor", "eval", "m", "test.txt")), " "); !strings.Contains(out, "Capital 3 3 1.000 1.000 1.000") {
		t.Errorf("eval: %s", out)
	}
	if out := sh.ok("extractor", "apply", "m", "test.txt"); strings.Count(out, "\n") != 4 || !strings.Contains(out, fiction.City(20)+"\tCapital\t"+fiction.Country(20)) {
		t.Errorf("apply: %s", out)
	}
	sh.fails("not a model", "extractor", "apply", "train.txt", "test.txt")
	sh.fails("would replace", "extractor", "train", "-o", "train.txt", "train.txt")
	sh.fails("--kb", "extractor", "train", "-o", "m")
}

func TestAnExtractorLearnsFromTheKnowledgeBase(t *testing.T) {
	sh := newShell(t)
	sh.write("world.yaml", string(fiction.Ontology()))
	for n := range 20 {
		sh.write(fmt.Sprint("articles/", n, ".txt"), fiction.Text(n, 0)+fmt.Sprintf("Pilgrims from %s seldom reach %s.", fiction.Country(n), fiction.City((n+1)%20)))
	}
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	sh.fails("country_capital", "extractor", "examples", "--relation", "country_capitol")
	sh.write("new.txt", fmt.Sprintf("The capital of %s is %s. Pilgrims from %[1]s seldom reach %[3]s.", fiction.Country(90), fiction.City(90), fiction.City(91)))
	check := func(train ...string) {
		t.Helper()
		sh.ok(append([]string{"extractor", "train", "-o", "m"}, train...)...)
		if out := sh.ok("extractor", "apply", "m", "new.txt"); strings.Count(out, "\n") != 2 || !strings.Contains(out, fiction.Country(90)+"\tcountry_capital\t"+fiction.City(90)) {
			t.Errorf("after train %v: %s", train, out)
		}
	}
	sh.ok("extractor", "examples", "-o", "examples.json")
	check("examples.json")
	sh.start()
	check("--kb")
}
