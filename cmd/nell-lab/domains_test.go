package main

import (
	"slices"
	"strings"
	"testing"
)

func debianWordNet(t *testing.T) *wordNet {
	t.Helper()
	net, err := readWordNet("/usr/share/wordnet")
	if err != nil {
		t.Skip(err)
	}
	return net
}

func TestEveryJudgedCategoryHasADozenSeeds(t *testing.T) {
	for domain, roots := range domainRoots {
		o, err := domainOntology(domain)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range o.Categories {
			if _, judged := roots[c.Name]; judged != (len(c.Seeds) == 12) {
				t.Errorf("%s has %d seeds, and judged = %v", c.Name, len(c.Seeds), judged)
			}
		}
	}
}

func TestWordNetConfirmsTheSeeds(t *testing.T) {
	net := debianWordNet(t)
	for domain := range domainRoots {
		o, _ := domainOntology(domain)
		for name := range domainRoots[domain] {
			roots, err := rootsOf(net, domain, name)
			if err != nil {
				t.Fatal(err)
			}
			c := *o.Category(name)
			c.Seeds = nil
			if j := judgeCategory(net, &c, roots, o.Category(name).Seeds); len(j.wrong) > 0 || len(j.confirmed) < 11 {
				t.Errorf("%s: wrong %q, unjudged %q", name, j.wrong, j.unjudged)
			}
		}
	}
}

func TestJudgingLeavesOutSeedsAndRepeats(t *testing.T) {
	export := "subject\tpredicate\tobject\n"
	for _, name := range strings.Split("ant,insects,Lice,louse,ladybirds,spider,zorblax", ",") {
		export += name + "\tis_a\tinsect\n"
	}
	judgements, err := judgeDomain(debianWordNet(t), "nature", []byte(export))
	if err != nil {
		t.Fatal(err)
	}
	j := judgements[slices.IndexFunc(judgements, func(j judgement) bool { return j.category == "insect" })]
	if !slices.Equal(j.confirmed, []string{"Lice", "ladybirds"}) || !slices.Equal(j.wrong, []string{"spider"}) || !slices.Equal(j.unjudged, []string{"zorblax"}) {
		t.Errorf("got %+v", j)
	}
}
