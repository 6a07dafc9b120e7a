package taxonomy

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nell/corpus"
	"nell/text"
)

// Kind is what a term mostly is.
type Kind uint8

// The kinds of term.
const (
	Nouns Kind = iota
	Names
	Verbs
	Adjectives
	// kinds counts them, and stands for any other word.
	kinds
)

func (k Kind) String() string { return [...]string{"nouns", "names", "verbs", "adjectives", ""}[k] }

// Term is a word or a phrase. A noun is in the singular.
type Term struct {
	Text  string
	Kind  Kind
	Count int
}

const (
	// minUses is the fewest uses that can place a term.
	minUses = 3
	// minUnits leaves out headings, and the speakers' names of a play.
	minUnits = 4
	// minPhraseUses is how often a phrase must occur to be more than its last word.
	minPhraseUses = 5
)

// archaic are the function words of older English, which the tagger takes for nouns.
var archaic = strings.Fields(`thou thee thy thine thyself ye hath hast hadst doth dost didst shalt wouldst canst
	shouldst couldst mayst wert wast tis twas twere twill ay nay yea o oh ere oft th t d st ll`)

// symbol is a spelling that the text is read as: a word, a phrase, or a stand-in
// for any number or rare name.
type symbol struct {
	text string
	uses [kinds + 1]int
}

func (s *symbol) count() (n int) {
	for _, uses := range s.uses {
		n += uses
	}
	return n
}

func (s *symbol) kind() Kind { return Kind(slices.Index(s.uses[:], slices.Max(s.uses[:]))) }

func (s *symbol) isTerm() bool {
	first, _ := utf8.DecodeRuneInString(s.text)
	return s.kind() < kinds && s.count() >= minUses && unicode.IsLetter(first) && utf8.RuneCountInString(s.text) > 1 && !isArchaic(s.text)
}

// vocabulary reads a corpus as symbols, numbered in the order of first use.
type vocabulary struct {
	corpus  *corpus.Snapshot
	symbols []symbol
	byText  map[string]int32
	// ofWord and ofName hold a symbol's number plus one, once it is known.
	ofWord, ofName []int32
	// asNoun and asOther count the uses of each word outside proper names.
	asNoun, asOther []int
	// single counts the uses of each name as one word.
	single []int32
}

func readVocabulary(ctx context.Context, snapshot *corpus.Snapshot) (*vocabulary, error) {
	v := &vocabulary{corpus: snapshot, byText: map[string]int32{}, ofWord: make([]int32, snapshot.Words()),
		ofName: make([]int32, snapshot.Len()), single: make([]int32, snapshot.Len()),
		asNoun: make([]int, snapshot.Words()), asOther: make([]int, snapshot.Words())}
	for units := range v.sentences(ctx) {
		for _, u := range units {
			switch {
			case u.Name == corpus.NoName:
				v.asOther[u.Word]++
			case snapshot.Kind(u.Name) == text.Common:
				v.asNoun[u.Word]++
			case u.Single:
				v.single[u.Name]++
			}
		}
	}
	for units := range v.sentences(ctx) {
		for _, u := range units {
			s := v.symbol(u)
			v.symbols[s].uses[v.kind(u)]++
		}
	}
	return v, ctx.Err()
}

func (v *vocabulary) sentences(ctx context.Context) iter.Seq[[]corpus.Unit] {
	return func(yield func([]corpus.Unit) bool) {
		for units := range v.corpus.Running() {
			if ctx.Err() != nil || len(units) >= minUnits && !yield(units) {
				return
			}
		}
	}
}

func (v *vocabulary) kind(u corpus.Unit) Kind {
	switch {
	case u.Name != corpus.NoName && v.corpus.Kind(u.Name) == text.Common:
		return Nouns
	case u.Name != corpus.NoName && v.corpus.Kind(u.Name) == text.Proper:
		return Names
	case u.Name == corpus.NoName && u.Tag == text.VERB:
		return Verbs
	case u.Name == corpus.NoName && u.Tag == text.ADJ:
		return Adjectives
	}
	return kinds
}

