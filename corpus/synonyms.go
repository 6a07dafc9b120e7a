package corpus

// The thresholds of this file were set on Wikipedia and news, by reading samples
// of the pairs on each side of them.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// linker decides which names are one thing. Text and spelling suggest a pair;
// the documents that the two share, and the company that they keep, confirm it.
type linker struct {
	*Snapshot
	kinds     map[Name][]Name // see definitions
	documents map[Name][]int32
	company   map[Name][]companion
	// linked holds the names that the text has explained as another's.
	linked map[Name]bool
	links  []link
}

// findLinks returns the links between proper names, strongest first.
func (s *Snapshot) findLinks(ctx context.Context) ([]link, error) {
	hints, err := s.findHints(ctx)
	if err != nil {
		return nil, err
	}
	l := &linker{Snapshot: s, kinds: s.definitions(), documents: map[Name][]int32{}, company: map[Name][]companion{}, linked: map[Name]bool{}}
	var names []Name
	for name := range Name(s.Len()) {
		if s.isProper(name) && s.Count(name) > 0 {
			names = append(names, name)
		}
	}
	l.linkSpellings(names)
	l.linkHints(hints)
	if ctx.Err() == nil {
		l.linkShortForms(names, s.designators(names, hints))
	}
	return l.links, ctx.Err()
}

func (l *linker) documentsOf(name Name) []int32 {
	docs, ok := l.documents[name]
	if !ok {
		docs = l.Snapshot.documentsOf(name)
		l.documents[name] = docs
	}
	return docs
}

func (l *linker) companyOf(name Name) []companion {
	company, ok := l.company[name]
	if !ok {
		company = l.Snapshot.companyOf(name, nil)
		l.company[name] = company
	}
	return company
}

// likeness compares the company of two names.
func (l *linker) likeness(a, b Name) float64 { return cosine(l.companyOf(a), l.companyOf(b)) }

// likenessApart does so for the uses of other in documents that lack name. Those
// are the ones whose meaning is in doubt.
func (l *linker) likenessApart(name, other Name) float64 {
	return cosine(l.companyOf(name), l.Snapshot.companyOf(other, l.documentsOf(name)))
}

// sameKind reports whether documents define two names by one class noun.
func (l *linker) sameKind(a, b Name) bool {
	return slices.ContainsFunc(l.kinds[a], func(kind Name) bool { return slices.Contains(l.kinds[b], kind) })
}

// definedApart reports whether documents define two names as different things.
func (l *linker) definedApart(a, b Name) bool {
	return len(l.kinds[a]) > 0 && len(l.kinds[b]) > 0 && !l.sameKind(a, b)
}

func (l *linker) bothTitled(a, b Name) bool { return l.Titled(a) && l.Titled(b) }

func (l *linker) add(a, b Name, ground Ground, sites ...int32) {
	l.links = append(l.links, link{a: a, b: b, ground: ground, sites: sites, bold: l.bothTitled(a, b)})
}

// linkSpellings links each name to the commonest that has the same letters.
func (l *linker) linkSpellings(names []Name) {
	keys, commonest := make([]string, len(names)), make(map[string]Name, len(names))
	for i, name := range names {
		keys[i] = spellingKey(plainSpelling(l.Text(name)))
		if best, ok := commonest[keys[i]]; !ok || l.Count(name) > l.Count(best) {
			commonest[keys[i]] = name
		}
	}
	for i, name := range names {
		if best := commonest[keys[i]]; best != name && l.respelt(best, name, len(keys[i])) {
			l.add(best, name, Respelt)
		}
	}
}

// plainSpelling spells out "St.", and drops the articles of a name of several words.
func plainSpelling(name string) string {
	if rest, ok := strings.CutPrefix(name, "The "); ok && strings.Contains(rest, " ") {
		name = rest
	}
	if rest, ok := strings.CutPrefix(name, "St"); ok && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, " ")) {
		name = "Saint" + rest
	}
	return strings.ReplaceAll(name, " the ", " ")
}

