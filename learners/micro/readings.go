package micro

import (
	"cmp"
	"slices"

	"nell/corpus"
	"nell/extractor"
)

// subjectUse is a use of a subject. depth counts the subject's earlier ones.
type subjectUse struct {
	corpus.Use
	subject corpus.Name
	depth   int
}

// chooseUses returns at most limit uses of the subjects, and up to each of a kind
// (see corpus.Snapshot.Uses) of one. None gets a further use before all have had as many.
func (t *Task) chooseUses(subjects []corpus.Name, each, limit int) (uses []subjectUse) {
	for _, subject := range corpus.Spread(subjects, limit) {
		for depth, use := range t.Corpus.Uses(subject, each) {
			uses = append(uses, subjectUse{use, subject, depth})
		}
	}
	slices.SortStableFunc(uses, func(a, b subjectUse) int { return a.depth - b.depth })
	return uses[:min(len(uses), limit)]
}

// pointer is a cue with the object that it names or stands for.
type pointer struct {
	cue
	object   corpus.Name
	strength float64
	named    bool
}

// placeWorth is what a pointer counts for in each place.
var placeWorth = [places]float64{1, 0.7, 0.7, 0.4}

func (p pointer) worth() float64 { return p.strength * placeWorth[p.place] }

// stated reports whether the object stands by name in the subject's sentence.
func (p pointer) stated() bool { return p.named && p.place == inSentence }

// reading asks whether a use of a subject gives it one object.
type reading struct {
	subjectUse
	// pointer is the best that leads to the object.
	pointer
	features extractor.Features
	// agreeing are the sites in the sentence that point to the object, and rival those that point to others.
	agreeing, rival []int32
	// path spells the dependencies from subject to object, if the sentence was parsed.
	path string
	odds float64
}

func (r *reading) pair() corpus.Pair { return corpus.Pair{Subject: r.subject, Object: r.object} }

// maxObjects is how many objects are read for at one use, besides those that are stated.
const maxObjects = 3

// readingsOf returns the readings of some uses, with the features that need no parse.
func (g *glossary) readingsOf(t *Task, uses []subjectUse) (readings []*reading) {
	var pointers []pointer
	for _, u := range uses {
		pointers = g.pointersAt(t, u, pointers[:0])
		from := len(readings)
		for _, p := range pointers {
			here := readings[from:]
			if (len(here) < maxObjects || p.stated() && len(here) < maxValues) && !slices.ContainsFunc(here, func(r *reading) bool { return r.object == p.object }) {
				r := &reading{subjectUse: u, pointer: p}
				g.describeContext(t.Corpus, r, pointers)
				readings = append(readings, r)
			}
		}
	}
	return readings
}

// pointersAt appends the pointers around a use, best and then nearest first.
func (g *glossary) pointersAt(t *Task, u subjectUse, pointers []pointer) []pointer {
	fits := func(object corpus.Name) bool {
		return object != corpus.NoName && object != u.subject && t.IsObject(object)
	}
	own := t.Known[u.subject]
	eachCue(t.Corpus, u.subject, u.Use, func(c cue) {
		name := c.name
		if name == corpus.NoName && c.place != inName && g.shares[c.text] > 0 {
			name = t.Corpus.Exact(c.text) // "football" in "football club"
		}
		if fits(name) {
			pointers = append(pointers, pointer{c, name, 1, true})
		}
		if object, strength := g.lookUp(t.Corpus, c, own); object != name && fits(object) {
			pointers = append(pointers, pointer{c, object, strength, false})
		}
	})
	apart := func(p pointer) int { return int(max(p.site-u.Site, 2*(u.Site-p.site))) }
	slices.SortStableFunc(pointers, func(a, b pointer) int { return cmp.Or(cmp.Compare(b.worth(), a.worth()), apart(a)-apart(b)) })
	return pointers
}
