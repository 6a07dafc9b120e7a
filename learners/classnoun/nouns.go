package classnoun

import (
	"slices"

	"nell/corpus"
	"nell/learners"
	"nell/text"
)

// noun is what one class noun means for the category.
type noun struct {
	// meaning is how far it speaks for the category, and rivalry how far against.
	meaning, rivalry float64
	// given marks a noun that is named by the ontology or is a member.
	given, named bool
}

var (
	rivalNoun = noun{rivalry: 1}
	openNoun  = noun{}
)

const (
	// chainMeaning is the meaning of a noun that is itself a member.
	chainMeaning = 0.85
	// A noun that describes these shares of the members or seeds is no rival.
	minCoverage     = 0.1
	minSeedCoverage = 0.15
	// Of the things that a noun describes, some share is confirmed by other
	// nouns. The noun is a rival below evenShare, and is learned above it.
	evenShare = 0.45
	fullShare = 0.85
	// uncheckedWeight is how much a thing with no other noun counts against one.
	uncheckedWeight = 0.06
	// maxTallied is how many of a noun's things are enough to judge it by.
	maxTallied = 500
)

// meaning looks a statement's noun up, whole or by its head.
func (m *model) meaning(st *corpus.Statement) *noun {
	var n *noun
	if m.known.Has(st.Head) {
		n = m.nouns[st.Head]
	}
	if st.Noun != st.Head && m.known.Has(st.Noun) {
		if whole := m.nouns[st.Noun]; n == nil || whole.meaning > n.meaning {
			n = whole
		}
	}
	switch {
	case st.Doubtful && (n == nil || !n.named):
		return &openNoun
	case n == nil:
		return &rivalNoun
	}
	return n
}

func (m *model) set(name corpus.Name, n *noun) {
	m.nouns[name] = n
	m.known.Add(name)
}

// learnKinds notes whether the members are names or common nouns: Lassie is a
// dog, but no kind of mammal.
func (m *model) learnKinds(task *learners.Task) {
	var counts [text.Common + 1]float64
	trusted, classes := 0.0, 0.0
	for _, member := range task.Members {
		if member.Trusted {
			counts[min(m.corpus.Kind(member.Item), text.Common)]++
			if trusted++; m.defines(member.Item) > 1 {
				classes++
			}
		}
	}
	// Few documents define anything by any noun, so a small corpus shows no flatness.
	m.flat = trusted >= 5 && classes <= flatShare*trusted && m.corpus.Documents() > 1000
	for kind, n := range counts {
		if m.kinds[kind] = 1; trusted >= 3 {
			m.kinds[kind] = min(1, 4*n/trusted)
		}
	}
}

// flatShare is the most of a flat category's seeds that may define other things.
const flatShare = 0.1

// defines counts the things that documents define by a noun.
func (m *model) defines(noun corpus.Name) (n int) {
	for st := range m.statements.With(m.corpus.Head(noun), maxTallied) {
		if (st.Noun == noun || st.Head == noun) && st.Form == corpus.Definition {
			n++
		}
	}
	return n
}

// findSubclasses lists the nouns that describe members of a flat category, and
// so are none themselves: argon is an element, but "noble gas" is not.
func (m *model) findSubclasses(task *learners.Task) {
	m.subclasses = map[corpus.Name]int{}
	for _, member := range task.Members {
		last := corpus.NoName
		for _, st := range m.statements.About(member.Item) {
			if st.Noun != last && !st.Doubtful && (m.flat || m.meaning(&corpus.Statement{Noun: st.Head, Head: st.Head}).named) {
				m.subclasses[st.Noun]++
				last = st.Noun
			}
		}
	}
}

func (m *model) isSubclass(name corpus.Name) bool { return m.subclasses[name] > 1 }

func (m *model) addNamed(task *learners.Task) {
	for _, name := range task.Compatible {
		if m.nouns[name] == nil {
			m.set(name, &openNoun)
		}
	}
	for _, typed := range task.Nouns {
		if name := m.corpus.Find(typed); name != corpus.NoName {
			m.set(name, &noun{meaning: 1, given: true, named: true})
		}
	}
}

