package web

// The markup that a page repeats dozens of times is written here rather than in
// templates, which take ten times as long. Every text goes through escape.

import (
	"cmp"
	"encoding/json"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
	"nell/query"
)

var escape = template.HTMLEscapeString

// anchor isolates its text, so that a right-to-left name cannot reorder a sentence.
func anchor(href, class, text string) string {
	return `<a href="` + escape(href) + `" class="` + class + `" dir="auto">` + escape(text) + `</a>`
}

// sentence states a fact in words, with links.
func (s *server) sentence(f kb.Fact) template.HTML { return s.datedSentence(f, kb.Interval{}) }

// datedSentence says when it held too.
func (s *server) datedSentence(f kb.Fact, held kb.Interval) template.HTML {
	verb := s.daemon.Ontology().Verb(f.Predicate)
	if held.Past {
		verb = pastVerb(verb)
	}
	switch f.Predicate {
	case kb.IsA:
		verb = "is " + ontology.Article(f.Object.Name)
	case kb.SameAs:
		verb = "is the same thing as"
	case kb.SplitBy:
		verb = "means something else beside"
	default:
		verb = anchor(predicateURL(f.Predicate), "predicate", verb)
	}
	subject := kb.Value{Kind: kb.KindEntity, Name: f.Subject.Name, Sense: f.Subject.Sense}
	return valueMarkup(subject) + template.HTML(" "+verb+" ") + valueMarkup(f.Object) + heldMarkup(held)
}

// line is a belief in a list. A candidate also says what holds it back.
func (s *server) line(b kb.Belief) template.HTML {
	var notes string
	if b.Origin != kb.OriginRead {
		notes = ` <span class="tag">` + escape(string(b.Origin)) + `</span>`
	}
	if !b.Promoted {
		notes += "<small>" + escape(capital(b.Reason)) + "</small>"
	}
	return `<span class="grow sentence">` + s.datedSentence(b.Fact, b.Held) + template.HTML(notes) + `</span>` +
		scoreMarkup(b.Confidence) + template.HTML(anchor(whyURL(b.Fact), "why", "why"))
}

func matchMarkup(m daemon.EntityMatch) template.HTML {
	var others string
	if len(m.OtherNames) > 0 {
		others = `<small dir="auto">Also called ` + escape(strings.Join(m.OtherNames, " · ")) + `</small>`
	}
	return template.HTML(`<span class="grow">` + anchor(entityURL(m.Name.Name), "name", m.Name.Name) + ` <span class="soft">` +
		escape(words(strings.Join(m.Categories, ", "))) + `</span>` + others + `</span><span class="score">` + count(m.Facts, "fact") + `</span>`)
}

// claimAttribute tells the scripts what the verdict buttons in an element judge:
// a fact, a pattern or a claim.
func claimAttribute(about any) (template.HTMLAttr, error) {
	switch x := about.(type) {
	case kb.Fact:
		about = daemon.FactClaim(x)
	case kb.Pattern:
		about = daemon.PatternClaim(x)
	}
	data, err := json.Marshal(about)
	return template.HTMLAttr(`data-claim="` + escape(string(data)) + `"`), err
}

func valueMarkup(v kb.Value) template.HTML {
	switch {
	case v.Kind == kb.KindEntity && v.Sense != "":
		return template.HTML(anchor(entityURL(v.Name), "name", v.Name) + ` <span class="sense">(` + escape(words(v.Sense)) + `)</span>`)
	case v.Kind == kb.KindEntity:
		return template.HTML(anchor(entityURL(v.Name), "name", v.Name))
	case v.Kind == kb.KindCategory || v.Kind == query.KindRelation && v.Name != kb.IsA:
		return template.HTML(anchor(predicateURL(v.Name), "predicate", words(v.Name)))
	}
	return template.HTML(`<b dir="auto">` + escape(v.Name) + `</b>`)
}

// barMarkup draws a share from 0 to 1.
func barMarkup(share float64) template.HTML {
	width := strconv.Itoa(int(math.Round(100 * share)))
	return template.HTML(`<svg class="bar" aria-hidden="true"><rect width="` + width + `%" height="6"/></svg>`)
}

func scoreMarkup(x float64) template.HTML {
	return `<span class="score">` + barMarkup(x) + template.HTML(strconv.FormatFloat(x, 'f', 2, 64)) + `</span>`
}

// quoteMarkup highlights a witness's spans, but for any that overlap another or
// do not fit the quote.
func quoteMarkup(w kb.Witness) template.HTML {
	var out strings.Builder
	boundary := func(i int) bool { return i == len(w.Quote) || i < len(w.Quote) && utf8.RuneStart(w.Quote[i]) }
	at := 0
	for _, span := range slices.SortedFunc(slices.Values(w.Spans), func(x, y [2]int) int { return cmp.Compare(x[0], y[0]) }) {
		if start, end := span[0], span[1]; at <= start && start < end && boundary(start) && boundary(end) {
			out.WriteString(escape(w.Quote[at:start]) + "<mark>" + escape(w.Quote[start:end]) + "</mark>")
			at = end
		}
	}
	return template.HTML(out.String() + escape(w.Quote[at:]))
}
