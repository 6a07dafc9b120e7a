// Package reader reads one text closely, with a pipeline that is chosen for it,
// after Plumber (Jaradeh et al., 2021).
//
// A pipeline links entities, resolves references, extracts triples and links
// their relations, each with one of several [Components]. Unlike Plumber's, ours
// link entities first, so that the parser sees each name as one word. [Train]
// fits the linkers to examples, and a chooser to how each pipeline scores on them.
//
// The reader says what a text states. Whether that is true is not its concern.
package reader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"nell/extractor"
	"nell/internal/linear"
	"nell/reader/openie"
	"nell/text"
	"nell/text/parse"
)

// Span is a range of bytes of the text.
type Span [2]int

// In returns the span's words, with single spaces.
func (s Span) In(source string) string { return strings.Join(strings.Fields(source[s[0]:s[1]]), " ") }

// Passage is what one pipeline read in a few paragraphs.
type Passage struct {
	Span       Span
	Pipeline   string
	Mentions   []Mention
	Triples    []Triple
	Statements []Statement
	Sentences  []Sentence
}

// Mention is a phrase that names an entity of the graph, or refers to another phrase.
type Mention struct {
	Text string `json:"text"`
	Span Span   `json:"span"`
	// Name is what it stands for, and Known whether the graph has that.
	Name       string `json:"name"`
	Known      bool   `json:"known"`
	Antecedent *Span  `json:"antecedent,omitempty"`
}

// Triple is a statement in the text's own words, with its references resolved.
type Triple struct {
	Subject  string `json:"subject"`
	Relation string `json:"relation"`
	Object   string `json:"object"`
	// Details are further arguments, such as a time or a place.
	Details    []string    `json:"details,omitempty"`
	Mood       openie.Mood `json:"mood"`
	Confidence float64     `json:"confidence"`
	Extractor  string      `json:"extractor"`
	Sentence   Span        `json:"sentence"`
	// Linked means that a Statement came of it.
	Linked bool `json:"linked"`
	// Traits are what the Confidence rests on.
	Traits []string `json:"-"`
}

// Statement is a fact in the terms of the graph.
type Statement struct {
	Fact
	Mood       openie.Mood
	Confidence float64
	Sentence   Span
	// Spans are where the subject and the object are mentioned.
	Spans [2]Span
	// Past means that its sentence is in the past tense.
	Past bool
}

// Options are what a Reader works with. Each may be nil.
type Options struct {
	Graph      Graph
	Vocabulary *Vocabulary
	Model      *Model
	// Extractor is the component "trained".
	Extractor extractor.Extractor
}

// Reader is cheap to make, and not safe for concurrent use.
type Reader struct {
	graph      Graph
	vocabulary *Vocabulary
	model      *Model
	extractor  extractor.Extractor
	parser     *parse.Model
	analyzer   *text.Analyzer

	story   story
	ranking *ranking
	// The maps keep what was asked of the graph.
	holders map[string][]string
	names   map[string]*name
	known   map[string][]Fact
	kinds   map[string][]int
	// hidden, in training, keeps an example's own facts from the features.
	hidden func(Fact) bool
}

// New returns a reader of English.
func New(o Options) *Reader {
	r := &Reader{graph: o.Graph, vocabulary: o.Vocabulary, model: cmp.Or(o.Model, &Model{}), extractor: o.Extractor, parser: parse.English()}
	if r.graph == nil {
		r.graph = &Memory{}
	}
	if r.vocabulary == nil {
		r.vocabulary = NewVocabulary(nil, nil, nil)
	}
	r.analyzer, r.names, r.known, r.kinds = r.parser.NewAnalyzer(), map[string]*name{}, map[string][]Fact{}, map[string][]int{}
	r.holders = map[string][]string{}
	return r
}

// Request is a text, and how to read it.
type Request struct {
	Title, Text string
	// Fixed holds the components that the user wants. The chooser fills in the rest.
	Fixed Pipeline
	// Alone runs nothing but Fixed, and what its relation linker needs.
	Alone bool
}

