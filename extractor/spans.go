package extractor

import (
	"slices"
	"sort"
	"strings"

	"nell/text"
	"nell/text/parse"
)

// span is an entity that a file marks in running text, by its bytes [start, end).
type span struct {
	start, end int
	kind       string
}

// tokenise makes a document of marked text, with an entity for each span. Words
// are cut at a span's edges, and no sentence ends within one; or at all, if whole.
// Each span must hold more than white space.
func tokenise(analyzer *text.Analyzer, source string, spans []span, whole bool) (d Document) {
	cut, within := make([]bool, len(source)+1), make([]bool, len(source)+1)
	for _, s := range spans {
		cut[s.start], cut[s.end] = true, true
		for i := s.start + 1; i < s.end; i++ {
			within[i] = true
		}
	}
	type place struct{ start, sentence, word int }
	var places []place
	add := func(start int, word string) {
		last := &d.Sentences[len(d.Sentences)-1]
		places = append(places, place{start, len(d.Sentences) - 1, len(last.Words)})
		last.Words = append(last.Words, word)
	}
	for s := range analyzer.Sentences(source) {
		if len(d.Sentences) == 0 || !whole && !within[s.Tokens[0].Start] {
			d.Sentences = append(d.Sentences, Sentence{})
		}
		for _, t := range s.Tokens {
			start, end := int(t.Start), int(t.End)
			if !slices.Contains(cut[min(start+1, end):end], true) {
				add(start, t.Word.Text)
				continue
			}
			for i := start + 1; i <= end; i++ {
				if cut[i] || i == end {
					add(start, source[start:i])
					start = i
				}
			}
		}
	}
	from := func(offset int) int {
		return sort.Search(len(places), func(i int) bool { return places[i].start >= offset })
	}
	for _, s := range spans {
		e := Entity{Name: strings.Join(strings.Fields(source[s.start:s.end]), " "), Type: s.kind}
		if first, end := from(s.start), from(s.end); first < end {
			e.Mentions = []Mention{{places[first].sentence, places[first].word, places[end-1].word + 1}}
		}
		d.Entities = append(d.Entities, e)
	}
	return d
}

// addFact adds a label, unless it repeats one or relates an entity to itself.
func (d *Document) addFact(f Fact) {
	if f.Subject != f.Object && !d.states(f) {
		d.Facts = append(d.Facts, f)
	}
}

// FromText makes a document of plain text, in which each noun phrase, number and
// date is an entity without a type.
func FromText(id, source string, language *parse.Model) Document {
	d := Document{ID: id}
	for s := range language.NewAnalyzer().Sentences(source) {
		words := make([]string, len(s.Tokens))
		for i, token := range s.Tokens {
			words[i] = token.Word.Text
		}
		for _, p := range s.Phrases {
			name := strings.Join(strings.Fields(source[s.Tokens[p.Start].Start:s.Tokens[p.End-1].End]), " ")
			d.Entities = append(d.Entities, Entity{Name: name, Mentions: []Mention{{len(d.Sentences), int(p.Start), int(p.End)}}})
		}
		d.Sentences = append(d.Sentences, Sentence{Words: words})
	}
	return d
}
