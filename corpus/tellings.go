package corpus

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"nell/internal/parallel"
	"nell/text"
)

// Phrasebook holds the precision of a relation's patterns, whatever their tense.
// "arg2 was the capital of arg1" is a poor sign of today's capital, and as good a
// sign of a past one as "is the capital of" is of today's.
type Phrasebook map[uint64]idiom

type idiom struct {
	precision float64
	// usual means that it says the relation itself, so that its time is the
	// relation's. "Became the capital of" shows that a city is in a country, but not
	// since when.
	usual bool
}

// Add enters a pattern of Pairs.Patterns, which may be known to be usual.
func (b Phrasebook) Add(pattern string, precision float64, usual bool) {
	if words := strings.Fields(pattern); !slices.Contains(words, reservedWords[wNumber]) {
		key := tenselessKey(words)
		b[key] = idiom{max(b[key].precision, precision), b[key].usual || usual}
	}
}

// usualShare is the share of a relation's examples that a usual pattern tells of,
// among those that any tells of with a verb.
const usualShare = 0.1

// Study finds the usual patterns by the rows of some examples.
func (b Phrasebook) Study(p *Pairs, examples []int32) {
	counts, told, out := map[uint64]float64{}, 0.0, p.tenselessSink()
	for _, row := range examples {
		out.found = out.found[:0]
		for _, m := range p.meetings[p.starts[row]:p.starts[row+1]] {
			p.tell(m, out, func(w When) bool { return w.Tense != Untensed })
		}
		keys := map[uint64]bool{}
		for _, f := range out.found {
			if _, ok := b[f.key]; ok && !keys[f.key] {
				keys[f.key] = true
				counts[f.key]++
			}
		}
		told += float64(min(len(keys), 1))
	}
	for key, n := range counts {
		b[key] = idiom{b[key].precision, b[key].usual || n >= usualShare*told}
	}
}

var (
	beWords = wordSet("is are was were be been became become becomes remained remains")
	// timeWords tell only when, if they stand before a number.
	timeWords = wordSet("from to until till since between and in on")
)

// tenselessKey is a Key that is blind to the tense of a pattern and to its dates.
func tenselessKey(words []string) (key uint64) {
	number, last := reservedWords[wNumber], ""
	for i := 0; i < len(words); i++ {
		word, next := words[i], ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		switch {
		case timeWords[word] && next == number, word == "used" && next == "to", word == "no" && next == "longer":
			i++
			continue
		case (word == "served" || word == "serves") && next == "as":
			word, i = "be", i+1
		case beWords[word], (word == "has" || word == "had" || word == "have") && beWords[next]:
			word = "be"
		case word == "had" || word == "have":
			word = "has"
		case len(word) > 3:
			word = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(word, "s"), "d"), "e")
		}
		if word != "be" || last != "be" {
			key = extendKey(key, xxhash.Sum64String(word))
		}
		last = word
	}
	return key
}

// Telling is a sentence that states a pair's relation.
type Telling struct {
	When
	// Precision is that of its best pattern.
	Precision float64
	// Written is its document's date, as text.ParseDate spells one, if it has one.
	Written string

	meeting int32
}

// tell returns a meeting's time, and appends the keys of its patterns to out.
func (p *Pairs) tell(m meeting, out *sink, wanted func(When) bool) (w When) {
	if m.how >= onPage {
		return w
	}
	t := p.snapshot.sentence(p.snapshot.mentions[m.object].sentence)
	a, b := t.arguments(m)
	// In "a hockey player who played for", it is not the hockey that is past.
	if w = t.when(a.k, b.k); m.how != inSentence && (w.Tense == Present || !t.formerRole(a.k, b.k)) {
		w = When{Tense: min(w.Tense, Event)}
	}
	if wanted(w) && (t.asserted(int(t.mentions[b.k].start)) || w.Tense == Ended && t.noLonger(a.k, b.k)) {
		t.pairPatterns(a, b, out)
	}
	return w
}

// noLonger reports whether "no longer" is all that denies what joins a and b.
func (t *sentence) noLonger(a, b int) bool {
	for i := int(t.mentions[a].end); i < int(t.mentions[b].start); i++ {
		if t.word(i).isDoubt() {
			return t.lower(i) == "no" && t.lower(i+1) == "longer" && t.asserted(i)
		}
	}
	return false
}

func (p *Pairs) tenselessSink() *sink {
	lexicon := &p.snapshot.words
	var texts []string
	return &sink{lexicon: lexicon, keyOf: func(words []word) uint64 {
		texts = texts[:0]
		for _, w := range words {
			texts = append(texts, lexicon.texts[w])
		}
		return tenselessKey(texts)
	}}
}

// recollection is a pattern in which a pair is told of with a date or as past.
type recollection struct {
	row int32
	key uint64
}

// Recalled returns, in order, the rows that a usual pattern of the book tells of with
// a date or in the past.
func (p *Pairs) Recalled(ctx context.Context, book Phrasebook) (rows []int32, err error) {
	all, err := p.recollections.get(ctx, func(ctx context.Context) ([]recollection, error) {
		chunks := make([][]recollection, parallel.Count(len(p.All), matrixChunk))
		err := parallel.Chunks(ctx, len(p.All), matrixChunk, func(chunk, lo, hi int) {
			out := p.tenselessSink()
			for row := int32(lo); row < int32(hi); row++ {
				out.found = out.found[:0]
				for _, m := range p.meetings[p.starts[row]:p.starts[row+1]] {
					p.tell(m, out, func(w When) bool { return w.Tense >= Begun || w.From != "" || w.Until != "" })
				}
				for _, f := range out.found {
					chunks[chunk] = append(chunks[chunk], recollection{row, f.key})
				}
			}
		})
		return slices.Concat(chunks...), err
	})
	for _, r := range all {
		if book[r.key].usual && (len(rows) == 0 || rows[len(rows)-1] != r.row) {
			rows = append(rows, r.row)
		}
	}
	return rows, err
}

// Tellings returns the sentences that put a pair in a pattern of the book. Only
// those in a usual one have dates, or an end.
func (p *Pairs) Tellings(row int32, book Phrasebook) (tellings []Telling) {
	out := p.tenselessSink()
	for i := p.starts[row]; i < p.starts[row+1]; i++ {
		out.found = out.found[:0]
		t := Telling{When: p.tell(p.meetings[i], out, func(When) bool { return true }), meeting: i}
		usual := false
		for _, f := range out.found {
			t.Precision, usual = max(t.Precision, book[f.key].precision), usual || book[f.key].usual
		}
		if t.Precision == 0 {
			continue
		}
		if !usual {
			t.When = When{Tense: min(t.Tense, Event)}
		}
		if date := p.snapshot.docs[p.snapshot.docOf(p.meetings[i].subject)].record().date; date != 0 {
			t.Written = time.Unix(date, 0).UTC().Format(time.DateOnly)
		}
		// "Is the capital until 2030" has not ended, unless it is written after that.
		if t.Until != "" && t.Written != "" && text.CompareDates(t.Until, t.Written) < 0 {
			t.Tense = Ended
		}
		tellings = append(tellings, t)
	}
	return tellings
}

// QuoteTelling returns a telling's sentence.
func (p *Pairs) QuoteTelling(t Telling) Quote { return p.quote(t.meeting) }