// Short words are spelt alike by chance: Faro and Farø, GED and Ged. Longer ones
// need little to confirm them, and those of sureRespeltLetters nothing.
const minRespeltLetters, sureRespeltLetters = 6, 10

func (l *linker) respelt(a, b Name, letters int) bool {
	switch {
	case l.bothTitled(a, b):
		return !l.definedApart(a, b) && (l.likeness(a, b) >= 0.3 || fullWords(l.Text(a)) > 2)
	case isAcronym(l.Text(a)) != isAcronym(l.Text(b)):
		return letters > 3 && l.likeness(a, b) >= 0.15
	case letters < minRespeltLetters:
		return letters > 1 && l.likeness(a, b) >= 0.15
	}
	// Greg Golson is not Gregg Olson, and many places have one saint's name.
	x, y := spellingWords(l.Text(a)), spellingWords(l.Text(b))
	if slices.Equal(x, y) && (len(x) != 2 || x[0] != "saint") && (len(x) > 1 || letters >= sureRespeltLetters || !l.InProse(a) || !l.InProse(b)) {
		return true
	}
	return shared(l.documentsOf(a), l.documentsOf(b)) > 0 && x[0] != "saint" || l.likeness(a, b) >= 0.15
}

// spellingWords returns the spellingKey of each word of a name.
func spellingWords(name string) []string {
	words := strings.FieldsFunc(plainSpelling(name), func(r rune) bool { return r == ' ' || r == '-' })
	for i, word := range words {
		words[i] = spellingKey(word)
	}
	return words
}

// suit is a name's claim to be what another stands for.
type suit struct {
	name Name
	// support counts the documents that have both.
	support int
	// hint is the best of hints places where the text says so.
	hint
	hints int
}

// winner returns the best supported suit, unless a different thing comes close:
// "Giants" stands for no one team.
func (l *linker) winner(suits []suit) (best suit, ok bool) {
	best = slices.MaxFunc(suits, func(a, b suit) int {
		return cmp.Or(cmp.Compare(a.support, b.support), cmp.Compare(l.Count(a.name), l.Count(b.name)), cmp.Compare(b.name, a.name))
	})
	key := spellingKey(plainSpelling(l.Text(best.name)))
	return best, !slices.ContainsFunc(suits, func(s suit) bool {
		if 3*s.support < best.support {
			return false
		}
		other := spellingKey(plainSpelling(l.Text(s.name)))
		return !strings.Contains(other, key) && !strings.Contains(key, other)
	})
}

// linkHints weighs what the text says of each further name.
func (l *linker) linkHints(hints []hint) {
	suits := map[Name][]suit{}
	for _, h := range hints {
		i := slices.IndexFunc(suits[h.other], func(s suit) bool { return s.name == h.of })
		if i < 0 {
			i = len(suits[h.other])
			suits[h.other] = append(suits[h.other], suit{name: h.of, support: shared(l.documentsOf(h.of), l.documentsOf(h.other)), hint: h})
		}
		s := &suits[h.other][i]
		if s.hints++; h.opening && !s.opening {
			s.hint = h
		}
	}
	var won []suit
	for _, other := range slices.Sorted(maps.Keys(suits)) {
		if best, ok := l.winner(suits[other]); ok && l.confirmed(best) {
			won = append(won, best)
		}
	}
	slices.SortStableFunc(won, func(a, b suit) int { return cmp.Compare(b.support, a.support) })
	for _, s := range won {
		ground := Stated
		if s.cue == byInitials {
			ground = Initials
		}
		l.linked[s.other] = true
		l.add(s.name, s.other, ground, slices.Compact(s.sites[:])...)
	}
}

