package extend

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"nell/corpus"
	"nell/text"
)

const (
	// minDraftScore is asked of a drafted category, and minSubcategoryScore of one
	// that another holds.
	minDraftScore, minSubcategoryScore = 0.12, 0.45
	// minCuedThings is how many people or places make those a category.
	minCuedThings = 8
	// closeKinship is asked where one likeness decides.
	closeKinship = 1.25
)

// DraftCategories returns at most limit categories for a corpus that has no
// ontology, and the parents that join them. Parents and Overlaps name others of
// the list, in which each parent comes before its children.
func DraftCategories(ctx context.Context, in Input, limit int) ([]Proposal, error) {
	c, err := takeCensus(ctx, in)
	if err != nil {
		return nil, err
	}
	kinds, err := c.newKinds(ctx)
	if err != nil {
		return nil, err
	}
	d := &draft{census: c}
	d.choose(kinds, limit)
	d.gatherPeople()
	d.gatherPlaces()
	d.gatherBySuperclass()
	return d.proposals(), nil
}

// draft arranges kinds in a forest, by their field within.
type draft struct {
	*census
	// kinds are the chosen ones, best first, and then their parents.
	kinds []*kind
}

func (d *draft) choose(kinds []*kind, limit int) {
	for _, k := range kinds {
		// A cluster without a name would need a person to make sense of it.
		fit := len(k.nouns) > 0 && k.score >= minDraftScore && (k.within == nil || k.score >= minSubcategoryScore && slices.Contains(d.kinds, k.within))
		if fit && len(d.kinds) < limit && d.labelled(k.label) == nil {
			d.kinds = append(d.kinds, k)
		}
	}
}

func (d *draft) labelled(label string) *kind {
	for _, k := range d.kinds {
		if predicateName(k.label) == predicateName(label) {
			return k
		}
	}
	return nil
}

// roots returns the kinds without a parent that pass a test.
func (d *draft) roots(passes func(*kind) bool) (roots []*kind) {
	for _, k := range d.kinds {
		if k.within == nil && passes(k) {
			roots = append(roots, k)
		}
	}
	return roots
}

// gather puts some kinds under a parent. A chosen kind of its name stands in for it.
func (d *draft) gather(parent *kind, children []*kind) {
	if chosen := d.labelled(parent.label); chosen != nil {
		parent = chosen
	} else if len(children) > 1 || len(parent.things) >= minCuedThings {
		d.kinds = append(d.kinds, parent)
	} else {
		return
	}
	for _, child := range children {
		if !parent.under(child) {
			child.within = parent
		}
	}
}

// under reports whether a kind is the other, or part of it.
func (k *kind) under(other *kind) bool { return k != nil && (k == other || k.within.under(other)) }

func (d *draft) gatherPeople() {
	d.gather(d.kindOfPeople(), d.roots(func(k *kind) bool { return k.personal }))
}

// gatherPlaces takes the kinds that things are in, and then their kin, such as rivers.
func (d *draft) gatherPlaces() {
	places := d.kindOfPlaces()
	all := places.names(len(places.things))
	share := func(k *kind) float64 {
		return shareOf(d.onlyFamiliar(k.probe), func(name corpus.Name) bool { return slices.Contains(all, name) })
	}
	landmarks := func(k *kind) float64 { return d.cuedShare(k.probe, landmarkCues, 0.002) }
	// Companies are used much as countries are, but nothing is in them or near them.
	likely := d.roots(func(k *kind) bool {
		return !k.personal && k.sort == text.Proper && (share(k) >= 0.1 || landmarks(k) >= 0.15)
	})
	plain := d.roots(func(k *kind) bool {
		return slices.Contains(likely, k) && (share(k) >= 0.3 && d.cuedShare(k.probe, nearPlaceCues, 0.02) >= 0.4 || landmarks(k) >= 0.4)
	})
	d.gather(places, slices.DeleteFunc(likely, func(k *kind) bool {
		return !slices.ContainsFunc(plain, func(p *kind) bool {
			return p == k || d.kinship(&k.portrait, &p.portrait, k.nouns, p.nouns) >= closeKinship
		})
	}))
}

// gatherBySuperclass joins the kinds that the text calls by one noun, as it calls
// both a fish and a bird an animal.
func (d *draft) gatherBySuperclass() {
	byNoun := map[corpus.Name][]*kind{}
	for _, k := range d.roots(func(k *kind) bool { return !k.personal }) {
		for _, noun := range d.superclasses(k) {
			byNoun[noun] = append(byNoun[noun], k)
		}
	}
	nouns := slices.Sorted(maps.Keys(byNoun))
	slices.SortStableFunc(nouns, func(a, b corpus.Name) int { return len(byNoun[b]) - len(byNoun[a]) })
	for _, noun := range nouns {
		called, label := byNoun[noun], d.Corpus.Text(noun)
		children := d.roots(func(k *kind) bool {
			return slices.Contains(called, k) && slices.ContainsFunc(called, func(other *kind) bool {
				return other != k && other.sort == k.sort && k.habit.cosine(other.habit) >= 0.55
			})
		})
		if len(children) > 1 && d.fitNoun(noun) && d.labelled(label) == nil {
			reason := fmt.Sprintf("The text calls both “%s” and “%s” a kind of %s.", children[0].label, children[1].label, label)
			d.gather(&kind{label: label, parent: -1, reason: reason}, children)
		}
	}
}

