package reader

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"nell/internal/linear"
)

// The facts of a text mostly form a tree, so a link that joins two of its parts
// needs less than one that closes a cycle. Both bars were set on WebNLG's
// development texts.
const (
	minJoining = 0.12
	minClosing = 0.5
	// minRelated spares ranking the predicates of a hopeless pair.
	minRelated = 0.04
)

// pairScore is what the trained models make of a subject and an object.
type pairScore struct {
	*pair
	related    float64
	predicates []float64
}

func (r *Reader) score(d *discourse, s, o *mention) *pairScore {
	key := [2]*mention{s, o}
	if d.scores[key] == nil {
		p := r.newPair(d, s, o)
		d.scores[key] = &pairScore{pair: p, related: linear.Sigmoid(r.model.Related.Margin(p.describeLink().vector()))}
	}
	return d.scores[key]
}

// rank returns the probability of each predicate, given that the two are related.
func (p *pairScore) rank() []float64 {
	if p.ranking == nil {
		p.ranking = p.model.Predicates.over(p.vocabulary)
	}
	if p.predicates == nil {
		p.predicates = p.ranking.probabilities(instance{features: p.describe(), echoes: p.echoes()})
	}
	return p.predicates
}

// eachDirection visits both directions of the claims that relate two entities.
func (r *Reader) eachDirection(d *discourse, claims []claim, visit func(claim, *pairScore)) {
	for _, c := range claims {
		if a, b := d.entityOf(c.left), d.entityOf(c.right); a != nil && b != nil && a != b && c.class == nil && len(r.vocabulary.predicates) > 0 {
			visit(c, r.score(d, c.left, c.right))
			visit(c, r.score(d, c.right, c.left))
		}
	}
}

// linkLearned takes each pair's likeliest predicate. It never looks at what the
// graph says of that pair.
func (r *Reader) linkLearned(d *discourse, claims []claim) []link {
	var links []link
	r.eachDirection(d, claims, func(c claim, p *pairScore) {
		if p.related >= minRelated {
			best := floats.MaxIdx(p.rank())
			links = append(links, link{claim: c, predicate: r.vocabulary.predicates[best].name, subject: p.s, object: p.o, score: p.related * (0.2 + 0.8*p.rank()[best])})
		}
	})
	return d.likeliestTree(links)
}

// linkKnown recognises the graph's own facts, and lets the context choose among them.
func (r *Reader) linkKnown(d *discourse, claims []claim) []link {
	var links []link
	r.eachDirection(d, claims, func(c claim, p *pairScore) {
		subject, object := d.referent(p.s).name, d.referent(p.o).name
		for _, f := range r.facts(subject) {
			if i, ok := r.vocabulary.byName[f.Predicate]; ok && f.Subject == subject && f.Object == object {
				links = append(links, link{claim: c, predicate: f.Predicate, subject: p.s, object: p.o, score: minJoining + (1-minJoining)*(0.1+0.9*p.related)*(0.4+0.6*p.rank()[i])})
			}
		}
	})
	return d.likeliestTree(links)
}

// likeliestTree keeps the best links that join the entities, and any further sure one.
func (d *discourse) likeliestTree(links []link) (kept []link) {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.score, a.score) })
	part := make([]int, len(d.entities()))
	for i := range part {
		part[i] = i
	}
	for _, l := range links {
		a, b := part[d.entityOf(l.subject).rank], part[d.entityOf(l.object).rank]
		if l.score < minJoining || a == b && l.score < minClosing {
			continue
		}
		kept = append(kept, l)
		for i := range part {
			if part[i] == b {
				part[i] = a
			}
		}
	}
	return kept
}