// confirmed reports whether the further name's other uses mean the same thing.
func (l *linker) confirmed(s suit) bool {
	own, docs := len(l.documentsOf(s.name)), len(l.documentsOf(s.other))
	share := float64(s.support) / float64(docs)
	name, other := l.Text(s.name), l.Text(s.other)
	switch {
	case l.bothTitled(s.name, s.other):
		if s.cue == byInitials {
			return !l.definedApart(s.name, s.other) && share >= 0.4
		}
		if strings.Contains(name, other) || strings.Contains(other, name) {
			return l.likeness(s.name, s.other) >= 0.4 && l.likenessApart(s.name, s.other) >= 0.35
		}
		return s.opening && l.likeness(s.name, s.other) >= 0.4
	case !s.opening && s.cue != byInitials && (s.hints < 2 || share < 0.2 || own > docs && l.likeness(s.name, s.other) < 0.2):
		return false // one remark may be about a part, a namesake or a nickname
	case s.support == docs, s.support >= 2 && share >= 0.5:
		return true
	case !l.Titled(s.other) && docs <= max(own, 10) && fullWords(other) > 1 && strings.Contains(other, name):
		return true // a longer form is seldom something else's
	}
	enough := 0.2
	if fullWords(other) > 1 && !strings.Contains(name, other) || s.hints > 1 && share >= 0.2 {
		enough = 0.15
	}
	return l.likenessApart(s.name, s.other) >= enough
}

// An affix is a designator if this many documents open with it added to their
// title, or this many names have it with a full stop.
const minDesignatorUses = 3

// designators returns the keys of the affixes that say what kind of thing a name
// is, and can be left off: "_ Inc.", "_ F.C.", "_ River", "Republic of _".
func (s *Snapshot) designators(names []Name, hints []hint) map[string]bool {
	uses := map[string]int{}
	for _, h := range hints {
		if long, short := s.Text(h.other), s.Text(h.of); h.cue == byOpening && strings.Contains(long, short) {
			uses[affixKey(long, short)]++
		}
	}
	for _, name := range names {
		long := s.Text(name)
		if last := LastWord(long); last != long && len(last) > 2 && strings.HasSuffix(last, ".") && s.Titled(name) {
			uses[affixKey(long, strings.TrimSuffix(long, " "+last))]++
		}
	}
	found := map[string]bool{}
	for key, n := range uses {
		found[key] = n >= minDesignatorUses && key != "jr" && key != "sr" // those tell two people apart
	}
	return found
}

// affixKey spells what a name has beyond a part of it, on whichever side.
func affixKey(long, short string) string { return spellingKey(strings.Replace(long, short, "", 1)) }

// linkShortForms links the first or last words of a name, or its initials, to it.
func (l *linker) linkShortForms(names []Name, designators map[string]bool) {
	acronyms := map[string][]Name{}
	for _, name := range names {
		if spelling := l.Text(name); isAcronym(spelling) && l.Count(name) >= minShortFormDocuments {
			acronyms[capitals(spelling)] = append(acronyms[capitals(spelling)], name)
		}
	}
	suits, designated := map[Name][]suit{}, map[Name][]suit{}
	for _, name := range names {
		long := l.Text(name)
		if !strings.Contains(long, " ") || strings.Contains(long, ", ") || l.Count(name) < 2 && !l.Titled(name) {
			continue
		}
		try := func(short Name, more int) {
			if !l.isProper(short) || l.Count(short) == 0 || l.linked[short] {
				return
			}
			s := suit{name: name, support: shared(l.documentsOf(name), l.documentsOf(short)) + more}
			if !l.linked[name] && designators[affixKey(long, l.Text(short))] {
				designated[short] = append(designated[short], s)
			}
			if s.support > 0 && !l.Titled(short) {
				suits[short] = append(suits[short], s)
			}
		}
		for i := range len(long) {
			if long[i] != ' ' {
				continue
			}
			if try(l.Exact(long[:i]), 0); strings.Count(long, " ") == 1 {
				try(l.Exact(long[i+1:]), l.shortenedIn(name))
			} else {
				try(l.Exact(long[i+1:]), 0)
			}
		}
		for _, acronym := range acronyms[capitals(long)] {
			try(acronym, 0)
		}
	}
	for _, short := range slices.Sorted(maps.Keys(suits)) {
		if best, ok := l.winner(suits[short]); ok && l.standsFor(short, best) {
			l.add(best.name, short, Shortened, l.meeting(best.name, short)...)
		}
	}
	for _, short := range slices.Sorted(maps.Keys(designated)) {
		for _, s := range designated[short] {
			if l.designates(short, s, len(designated[short]) == 1) {
				l.add(s.name, short, Shortened, l.meeting(s.name, short)...)
			}
		}
	}
}

