package reader

import (
	"slices"
	"strings"

	"nell/reader/openie"
	"nell/text"
)

// reach is how many sentences back a pronoun may refer.
const reach = 2

// resolveBySieve tries the surest rule first, after Raghunathan et al. (2010):
// a shortened name, then a description by its noun, then a pronoun by agreement
// and salience.
func (r *Reader) resolveBySieve(d *discourse, m *mention) *mention {
	switch {
	case m.kind == text.Proper:
		// A name that the graph knows by itself is no surname, unless it follows a person's.
		if full := d.full[m.name]; full != nil && (len(r.categories(m.name)) == 0 || r.personhood(d, full) > 0) {
			return full
		}
	case m.isDescription():
		noun := singular(m.Lower(m.token))
		for _, earlier := range slices.Backward(d.recent) {
			// What was only named in passing is soon forgotten.
			to, far := d.referent(earlier), m.number-earlier.number
			salient := to == d.subject || far <= 2*reach && earlier.Is(earlier.role(), "nsubj") || far <= 1 && !earlier.Is(earlier.token, "appos", "conj", "compound")
			if salient && to.kind == text.Proper && noun == m.Lower(m.token) && !coArguments(earlier, m) && r.isCalled(d, to, noun) {
				return to
			}
		}
	case m.kind == pronoun && !m.isEmpty():
		return r.antecedent(d, m)
	}
	return nil
}

// isCalled reports whether the text, the name itself or the graph gives m that class noun.
func (r *Reader) isCalled(d *discourse, m *mention, noun string) bool {
	if slices.Contains(d.nouns[m.name], noun) || slices.Contains(r.name(m.name).words, noun) {
		return true
	}
	return slices.ContainsFunc(r.vocabulary.categoriesOf([]string{noun}), func(c classNoun) bool {
		return !c.learned && r.vocabulary.fit(r.categories(m.name), c.category) == fits
	})
}

// coArguments holds for two arguments of one predicate, which are different things.
func coArguments(a, b *mention) bool {
	if a.sentence != b.sentence || b.Is(b.token, "nmod:poss") {
		return false
	}
	first, second := a.role(), b.role()
	return a.Heads[first] == b.Heads[second] || a.Heads[first] == second || b.Heads[second] == first
}

func (r *Reader) antecedent(d *discourse, m *mention) (best *mention) {
	wanted, most := pronouns[m.Lower(m.token)], 0.0
	for _, earlier := range slices.Backward(d.recent) {
		if m.number-earlier.number > reach {
			break
		}
		to := d.referent(earlier)
		if to.isValue() || to.kind == pronoun || coArguments(earlier, m) || earlier.Is(earlier.token, "amod") ||
			earlier.kind == text.Common && earlier.holder(earlier.token) != nil && earlier.holder(earlier.token) != earlier {
			continue
		}
		person, plural := r.personhood(d, to), text.Singulars(to.Lower(to.token)) != nil
		if wanted == aPerson && (person < 0 || to.kind != text.Proper) || wanted == aThing && (person > 0 || plural && to.kind == text.Common) ||
			wanted == several && to.kind == text.Common && !plural {
			continue
		}
		score := salience(earlier, m) + 2*float64(count(wanted == aPerson && person > 0)+count(wanted == several && plural)) +
			0.5*float64(count(to == d.subject)) - 1.5*float64(count(!to.isThing()))
		if score > most {
			best, most = earlier, score
		}
	}
	return best
}

// salience prefers what is near, what is a subject, and what had the pronoun's
// own role with the same verb: "painted X. It was painted".
func salience(earlier, m *mention) float64 {
	role := earlier.role()
	score := 5 - 1.5*float64(max(0, m.number-earlier.number-1)) + 0.5*float64(count(earlier.sentence == m.sentence))
	switch head := earlier.Heads[role]; {
	case earlier.Is(role, "nsubj") && earlier.Heads[head] < 0:
		score += 3
	case earlier.Is(role, "nsubj"):
		score += 2
	case earlier.Is(role, "nmod:poss") || earlier.Is(role, "nmod") && earlier.Is(head, "nsubj") && earlier.Preposition(role) == "of":
		score += 1.8
	case earlier.Is(role, "obj") || earlier.Has(role, "cop"):
		score++
	case earlier.Is(role, "compound"):
		score--
	}
	if a, b := earlier.Heads[role], m.Heads[m.token]; a >= 0 && m.Tagged(b, text.VERB) && stem(earlier.Lower(a)) == stem(m.Lower(b)) &&
		earlier.Is(role, "obj", "nsubj:pass") == m.Is(m.token, "obj", "nsubj:pass") && earlier.Is(role, "obj", "nsubj") {
		score += 1 + 3*float64(count(m.Is(m.token, "obj", "nsubj:pass")))
	}
	return score
}

var (
	// personalVerbs hardly ever have a subject that is no person. They are stems.
	personalVerbs = stems("born died married studied graduated wrote painted composed invented discovered taught retired")
	personalNouns = openie.Set("person people human man woman king queen president politician athlete author actor actress director artist writer player singer")
)

// personhood is positive if m is known to be a person, negative if known to be none, and otherwise 0.
func (r *Reader) personhood(d *discourse, m *mention) int {
	for _, other := range d.recent {
		if d.referent(other).name != m.name {
			continue
		}
		head := other.Heads[other.role()]
		switch verb := stem(other.Lower(head)); {
		case other.kind == pronoun && pronouns[other.Lower(other.token)] != several:
			return 2*count(pronouns[other.Lower(other.token)] == aPerson) - 1
		case personalVerbs[verb] && other.Tagged(head, text.VERB) && other.Is(other.role(), "nsubj", "obl:agent") &&
			(!other.Is(other.role(), "nsubj:pass") || verb == "birth" || verb == stem("married")):
			return 1
		}
	}
	if slices.ContainsFunc(d.nouns[m.name], func(noun string) bool { return personalNouns[noun] || strings.HasSuffix(noun, "ist") }) {
		return 1
	}
	categories := r.types(d, m)
	if slices.ContainsFunc(categories, r.vocabulary.isPersonal) {
		return 1
	}
	before := m.Lower(m.token - 1)
	return -count(len(categories) > 0 && len(r.vocabulary.personal) > 0 || before == "the" || before == "in" || before == "at" || strings.HasPrefix(m.name, "The "))
}
