package micro

import (
	"cmp"
	"maps"
	"slices"

	"nell/corpus"
	"nell/text"
)

// glossary holds the objects that cues stand for: "Dutch" and "Utrecht" for the
// Netherlands, because the known subjects near them have that value. It holds
// names by their text, so that it serves in any snapshot.
type glossary struct {
	meanings map[uint64]meaning
	// objects are the known values, and shares the part of the known subjects that have each.
	objects []string
	shares  map[string]float64
	// together holds the objects that often share a subject, such as England and Britain.
	together map[[2]string]bool
	// single is the share of the known subjects that have one value.
	single float64
}

// meaning counts the known subjects near a cue, and those that have their commonest value.
type meaning struct{ object, subjects, agreeing int32 }

const (
	// minWordSubjects is how many subjects give a word a meaning. For a name, one does.
	minWordSubjects = 4
	// minStrength is the least that a cue must add to its object's share.
	minStrength = 0.3
	// maxValues is how many values of a subject are compared with each other.
	maxValues = 16
)

func learnGlossary(t *Task, uses []subjectUse) *glossary {
	g := &glossary{meanings: map[uint64]meaning{}, shares: map[string]float64{}, together: map[[2]string]bool{}}
	subjects, both := map[corpus.Name]int{}, map[[2]corpus.Name]int{}
	single := 0
	for _, values := range t.Known {
		for _, a := range values {
			subjects[a]++
			for _, b := range values[:min(len(values), maxValues)] {
				both[[2]corpus.Name{a, b}]++
			}
		}
		if len(values) == 1 {
			single++
		}
	}
	g.single = float64(single) / float64(len(t.Known)+1)
	for pair, n := range both {
		if n >= 3 && 20*n >= min(subjects[pair[0]], subjects[pair[1]]) {
			g.together[[2]string{t.Corpus.Text(pair[0]), t.Corpus.Text(pair[1])}] = true
		}
	}
	objects := slices.Sorted(maps.Keys(subjects))
	for _, object := range objects {
		g.objects = append(g.objects, t.Corpus.Text(object))
		g.shares[t.Corpus.Text(object)] = float64(subjects[object]) / float64(len(t.Known)+1)
	}
	g.learnMeanings(t, uses, objects)
	return g
}

func (g *glossary) learnMeanings(t *Task, uses []subjectUse, objects []corpus.Name) {
	type sighting struct {
		key     uint64
		subject corpus.Name
	}
	var seen []sighting
	for _, u := range uses {
		eachCue(t.Corpus, u.subject, u.Use, func(c cue) {
			if c.name == corpus.NoName || t.Corpus.Kind(c.name) <= text.Common {
				seen = append(seen, sighting{c.key, u.subject})
			}
		})
	}
	slices.SortFunc(seen, func(a, b sighting) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.subject - b.subject)
	})
	seen = slices.Compact(seen)
	var values []corpus.Name
	for from, to := 0, 0; from < len(seen); from = to {
		for values = values[:0]; to < len(seen) && seen[to].key == seen[from].key; to++ {
			values = append(values, t.Known[seen[to].subject]...)
		}
		if value, n := commonest(values); float64(n) >= minStrength*float64(to-from) {
			object, _ := slices.BinarySearch(objects, value)
			g.meanings[seen[from].key] = meaning{int32(object), int32(to - from), int32(n)}
		}
	}
}

// commonest sorts some names, and returns the one that occurs most.
func commonest(names []corpus.Name) (best corpus.Name, most int) {
	slices.Sort(names)
	run := 0
	for i, name := range names {
		if run++; i > 0 && name != names[i-1] {
			run = 1
		}
		if run > most {
			best, most = name, run
		}
	}
	return best, most
}

// lookUp returns the object that a cue stands for, and how strongly, from 0 to 1.
// own are the values of a subject that the glossary has counted, which are left out.
func (g *glossary) lookUp(s *corpus.Snapshot, c cue, own []corpus.Name) (corpus.Name, float64) {
	m, ok := g.meanings[c.key]
	if !ok {
		return corpus.NoName, 0
	}
	object := g.objects[m.object]
	if len(own) > 0 {
		m.subjects--
		if slices.ContainsFunc(own, func(value corpus.Name) bool { return s.Text(value) == object }) {
			m.agreeing--
		}
	}
	if m.subjects < minWordSubjects && (c.name == corpus.NoName || s.Kind(c.name) != text.Proper) {
		return corpus.NoName, 0
	}
	share := g.shares[object]
	strength := ((float64(m.agreeing)+share)/float64(m.subjects+1) - share) / (1 - share)
	if strength < minStrength {
		return corpus.NoName, 0
	}
	return s.Exact(object), strength
}

// compatible reports whether two objects may both be right, or be one thing.
func (g *glossary) compatible(s *corpus.Snapshot, a, b corpus.Name) bool {
	return g.together[[2]string{s.Text(a), s.Text(b)}] || s.Alike(a, b)
}
