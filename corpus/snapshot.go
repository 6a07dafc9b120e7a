package corpus

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/edsrzf/mmap-go"

	"nell/internal/parallel"
	"nell/text"
)

// Snapshot is a read-only view of the live documents. Everything in it is
// numbered in the order of the documents' digests, so that moving them changes
// nothing. It is safe for concurrent use,
// and the strings that it returns outlive it.
type Snapshot struct {
	segments []*source
	// mapped holds the segments of a volume, which have no mapping of their own.
	mapped mmap.MMap
	words  lexicon
	names  nameSet

	docs      []docRef
	sentences []sentenceRef // and a sentinel
	mentions  []mention
	next      []int8 // see findLists
	uses      groups // mentions by name
	grids     gridSet
	aliases   []Alias
	// settled and splits are those of the Naming.
	settled *Snapshot
	splits  [][2]string

	contexts    lazy[*Matrix]
	statements  lazy[*Statements]
	neighbours  lazy[*Matrix]
	appearances lazy[*Matrix]
	classes     lazy[*Matrix]
	heads       lazy[*Matrix]
	wrappers    lazy[*Matrix]
	modifiers   lazy[[]Name]
	derived     derived
}

// source is an open segment, with its words and phrases renumbered.
type source struct {
	*segment
	word   []word
	phrase []phrase // filled on first use; 0 until then
}

func newSource(g *segment) *source {
	return &source{segment: g, phrase: make([]phrase, g.phrases.len())}
}

type docRef struct {
	*source
	index     uint32
	sentence  int32 // the first that is no copy
	subject   Name
	qualifier Name
}

func (d *docRef) record() *docRecord { return &d.docs[d.index] }

type sentenceRef struct {
	doc     int32
	index   uint32 // in its segment
	mention int32  // the first
}

// mention is a mentionRecord with its canonical name.
type mention struct {
	name             Name
	sentence         int32
	start, core, end uint8
	flags            flags
}

// Snapshot opens the segments ids. It leaves out documents that are not live
// (nil means all are), and every copy of a document, sentence, list or table.
func (s *Store) Snapshot(ctx context.Context, ids []SegmentID, live func(DocID) bool) (*Snapshot, error) {
	return s.NamedSnapshot(ctx, ids, live, Naming{})
}

// NamedSnapshot is Snapshot, for names of which something is known already.
func (s *Store) NamedSnapshot(ctx context.Context, ids []SegmentID, live func(DocID) bool, naming Naming) (*Snapshot, error) {
	snap := &Snapshot{segments: make([]*source, len(ids))}
	errs := make([]error, len(ids))
	err := parallel.For(ctx, len(ids), func(i int) {
		var seg *segment
		if seg, errs[i] = openSegment(s.index(ids[i])); errs[i] == nil {
			snap.segments[i] = newSource(seg)
		}
	})
	return snap.finish(ctx, live, naming, errors.Join(append(errs, err)...))
}

