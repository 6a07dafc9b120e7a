package statement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	snapshot "nell/corpus"
	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/text"
)

// formKey hashes a sequence of words without their letter case and hyphens.
type formKey uint64

// extend returns the key with one more word, given hashWord's value.
func (k formKey) extend(word uint64) formKey {
	if word == 0 {
		return k
	}
	return (k<<7|k>>57)*0x9e3779b97f4a7c15 + formKey(word)
}

// hashWord returns 0 for a hyphen, which keys ignore.
func hashWord(word string) uint64 {
	switch word {
	case "-", "‐", "‑", "–":
		return 0
	case "’":
		word = "'"
	}
	return xxhash.Sum64String(strings.ToLower(word))
}

// computeKeys returns the key of each prefix of a name; the last is the name's own.
func computeKeys(spelling string) (keys []formKey) {
	key := formKey(0)
	for _, w := range extract.SplitWords(spelling) {
		key = key.extend(hashWord(spelling[w.Start:w.End]))
		keys = append(keys, key)
	}
	return keys
}

func computeKey(spelling string) formKey {
	if keys := computeKeys(spelling); len(keys) > 0 {
		return keys[len(keys)-1]
	}
	return 0
}

// letterCase says what a span's capitals show.
type letterCase uint8

const (
	lowerCase letterCase = iota
	capitalized
	// positional capitals may be due to the start of a sentence alone.
	positional
)

func classifyCase(spelling string, startsSentence bool) letterCase {
	first, size := utf8.DecodeRuneInString(spelling)
	switch {
	case strings.ContainsFunc(spelling[size:], unicode.IsUpper):
		return capitalized
	case !unicode.IsUpper(first):
		return lowerCase
	case startsSentence:
		return positional
	}
	return capitalized
}

func (s *sentence) classifyCase(r encoder.Range) letterCase {
	return classifyCase(s.getText(r), r.Start == 0 || s.getWord(int(r.Start)-1) == ":")
}

// form is a sequence of words in one letter case, with what the corpus shows of it.
type form struct {
	spellings       []spellingCount
	scoreSum        float32
	properScoreSum  float32
	occurrenceCount int32
	// isMatched says that every occurrence is a candidate, whether proposed or not.
	isMatched, isKnown, isTitle bool
	knownID                     int32
	// name is the index in corpus.names plus one, once assigned.
	name int32
}

type spellingCount struct {
	text  string
	count int32
}

func (f *form) addSpelling(spelling string) {
	if i := slices.IndexFunc(f.spellings, func(s spellingCount) bool { return s.text == spelling }); i >= 0 {
		f.spellings[i].count++
	} else {
		f.spellings = append(f.spellings, spellingCount{spelling, 1})
	}
}

func (f *form) countSpellings() (count int32) {
	for _, s := range f.spellings {
		count += s.count
	}
	return count
}

func (f *form) getCommonestSpelling() string {
	return slices.MaxFunc(f.spellings, func(a, b spellingCount) int { return int(a.count - b.count) }).text
}

// formSet holds the forms of one key, by letterCase.
type formSet [3]form

// resolveCase decides whether positional capitals are a name's own: by the form's
// other uses, or else by the span model.
func (f *formSet) resolveCase(observed letterCase) letterCase {
	if observed != positional {
		return observed
	}
	lower, upper := f[lowerCase].countSpellings(), f[capitalized].countSpellings()
	switch {
	case f[lowerCase].isKnown != f[capitalized].isKnown && f[lowerCase].isKnown:
		return lowerCase
	case f[lowerCase].isKnown != f[capitalized].isKnown, upper > lower:
		return capitalized
	case lower > 0:
		return lowerCase
	case f[capitalized].isTitle, 3*f[positional].properScoreSum > f[positional].scoreSum:
		return capitalized
	}
	return lowerCase
}

// formIndex finds forms by key.
type formIndex struct {
	forms map[formKey]*formSet
	// prefixes holds every prefix of the matched forms, so that a search can stop early.
	prefixes map[formKey]struct{}
}

