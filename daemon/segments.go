package daemon

import (
	"context"
	"sync"

	"nell/corpus"
	"nell/kb"
)

// segments is the corpus store with what keeps it in step with the KB's list.
type segments struct {
	*corpus.Store
	// analyser builds the indexes of new documents, if this process is not to.
	analyser corpus.Analyser
	// inUse is held for reading while segments are written or opened, and for
	// writing while they are merged, replaced or collected.
	inUse sync.RWMutex

	mu sync.Mutex
	// stored has the documents of the listed segments, or is nil until needed.
	stored map[uint64]struct{}
}

func (s *segments) load(store *kb.Store) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stored != nil {
		return nil
	}
	contents, err := store.Contents()
	if err != nil {
		return err
	}
	s.stored = map[uint64]struct{}{}
	s.note(contents.Segments...)
	return nil
}

// note needs mu.
func (s *segments) note(listed ...kb.Segment) {
	for _, segment := range listed {
		for _, id := range segment.Documents {
			s.stored[id] = struct{}{}
		}
	}
}

// forget follows a change of the list. It needs inUse for writing.
func (s *segments) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored = nil
}

func segmentIDs(listed []kb.Segment) []corpus.SegmentID {
	ids := make([]corpus.SegmentID, len(listed))
	for i, segment := range listed {
		ids[i] = corpus.SegmentID(segment.ID)
	}
	return ids
}

func liveIn(contents *kb.Contents) func(corpus.DocID) bool {
	return func(id corpus.DocID) bool { return contents.Live(uint64(id)) }
}

func (s *segments) has(document uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := s.stored[document]
	return found
}

// write stores documents as a segment that is not listed yet.
func (s *segments) write(ctx context.Context, docs []corpus.Document) (kb.Segment, error) {
	id, err := s.WriteThrough(ctx, docs, s.analyser)
	segment := kb.Segment{ID: string(id), Documents: make([]uint64, len(docs))}
	for i := range docs {
		segment.Documents[i] = uint64(docs[i].ID())
		segment.Bytes += docs[i].Size()
	}
	return segment, err
}
