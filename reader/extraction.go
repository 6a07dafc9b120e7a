package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nell/extractor"
	"nell/internal/linear"
	"nell/reader/openie"
	"nell/text"
)

var openExtractors = map[string]func(openie.Sentence) []openie.Triple{"verbs": openie.Verbs, "clauses": openie.Clauses, "nouns": openie.Nouns}

// found is a triple with the tokens that it was read from, if it has any.
type found struct {
	*Triple
	sentence *sentence
	parts    openie.Triple
}

// extraction is what one extractor found in a discourse.
type extraction struct {
	triples []found
	claims  []claim
}

func (r *Reader) extract(d *discourse, name string) *extraction {
	if e := d.extractions[name]; e != nil {
		return e
	}
	e := &extraction{}
	d.extractions[name] = e
	switch name {
	case "pairs":
		for _, pair := range d.pairs() {
			e.addPair(d, claim{left: pair[0], right: pair[1]}, name, wordsBetween(pair[0], pair[1]), 0.5)
		}
	case "trained":
		r.applyExtractor(d, e)
	default:
		for _, s := range d.sentences {
			for _, parts := range openExtractors[name](s.Sentence) {
				f := found{&Triple{Mood: parts.Mood, Extractor: name, Sentence: s.extent()}, s, parts}
				c := claimer{sentence: s, discourse: d, from: f}
				c.read()
				e.triples, e.claims = append(e.triples, f), append(e.claims, c.claims...)
			}
		}
	}
	return e
}

// wordsBetween spells the path between two mentions, or "…" across sentences.
func wordsBetween(a, b *mention) string {
	var words []string
	if a.sentence == b.sentence {
		for _, step := range a.Path(a.token, b.token) {
			if !step.Up {
				words = append(words, a.Preposition(step.To))
			}
			if step.To != b.token {
				words = append(words, a.Lower(step.To))
			}
		}
	}
	return cmp.Or(strings.Join(strings.Fields(strings.Join(words, " ")), " "), "…")
}

// addPair adds a triple of two mentions.
func (e *extraction) addPair(d *discourse, c claim, extractor, relation string, confidence float64) {
	later := c.right
	if c.left.span[0] > later.span[0] {
		later = c.left
	}
	c.mood = later.MoodOf(later.token)
	c.triple = &Triple{
		Subject: d.referent(c.left).name, Relation: relation, Object: d.referent(c.right).name,
		Mood: c.mood, Confidence: linear.Round(confidence), Extractor: extractor, Sentence: later.extent(),
	}
	e.triples, e.claims = append(e.triples, found{Triple: c.triple}), append(e.claims, c)
}

// CheckExtractor refuses an extractor that would find nothing in what a Reader
// gives it, which is entities without types.
func CheckExtractor(e extractor.Extractor) error {
	if err := extractor.Accepts(e, []extractor.Document{{Entities: make([]extractor.Entity, 2)}}); err != nil {
		return fmt.Errorf("the reader gives entities no types, so train another core: %w", err)
	}
	return nil
}

// applyExtractor gives the trained extractor each mention as an entity of its own.
func (r *Reader) applyExtractor(d *discourse, e *extraction) {
	var document extractor.Document
	var mentions []*mention
	for k, s := range d.sentences {
		words := make([]string, len(s.Tokens))
		for i, token := range s.Tokens {
			if words[i] = token.Word.Text; s.at[i] == nil || d.referent(s.at[i]).kind == pronoun {
				continue
			}
			entity := extractor.Entity{Name: d.referent(s.at[i]).name, Mentions: []extractor.Mention{{Sentence: k, Start: i, End: i + 1}}}
			document.Entities, mentions = append(document.Entities, entity), append(mentions, s.at[i])
		}
		document.Sentences = append(document.Sentences, extractor.Sentence{Words: words, Tree: s.Tree})
	}
	for _, f := range r.extractor.Apply(&document) {
		e.addPair(d, claim{left: mentions[f.Subject], right: mentions[f.Object], label: f.Relation}, "trained", f.Relation, f.Confidence)
	}
}