func (x *formIndex) internForms(key formKey) *formSet {
	set := x.forms[key]
	if set == nil {
		set = new(formSet)
		x.forms[key] = set
	}
	return set
}

// addMatched makes every occurrence of a spelling a candidate, and returns its form.
func (x *formIndex) addMatched(spelling string, observed letterCase) *form {
	keys := computeKeys(spelling)
	if len(keys) == 0 {
		return new(form)
	}
	for _, key := range keys {
		x.prefixes[key] = struct{}{}
	}
	f := &x.internForms(keys[len(keys)-1])[observed]
	f.isMatched = true
	return f
}

// addKnown matches a known name as typed and, where no other known name is spelt so,
// in its other number.
func (x *formIndex) addKnown(names []KnownName) {
	add := func(spelling string, id int32) {
		if f := x.addMatched(spelling, classifyCase(spelling, false)); !f.isKnown {
			f.isKnown, f.knownID = true, id
			f.addSpelling(spelling)
		}
	}
	for _, known := range names {
		add(known.Text, known.ID)
	}
	for _, known := range names {
		for _, singular := range listSingulars(known.Text) {
			add(singular, known.ID)
		}
	}
}

// listSingulars returns the possible singulars of a phrase that ends in a lower-case word.
func listSingulars(phrase string) (singulars []string) {
	start := strings.LastIndexAny(phrase, " -") + 1
	if last := phrase[start:]; last == strings.ToLower(last) {
		for _, singular := range text.Singulars(last) {
			singulars = append(singulars, phrase[:start]+singular)
		}
	}
	return singulars
}

// assignName returns the index of a form's name. A plural, a leading "The", and other
// capitals in a phrase of several words make no new name.
func (c *corpus) assignName(x *formIndex, set *formSet, own letterCase, resolve func(string, text.Kind) int32) int32 {
	f := &set[own]
	if f.name > 0 {
		return f.name - 1
	}
	spelling := ""
	if len(f.spellings) > 0 {
		spelling = f.getCommonestSpelling()
	} else if spelling = set[positional].getCommonestSpelling(); own == lowerCase {
		spelling = strings.ToLower(spelling)
	}
	kind := text.Proper
	if last := snapshot.LastWord(spelling); classifyCase(last, false) == lowerCase && strings.ContainsFunc(last, unicode.IsLower) {
		kind = text.Common
	}
	if f.isKnown {
		f.name = c.internName(f.knownID, spelling, kind) + 1
	} else if other, otherCase := x.findBaseForm(set, own, spelling); other != nil {
		f.name = c.assignName(x, other, otherCase, resolve) + 1
	} else {
		f.name = c.internName(resolve(strings.ReplaceAll(spelling, "’", "'"), kind), spelling, kind) + 1
	}
	n := &c.names[f.name-1]
	n.isTitle, n.isKnown = n.isTitle || f.isTitle, n.isKnown || f.isKnown
	return f.name - 1
}

// findBaseForm returns the form that another is a variant of, or nil. It never leads
// back: each step shortens the spelling or moves to a preferred letter case.
func (x *formIndex) findBaseForm(set *formSet, own letterCase, spelling string) (*formSet, letterCase) {
	other := &set[1-own]
	if strings.Contains(spelling, " ") && (other.isKnown || other.countSpellings()+int32(own) > set[own].countSpellings()) && len(other.spellings) > 0 {
		return set, 1 - own
	}
	for _, singular := range listSingulars(spelling) {
		if base := x.forms[computeKey(singular)]; base != nil && len(base[own].spellings) > 0 && len(singular) < len(spelling) {
			return base, own
		}
	}
	if rest, ok := strings.CutPrefix(spelling, "The "); ok {
		if base := x.forms[computeKey(rest)]; base != nil && base[capitalized].countSpellings() > set[own].countSpellings() {
			return base, capitalized
		}
	}
	return nil, own
}