// finish builds the snapshot, unless opening its segments gave an error.
func (s *Snapshot) finish(ctx context.Context, live func(DocID) bool, naming Naming, err error) (*Snapshot, error) {
	if err == nil {
		err = s.build(ctx, live, naming)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close releases the segments. Nothing taken from the snapshot but strings may
// be used afterwards.
func (s *Snapshot) Close() (err error) {
	for _, g := range s.segments {
		if g != nil {
			err = errors.Join(err, g.close())
		}
	}
	s.segments = nil
	return errors.Join(err, unmap(&s.mapped))
}

// Documents returns how many distinct documents there are.
func (s *Snapshot) Documents() int { return len(s.docs) }

func (s *Snapshot) build(ctx context.Context, live func(DocID) bool, naming Naming) error {
	s.selectDocuments(live)
	s.selectSentences()
	spelling := newSpeller(s)
	err := parallel.For(ctx, 2, func(job int) {
		if job == 0 {
			spelling.count(ctx)
		} else {
			s.words.read(ctx, s.segments)
		}
	})
	if err != nil {
		return err
	}
	if err := spelling.nameMentions(ctx); err != nil {
		return err
	}
	s.selectGrids(spelling)
	s.groupNames()
	if err := s.findLists(ctx); err != nil {
		return err
	}
	return s.mergeNames(ctx, naming)
}

// groupNames lists each name's mentions and cells.
func (s *Snapshot) groupNames() {
	s.grids.byName = groupBy(s.Len(), len(s.grids.cells), func(i int) int32 { return s.grids.cells[i].name })
	s.uses = groupBy(s.Len(), len(s.mentions), func(i int) int32 { return s.mentions[i].name })
}

func (s *Snapshot) selectDocuments(live func(DocID) bool) {
	for _, g := range s.segments {
		for i, d := range g.docs[:len(g.docs)-1] {
			if live == nil || live(d.id) {
				s.docs = append(s.docs, docRef{source: g, index: uint32(i), subject: NoName, qualifier: NoName})
			}
		}
	}
	slices.SortFunc(s.docs, func(a, b docRef) int {
		return cmp.Or(cmp.Compare(a.record().digest, b.record().digest), cmp.Compare(a.record().id, b.record().id))
	})
	seen := make(firstSeen, len(s.docs))
	s.docs = slices.DeleteFunc(s.docs, func(d docRef) bool { return !seen.add(d.record().digest) })
}

func (s *Snapshot) selectSentences() {
	total := 0
	for _, g := range s.segments {
		total += len(g.sentences)
	}
	seen, mentions := make(firstSeen, total), int32(0)
	s.sentences = make([]sentenceRef, 0, total+1)
	for i := range s.docs {
		d := &s.docs[i]
		d.sentence = int32(len(s.sentences))
		for k := d.record().sentence; k < d.docs[d.index+1].sentence; k++ {
			if seen.add(d.sentences[k].hash) {
				s.sentences = append(s.sentences, sentenceRef{int32(i), k, mentions})
				mentions += int32(len(d.mentionsOf(k, k+1)))
			}
		}
	}
	s.sentences = append(s.sentences, sentenceRef{doc: int32(len(s.docs)), mention: mentions})
}

// firstSeen is a set of hashes.
type firstSeen map[uint64]struct{}

// add reports whether the hash is new.
func (f firstSeen) add(hash uint64) bool {
	before := len(f)
	f[hash] = struct{}{}
	return len(f) > before
}

// sentence gives access to one sentence's words and mentions.
type sentence struct {
	tokens   []token
	source   *source
	lexicon  *lexicon
	mentions []mention
	next     []int8
	first    int32 // the number of mentions[0]
	doc      int32
	rank     int32 // its place in the document
}

func (s *Snapshot) sentence(i int32) sentence {
	ref := s.sentences[i]
	d := &s.docs[ref.doc]
	return sentence{
		tokens: d.tokens[d.sentences[ref.index].token:d.sentences[ref.index+1].token],
		source: d.source, lexicon: &s.words, mentions: s.mentions[ref.mention:s.sentences[i+1].mention],
		next: s.next[ref.mention:], first: ref.mention, doc: ref.doc, rank: int32(ref.index - d.record().sentence),
	}
}

// word returns the lower-case word at i, or wEdge beyond the ends.
func (t *sentence) word(i int) word {
	if uint(i) >= uint(len(t.tokens)) {
		return wEdge
	}
	return t.source.word[t.tokens[i].word()]
}

func (t *sentence) lower(i int) string { return t.lexicon.texts[t.word(i)] }

// tag is PUNCT beyond the ends.
func (t *sentence) tag(i int) text.Tag {
	if uint(i) >= uint(len(t.tokens)) {
		return text.PUNCT
	}
	return t.tokens[i].tag()
}

// docOf returns the document of a mention.
func (s *Snapshot) docOf(mention int32) int32 { return s.sentences[s.mentions[mention].sentence].doc }

const sentenceChunk = 8192

// eachSentence visits the sentences in parallel, in chunks of sentenceChunk.
func (s *Snapshot) eachSentence(ctx context.Context, visit func(chunk int, t *sentence)) error {
	return parallel.Chunks(ctx, len(s.sentences)-1, sentenceChunk, func(chunk, lo, hi int) {
		var t sentence
		for i := lo; i < hi; i++ {
			t = s.sentence(int32(i))
			visit(chunk, &t)
		}
	})
}
