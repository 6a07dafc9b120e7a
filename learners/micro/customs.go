package micro

import (
	"slices"

	"nell/corpus"
)

// customs holds what the known subjects of each object have in common in the
// other relations: the towns of Tuscany are all in Italy.
type customs map[string][]custom

// custom has every value that one object's subjects have in another relation, of
// which most share one.
type custom struct {
	relation int
	values   map[string]int
}

// A custom rests on this many subjects, and this share of them has one value.
const (
	minCustomSubjects = 3
	minCustomShare    = 0.6
)

func learnCustoms(t *Task, tasks []*Task) customs {
	subjectsOf := map[corpus.Name][]corpus.Name{}
	for subject, objects := range t.Known {
		for _, object := range objects {
			subjectsOf[object] = append(subjectsOf[object], subject)
		}
	}
	all := customs{}
	for object, subjects := range subjectsOf {
		for relation, other := range tasks {
			if other == t || len(subjects) < minCustomSubjects {
				continue
			}
			c, valued, most := custom{relation, map[string]int{}}, 0, 0
			for _, subject := range subjects {
				valued += min(1, len(other.Known[subject]))
				for _, value := range other.Known[subject] {
					c.values[t.Corpus.Text(value)]++
					most = max(most, c.values[t.Corpus.Text(value)])
				}
			}
			if valued >= minCustomSubjects && float64(most) >= minCustomShare*float64(valued) {
				all[t.Corpus.Text(object)] = append(all[t.Corpus.Text(object)], c)
			}
		}
	}
	return all
}

// broken reports whether a subject has, in another relation, only values that
// none of the object's known subjects has.
func (all customs) broken(pair corpus.Pair, tasks []*Task) bool {
	s := tasks[0].Corpus
	return slices.ContainsFunc(all[s.Text(pair.Object)], func(c custom) bool {
		values := tasks[c.relation].Known[pair.Subject]
		return len(values) > 0 && !slices.ContainsFunc(values, func(value corpus.Name) bool { return c.values[s.Text(value)] > 0 })
	})
}