func (d *draft) children(parent *kind) (children []*kind) {
	for _, k := range d.kinds {
		if k.within == parent {
			children = append(children, k)
		}
	}
	return children
}

// proposals gives out the seeds, so that no two categories have the same.
func (d *draft) proposals() []Proposal {
	written, taken := map[*kind]Proposal{}, map[string]bool{}
	sure := map[corpus.Name][]*kind{}
	for _, k := range d.kinds {
		for _, name := range k.names(2 * MaxInstances) {
			sure[name] = append(sure[name], k)
		}
	}
	for _, k := range d.kinds {
		free := func(name corpus.Name) bool { return !taken[d.Corpus.Text(name)] }
		alone := func(name corpus.Name) bool {
			return !taken[d.Corpus.Text(name)] && !slices.ContainsFunc(sure[name], func(other *kind) bool { return len(other.nouns) > 0 && !k.under(other) && !other.under(k) })
		}
		if len(d.seeds(k, alone)) >= 2*minCategorySeeds {
			free = alone
		}
		p := d.proposal(k, free)
		if len(k.nouns) == 0 {
			p.Names = append([]string{k.label}, d.lesserNouns(k)...)
		}
		for _, seed := range p.Seeds {
			taken[seed] = true
		}
		if len(p.Seeds) >= minCategorySeeds || len(d.children(k)) > 0 {
			written[k] = p
		}
	}
	return d.list(nil, written)
}

// maxLesserNouns is how many a parent takes.
const maxLesserNouns = 12

// lesserNouns returns the class nouns of a parent's things that are no category.
// Without them the learners would take "an actor" to mean "no person".
func (d *draft) lesserNouns(parent *kind) (nouns []string) {
	things, own := parent.names(len(parent.things)), map[corpus.Name]float64{}
	for _, name := range corpus.Spread(things, 2000) {
		classes, total := d.classes(name)
		for _, class := range classes {
			if class.Noun == d.Corpus.Head(class.Noun) && d.fitNoun(class.Noun) {
				own[class.Noun] += class.Weight / total
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(own), func(a, b corpus.Name) int { return cmp.Or(cmp.Compare(own[b], own[a]), int(a-b)) })
	for _, noun := range ranked {
		if len(nouns) == maxLesserNouns || own[noun] < 0.6 {
			break
		}
		var called []corpus.Name
		for st := range d.statements.With(noun, probeSize) {
			if !st.Doubtful || st.Form == corpus.Title {
				called = append(called, st.Name)
			}
		}
		called = slices.Compact(called)
		taken := d.Corpus.Text(noun) == parent.label || slices.ContainsFunc(d.kinds, func(k *kind) bool { return slices.Contains(k.nouns, noun) })
		shared := shareOf(called, func(name corpus.Name) bool { return slices.Contains(things, name) })
		fits := parent.personal && len(called) >= 3 && d.personal(called) || shared >= 0.4 && shared*float64(len(called)) > 2.5
		if !taken && fits {
			nouns = append(nouns, d.Corpus.Text(noun))
		}
	}
	return nouns
}

// list returns the written kinds under a parent, each followed by those under it.
func (d *draft) list(parent *kind, written map[*kind]Proposal) (proposals []Proposal) {
	for _, k := range d.children(parent) {
		p, ok := written[k]
		if !ok {
			continue
		}
		if parent != nil {
			p.Parents = []string{written[parent].Name}
		}
		below := d.list(k, written)
		if k.personal && parent == nil && len(below) > 1 {
			p.Overlaps = []string{p.Name} // one person may have any two roles
		}
		for _, other := range d.kinds {
			if o, ok := written[other]; ok && d.overlap(k, other) {
				p.Overlaps = append(p.Overlaps, o.Name)
			}
		}
		proposals = append(append(proposals, p), below...)
	}
	return proposals
}

// overlap reports whether the things of a are often b's too.
func (d *draft) overlap(a, b *kind) bool {
	if a.under(b) || b.under(a) || a.personal && b.personal || len(b.nouns) > 0 && a.centre.cosine(b.centre) < kinCentre {
		return false
	}
	share := d.calledShare(a.probe, b.nouns)
	if len(b.nouns) == 0 && a.within == nil { // people or places
		things := b.names(len(b.things))
		share = shareOf(a.probe, func(name corpus.Name) bool { return slices.Contains(things, name) })
	}
	return share >= 2*overlapShare && share*float64(len(a.probe)) > 1.5
}
