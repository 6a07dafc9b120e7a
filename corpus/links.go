package corpus

import (
	"context"
	"slices"
	"strings"

	"nell/internal/parallel"
)

// Wording is the words by which a sentence relates two names, cut down as in
// ReVerb (Fader et al., 2011) to a verb, a noun and a preposition. Any may be
// missing: "flows through", "is capital of", "has headquarters in".
type Wording struct {
	// Be is the form of "to be" before a noun or a participle.
	Be, Verb, Noun, Preposition string
}

// Modifies reports whether the object describes the noun: "is a football club".
func (w Wording) Modifies() bool { return w.Noun != "" && w.Preposition == "" }

// Pattern spells the wording as a seed pattern.
func (w Wording) Pattern() string {
	words := []string{"arg1", w.Be, w.Verb, w.Noun, w.Preposition, "arg2"}
	if w.Modifies() {
		words = []string{"arg1", w.Be, "arg2", w.Noun}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// Link is one place where a sentence asserts something of two names.
type Link struct {
	Pair
	// Wording is a place in Links.Wordings.
	Wording int32
	// Dangling means that the clause goes on to a further argument, as "gave
	// Peru the title" does.
	Dangling bool

	subject, object int32 // sites
}

// Links holds links in the order of their sentences.
type Links struct {
	All      []Link
	Wordings []Wording

	snapshot *Snapshot
}

// Quote returns a link's sentence.
func (l *Links) Quote(link *Link) Quote { return l.snapshot.quoteSites(link.subject, link.object) }

// Links reads the prose once, for every link that has a wanted name on either
// side. Unlike Pairs it needs no types, and takes only what the grammar joins.
func (s *Snapshot) Links(ctx context.Context, wanted func(Name) bool) (*Links, error) {
	modifiers, err := s.modifiers.get(ctx, s.findModifiers)
	if err != nil {
		return nil, err
	}
	readers := make([]linkReader, parallel.Count(len(s.sentences), sentenceChunk))
	err = s.eachSentence(ctx, func(chunk int, t *sentence) {
		r := &readers[chunk]
		r.sentence, r.snapshot, r.modifiers, r.wanted = t, s, modifiers, wanted
		if wanted(s.docs[t.doc].subject) || slices.ContainsFunc(t.mentions, func(m mention) bool { return wanted(m.name) }) {
			r.read()
		}
	})
	if err != nil {
		return nil, err
	}
	links, numbers := &Links{snapshot: s}, map[wordingKey]int32{}
	for _, r := range readers {
		for _, f := range r.found {
			number, ok := numbers[f.words]
			if !ok {
				number = int32(len(links.Wordings))
				numbers[f.words], links.Wordings = number, append(links.Wordings, s.wording(f.words))
			}
			f.Wording = number
			links.All = append(links.All, f.Link)
		}
	}
	return links, nil
}

// wordingKey is a Wording in which wEdge stands for a missing word.
type wordingKey struct{ be, verb, noun, preposition word }

func (s *Snapshot) wording(w wordingKey) Wording {
	spell := func(w word) string {
		if w == wEdge {
			return ""
		}
		return s.words.texts[w]
	}
	spelt := Wording{spell(w.be), spell(w.verb), spell(w.noun), spell(w.preposition)}
	if w.be == wGap {
		spelt.Be = "is"
	}
	if w.preposition == wPossessive {
		spelt.Preposition = "of"
	}
	return spelt
}