func (m *model) learnNouns(task *learners.Task) {
	trusted := learners.NewSet(m.corpus.Len())
	for _, member := range task.Members {
		if member.Trusted {
			trusted.Add(member.Item)
		}
		if !m.flat && m.corpus.Kind(member.Item) == text.Common && member.Sure() {
			m.set(member.Item, &noun{meaning: chainMeaning, given: true})
		}
	}
	m.addNamed(task)
	m.within = slices.ContainsFunc(task.Seeds(), func(seed corpus.Name) bool {
		return slices.ContainsFunc(m.statements.About(seed), func(st corpus.Statement) bool { return st.Form == corpus.Within && m.meaning(&st).named })
	})

	// The nouns worth a tally describe a member, or something with a given noun.
	described, alongside := map[corpus.Name]int{}, map[corpus.Name]int{}
	count := func(counts map[corpus.Name]int, name corpus.Name) {
		about, last := m.statements.About(name), corpus.NoName
		for i := range about {
			if about[i].Head != last && !about[i].Doubtful {
				last = about[i].Head
				counts[last]++
			}
		}
	}
	for _, member := range task.Members {
		count(described, member.Item)
		count(alongside, member.Item)
	}
	seeds, ofSeeds := task.Seeds(), map[corpus.Name]int{}
	for _, name := range seeds {
		count(ofSeeds, name)
	}
	seen := slices.Clone(task.Believed)
	m.eachSupport(func(st *corpus.Statement) {
		if !seen.Has(st.Name) {
			seen.Add(st.Name)
			count(alongside, st.Name)
		}
	})
	learned := map[corpus.Name]*noun{}
	for head, things := range alongside {
		if m.known.Has(head) || task.Taken.Has(head) {
			continue
		}
		widespread := described[head] > 1 && float64(described[head]) >= minCoverage*float64(len(task.Members)) ||
			ofSeeds[head] > 1 && float64(ofSeeds[head]) >= minSeedCoverage*float64(len(seeds))
		if !widespread && 100*things < m.statements.Uses(head) {
			continue
		}
		t := m.tally(head, task, trusted)
		switch share := t.confirmed / (t.checkable + 1.5); {
		case things > 2 && share > evenShare:
			learned[head] = &noun{meaning: 0.85 * min(1, (share-evenShare)/(fullShare-evenShare))}
		case widespread, task.Plausible.Has(head):
			learned[head] = &openNoun
		default:
			learned[head] = &noun{rivalry: max(0, 1-t.confirmed/(t.checkable+0.5)/evenShare)}
		}
	}
	for _, name := range task.Plausible.Items() {
		if learned[name] == nil && !m.known.Has(name) && m.corpus.Kind(name) == text.Common && !task.Taken.Has(name) {
			learned[name] = &openNoun
		}
	}
	for head, n := range learned {
		m.set(head, n)
	}
}

// tally weighs the things that one noun describes.
type tally struct {
	// checkable things have another noun too, which for the confirmed is given.
	checkable, confirmed float64
}

func (m *model) tally(head corpus.Name, task *learners.Task, trusted learners.Set) (t tally) {
	last := corpus.NoName
	for st := range m.statements.With(head, maxTallied) {
		if st.Name == last || st.Doubtful || m.kind(st.Name) == 0 {
			continue
		}
		last = st.Name
		about := m.statements.About(st.Name)
		var own, others, given float64
		for i := range about {
			switch other := &about[i]; {
			case other.Doubtful:
			case other.Head == head:
				own += weight(other)
			case m.meaning(other).given:
				given += weight(other)
			default:
				others += weight(other)
			}
		}
		// A stray statement about a much described name says little of the noun.
		w := min(1, own) * min(1, 5*own/(own+others+given))
		switch {
		case trusted.Has(st.Name), given > 0.15*others && !task.Negative.Has(st.Name):
			t.checkable, t.confirmed = t.checkable+w, t.confirmed+w
		case task.Negative.Has(st.Name):
			t.checkable += w
		default:
			t.checkable += w * max(uncheckedWeight, min(1, others))
		}
	}
	return t
}