// shortenedIn counts the documents in which the speller took a last word for a name.
func (l *linker) shortenedIn(name Name) (docs int) {
	last := int32(-1)
	for _, site := range l.uses.of(name) {
		if m := l.mentions[site]; m.end-m.start == 1 && m.flags&anaphor == 0 && l.docOf(site) != last {
			docs, last = docs+1, l.docOf(site)
		}
	}
	return docs
}

// minShortFormDocuments is how many documents must use a short form, if nothing
// but their habit shows what it stands for.
const minShortFormDocuments = 6

// standsFor reports whether most documents that use a short form spell it out so.
func (l *linker) standsFor(short Name, s suit) bool {
	docs, own := l.documentsOf(short), l.documentsOf(s.name)
	all := len(docs) + s.support - shared(docs, own)
	share := float64(s.support) / float64(all)
	switch {
	case all < minShortFormDocuments || 2*len(own) < len(docs):
		return false
	case isAcronym(l.Text(short)) && abbreviates(l.Text(short), l.Text(s.name)):
		return share >= 0.6 || share >= 0.2 && l.likenessApart(s.name, short) >= 0.2
	case share < 0.4 || l.morePlaceLike(short, s.name):
		return false
	}
	return share >= 0.6 && l.likeness(s.name, short) >= 0.25 || l.likenessApart(s.name, short) >= 0.25
}

// designates reports whether a name with a designator is the thing that goes
// without: "Danube River" is the Danube, but "Jordan River" is not Jordan.
func (l *linker) designates(short Name, s suit, alone bool) bool {
	long, spelling := l.Text(s.name), l.Text(short)
	affix := strings.TrimSpace(strings.Replace(long, spelling, "", 1))
	abbreviated := strings.HasSuffix(affix, ".") || isAcronym(affix)
	docs := len(l.documentsOf(short))
	switch {
	case l.morePlaceLike(short, s.name) && !strings.HasSuffix(affix, " of"):
		return false
	case l.Titled(short) && len(l.kinds[short]) > 0:
		if l.Titled(s.name) {
			return l.sameKind(s.name, short) && l.likeness(s.name, short) >= 0.3 && abbreviated || strings.HasSuffix(affix, " of") && l.likenessApart(s.name, short) >= 0.5
		}
		noun := l.Exact(strings.ToLower(affix))
		return !slices.ContainsFunc(l.kinds[short], func(kind Name) bool { return kind != noun }) ||
			abbreviated && l.likeness(s.name, short) >= 0.3
	case l.bothTitled(s.name, short) && !abbreviated:
		return false
	case abbreviated && alone && strings.HasPrefix(long, spelling) && fullWords(spelling) > 1:
		return true
	}
	return abbreviated && strings.HasPrefix(long, spelling) && s.support >= 2 && 2*s.support >= docs || l.likenessApart(s.name, short) >= 0.3
}

// meeting returns a mention of each name in one document, if there is such a one.
func (l *linker) meeting(long, short Name) []int32 {
	uses := l.uses.of(long)
	for _, site := range Spread(l.uses.of(short), companyUses) {
		i, ok := slices.BinarySearchFunc(uses, l.docOf(site), func(use, doc int32) int { return cmp.Compare(l.docOf(use), doc) })
		if ok && (l.mentions[site].flags|l.mentions[uses[i]].flags)&anaphor == 0 {
			return []int32{uses[i], site}
		}
	}
	return nil
}
