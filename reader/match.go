package reader

import (
	"slices"

	"nell/ontology"
	"nell/text"
)

// link is a claim with its predicate. A category's has no object.
type link struct {
	claim
	predicate       string
	category        string
	subject, object *mention
	score           float64
}

// linkByNames links by the ontology's own words: its names, and its seed patterns.
func (r *Reader) linkByNames(d *discourse, claims []claim) []link { return r.match(d, claims, false) }

// linkByWordings also knows the wordings that have been learned.
func (r *Reader) linkByWordings(d *discourse, claims []claim) []link { return r.match(d, claims, true) }

func (r *Reader) match(d *discourse, claims []claim, learned bool) (links []link) {
	for _, c := range claims {
		if c.class != nil {
			continue
		}
		if c.wording.Link == asModifier {
			c.right = r.origin(d, c.right)
		}
		m := matcher{Reader: r, discourse: d, claim: c, types: [2][]int{r.types(d, c.left), r.types(d, c.right)}}
		if c.label != "" {
			m.tryLabel()
		}
		for _, key := range slices.Concat([]string{""}, c.wording.Words, c.modifiers) {
			for _, given := range slices.Concat(r.vocabulary.phrases[key], r.model.Wordings[key]) {
				if i, ok := r.vocabulary.byName[given.Predicate]; ok && c.label == "" && (learned || given.Precision == 0) {
					m.try(r.vocabulary.predicates[i], given)
				}
			}
		}
		// Equally good predicates all hold if the types are known, and are a guess otherwise.
		if len(m.best) == 1 || m.typed {
			links = append(links, m.best...)
		}
	}
	return links
}

// matcher finds the predicates that suit one claim best.
type matcher struct {
	*Reader
	*discourse
	claim claim
	types [2][]int // of the left and the right argument
	best  []link
	merit float64
	typed bool
}

var (
	// lightWords only say that something is somewhere.
	lightWords = stems("locate situate base lie sit stand find have place")
	// pathVerbs say so of what is long: "flows through".
	pathVerbs = stems("flow run pass rise stretch extend")
	// plainModifiers leave a role what it is: a national capital is one, a fashion capital is not.
	plainModifiers = stems("official national federal current present new main first chief principal sole only home late original modern largest major total")
	anyLink        = []string{"", "of", "in", "on", "at", "to", "with", "for", "as", asModifier}
	placeLinks     = []string{"in", "at", "within", "inside"}
)

// likeLinks scores the preposition of a claim against a phrase's, or returns -1.
func likeLinks(claimed string, w wording) float64 {
	switch given := w.Link; {
	case claimed == given:
		return 1
	case slices.Contains(placeLinks, claimed) && slices.Contains(placeLinks, given):
		return 0.8
	case len(w.Words) == 0:
		return 0.4*float64(count(given == "in" && (claimed == "of" || claimed == "through" || claimed == "across" || claimed == asModifier))) - 0.1
	case given == "" && slices.Contains(anyLink, claimed), given == "of" && (claimed == "" || claimed == asModifier):
		return 0.5
	case given+claimed == "inon" || given+claimed == "onin":
		return 0.3
	}
	return -1
}

