package reader

import (
	"slices"
	"strings"

	"nell/text"
)

// pair is a possible subject and object, as the learned linker sees them.
type pair struct {
	*Reader
	*discourse
	s, o *mention
	// path leads from s, or else from the root of its sentence, to o.
	path []pathStep
}

type pathStep struct {
	token int
	arc   string
}

func (r *Reader) newPair(d *discourse, s, o *mention) *pair {
	p := &pair{Reader: r, discourse: d, s: s, o: o}
	from := s.token
	if s.sentence != o.sentence {
		from = o.Root()
		p.path = []pathStep{{from, "root"}}
	}
	for _, step := range o.Path(from, o.token) {
		if step.Up {
			p.path = append(p.path, pathStep{step.To, "<" + step.Label})
		} else if step.Label != "conj" || len(p.path) == 0 || o.at[o.Heads[step.To]] == nil || !o.at[o.Heads[step.To]].isThing() {
			p.path = append(p.path, pathStep{step.To, step.Label + ">" + o.Preposition(step.To)})
		} else {
			p.path[len(p.path)-1].token = step.To // an item of a list stands where the first does
		}
	}
	return p
}

// term is token i of a sentence as a feature.
func (p *pair) term(s *sentence, i int) string {
	switch {
	case i < 0 || i >= len(s.at):
		return "|"
	case s.at[i] == nil:
	case p.entityOf(s.at[i]) == p.entityOf(p.s):
		return "SUBJECT"
	case p.entityOf(s.at[i]) == p.entityOf(p.o):
		return "OBJECT"
	case s.at[i].isValue():
		return "VALUE"
	case s.isEntity(i) || s.at[i].kind == pronoun && p.entityOf(s.at[i]) != nil:
		return "NAME"
	}
	return s.stem(i)
}

// stem is the stem of token i, which is worked out once.
func (s *sentence) stem(i int) string {
	if s.stems == nil {
		s.stems = make([]string, len(s.Tokens))
		for k := range s.stems {
			s.stems[k] = stem(s.Lower(k))
		}
	}
	return s.stems[i]
}

// isEntity holds for a value, and for a name that the graph has. Any other name,
// such as "ISBN", may be a word of the context.
func (s *sentence) isEntity(i int) bool {
	return s.at[i] != nil && (s.at[i].known || s.at[i].isValue())
}

// firstItem returns the first of the list in which m stands.
func (m *mention) firstItem() int {
	i := m.token
	for {
		before := i - 1
		for word := m.Lower(before); word == "," || word == "and" || word == "the"; word = m.Lower(before) {
			before--
		}
		if before < 0 || before == i-1 || !m.at[before].isThing() || !m.Is(i, "conj", "appos") {
			return i
		}
		i = before
	}
}

// shape says what sort of name or value a mention has.
func (p *pair) shape(m *mention) string {
	to := p.referent(m)
	n := p.name(to.name)
	switch {
	case !to.known:
		return "unknown " + to.kind.String()
	case strings.HasPrefix(n.value, "@"):
		return "date"
	case n.value == "" && n.main > 0 && n.words[0][0] <= '9' && n.words[n.main-1][0] <= '9':
		return "code"
	case n.value != "" && to.kind == text.Date:
		return "year"
	case n.value != "":
		return "number" + level(min(len(n.value), 8)/2) + level(count(strings.Contains(n.text, ".")))
	}
	return to.kind.String() + level(min(n.main, 4))
}

// roles returns the predicates of which the graph has m as subject and as object,
// apart from any fact between the two of the pair.
func (p *pair) roles(m *mention) (as [2][]string) {
	name, subject, object := p.referent(m).name, p.referent(p.s).name, p.referent(p.o).name
	for _, f := range p.facts(name) {
		side, role := count(f.Subject != name), f.Predicate
		if role == isA {
			role = f.Object
		}
		between := f.Subject == subject && f.Object == object || f.Subject == object && f.Object == subject
		if !between && len(as[side]) < 5 && !slices.Contains(as[side], role) {
			as[side] = append(as[side], role)
		}
	}
	return as
}

// describeName adds what an argument's name and other facts say of its type.
func (p *pair) describeName(f *features, side string, m *mention) {
	n := p.name(p.referent(m).name)
	if f.add(side, "shape", p.shape(m)); len(n.words) == 0 || !p.referent(m).known {
		return
	}
	// A word of a name that is new to the graph helps only if it is a common one: "Airport".
	for i, word := range []string{n.words[len(n.words)-1], n.words[0]} {
		if (i == 0 || n.value == "" && n.main > 1) && (len(p.facts(n.text)) > 0 || i == 0 && n.main < len(n.words) || len(p.holding(wordKey(word))) > 5) {
			f.add(side, "word", level(i), word)
		}
	}
	for as, roles := range p.roles(m) {
		for _, role := range roles {
			f.add(side, "role", level(as), role)
		}
	}
}

// describe gives the features that tell one predicate from another.
func (p *pair) describe() features {
	s, o := p.s, p.o
	f, order := make(features, 0, 64), level(count(s.span[0] < o.span[0]))
	f.add("object kind", strings.TrimRight(p.shape(o), "0123456789")) // first, for the ranker
	p.describeName(&f, "subject", s)
	p.describeName(&f, "object", o)
	whole := ""
	for k, step := range p.path {
		word := p.term(o.sentence, step.token)
		if whole += step.arc + word; k < len(p.path)-1 {
			f.add("path", word)
			f.add("path", word, p.path[k+1].arc, level(min(len(p.path)-k, 3)))
			for _, c := range o.Children(step.token, "amod", "compound", "advmod", "obj") {
				f.add("beside path", p.term(o.sentence, c))
			}
		}
	}
	f.add("whole path", whole)
	first := o.firstItem()
	f.add("left", p.term(o.sentence, first-2), p.term(o.sentence, first-1))
	f.add("right", p.term(o.sentence, o.token+1))
	p.eachNear(o.sentence, first, -1, 6, func(word string, far int) { f.add("before object", word, level(far/3)) })
	p.eachNear(o.sentence, o.token, 1, 5, func(word string, _ int) { f.add("after object", word, order) })
	if s.sentence == o.sentence {
		p.eachNear(s.sentence, s.token, -1, 4, func(word string, _ int) { f.add("before subject", word, order) })
	}
	for i := range o.Tokens {
		if o.Tagged(i, text.NOUN, text.VERB, text.ADJ) && !o.isEntity(i) && max(i-o.token, o.token-i) < 14 {
			f.add("topic", o.stem(i))
		}
	}
	return f
}

