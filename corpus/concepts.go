package corpus

// A snapshot merges the names of one thing, after ConceptResolver (Krishnamurthy
// and Mitchell, 2011). That clusters the members of each category once they are
// learned. We merge before learning, so that every view sees the pooled
// mentions, and ask for more: the text or the spelling must link two names, and
// their uses must agree.

import (
	"cmp"
	"context"
	"slices"

	"nell/text"
)

// Naming is what a snapshot is told about names, beside what its documents show.
type Naming struct {
	// Rulings are a person's, oldest first. A later one outranks an earlier.
	Rulings []Ruling
	// Namesakes are names, each with a name in whose company it means something
	// else: Cambridge with Massachusetts.
	Namesakes [][2]string
	// Settled, if set, lends its merges and namesakes, and no others are sought.
	Settled *Snapshot
}

// Equal reports whether two namings say the same.
func (n Naming) Equal(other Naming) bool {
	return slices.Equal(n.Rulings, other.Rulings) && slices.Equal(n.Namesakes, other.Namesakes) && n.Settled == other.Settled
}

// Ruling says whether two names are one thing.
type Ruling struct {
	Names [2]string
	Same  bool
}

// Ground is the kind of evidence for a merge.
type Ground uint8

// The grounds, strongest first.
const (
	Ruled     Ground = iota // a person said so
	Respelt                 // they differ in accents, case or punctuation
	Stated                  // "Myanmar, also known as Burma"
	Initials                // "National Hockey League (NHL)"
	Shortened               // "Yankees" for "New York Yankees"
)

// Alias is a further name of a thing.
type Alias struct {
	Text string
	Of   Name
	// Via is the name that the evidence links it to: that of Of, or another alias.
	Via    string
	Ground Ground

	sites []int32
}

// Aliases returns the names that were merged into others, by Of and then Text.
func (s *Snapshot) Aliases() []Alias { return s.aliases }

// AliasQuote returns the text that shows an alias, if there is any.
func (s *Snapshot) AliasQuote(a *Alias) (Quote, bool) {
	if len(a.sites) == 0 {
		return Quote{}, false
	}
	return s.quoteSites(a.sites...), true
}

// link is evidence that two names are one thing.
type link struct {
	a, b   Name
	ground Ground
	sites  []int32
	// bold says that the evidence is enough to join the subjects of two documents.
	bold bool
}

// mergeNames gives every mention and cell the name of its concept.
func (s *Snapshot) mergeNames(ctx context.Context, naming Naming) error {
	if naming.Settled != nil {
		s.borrowMerges(naming.Settled)
		s.borrowNamesakes(naming.Settled)
		return nil
	}
	links, err := s.findLinks(ctx)
	if err != nil {
		return err
	}
	c := concepts{titled: s.Titled, members: map[Name]*[]Name{}, apart: map[Name][]Name{}, links: map[Name][]*link{}}
	for _, r := range slices.Backward(naming.Rulings) {
		if a, b := s.meant(r.Names[0]), s.meant(r.Names[1]); r.Same {
			c.join(&link{a: a, b: b, ground: Ruled, bold: true})
		} else if !c.together(a, b) {
			c.apart[a], c.apart[b] = append(c.apart[a], b), append(c.apart[b], a)
		}
	}
	for i := range links {
		c.join(&links[i])
	}
	for name, members := range c.members {
		if name == (*members)[0] {
			s.aliases = append(s.aliases, c.aliases(s, s.fullest(*members))...)
		}
	}
	s.applyAliases()
	s.splitNamesakes(naming.Namesakes)
	return nil
}

// meant is named, but takes "wolves" for the name "wolf".
func (s *Snapshot) meant(spelling string) Name {
	if n := s.FindSingular(spelling); n != NoName && s.Exact(spelling) == NoName {
		return n
	}
	return s.named(spelling)
}

// named returns the name of a spelling, which the documents may lack.
func (s *Snapshot) named(spelling string) Name {
	if n := s.Exact(spelling); n != NoName {
		return n
	}
	n := s.names.intern(spelling)
	s.uses.addKey()
	s.grids.byName.addKey()
	return n
}

func (s *Snapshot) borrowMerges(settled *Snapshot) {
	for name := range Name(s.Len()) {
		if spelling := s.names.texts[name]; settled.IsAlias(spelling) {
			s.aliases = append(s.aliases, Alias{Text: spelling, Of: s.named(settled.names.texts[settled.Exact(spelling)])})
		}
	}
	s.applyAliases()
	s.settled = settled
}