// Read gives each passage of the text to take, in order.
func (r *Reader) Read(ctx context.Context, request Request, take func(Passage) error) error {
	if request.Alone && request.Fixed == (Pipeline{}) {
		return errors.New("name the component to run alone")
	}
	if err := r.check(request.Fixed); err != nil {
		return err
	}
	r.story = story{title: request.Title}
	for p := range r.passages(request.Text) {
		pipeline := request.Fixed
		if !request.Alone || pipeline.Relations != "" {
			pipeline = r.choose(p, pipeline)
		}
		if err := r.check(pipeline); err != nil {
			return err
		}
		d := r.discourse(r.layout(p, pipeline.Entities), pipeline.Coreference)
		if err := cmp.Or(ctx.Err(), take(r.report(d, pipeline))); err != nil {
			return err
		}
		r.story = d.story
		r.story.past += len(d.sentences)
	}
	return nil
}

func (r *Reader) facts(name string) []Fact {
	facts, ok := r.known[name]
	if !ok {
		if facts = r.graph.Facts(name); r.hidden != nil {
			facts = slices.DeleteFunc(slices.Clone(facts), r.hidden)
		}
		r.known[name] = facts
	}
	return facts
}

// categories returns those of the ontology in which the graph has a name, or
// else those that its relations imply.
func (r *Reader) categories(name string) []int {
	o := r.vocabulary.ontology
	categories, ok := r.kinds[name]
	if ok || len(o.Categories) == 0 {
		return categories
	}
	var implied []int
	for _, f := range r.facts(name) {
		switch relation := o.Relation(f.Predicate); {
		case f.Predicate == isA && f.Subject == name && o.Category(f.Object) != nil:
			categories = append(categories, o.Category(f.Object).Index)
		case relation != nil && f.Subject == name:
			implied = append(implied, o.Category(relation.Domain).Index)
		case relation != nil && !relation.Literal():
			implied = append(implied, o.Category(relation.Range).Index)
		}
	}
	if categories == nil {
		slices.Sort(implied)
		categories = slices.Compact(implied)
	}
	r.kinds[name] = categories
	return categories
}

// links runs the extractors and the relation linker.
func (r *Reader) links(d *discourse, p Pipeline) []link {
	if p.Relations == "" {
		return nil
	}
	var claims []claim
	for name := range strings.SplitSeq(p.Extractors, "+") {
		claims = append(claims, r.extract(d, name).claims...)
	}
	if p.uses("verbs") && p.uses("clauses") {
		for _, f := range r.extract(d, "verbs").triples {
			if slices.ContainsFunc(r.extract(d, "clauses").triples, f.contradicts) {
				claims = slices.DeleteFunc(claims, func(c claim) bool { return c.triple == f.Triple })
			}
		}
	}
	return append(r.classify(d, claims, p.Relations != "names"), relationLinkers[p.Relations](r, d, claims)...)
}

// statements merges the links that give one fact in one sentence. If any of them
// saw it denied or supposed, it is not asserted.
func (d *discourse) statements(links []link) (statements []Statement) {
	for _, l := range links {
		s := Statement{
			Fact: Fact{d.referent(l.subject).name, l.predicate, cmp.Or(l.category, d.referent(l.object).name)},
			Mood: l.mood, Confidence: linear.Round(l.score), Sentence: l.object.extent(), Spans: [2]Span{l.subject.span, l.object.span}, Past: l.object.IsPast(l.object.token),
		}
		if l.subject.number > l.object.number {
			s.Sentence = l.subject.extent()
		}
		if i := slices.IndexFunc(statements, func(t Statement) bool { return t.Fact == s.Fact && t.Sentence == s.Sentence }); i >= 0 {
			if statements[i].Confidence = max(statements[i].Confidence, s.Confidence); s.Mood != openie.Asserted {
				statements[i].Mood = s.Mood
			}
		} else if s.Subject != s.Object || l.subject.name == l.object.name && l.subject.kind == text.Proper && l.triple != nil {
			statements = append(statements, s)
		}
	}
	slices.SortStableFunc(statements, func(a, b Statement) int { return cmp.Or(a.Sentence[0]-b.Sentence[0], a.Spans[1][0]-b.Spans[1][0]) })
	return statements
}

func (r *Reader) report(d *discourse, p Pipeline) Passage {
	links := r.links(d, p)
	result := Passage{Span: d.span(0, len(d.tokens)), Pipeline: p.String(), Statements: d.statements(links), Triples: r.triples(d, p, links)}
	result.Sentences = d.listSentences(links)
	for _, m := range d.mentions {
		if to := d.referent(m); m.known || to != m {
			found := Mention{Text: m.span.In(d.source), Span: m.span, Name: to.name, Known: to.known}
			if to != m {
				found.Antecedent = &to.span
			}
			result.Mentions = append(result.Mentions, found)
		}
	}
	return result
}