// eachNear visits the words on one side of token i, up to the next entity.
func (p *pair) eachNear(s *sentence, i, step, limit int, visit func(word string, far int)) {
	for far := 0; far < limit; far++ {
		if i += step; i < 0 || i >= len(s.at) || s.isEntity(i) {
			return
		}
		if !s.Tagged(i, text.DET, text.PUNCT) {
			visit(s.stem(i), far)
		}
	}
}

// describeLink gives the features that tell whether the two are related at all,
// in this direction.
func (p *pair) describeLink() features {
	s, o, subject, object := p.s, p.o, p.entityOf(p.s), p.entityOf(p.o)
	f := make(features, 0, 64)
	order := level(count(s.span[0] < o.span[0])) + level(min(max(s.number-o.number, o.number-s.number), 2))
	ranks := level(min(subject.rank, 2)) + level(min(object.rank, 2))
	shapes := p.shape(s) + p.shape(o)
	arcs, crossed, words := "", 0, ""
	for k, step := range p.path {
		word := p.term(o.sentence, step.token)
		arcs, words, crossed = arcs+step.arc, words+step.arc+word, crossed+count(word == "NAME")
		if f.add("arc", step.arc, order); k < len(p.path)-1 {
			f.add("word", word, step.arc[:1], p.path[k+1].arc)
			f.add("word", word, order)
			if form := p.vocabulary.formOf(word); form != "" {
				f.add("echo", form, step.arc, p.path[k+1].arc, o.Tokens[step.token].Tag.String())
				f.add("echo", form, order, level(min(len(p.path)-k, 3)), level(min(k, 2)))
			}
		}
	}
	between, nearer := 0, 0
	for _, m := range p.mentions {
		if e := p.entityOf(m); e != nil && e != subject && e != object && !m.isValue() {
			between += count(min(s.span[0], o.span[0]) < m.span[0] && m.span[0] < max(s.span[0], o.span[0]))
			nearer += count(m.sentence == o.sentence && distance(m, o) < distance(s, o))
		}
	}
	place := order + level(min(crossed, 2))
	f.add("arcs", arcs)
	f.add("arcs", arcs, level(min(subject.rank, 1)))
	f.add("words", words)
	f.add("length", level(min(len(p.path), 7)), place)
	f.add("ranks", ranks, place, level(min(len(p.inOrder), 4)))
	f.add("between", level(min(between, 3)), level(min(nearer, 3)), order, level(min(subject.rank, 1)))
	f.add("shapes", shapes)
	f.add("subject shape", p.shape(s), level(min(subject.rank, 1)))
	f.add("object shape", p.shape(o), place, level(min(subject.rank, 1)))
	f.add("mentions", level(min(len(subject.mentions), 3)), level(min(len(object.mentions), 3)), order)
	f.add("labels", s.Labels[s.token], o.Labels[o.token], order)
	f.add("scores", level(p.referent(s).score*4), level(p.referent(o).score*4))
	if gap := o.token - s.token; s.sentence == o.sentence && max(gap, -gap) <= 4 {
		text := order
		for i := min(s.token, o.token) + 1; i < max(s.token, o.token); i++ {
			text += " " + p.term(o.sentence, i)
		}
		f.add("text", text)
	}
	for i, m := range []*mention{s, o} {
		side, e := level(i), p.entityOf(m)
		f.add("qualified", side, level(count(strings.HasSuffix(e.name, ")"))), level(count(m.Lower(m.token-1) == `"`)), level(min(e.rank, 1)))
		f.add("described", side, level(count(len(p.nouns[e.name]) > 0)), level(min(e.rank, 2)), level(count(p.personhood(p.discourse, p.referent(m)) > 0)))
		p.eachNear(m.sentence, m.firstItem(), -1, 3, func(word string, far int) {
			f.add("echo before", side, p.vocabulary.formOf(word), level(far))
		})
		f.add("around", side, p.term(m.sentence, m.token-1), order)
		f.add("around", side, "", p.term(m.sentence, m.token+1), order)
		f.add("after", side, p.term(m.sentence, m.token+1), p.term(m.sentence, m.token+2))
		f.add("opens", side, e.mentions[0].Labels[e.mentions[0].token], level(min(e.rank, 2)), level(count(m.kind == pronoun)))
		p.describeName(&f, side, m)
	}
	subjectRoles, objectRoles := p.roles(s), p.roles(o)
	shared := slices.ContainsFunc(subjectRoles[0], func(role string) bool { return slices.Contains(objectRoles[1], role) })
	f.add("roles", level(min(len(subjectRoles[0]), 1)), level(min(len(subjectRoles[1]), 1)), level(min(len(objectRoles[0]), 1)), level(min(len(objectRoles[1]), 1)), level(count(shared)))
	for _, role := range objectRoles[1] {
		for as, roles := range subjectRoles {
			if len(roles) > 0 {
				f.add("role pair", level(as), roles[0], role)
			}
		}
	}
	return f
}
