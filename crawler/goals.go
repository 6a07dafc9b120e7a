package crawler

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"nell/kb"
	"nell/ontology"
)

const (
	// listExamples is how many known members a search for lists names, as in SEAL
	// (Wang and Cohen, 2007). Pages that hold fewer are seldom lists.
	listExamples = 3
	// minDoubt is the confidence below which a candidate is not worth a search.
	minDoubt = 0.3
)

// Knowledge is what searches are made from.
type Knowledge struct {
	Ontology *ontology.Ontology
	// Beliefs holds candidates too.
	Beliefs []kb.Belief
	// Complete names the predicates that have no more members to find.
	Complete map[string]bool
}

// Queries returns up to n searches of each kind for each predicate, the most
// useful first, with the predicates taking turns. They are for lists that hold known
// members or pairs, for values that a functional relation lacks, and for doubtful candidates.
func (k Knowledge) Queries(n int) []Query {
	members, pairs, doubtful := k.index()
	var lists, details [][]Query
	for _, category := range k.Ontology.Categories {
		if !k.Complete[category.Name] {
			lists = append(lists, draws(category.Name, members[category.Name], listExamples, n, func(name string) []string { return []string{name} }))
		}
		details = append(details, doubts(doubtful[category.Name], firstName(category.Names, category.Name), n))
	}
	for _, r := range k.Ontology.Relations {
		if !k.Complete[r.Name] && !r.Literal() {
			lists = append(lists, draws(r.Name, pairs[r.Name], 2, n, func(pair [2]string) []string { return pair[:] }))
		}
		word := firstName(r.Names, r.Name)
		details = append(details, doubts(doubtful[r.Name], "", n))
		if r.Functional {
			details = append(details, missing(members[r.Domain], pairs[r.Name], word, n))
		}
	}
	// A list teaches many facts and any other page about one, so two searches in three are for lists.
	forLists, forDetails := inTurns(lists), inTurns(details)
	half := [2][]Query{}
	for i, q := range forLists {
		half[i%2] = append(half[i%2], q)
	}
	return inTurns([][]Query{half[0], half[1], forDetails})
}

// index returns, by predicate, the known members (a parent has its children's), the known pairs and the doubtful candidates.
func (k Knowledge) index() (members map[string][]string, pairs map[string][][2]string, doubtful map[string][]kb.Belief) {
	members, pairs, doubtful = map[string][]string{}, map[string][][2]string{}, map[string][]kb.Belief{}
	for _, category := range k.Ontology.Categories {
		members[category.Name] = slices.Clone(category.Seeds)
	}
	for _, r := range k.Ontology.Relations {
		pairs[r.Name] = slices.Clone(r.Seeds)
	}
	beliefs := slices.Clone(k.Beliefs)
	slices.SortStableFunc(beliefs, func(a, b kb.Belief) int { return cmp.Compare(b.Confidence, a.Confidence) })
	for _, b := range beliefs {
		switch group := b.Group(); {
		case !b.Promoted && !b.Blocked && b.Confidence >= minDoubt:
			doubtful[group] = append(doubtful[group], b)
		case !b.Promoted || b.Origin == kb.OriginSeed:
		case b.Predicate == kb.IsA:
			members[group] = append(members[group], b.Subject.Name)
		default:
			pairs[group] = append(pairs[group], [2]string{b.Subject.Name, b.Object.Name})
		}
	}
	return members, pairs, doubtful
}

func firstName(names []string, predicate string) string {
	if len(names) > 0 {
		return names[0]
	}
	return predicate
}

// draws returns n searches, each for a few of the known things. The same
// knowledge gives the same searches, so none is made twice.
func draws[T any](predicate string, known []T, size, n int, names func(T) []string) (queries []Query) {
	random := rand.New(rand.NewPCG(xxhash.Sum64String(predicate), 0))
	for i := 0; i < n && len(known) > 0; i++ {
		// The first are the surest and the best known, so the circle widens from them.
		var q Query
		for _, chosen := range random.Perm(min(len(known), 4*size+4*i))[:min(size, len(known))] {
			q.Names = append(q.Names, names(known[chosen])...)
		}
		slices.Sort(q.Names)
		q.Names = slices.Compact(q.Names)
		queries = append(queries, q)
	}
	return queries
}

func doubts(candidates []kb.Belief, word string, n int) (queries []Query) {
	for _, b := range candidates[:min(n, len(candidates))] {
		q := Query{Names: []string{b.Subject.Name}, Words: word}
		if b.Object.Kind == kb.KindEntity {
			q.Names = append(q.Names, b.Object.Name)
		} else if b.Predicate != kb.IsA {
			q.Words = b.Object.Name
		}
		queries = append(queries, q)
	}
	return queries
}

func missing(subjects []string, pairs [][2]string, word string, n int) (queries []Query) {
	has := map[string]bool{}
	for _, pair := range pairs {
		has[pair[0]] = true
	}
	for _, subject := range subjects {
		if !has[subject] && len(queries) < n {
			queries = append(queries, Query{Names: []string{subject}, Words: word})
		}
	}
	return queries
}

// inTurns takes the first of each list, then the second of each, and so on.
func inTurns(lists [][]Query) (queries []Query) {
	for i := 0; len(lists) > 0; i++ {
		lists = slices.DeleteFunc(lists, func(list []Query) bool { return len(list) <= i })
		for _, list := range lists {
			queries = append(queries, list[i])
		}
	}
	return queries
}