func (m *matcher) try(p *predicate, given phrase) {
	c := m.claim
	merit := likeLinks(c.wording.Link, given.Wording)
	if given.Precision > 0 && (merit < 1 || !slices.Equal(given.Wording.Words, c.wording.Words)) || merit < 0 {
		return
	}
	for _, word := range given.Wording.Words {
		if !slices.Contains(c.wording.Words, word) && !slices.Contains(c.modifiers, word) && !lightWords[word] {
			return
		}
		merit += 2 * float64(count(!m.isLight(p, word)))
	}
	specific := merit >= 2
	if given.Precision > 0 {
		// Most that is called "a city of" a country is its capital, yet those words do not say so.
		if merit = given.Precision; !specific && c.wording.Link != "in" && c.wording.Link != asModifier {
			return
		} else if !specific {
			merit /= 10
		}
	}
	for i, word := range c.wording.Words {
		counted := i > 0 && c.wording.Link == "" && c.right.kind == text.Number // "employs 700 people"
		if slices.Contains(given.Wording.Words, word) || m.isLight(p, word) || counted && specific || !specific && !c.role && pathVerbs[word] {
			continue
		}
		// What is a port in France is in France, whatever a port is.
		if specific || i > 0 || !c.role || c.wording.Link != "in" || m.namesCategory(word) {
			return
		}
		merit -= 0.5
	}
	if !specific && c.wording.Link == "of" && !c.role {
		return
	}
	if specific && c.role && c.wording.Link != "in" && slices.ContainsFunc(c.modifiers, func(word string) bool {
		return !plainModifiers[word] && !slices.Contains(given.Wording.Words, word) && !m.isLight(p, word) && !m.isLight(p, c.wording.Words[0])
	}) {
		return
	}
	// "A novel by" also stands for "the novel of", whose arguments are the other way round.
	given.EitherWay = given.EitherWay || c.role && given.Wording.Link == "" && len(given.Wording.Words) > 0 && m.namesCategory(given.Wording.Words[0])
	if given.isForwardAsVerb && !c.role && c.wording.Link == "" {
		given.Reversed = false
	}
	m.offer(p, given, given.Reversed, merit, specific)
	if r := p.relation; given.EitherWay || r != nil && (r.Symmetric || r.Literal()) {
		m.offer(p, given, !given.Reversed, merit-0.1, specific)
	}
}

// tryLabel links the label of a trained extractor to the predicate of that name.
func (m *matcher) tryLabel() {
	name, flipped := m.claim.label, false
	if declared, inverse := m.vocabulary.ontology.Canonical(name); declared != nil {
		name, flipped = declared.Name, inverse
	}
	if i, ok := m.vocabulary.byName[name]; ok {
		m.offer(m.vocabulary.predicates[i], phrase{}, flipped, 3, true)
	}
}

// isLight holds for a word that says no more than the predicate's types do.
func (m *matcher) isLight(p *predicate, word string) bool {
	// The verb "painted" says more than the noun "painter".
	if c := m.claim; lightWords[word] || p.relation == nil || !c.role && len(c.wording.Words) > 0 && word == c.wording.Words[0] {
		return lightWords[word]
	}
	return slices.ContainsFunc(m.vocabulary.byStem[word], func(c int) bool {
		return slices.ContainsFunc([]string{p.relation.Domain, p.relation.Range}, func(name string) bool {
			side := m.vocabulary.ontology.Category(name)
			return side != nil && (m.vocabulary.ontology.IsA(c, side.Index) || m.vocabulary.ontology.IsA(side.Index, c))
		})
	})
}

func (m *matcher) namesCategory(word string) bool { return m.vocabulary.byStem[word] != nil }

// offer links the claim in one direction, if the types of its arguments allow.
func (m *matcher) offer(p *predicate, given phrase, reversed bool, merit float64, specific bool) {
	sides, types := [2]*mention{m.claim.left, m.claim.right}, m.types
	if reversed {
		sides, types = [2]*mention{sides[1], sides[0]}, [2][]int{types[1], types[0]}
	}
	var fit [2]int
	for i, side := range sides {
		to := m.referent(side)
		if p.relation == nil || i == 1 && p.relation.Literal() {
			if fit[i] = unknown + count(p.relation != nil && to.isValue()); !m.takes(p, to, i == 1) {
				return
			}
			continue
		}
		wanted := m.vocabulary.ontology.Category([2]string{p.relation.Domain, p.relation.Range}[i])
		if fit[i] = m.vocabulary.fit(types[i], wanted.Index); !m.mayBelong(to, wanted.Index) {
			return
		}
		if fit[i] == excluded && !(specific && given.Precision == 0 && m.isMistake(p, given, side, wanted, types, i)) {
			return
		}
	}
	typed := fit == [2]int{fits, fits}
	for i, side := range sides {
		if fit[i] == unknown && !m.vouchesFor(side, given, specific, fit[1-i]) {
			return
		}
	}
	if merit += 3 * float64(fit[0]+fit[1]) / 2; merit < m.merit {
		return
	} else if merit > m.merit {
		m.best, m.merit, m.typed = nil, merit, typed
	}
	if !slices.ContainsFunc(m.best, func(l link) bool { return l.predicate == p.name }) {
		score := 0.7 + 0.15*float64(count(specific)) + 0.1*float64(count(typed))
		m.best = append(m.best, link{claim: m.claim, predicate: p.name, subject: sides[0], object: sides[1], score: score})
	}
}

