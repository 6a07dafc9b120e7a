package reader

import (
	"testing"

	"nell/ontology"
	"nell/seeds"
)

func newSeedReader(ontologyText []byte) *Reader {
	o := must(ontology.Parse("test.yaml", ontologyText))
	return New(Options{Graph: Seeds(o, func(Fact) bool { return false }), Vocabulary: NewVocabulary(o, nil, nil)})
}

func TestVerbDirectionBetweenArgumentsOfOneType(t *testing.T) {
	for _, c := range []struct{ relation, names, text, expected string }{
		{"acquired", "bought", "Microsoft bought Nuance.", "Microsoft acquired Nuance"},
		{"acquired", "bought", "Nuance was bought by Microsoft.", "Microsoft acquired Nuance"},
		{"acquired", "buy", "Microsoft bought Nuance.", "Microsoft acquired Nuance"},
		{"acquired", "purchase", "Nuance was purchased by Microsoft.", "Microsoft acquired Nuance"},
		{"acquired", "acquired by, purchased by", "Microsoft purchased Nuance.", "Microsoft acquired Nuance"},
		{"has_subsidiary", "bought", "Microsoft bought Nuance.", "Microsoft has_subsidiary Nuance"},
		{"subsidiary_of", "bought by", "Microsoft bought Nuance.", "Nuance subsidiary_of Microsoft"},
		{"precedes", "followed by", "Nuance followed Microsoft.", "Microsoft precedes Nuance"},
		{"owns", "subsidiary", "Nuance is a subsidiary of Microsoft.", "Microsoft owns Nuance"},
	} {
		r := newSeedReader([]byte("categories:\n  company: {seeds: [Microsoft, Nuance]}\nrelations:\n  " +
			c.relation + ": {domain: company, range: company, names: [" + c.names + "]}\n"))
		if actual := asserted(readAll(r, Request{Text: c.text})); actual != c.expected {
			t.Errorf("names [%s], %q: got %q, expected %q", c.names, c.text, actual, c.expected)
		}
	}
}

func TestCoordinatedObjects(t *testing.T) {
	const borders = "Germany country_borders Austria; Germany country_borders Belgium; Germany country_borders Poland"
	wantAsserted(t, newSeedReader(seeds.Ontology), map[string]string{
		"Germany borders Poland, Austria and Belgium":         borders,
		"Germany borders Poland, Austria, and Belgium.":       borders,
		"Germany borders Poland, and Spain borders Portugal.": "Germany country_borders Poland; Spain country_borders Portugal",
		"Microsoft acquired Skype, Nuance and GitHub.":        "GitHub subsidiary_of Microsoft; Nuance subsidiary_of Microsoft; Skype subsidiary_of Microsoft",
	})
}
