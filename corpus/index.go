package corpus

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/text"
)

// Marks that begin the phrase of a literal, which is stored in canonical form.
const (
	numberMark = "\x01"
	dateMark   = "\x02"
)

// maxPhraseBytes is longer than any real name.
const maxPhraseBytes = 120

// indexer builds one segment.
type indexer struct {
	segment
	analyzer *text.Analyzer
	phraseOf map[string]uint32
	// ofWord caches the phrase that each word makes alone, plus one.
	ofWord  []uint32
	scratch []byte
}

func buildSegment(ctx context.Context, batch []identified) (*segment, error) {
	size := 0
	for _, d := range batch {
		size += len(d.Text)
	}
	x := &indexer{analyzer: text.NewAnalyzer(), phraseOf: make(map[string]uint32, size/64)}
	x.tokens = make([]token, 0, size/5)
	x.mentions = make([]mentionRecord, 0, size/18)
	for _, d := range batch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x.addDocument(d)
	}
	x.addSentinels()
	x.sortDictionaries()
	return &x.segment, nil
}

func (x *indexer) addDocument(d identified) {
	rec := docRecord{
		id: d.id, digest: d.Digest(), url: x.labels.add(d.URL), title: x.labels.add(d.Title), qualifier: none,
		sentence: uint32(len(x.sentences)), grid: uint32(len(x.grids)),
	}
	if !d.Date.IsZero() {
		rec.date = d.Date.Unix()
	}
	title, qualifier := splitTitle(d.Title)
	if qualifier != "" {
		rec.qualifier = x.intern([]byte(qualifier))
	}
	x.docs = append(x.docs, rec)

	topic := newTopic(title)
	for s := range x.analyzer.Sentences(d.Text) {
		x.addSentence(s, topic)
	}
	x.addGrids(d.Document, title)
}

func (x *indexer) addSentence(s *text.Sentence, topic *topic) {
	first := len(x.mentions)
	for _, p := range s.Phrases {
		if m, ok := x.mention(s.Tokens, p); ok {
			x.mentions = append(x.mentions, m)
		}
	}
	x.mentions = append(x.mentions[:first], topic.resolve(x, s.Tokens, x.mentions[first:])...)
	if len(x.mentions) == first {
		return
	}
	rec := sentenceRecord{token: uint32(len(x.tokens)), mention: uint32(first)}
	x.scratch = x.scratch[:0]
	for i, t := range s.Tokens {
		packed := token(t.Word.ID)<<6 | token(t.Tag)
		if i > 0 && t.Start > s.Tokens[i-1].End {
			packed |= 32
		}
		x.tokens = append(x.tokens, packed)
		x.scratch = append(x.scratch, t.Word.Lower...)
	}
	// "It is in France." says something new in each document.
	for _, m := range x.mentions[first:] {
		if m.flags&anaphor != 0 {
			x.scratch = append(x.scratch, x.phrases.at(m.phrase)...)
		}
	}
	rec.hash = xxhash.Sum64(x.scratch)
	x.sentences = append(x.sentences, rec)
}

func (x *indexer) mention(tokens []text.Token, p text.Phrase) (m mentionRecord, ok bool) {
	m = mentionRecord{start: uint8(p.Start), core: uint8(p.Core), end: uint8(p.End)}
	if p.Kind == text.Number || p.Kind == text.Date {
		m.flags = literal
		m.phrase = x.literal(string(x.spell(tokens[p.Start:p.End])), p.Kind)
		m.corePhrase = m.phrase
		return m, m.phrase != none
	}
	m.phrase = x.phrase(tokens[p.Start:p.End])
	if m.corePhrase = m.phrase; p.Core > p.Start {
		m.corePhrase = x.phrase(tokens[p.Core:p.End])
	}
	if p.Kind == text.Common {
		m.flags = common
	}
	if opens(tokens, int(p.Start)) {
		m.flags |= initial
	}
	return m, m.phrase != none
}

// opens reports whether token i would take a capital whatever word it is.
func opens(tokens []text.Token, i int) bool {
	return i == 0 || strings.Contains(`":•-*`, tokens[i-1].Word.Text)
}

// literal returns the phrase of a number or date, or none.
func (x *indexer) literal(s string, kind text.Kind) uint32 {
	spelling, ok := spellLiteral(s, kind)
	if !ok {
		return none
	}
	return x.intern(append(x.scratch[:0], spelling...))
}

// phrase interns the spelling of tokens.
func (x *indexer) phrase(tokens []text.Token) uint32 {
	if len(tokens) > 1 {
		return x.intern(x.spell(tokens))
	}
	id := int(tokens[0].Word.ID)
	if id >= len(x.ofWord) {
		x.ofWord = append(x.ofWord, make([]uint32, id+1024-len(x.ofWord))...)
	}
	if x.ofWord[id] == 0 {
		x.ofWord[id] = x.intern(x.spell(tokens)) + 1
	}
	return x.ofWord[id] - 1
}

// spell writes tokens to the scratch buffer, with single spaces.
func (x *indexer) spell(tokens []text.Token) []byte {
	b := x.scratch[:0]
	for i, t := range tokens {
		if i > 0 && t.Start > tokens[i-1].End {
			b = append(b, ' ')
		}
		b = append(b, t.Word.Text...)
	}
	x.scratch = b
	return b
}

func (x *indexer) intern(b []byte) uint32 {
	if len(b) == 0 || len(b) > maxPhraseBytes {
		return none
	}
	id, ok := x.phraseOf[string(b)]
	if !ok {
		s := string(b)
		id = x.phrases.add(s)
		x.phraseOf[s] = id
	}
	return id
}

// sortDictionaries sorts the words and phrases, and renumbers their uses.
func (x *indexer) sortDictionaries() {
	for _, w := range x.analyzer.Words() {
		x.words.add(w.Text)
	}
	words, phrases := x.words.sort(), x.phrases.sort()
	renumber := func(p *uint32) {
		if *p != none {
			*p = phrases[*p]
		}
	}
	for i, t := range x.tokens {
		x.tokens[i] = t.withWord(words[t.word()])
	}
	for i := range x.mentions {
		renumber(&x.mentions[i].phrase)
		renumber(&x.mentions[i].corePhrase)
	}
	for i := range x.docs {
		renumber(&x.docs[i].qualifier)
	}
	for i := range x.columns {
		renumber(&x.columns[i].noun)
	}
	for i := range x.cells {
		renumber(&x.cells[i].phrase)
	}
}

// sort orders the table and returns each string's new number.
func (t *stringTable) sort() []uint32 {
	type entry struct {
		prefix uint64 // decides most comparisons without touching the string
		id     uint32
	}
	order := make([]entry, t.len())
	for i := range order {
		order[i] = entry{prefixOf(t.at(uint32(i))), uint32(i)}
	}
	slices.SortFunc(order, func(a, b entry) int {
		switch {
		case a.prefix < b.prefix:
			return -1
		case a.prefix > b.prefix:
			return 1
		}
		return strings.Compare(t.at(a.id), t.at(b.id))
	})
	sorted := stringTable{make([]uint32, 0, t.len()), make([]byte, 0, len(t.bytes))}
	renumbered := make([]uint32, t.len())
	for _, e := range order {
		renumbered[e.id] = sorted.add(t.at(e.id))
	}
	*t = sorted
	return renumbered
}

func prefixOf(s string) (prefix uint64) {
	for i := range min(8, len(s)) {
		prefix |= uint64(s[i]) << (56 - 8*i)
	}
	return prefix
}