// triples spells those of a pipeline's extractors, in the order of the text. A
// verb phrase is left out if a clause has the same verb.
func (r *Reader) triples(d *discourse, p Pipeline, links []link) (triples []Triple) {
	if p.Extractors == "pairs" && p.Relations != "" { // a pair that found no predicate says nothing
		p.Extractors = Default.Extractors
	}
	var all []found
	for name := range strings.FieldsFuncSeq(p.Extractors, func(r rune) bool { return r == '+' }) {
		e := r.extract(d, name)
		all = append(all, e.triples...)
		for _, c := range e.claims {
			c.triple.Linked = c.triple.Linked || slices.ContainsFunc(links, func(l link) bool {
				return l.triple == c.triple || l.left == c.left && l.right == c.right || l.left == c.right && l.right == c.left
			})
		}
	}
	for _, s := range d.sentences {
		var kept []found
		var parts []openie.Triple
		for _, f := range all {
			if f.sentence == s && (f.Extractor != "verbs" || !p.uses("clauses") || !slices.ContainsFunc(all, f.isCoveredBy)) {
				kept, parts = append(kept, f), append(parts, f.parts)
			}
		}
		for i, f := range kept {
			f.Traits = openie.Traits(s.Sentence, parts, i)
			f.Confidence = linear.Round(openie.Confidence(f.Traits))
			triples = append(triples, d.spellTriple(f))
		}
	}
	for _, f := range all {
		if f.sentence == nil {
			triples = append(triples, *f.Triple)
		}
	}
	slices.SortStableFunc(triples, func(a, b Triple) int { return cmp.Compare(a.Sentence[0], b.Sentence[0]) })
	return triples
}

func (f found) isCoveredBy(other found) bool {
	return other.Extractor == "clauses" && other.sentence == f.sentence &&
		slices.ContainsFunc(f.parts.Relation.Tokens, func(i int) bool { return slices.Contains(other.parts.Relation.Tokens, i) })
}

// contradicts holds for a clause that gives the same verb another subject.
func (f found) contradicts(clause found) bool {
	return f.isCoveredBy(clause) && !slices.Contains(f.sentence.Conjuncts(clause.parts.Subject.Head), f.parts.Subject.Head)
}

func (d *discourse) spellTriple(f found) Triple {
	t := *f.Triple
	t.Subject = d.spellPart(f.sentence, f.parts.Subject)
	t.Relation = strings.TrimSpace(f.parts.Implied + " " + f.parts.Relation.Spell(f.sentence.Tree, d.source))
	for i, argument := range f.parts.Arguments {
		if words := d.spellPart(f.sentence, argument); i == 0 {
			t.Object = words
		} else {
			t.Details = append(t.Details, words)
		}
	}
	return t
}

// spellPart writes a part with a name in place of the reference that heads or owns it.
func (d *discourse) spellPart(s *sentence, p openie.Part) string {
	for k, i := range p.Tokens {
		m := s.at[i]
		if m == nil || d.referent(m) == m || s.Is(i, "appos") || i != p.Head && (m.kind != pronoun || s.Heads[i] != p.Head || !s.Is(i, "nmod:poss")) {
			continue
		}
		name, before := d.referent(m).span.In(d.source), p.Tokens[:k]
		if m.kind == pronoun && s.Is(i, "nmod:poss") && i != p.Head {
			name += "'s"
		} else if m.kind == text.Common {
			before = slices.DeleteFunc(slices.Clone(before), func(i int) bool { return !s.Is(i, "case") })
		}
		return strings.TrimSpace(openie.Part{Tokens: before}.Spell(s.Tree, d.source) + " " + name + " " + openie.Part{Tokens: p.Tokens[k+1:]}.Spell(s.Tree, d.source))
	}
	return p.Spell(s.Tree, d.source)
}
