package openie

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nell/text/parse"
)

func spellAll(s Sentence, source string, triples []Triple) (lines []string) {
	for _, t := range triples {
		parts := []string{t.Subject.Spell(s.Tree, source), strings.TrimSpace(t.Implied + " " + t.Relation.Spell(s.Tree, source))}
		for _, argument := range t.Arguments {
			parts = append(parts, argument.Spell(s.Tree, source))
		}
		if t.Mood != Asserted {
			parts = append(parts, string(t.Mood))
		}
		lines = append(lines, strings.Join(parts, "; "))
	}
	return lines
}

func TestExtractors(t *testing.T) {
	for _, c := range []struct {
		extract  func(Sentence) []Triple
		sentence string
		want     []string
	}{
		{Verbs, "Faust made a deal with the devil .", []string{"Faust; made a deal with; the devil"}},
		{Verbs, "A man from Ulm arrived in Bern .", []string{"A man; arrived in; Bern"}},
		{Clauses, "In 1905 , Einstein published four papers .", []string{"Einstein; published; four papers; In 1905"}},
		{Clauses, "Anna visited Rome and Paris .", []string{"Anna; visited; Rome", "Anna; visited; Paris"}},
		{Clauses, "Anna , who lives in Rome , is a doctor .", []string{"Anna; lives in; Rome", "Anna; is; a doctor"}},
		{Clauses, "The bridge was built in 1900 and opened in 1901 .", []string{"The bridge; was built in; 1900", "The bridge; was opened in; 1901"}},
		{Clauses, "Anna did not buy the house .", []string{"Anna; did not buy; the house; negated"}},
		{Clauses, "Anna wants to buy the house .", []string{"Anna; wants to buy; the house; hypothetical"}},
		{Clauses, "Did Anna buy the house ?", []string{"Anna; Did buy; the house; questioned"}},
		{Nouns, "Anna , a doctor , did not come .", []string{"Anna; is; a doctor"}},
		{Nouns, "We saw rivers such as the Nile and the Congo .", []string{"the Nile; is; rivers", "the Congo; is; rivers"}},
		{Nouns, "She left the city of Lyon .", []string{"Lyon; is; the city"}},
		{Nouns, "She left the largest city of Peru .", nil},
	} {
		s := NewSentence(parse.English().ParseWords(strings.Fields(c.sentence)))
		if got := spellAll(s, c.sentence, c.extract(s)); !slices.Equal(got, c.want) {
			t.Errorf("%s\ngot  %q\nwant %q\n%s", c.sentence, got, c.want, s.Tree)
		}
	}
}

// A parser may label any word anyhow, and mending must keep a tree a tree.
func TestAnyTreeGivesWellFormedTriples(t *testing.T) {
	words := strings.Fields("Anna Rome , , and but not the a city cities is was built such as of in who which to ( ) other that 's chief ?")
	labels := strings.Fields("nsubj obj obl nmod nmod:poss appos conj cc case fixed mark acl acl:relcl advcl xcomp ccomp cop aux aux:pass det amod advmod compound flat parataxis")
	random := rand.New(rand.NewPCG(1, 1))
	found := 0
	for range 3000 {
		sentence := make([]string, 1+random.IntN(12))
		for i := range sentence {
			sentence[i] = words[random.IntN(len(words))]
		}
		tree := parse.English().ParseWords(sentence)
		for i, head := range tree.Heads {
			if head >= 0 && random.IntN(3) == 0 {
				tree.Labels[i] = labels[random.IntN(len(labels))]
			}
		}
		s := NewSentence(tree)
		for i := range s.Heads {
			for steps := 0; i >= 0; i = s.Heads[i] {
				if steps++; steps > len(sentence) {
					t.Fatalf("%q: a cycle in %v", sentence, s.Heads)
				}
			}
		}
		triples := slices.Concat(Verbs(s), Clauses(s), Nouns(s))
		for i, triple := range triples {
			if p := Confidence(Traits(s, triples, i)); len(triple.Subject.Tokens) == 0 || p <= 0 || p >= 1 {
				t.Fatalf("%s: %+v at %v", s.Tree, triple, p)
			}
		}
		found += len(spellAll(s, strings.Join(sentence, " "), triples))
	}
	if found < 500 {
		t.Errorf("only %d triples were tried", found)
	}
}