func (v *vocabulary) symbol(u corpus.Unit) int32 {
	known := &v.ofWord[u.Word]
	if u.Name != corpus.NoName {
		known = &v.ofName[u.Name]
	}
	if *known == 0 {
		spelling := v.spell(u)
		if _, ok := v.byText[spelling]; !ok {
			v.byText[spelling], v.symbols = int32(len(v.symbols)), append(v.symbols, symbol{text: spelling})
		}
		*known = v.byText[spelling] + 1
	}
	return *known - 1
}

// The stand-ins.
const (
	anyNumber = "<number>"
	anyDate   = "<date>"
	anyName   = "<name>"
)

func (v *vocabulary) spell(u corpus.Unit) string {
	word := v.corpus.Word(u.Word)
	if u.Name == corpus.NoName {
		return word
	}
	spelling, uses := v.corpus.Text(u.Name), v.corpus.Count(u.Name)
	parts := strings.Fields(spelling)
	last, broken := parts[len(parts)-1], slices.ContainsFunc(parts, isArchaic)
	switch kind := v.corpus.Kind(u.Name); {
	case kind == text.Number:
		return anyNumber
	case kind == text.Date:
		return anyDate
	case kind == text.Common && (broken || uses < minPhraseUses):
		return last
	case kind == text.Common:
		return spelling
	case broken || word == "i" && opensClause(parts[0]):
		return word
	case float64(v.single[u.Name]) > shortShare*float64(uses):
		return v.properSpelling(last, u.Word, uses)
	}
	return v.properSpelling(spelling, u.Word, uses)
}

// shortShare is the share of a name's uses from which its last word stands for
// it. A book may say "Gracious Lavinia" once, and "Lavinia" ever after.
const shortShare = 0.93

// opensClause tells "That I", at the start of a verse, from "Elizabeth I".
func opensClause(word string) bool {
	tag := text.BuiltinTagger().Tag([]string{strings.ToLower(word), "I", "go"})[0]
	return slices.Contains([]text.Tag{text.SCONJ, text.CCONJ, text.PRON, text.DET, text.ADP, text.ADV, text.AUX}, tag)
}

func isArchaic(word string) bool { return slices.Contains(archaic, strings.ToLower(word)) }

// properSpelling drops the capitals that are due to a heading or a line of verse:
// "HAMLET" is "Hamlet", and "Till" is "till".
func (v *vocabulary) properSpelling(spelling string, last int32, uses int) string {
	capitals := !strings.ContainsFunc(spelling, unicode.IsLower)
	switch {
	case capitals && len(spelling) <= 3: // "US"
	case !strings.Contains(spelling, " ") && (v.asNoun[last] > 3*uses || v.asOther[last] > uses):
		return v.corpus.Word(last)
	case capitals:
		if usual := v.corpus.Find(strings.ToLower(spelling)); usual != corpus.NoName && v.corpus.Count(usual) >= minUses {
			return v.corpus.Text(usual)
		}
	}
	if uses < minUses {
		return anyName
	}
	return spelling
}

// commonest returns at most limit of the symbols that pass a test, commonest first.
func (v *vocabulary) commonest(limit int, passes func(*symbol) bool) (chosen []int32) {
	counts := make([]int, len(v.symbols))
	for i := range v.symbols {
		if counts[i] = v.symbols[i].count(); passes(&v.symbols[i]) {
			chosen = append(chosen, int32(i))
		}
	}
	slices.SortStableFunc(chosen, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	return chosen[:min(limit, len(chosen))]
}

// Sentences yields the text as Embed reads it, with each phrase in one piece, to
// train other models on.
func Sentences(ctx context.Context, snapshot *corpus.Snapshot, yield func(symbols []string)) error {
	v, err := readVocabulary(ctx, snapshot)
	if err != nil {
		return err
	}
	var symbols []string
	for units := range v.sentences(ctx) {
		symbols = symbols[:0]
		for _, u := range units {
			symbols = append(symbols, v.symbols[v.symbol(u)].text)
		}
		yield(symbols)
	}
	return ctx.Err()
}
