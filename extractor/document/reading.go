package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/extractor"
	"nell/text"
	"nell/text/parse"
)

// reading is a parsed document, with its words numbered from first to last.
type reading struct {
	*extractor.Document
	starts   []int // the first word of each sentence
	words    []word
	entities []entity
	order    []int // of the entities, by their first mentions
	topic    int   // the first of those
}

// word holds hashes, from which features are made.
type word struct {
	lower, label, tag uint64
	// symbol is the type of the word's entity, if it is in a mention, and else lower.
	symbol uint64
	entity int // -1 outside mentions
	opens  bool
	token  text.Token
}

type entity struct {
	kind    uint64
	names   []uint64 // its first few spellings
	parts   []string // the words of its longest mention, in lower case
	numeric bool
	// Both are in the order of the text.
	mentions, implied []mention

	// The rest is set by survey.
	sort uint64 // its type, refined by memory
	// How many entities are first named before it: in all, of its type and of its sort.
	rank, rankInKind, rankInSort int
	// How many others are of its sort, and are remembered to be related to it.
	peers, acquaintances int
}

const maxNames = 3

// mention is the words [start, end) of a reading.
type mention struct {
	sentence, start, end, head int
	how                        reference
}

// reference says why a word is taken to stand for an entity.
type reference uint64

const (
	named reference = iota
	asTopic
	asLastSubject
	asBoth
)

func hash(s string) uint64 { return xxhash.Sum64String(s) }

// kindOf spells an entity type in one way.
func kindOf(e extractor.Entity) string { return strings.ToUpper(strings.TrimSpace(e.Type)) }

func kindsIn(d *extractor.Document) []string {
	kinds := make([]string, len(d.Entities))
	for i, e := range d.Entities {
		kinds[i] = kindOf(e)
	}
	return kinds
}

func read(d *extractor.Document, language *parse.Model) *reading {
	r := &reading{Document: d}
	for i := range d.Sentences {
		s := &d.Sentences[i]
		if s.Tree == nil {
			s.Tree = language.ParseWords(s.Words)
		}
		r.starts = append(r.starts, len(r.words))
		for j, token := range s.Tree.Tokens {
			lower := hash(token.Word.Lower)
			r.words = append(r.words, word{lower: lower, symbol: lower, label: hash(s.Tree.Labels[j]), tag: uint64(token.Tag), entity: -1, token: token})
		}
	}
	for _, e := range d.Entities {
		r.addEntity(e)
	}
	slices.SortStableFunc(r.order, func(a, b int) int { return r.entities[a].mentions[0].start - r.entities[b].mentions[0].start })
	if r.order != nil {
		r.topic = r.order[0]
		r.implyMentions()
	}
	return r
}

func (r *reading) tree(m mention) *parse.Tree { return r.Sentences[m.sentence].Tree }

func (r *reading) addEntity(given extractor.Entity) {
	e := entity{kind: hash(kindOf(given))}
	for _, m := range given.Mentions {
		at := r.starts[m.Sentence]
		head := r.Sentences[m.Sentence].Tree.HeadOf(m.Start, m.End)
		e.mentions = append(e.mentions, mention{m.Sentence, at + m.Start, at + m.End, at + head, named})
		for i := at + m.Start; i < at+m.End; i++ {
			r.words[i].entity, r.words[i].symbol, r.words[i].opens = len(r.entities), ^e.kind, i == at+m.Start
		}
	}
	slices.SortFunc(e.mentions, func(a, b mention) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	e.mentions = slices.Compact(e.mentions)
	longest := slices.MaxFunc(e.mentions, func(a, b mention) int { return a.end - a.start - (b.end - b.start) })
	e.parts = r.spelling(longest)
	e.numeric = r.words[longest.head].token.Tag == text.NUM || r.words[longest.end-1].token.Tag == text.NUM
	for _, m := range e.mentions {
		if len(e.names) == maxNames {
			break
		}
		if name := hash(strings.TrimPrefix(strings.Join(r.spelling(m), " "), "the ")); !slices.Contains(e.names, name) {
			e.names = append(e.names, name)
		}
	}
	r.order, r.entities = append(r.order, len(r.entities)), append(r.entities, e)
}

func (r *reading) spelling(m mention) (parts []string) {
	for _, w := range r.words[m.start:m.end] {
		parts = append(parts, w.token.Word.Lower)
	}
	return parts
}

// implyMentions takes "she", "its" or a subject such as "the album" to stand for
// the topic, and for the last entity that was a main clause's subject. The
// network learns when that is so.
func (r *reading) implyMentions() {
	last := r.topic
	for s, sentence := range r.Sentences {
		t := sentence.Tree
		for i, token := range t.Tokens {
			at := r.starts[s] + i
			subject := t.Is(i, "nsubj") && t.Heads[t.Heads[i]] < 0
			imply := func(e int, how reference) {
				r.entities[e].implied = append(r.entities[e].implied, mention{s, at, at + 1, at, how})
			}
			switch pronoun := token.Tag == text.PRON && t.Is(i, "nsubj", "nmod:poss", "det") && !t.Is(t.Heads[i], "acl"); {
			case r.words[at].entity >= 0:
				if subject {
					last = r.words[at].entity
				}
			case !pronoun && !subject:
			case last == r.topic:
				imply(last, asBoth)
			default:
				imply(r.topic, asTopic)
				imply(last, asLastSubject)
			}
		}
	}
}
