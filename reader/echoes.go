package reader

import (
	"maps"
	"slices"
	"strings"

	"nell/text"
)

// Where a word stands in relation to a pair, from the most telling place down.
const (
	governsObject = iota
	besideObject
	onPath
	inName // in the object's own name or qualifier
	nearObject
	besideOther // it stands closer to another entity
	inSentence
	places
)

// echo is the features of one predicate whose name the text echoes. They hold
// for any predicate, so they rank even those that no example had.
type echo struct {
	predicate int
	features  features
}

// places returns the best place of each stem around the pair.
func (p *pair) places() map[string]int {
	o, found := p.o, map[string]int{}
	put := func(word string, place int) {
		if old, ok := found[word]; !ok || place < old {
			found[word] = place
		}
	}
	putToken := func(i, place int) {
		if o.isEntity(i) && o.at[i].kind != text.Common || o.Tagged(i, text.DET, text.PUNCT) {
			return
		}
		if put(o.stem(i), place); o.Tokens[i].End-o.Tokens[i].Start > 6 {
			for _, part := range foldedWords(p.source[o.Tokens[i].Start:o.Tokens[i].End]) {
				put(stem(part), place)
			}
		}
	}
	for i := range o.Tokens {
		putToken(i, inSentence)
	}
	for k, step := range p.path[:max(0, len(p.path)-1)] {
		place := onPath
		if k == len(p.path)-2 {
			place = governsObject
		} else if slices.ContainsFunc(p.path[k+1:len(p.path)-1], func(s pathStep) bool { return o.Tagged(s.token, text.VERB) || o.isEntity(s.token) }) {
			place = besideOther
		}
		putToken(step.token, place)
		for _, c := range o.Children(step.token, "amod", "compound", "advmod") {
			putToken(c, max(place, onPath))
		}
	}
	near := func(from, step int) {
		for i, far := from+step, 0; i >= 0 && i < len(o.Tokens) && far < 7 && (!o.isEntity(i) || p.entityOf(o.at[i]) == p.entityOf(p.s)); i += step {
			if step > 0 && (o.Lower(i) == "and" || o.Lower(i) == "," || o.Tagged(i, text.VERB) && p.s.span[0] < o.span[0]) {
				return
			}
			if putToken(i, besideObject+(nearObject-besideObject)*count(far >= 2)); o.Tagged(i, text.NOUN, text.VERB, text.ADJ) {
				far++
			}
		}
	}
	near(o.firstItem(), -1)
	near(o.token, 1)
	for _, word := range p.name(p.referent(o).name).words {
		put(stem(word), inName)
	}
	return found
}

// echoes returns those of each predicate that shares a word with the context, or
// that the graph has seen with either argument.
func (p *pair) echoes() []echo {
	v, o, found := p.vocabulary, p.o, p.places()
	// best holds, for each word of a predicate, its place and whether it is there exactly.
	type match struct{ place, exact int }
	best, touched := map[string]match{}, map[int]bool{}
	for word, place := range found {
		for _, like := range v.likeWords(word) {
			m := match{place, count(like == word)}
			if old, ok := best[like]; !ok || m.place < old.place || m.place == old.place && m.exact > old.exact {
				best[like] = m
			}
			for _, i := range v.byWord[like] {
				touched[i] = true
			}
		}
	}
	subjectRoles, objectRoles := p.roles(p.s)[0], p.roles(p.o)[1]
	for _, role := range slices.Concat(subjectRoles, objectRoles) {
		if i, ok := v.byName[role]; ok {
			touched[i] = true
		}
	}
	var echoes []echo
	for _, i := range slices.Sorted(maps.Keys(touched)) {
		predicate, f := v.predicates[i], make(features, 0, 8)
		first, worst, missing, vague := places, 0, 0, 0
		for _, word := range predicate.words {
			m, ok := best[word]
			switch {
			case !ok && vagueParts[word]:
				vague++
			case !ok:
				missing++
			default:
				first, worst = min(first, m.place), max(worst, m.place)
				f.add("word", level(m.place), level(m.exact), level(min(len(v.byWord[word])/3, 3)))
			}
		}
		f.add("name", level(first), level(min(missing, 2)), level(vague), level(min(len(predicate.words), 3)))
		if missing == 0 {
			f.add("whole", level(first), level(count(p.s.span[0] < o.span[0])), strings.TrimRight(p.shape(o), "0123456789"))
			f.add("whole", level(worst), level(min(len(predicate.words), 3)))
		}
		f.add("roles", level(count(slices.Contains(subjectRoles, predicate.name))), level(count(slices.Contains(objectRoles, predicate.name))))
		echoes = append(echoes, echo{i, f})
	}
	return echoes
}

// formOf returns the ending of the shortest predicate name that has a stem, or "".
// It shows the direction: the subject of "directed" is the object of director.
func (v *Vocabulary) formOf(word string) string {
	if v.byWord[word] == nil {
		return ""
	}
	name := v.predicates[slices.MinFunc(v.byWord[word], func(a, b int) int { return len(v.predicates[a].name) - len(v.predicates[b].name) })].name
	return strings.Replace(strings.ToLower(name[max(0, len(name)-2):]), "or", "er", 1)
}

// likeWords returns the words of predicates that a stem equals, begins or ends:
// "run" is like "runtime", and "cinematograph" like "cinematographic".
func (v *Vocabulary) likeWords(word string) (like []string) {
	if len(word) < 3 {
		return nil
	}
	for _, other := range v.byStart[word[:3]] {
		shared := 3
		for shared < min(len(word), len(other)) && word[shared] == other[shared] {
			shared++
		}
		if word == other || shared >= 6 || shared == min(len(word), len(other)) && (shared > 3 || len(other) > 6) {
			like = append(like, other)
		}
	}
	return like
}
