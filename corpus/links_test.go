package corpus

import (
	"slices"
	"strings"
	"testing"
)

func TestLinksOfSentences(t *testing.T) {
	for sentence, want := range map[string][]string{
		"The Loire flows through Tours and Nantes.":         {"Loire flows through Tours", "Loire flows through Nantes"},
		"Lyon is a city on the Saône in France.":            {"Lyon is city on Saône", "Lyon is city in France"},
		"Arsenal is a club based in London, England.":       {"Arsenal based in London", "Arsenal based in England"},
		"Smith was born in 1980 in Leeds and died in York.": {"Smith was born in Leeds", "Smith died in York"},
		"Lima is the capital and largest city of Peru.":     {"Lima is capital of Peru", "Lima is city of Peru"},
		"The capital of Chile is Santiago.":                 {"Santiago is capital of Chile"},
		"Kenya's capital is Nairobi.":                       {"Nairobi is capital of Kenya"},
		"We left Oslo, the capital of Norway.":              {"Oslo is capital of Norway"},
		"Siemens has offices in Berlin.":                    {"Siemens has offices in Berlin"},
		"Spain gave Portugal the islands.":                  {"Spain gave Portugal …"},
		"The mayor of Paris visited Rome.":                  nil,
		"Bonn is not the capital of Germany.":               nil,
	} {
		s := snapshotOf(t, prose(sentence))
		links := must(s.Links(t.Context(), func(Name) bool { return true }))
		var got []string
		for _, link := range links.All {
			subject, object := s.Text(link.Subject), s.Text(link.Object)
			if startsSmall(subject) || startsSmall(object) {
				continue
			}
			line := strings.NewReplacer("arg1", subject, "arg2", object).Replace(links.Wordings[link.Wording].Pattern())
			if link.Dangling {
				line += " …"
			}
			if got = append(got, line); links.Quote(&link).Text != sentence {
				t.Errorf("%s: quoted %q", sentence, links.Quote(&link).Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", sentence, got, want)
		}
	}
}
