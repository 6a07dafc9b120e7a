package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"nell/text"
)

// An Analyser has Analyse run on a pack, somewhere, and returns an index that passes check.
type Analyser func(ctx context.Context, pack []byte, check func(index []byte) error) ([]byte, error)

// Analysis names the indexes that this build makes and reads.
func Analysis() string { return fmt.Sprintf("%d.%d", segmentVersion, text.Version) }

// Analyse returns the index of a pack, as Write would store it.
func Analyse(ctx context.Context, pack []byte) ([]byte, error) {
	frame, err := frameOf("the batch", pack)
	if err != nil {
		return nil, err
	}
	docs, err := decodeFrame("the batch", frame)
	if err != nil {
		return nil, err
	}
	g, err := buildSegment(ctx, identify(docs))
	if err != nil {
		return nil, err
	}
	return bytes.Join(g.encode(), nil), nil
}

// WriteThrough is Write with the index built by an analyser, if there is one. The
// pack is still made here, so no analyser can alter a stored document.
func (s *Store) WriteThrough(ctx context.Context, docs []Document, analyse Analyser) (SegmentID, error) {
	if analyse == nil {
		return s.Write(ctx, docs)
	}
	batch := identify(docs)
	pack, err := encodePack(batch)
	if err != nil {
		return "", fmt.Errorf("store documents: %w", err)
	}
	index, err := analyse(ctx, pack, func(index []byte) error { return checkIndex(index, batch) })
	if err != nil {
		return "", err
	}
	id := segmentID(batch)
	if err := s.writeFile(s.index(id), index); err != nil {
		return "", err
	}
	return id, s.writeFile(s.Pack(id), pack)
}

// checkIndex verifies that an index is whole, is of exactly these documents, and
// points nowhere outside itself. Only analysing them again could show that it is right.
func checkIndex(index []byte, batch []identified) error {
	g := &segment{}
	if err := g.decode(index); err != nil {
		return err
	}
	if !g.words.sound() || !g.phrases.sound() || !g.labels.sound() || !g.runsAreSound() || !g.sentencesAreSound() || !g.gridsAreSound() {
		return errors.New("the index points outside itself")
	}
	if !slices.EqualFunc(g.docs[:len(g.docs)-1], batch, func(r docRecord, d identified) bool {
		return r.id == d.id && r.digest == d.Digest() && g.labels.has(r.url, r.title) && g.labels.at(r.url) == asStored(d.URL) &&
			(r.qualifier == none || g.isPhrase(r.qualifier))
	}) {
		return errors.New("the index is of other documents")
	}
	return nil
}

func (t *stringTable) sound() bool {
	return slices.IsSorted(t.ends) && (t.len() == 0 || int(t.ends[t.len()-1]) == len(t.bytes))
}

func (t *stringTable) has(numbers ...uint32) bool { return int64(slices.Max(numbers)) < int64(t.len()) }

func (g *segment) isPhrase(number uint32) bool {
	return g.phrases.has(number) && g.phrases.at(number) != ""
}

// divides reports whether records, the last a sentinel, cut so many items into runs.
func divides[R any](records []R, items int, first func(R) uint32) bool {
	for i := 1; i < len(records); i++ {
		if first(records[i]) < first(records[i-1]) {
			return false
		}
	}
	return len(records) > 0 && first(records[0]) == 0 && int(first(records[len(records)-1])) == items
}

func (g *segment) runsAreSound() bool {
	return divides(g.docs, len(g.sentences)-1, func(d docRecord) uint32 { return d.sentence }) &&
		divides(g.docs, len(g.grids)-1, func(d docRecord) uint32 { return d.grid }) &&
		divides(g.sentences, len(g.tokens), func(s sentenceRecord) uint32 { return s.token }) &&
		divides(g.sentences, len(g.mentions), func(s sentenceRecord) uint32 { return s.mention }) &&
		divides(g.grids, len(g.columns)-1, func(r gridRecord) uint32 { return r.column }) &&
		divides(g.columns, len(g.cells), func(c columnRecord) uint32 { return c.cell })
}

func (g *segment) sentencesAreSound() bool {
	for i := range uint32(len(g.sentences) - 1) {
		length := g.sentences[i+1].token - g.sentences[i].token
		for _, m := range g.mentionsOf(i, i+1) {
			if m.start > m.core || m.core >= m.end || uint32(m.end) > length || !g.isPhrase(m.phrase) || !g.isPhrase(m.corePhrase) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(g.tokens, func(t token) bool { return !g.words.has(t.word()) || t.tag() > text.X })
}

func (g *segment) gridsAreSound() bool {
	return !slices.ContainsFunc(g.grids[:len(g.grids)-1], func(r gridRecord) bool { return !g.labels.has(r.heading, r.path) }) &&
		!slices.ContainsFunc(g.columns[:len(g.columns)-1], func(c columnRecord) bool {
			return !g.labels.has(c.header) || c.noun != none && !g.isPhrase(c.noun)
		}) &&
		!slices.ContainsFunc(g.cells, func(c cellRecord) bool { return !g.isPhrase(c.phrase) })
}