// isMistake tells a statement that is wrong about the type of argument i, and is
// linked so that the reader can disagree, from one that the relation is not about.
// "The Nile is the capital of Peru" is wrong. "Born in Germany" is not where born_in
// takes a city, nor is "she plays tennis" beside team_plays_sport.
func (m *matcher) isMistake(p *predicate, given phrase, side *mention, wanted *ontology.Category, types [2][]int, i int) bool {
	switch c := m.claim; {
	case c.loose || c.wording.Link == asModifier || given.EitherWay && !p.relation.Literal():
		return false
	case m.swappedFit(p, types):
		return true
	case len(types[1-i]) == 0 && !p.relation.Literal():
		return false
	case c.role && side == c.left:
		return true
	}
	scoped := slices.ContainsFunc(ontology.NameParts(wanted.Name), func(part string) bool { return slices.Contains(ontology.NameParts(p.name), part) })
	return !scoped && !m.vocabulary.akin(types[i], wanted.Index)
}

// vouchesFor reports whether the wording is reason enough to take an argument of
// unknown type. other is how the other argument fits.
func (m *matcher) vouchesFor(side *mention, given phrase, specific bool, other int) bool {
	c := m.claim
	// "The author of" is as good as a specific word, though an author is a category.
	named := len(given.Wording.Words) > 0 && c.wording.Link == "of" && given.Wording.Link == "of" && other == fits
	sameLink := c.wording.Link == given.Wording.Link || slices.Contains([]string{"", "of", "to", "with"}, c.wording.Link) ||
		slices.Contains(placeLinks, c.wording.Link) && slices.Contains(placeLinks, given.Wording.Link)
	switch to := m.referent(side); {
	case !specific && !named || c.loose || other == excluded:
		return false
	case given.Precision > 0:
		return m.model.Facts != nil // a pattern was judged only among pairs of the right types, unlike a user's examples
	case c.wording.Link == asModifier:
		return side == c.left && to.kind == text.Proper && other == fits
	case to.kind == text.Common:
		return sameLink && other == fits
	}
	return sameLink || side == c.left && (other == fits || c.right.isValue())
}

// swappedFit reports whether the arguments would fit the other way round.
func (m *matcher) swappedFit(p *predicate, types [2][]int) bool {
	o := m.vocabulary.ontology
	return p.relation != nil && !p.relation.Literal() && m.vocabulary.fit(types[1], o.Category(p.relation.Domain).Index) == fits &&
		m.vocabulary.fit(types[0], o.Category(p.relation.Range).Index) == fits
}

// takes judges an argument that no category constrains.
func (m *matcher) takes(p *predicate, to *mention, object bool) bool {
	switch {
	case p.relation == nil:
		return to.isThing() && (object || !to.isValue())
	case p.relation.Range == ontology.Date:
		return to.kind == text.Date
	case p.relation.Range == ontology.Number:
		return to.kind == text.Number || to.kind == text.Date && len(to.name) == len("2000") && m.claim.wording.Link != "in"
	}
	return to.kind != pronoun
}