func (s *Snapshot) applyAliases() {
	if len(s.aliases) == 0 {
		return
	}
	slices.SortFunc(s.aliases, func(a, b Alias) int { return cmp.Or(cmp.Compare(a.Of, b.Of), cmp.Compare(a.Text, b.Text)) })
	to := make([]Name, s.Len())
	for name := range to {
		to[name] = Name(name)
	}
	for _, a := range s.aliases {
		old := s.names.byText[a.Text]
		to[old], s.names.byText[a.Text] = a.Of, a.Of
		s.names.titled[a.Of], s.names.titled[old] = s.names.titled[a.Of] || s.names.titled[old], false
	}
	rename := func(name *Name) {
		if *name != NoName {
			*name = to[*name]
		}
	}
	for i := range s.mentions {
		rename(&s.mentions[i].name)
	}
	for i := range s.grids.cells {
		rename(&s.grids.cells[i].name)
	}
	for i := range s.grids.columns {
		rename(&s.grids.columns[i].noun)
	}
	for i := range s.docs {
		rename(&s.docs[i].subject)
		rename(&s.docs[i].qualifier)
	}
	s.groupNames()
}

// A name is common if it is in the prose of 1/commonShare as many documents as the thing's
// commonest. An acronym is the less name for being common.
const commonShare, commonBesideAcronym = 2, 6

// minCommonDocuments is how many documents make a name common, beside one that a document is about.
const minCommonDocuments = 3

// fullest returns the name to show for a thing: the common one with most words.
func (s *Snapshot) fullest(names []Name) Name {
	documents, enough := map[Name]int{}, 0.0
	for _, name := range names {
		documents[name] = len(s.proseDocuments(name))
		share := float64(commonShare)
		if isAcronym(s.Text(name)) {
			share = commonBesideAcronym
		}
		enough = max(enough, float64(documents[name])/share)
	}
	fullness := func(name Name) int {
		if isAcronym(s.Text(name)) && float64(documents[name]) >= enough {
			return 0
		}
		if n := documents[name]; float64(n) < enough || n < minCommonDocuments && !s.Titled(name) && slices.ContainsFunc(names, s.Titled) {
			return -1
		}
		return fullWords(s.Text(name))
	}
	titled := func(name Name) int {
		if s.Titled(name) {
			return 1
		}
		return 0
	}
	return slices.MaxFunc(names, func(a, b Name) int {
		return cmp.Or(cmp.Compare(fullness(a), fullness(b)), cmp.Compare(titled(a), titled(b)),
			cmp.Compare(documents[a], documents[b]), cmp.Compare(s.Count(a), s.Count(b)),
			cmp.Compare(len(s.Text(a)), len(s.Text(b))), cmp.Compare(s.Text(b), s.Text(a)))
	})
}

// concepts are the sets of names that links have joined.
type concepts struct {
	titled  func(Name) bool
	members map[Name]*[]Name // shared by the names of one set
	apart   map[Name][]Name  // by a person's word
	links   map[Name][]*link // those that joined two sets
}

func (c *concepts) together(a, b Name) bool {
	return a == b || c.members[a] != nil && c.members[a] == c.members[b]
}

func (c *concepts) setOf(name Name) *[]Name {
	if c.members[name] == nil {
		c.members[name] = &[]Name{name}
	}
	return c.members[name]
}

// join merges two sets, unless a person has parted a name of each. Sets that each
// have a document of their own take a bold link, so that no chain of short forms
// leads from one thing to another.
func (c *concepts) join(l *link) {
	large, small := c.setOf(l.a), c.setOf(l.b)
	if len(*large) < len(*small) {
		large, small = small, large
	}
	if !l.bold && slices.ContainsFunc(*large, c.titled) && slices.ContainsFunc(*small, c.titled) {
		return
	}
	if large == small || slices.ContainsFunc(*small, func(name Name) bool {
		return slices.ContainsFunc(c.apart[name], func(other Name) bool { return c.members[other] == large })
	}) {
		return
	}
	for _, name := range *small {
		c.members[name], *large = large, append(*large, name)
	}
	c.links[l.a], c.links[l.b] = append(c.links[l.a], l), append(c.links[l.b], l)
}

// aliases explains each other name of a set by its link towards the shown one.
func (c *concepts) aliases(s *Snapshot, shown Name) (found []Alias) {
	var walk func(name Name, from *link)
	walk = func(name Name, from *link) {
		for _, l := range c.links[name] {
			if other := l.a + l.b - name; l != from {
				found = append(found, Alias{Text: s.names.texts[other], Of: shown, Via: s.Text(name), Ground: l.ground, sites: l.sites})
				walk(other, l)
			}
		}
	}
	walk(shown, nil)
	return found
}

func (s *Snapshot) isProper(name Name) bool { return name != NoName && s.Kind(name) == text.Proper }
