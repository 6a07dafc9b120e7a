package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"nell/daemon"
	"nell/ontology"
	microreader "nell/reader"
)

type readPage struct {
	*daemon.Reading
	Form       ReadArguments
	Problem    error
	Example    string
	Components []microreader.Component
}

func (s *server) newReadPage(form ReadArguments) *readPage {
	return &readPage{Form: form, Example: exampleText(s.daemon.Ontology()), Components: microreader.Components}
}

// onlyWord returns a text if it is one word, such as an address, and otherwise "".
func onlyWord(text string) string {
	if words := strings.Fields(text[:min(len(text), 4000)]); len(words) == 1 {
		return words[0]
	}
	return ""
}

// exampleText is made of the ontology's seeds, so that it meets each kind of answer.
func exampleText(o *ontology.Ontology) string {
	i := slices.IndexFunc(o.Relations, func(r *ontology.Relation) bool { return r.Functional && !r.Literal() && len(r.Seeds) > 2 })
	if i < 0 {
		return ""
	}
	r := o.Relations[i]
	says := func(subject, object int) string {
		return fmt.Sprintf("%s %s %s.", capital(r.Seeds[subject][0]), o.Verb(r.Name), r.Seeds[object][1])
	}
	return says(0, 0) + " " + says(1, 2)
}

// stanceLook gives each stance its tone and its label, the most striking last.
var stanceLooks = []stanceLook{
	{daemon.StanceNone, "neutral", "Left open"}, {daemon.StanceKnown, "good", "Known"}, {daemon.StanceNew, "c1", "New"}, {daemon.StanceDisagree, "bad", "Disputed"},
}

type stanceLook struct {
	Stance      daemon.Stance
	Tone, Label string
}

func stanceRank(stance daemon.Stance) int {
	return slices.IndexFunc(stanceLooks, func(l stanceLook) bool { return l.Stance == stance })
}

func (*readPage) Look(stance daemon.Stance) stanceLook { return stanceLooks[stanceRank(stance)] }

func (*readPage) Looks() []stanceLook {
	return append(stanceLooks[1:len(stanceLooks):len(stanceLooks)], stanceLooks[0])
}

// Accepting is the judgements of a button, as JSON: those of one statement, or of all that are new.
func (p *readPage) Accepting(one ...daemon.ReadStatement) (string, error) {
	var judgements []daemon.Judgement
	if len(one) > 0 {
		judgements = append(judgements, p.Judgement(one[0]))
	} else {
		judgements = p.NewJudgements()
	}
	data, err := json.Marshal(judgements)
	return string(data), err
}

// Marked is the text with each argument linked to its most striking statement,
// and each other entity and reference underlined.
func (p *readPage) Marked() template.HTML {
	type mark struct {
		span        microreader.Span
		rank        int
		open, close string
	}
	var marks []mark
	for i, s := range p.Statements {
		open := fmt.Sprintf(`<a class="said %s" href="#statement-%d" title="%s">`, p.Look(s.Stance).Tone, i, escape(words(s.Fact.String())+": "+s.Answer))
		marks = append(marks, mark{s.Spans[0], stanceRank(s.Stance), open, "</a>"}, mark{s.Spans[1], stanceRank(s.Stance), open, "</a>"})
	}
	for _, m := range p.Mentions {
		marks = append(marks, mark{m.Span, -1, `<abbr title="` + escape(m.Name) + `">`, "</abbr>"})
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Or(a.span[0]-b.span[0], b.rank-a.rank) })
	var out strings.Builder
	at := 0
	for _, m := range marks {
		if m.span[0] >= at {
			out.WriteString(escape(p.Text[at:m.span[0]]) + m.open + escape(p.Text[m.span[0]:m.span[1]]) + m.close)
			at = m.span[1]
		}
	}
	return template.HTML(out.String() + escape(p.Text[at:]))
}
