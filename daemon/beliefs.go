package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nell/kb"
	"nell/ontology"
	"nell/query"
)

// defaultPage is how many beliefs a page has, unless the caller says.
const defaultPage = 100

// Beliefs is kb.Find for names as people type them. A category stands for its
// subcategories too, one after another, and a relation may be named by its
// inverse. Each belief is returned as it is stored.
func (d *Daemon) Beliefs(typed kb.Query) (kb.Page, error) {
	finds, err := d.storedQueries(typed)
	if err != nil {
		return kb.Page{}, err
	}
	// A cursor is the index of a stored query, a full stop, and that query's cursor.
	index, after, _ := strings.Cut(cmp.Or(typed.After, "0"), ".")
	first, err := strconv.Atoi(index)
	if err != nil || first < 0 || first > len(finds) {
		return kb.Page{}, kb.ErrBadCursor
	}
	page, limit := kb.Page{Beliefs: []kb.Belief{}}, cmp.Or(typed.Limit, defaultPage)
	for i := first; i < len(finds); i, after = i+1, "" {
		room := limit - len(page.Beliefs)
		finds[i].After, finds[i].Limit = after, max(room, 1)
		found, err := d.KB.Find(finds[i])
		if err != nil {
			return kb.Page{}, err
		}
		if room == 0 && len(found.Beliefs) > 0 {
			page.Next = fmt.Sprint(i, ".")
			break
		}
		if page.Beliefs = append(page.Beliefs, found.Beliefs...); found.Next != "" {
			page.Next = fmt.Sprint(i, ".", found.Next)
			break
		}
	}
	return page, nil
}

func (d *Daemon) storedQueries(q kb.Query) (finds []kb.Query, err error) {
	o := d.Ontology()
	category := o.Category(q.Predicate)
	relation, flipped := o.Canonical(q.Predicate)
	switch isA := ontology.Key(q.Predicate) == kb.IsA; {
	case isA && q.Object != "":
		if category = o.Category(q.Object); category == nil {
			return nil, d.pointToProposal(o.Unknown("category", q.Object))
		}
		q.Object = ""
	case isA:
		q.Predicate = kb.IsA
	case relation != nil:
		if q.Predicate = relation.Name; flipped {
			q.Subject, q.Object = q.Object, q.Subject
		}
	case category == nil && q.Predicate != "":
		return nil, d.pointToProposal(o.Unknown("predicate", q.Predicate))
	}
	if q.Subject, err = d.spelling(q.Subject); err != nil {
		return nil, err
	}
	if q.Object, err = d.objectSpelling(relation, q.Object); err != nil {
		return nil, err
	}
	if category != nil {
		for _, q.Predicate = range query.Subcategories(o, category) {
			finds = append(finds, q)
		}
		return finds, nil
	}
	if finds = append(finds, q); relation != nil && relation.Symmetric && q.Subject != q.Object {
		q.Subject, q.Object = q.Object, q.Subject
		finds = append(finds, q)
	}
	return finds, nil
}

// spelling returns the likeliest stored name for a typed one. Empty stays empty.
func (d *Daemon) spelling(typed string) (string, error) {
	if typed = ontology.CleanName(typed); typed == "" {
		return "", nil
	}
	names, err := d.spellings(typed)
	return names[0], err
}

func (d *Daemon) objectSpelling(relation *ontology.Relation, typed string) (string, error) {
	if relation != nil && relation.Literal() && typed != "" {
		value, err := kb.ValueOf(relation, ontology.CleanName(typed))
		return value.Name, err
	}
	if relation == nil && typed != "" {
		if stored := d.Ontology().Category(typed); stored != nil && stored.Name == typed {
			return typed, nil
		}
	}
	return d.spelling(typed)
}

// News returns n of the latest beliefs, taking turns among the predicates and
// spread over the alphabet, so that they show what an iteration was like.
func (d *Daemon) News(n int) ([]kb.Belief, error) {
	const pool = 1500
	page, err := d.KB.Recent(kb.Query{Limit: pool})
	news := page.Beliefs
	if slices.ContainsFunc(news, func(b kb.Belief) bool { return isLearned(&b) }) {
		news = slices.DeleteFunc(news, func(b kb.Belief) bool { return b.Origin == kb.OriginImported })
	}
	hash := func(b kb.Belief) uint64 { return hashFields(b.Subject.Name, b.Predicate, b.Object.Name) }
	slices.SortStableFunc(news, func(x, y kb.Belief) int {
		return cmp.Or(cmp.Compare(y.Iteration, x.Iteration), cmp.Compare(hash(x), hash(y)))
	})
	var picked []kb.Belief
	shown := map[string]int{}
	for turns := 1; len(picked) < n && len(news) > 0; turns++ {
		news = slices.DeleteFunc(news, func(b kb.Belief) bool {
			take := len(picked) < n && shown[b.Group()] < turns
			if take {
				shown[b.Group()]++
				picked = append(picked, b)
			}
			return take
		})
	}
	return picked, err
}
