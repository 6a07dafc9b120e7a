package annotate

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"nell/corpus"
	"nell/internal/extract"
	"nell/internal/extract/store"
	"nell/internal/parallel"
	"nell/ontology"
)

const (
	// documentsFileName lists the documents whose due sentences have been read, as sorted little-endian IDs.
	documentsFileName = "documents"
	// A corpus of up to wholeCorpusFactor times the word budget is read whole.
	wholeCorpusFactor = 2.4
	// Encoding is short if it takes at most shortEncodingSeconds of CPU, or one second
	// for each shortEncodingWords of the corpus, which is about a sixth of a pass.
	shortEncodingSeconds = 10
	shortEncodingWords   = 1_000_000

	sentenceChunkSize = 4096
)

// Corpus is the input of a Plan.
type Corpus struct {
	// Snapshot must stay open as long as the Plan is used.
	Snapshot *corpus.Snapshot
	// Share is the snapshot's share of the whole corpus: less than 1 if there are further volumes.
	Share    float64
	Ontology *ontology.Ontology
	// HasUserDocuments is false for the built-in sample and for an empty corpus.
	HasUserDocuments bool
}

// Plan is the queue of one snapshot's unread sentences, for one model. The sentences
// within the work budget are due, and come first. It is not safe for concurrent use.
type Plan struct {
	service *Service
	corpus  Corpus
	model   *model
	// keys and wordCounts are by sentence index.
	keys       []store.Key
	wordCounts []uint16
	// queue holds the batches that have not been stored.
	queue []batch
	// snapshotWords counts the words of the snapshot, and queuedWords and dueWords those of queue.
	snapshotWords, queuedWords, dueWords int64
	// isDueFinished means that finishDueWork has run.
	isDueFinished bool
}

// batch is the unit of encoding and of storage.
type batch struct {
	sentences []int32
	// wordCount includes duplicates of the sentences, which are encoded once.
	wordCount int64
	isDue     bool
}

func (b batch) estimateSize() int64 {
	return store.EstimateBatchSize(len(b.sentences), int(b.wordCount))
}

// NewPlan selects the model, deletes the annotations that input has no sentence for,
// and queues the sentences that have none. It downloads and encodes nothing.
func (s *Service) NewPlan(ctx context.Context, input Corpus) (*Plan, error) {
	selected, fallbackReason, err := s.selectModel(ctx, input.HasUserDocuments)
	if err != nil {
		return nil, err
	}
	count := input.Snapshot.SentenceCount()
	p := &Plan{service: s, corpus: input, model: selected, keys: make([]store.Key, count), wordCounts: make([]uint16, count)}
	err = parallel.Chunks(ctx, count, sentenceChunkSize, func(_, from, to int) {
		for i := from; i < to; i++ {
			text := input.Snapshot.SentenceText(int32(i))
			p.keys[i], p.wordCounts[i] = store.HashSentence(text), uint16(len(extract.SplitWords(text)))
		}
	})
	if err != nil {
		return nil, err
	}
	for _, wordCount := range p.wordCounts {
		p.snapshotWords += int64(wordCount)
	}
	storedKeys, err := p.collectGarbage(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.fillQueue(ctx, storedKeys); err != nil {
		return nil, err
	}
	if err := p.finishDueWork(); err != nil {
		return nil, err
	}
	room, stopReason := s.computeRoom()
	return p, s.updateState(func(next *state) {
		if selected.isPretrained() {
			next.ModelDirectory = selected.directory
		}
		next.ModelID, next.Repository, next.WordBudget = selected.id, selected.repository, s.getWordBudget()
		next.FallbackReason = fallbackReason
		next.TotalWords, next.StopReason, next.RequiredBytes = int64(float64(p.snapshotWords)/input.Share), "", 0
		if p.dueWords == 0 && len(p.queue) > 0 && room < p.queue[0].estimateSize() {
			next.StopReason, next.RequiredBytes = stopReason, p.queue[0].estimateSize()
		}
		p.copyCounts(next)
	})
}

func (p *Plan) copyCounts(next *state) {
	next.ReadWords, next.QueuedWords, next.DueWords = p.snapshotWords-p.queuedWords, p.queuedWords, p.dueWords
}

// collectGarbage keeps the live annotations of both built-in models: the pretrained
// encoder's are expensive, and the compact one's serve until those replace them.
func (p *Plan) collectGarbage(ctx context.Context) (storedKeys map[store.Key]bool, err error) {
	s := p.service
	modelIDs := []string{s.getCompact().id}
	if s.catalog().Pretrained != nil {
		modelIDs = append(modelIDs, s.catalog().PretrainedID)
	}
	keptIDs := slices.Clone(modelIDs)
	for _, id := range modelIDs {
		keys, err := s.store.Collect(ctx, id, p.keys)
		if err != nil {
			return nil, err
		}
		if id == p.model.id {
			storedKeys = keys
		}
		if s.store.GetModelSize(makeNamesID(id)) <= maxNamesSize {
			keptIDs = append(keptIDs, makeNamesID(id))
		}
	}
	return storedKeys, s.store.RemoveModels(keptIDs...)
}

// fillQueue makes the most promising passages due, up to the word budget, and up to
// another budget of those of the documents added since the last due work was finished.
// Passages that are stored already count, so a second plan has nothing more due.
func (p *Plan) fillQueue(ctx context.Context, storedKeys map[store.Key]bool) error {
	unreadWords := map[store.Key]int64{}
	for i, key := range p.keys {
		if !storedKeys[key] {
			unreadWords[key] += int64(p.wordCounts[i])
		}
	}
	if len(unreadWords) == 0 {
		return nil
	}
	passages, err := rankPassages(ctx, p.corpus, p.wordCounts)
	if err != nil {
		return err
	}
	corpusBudget := p.service.getWordBudget()
	newDocumentBudget, isNewDocument := corpusBudget, p.findNewDocuments()
	isReadWhole := float64(p.snapshotWords) <= wholeCorpusFactor*float64(corpusBudget)
	var due, later []passage
	for _, candidate := range passages {
		isNew := isNewDocument[p.corpus.Snapshot.SentenceDocument(candidate.from)]
		if isReadWhole || corpusBudget > 0 || isNew && newDocumentBudget > 0 {
			due = append(due, candidate)
		} else {
			later = append(later, candidate)
		}
		if corpusBudget -= int64(candidate.wordCount); isNew {
			newDocumentBudget -= int64(candidate.wordCount)
		}
	}
	p.dueWords = p.enqueue(due, unreadWords, true)
	p.queuedWords = p.dueWords + p.enqueue(later, unreadWords, false)
	return nil
}

// enqueue adds batches of the sentences of passages that are in unreadWords, which it
// removes from there. It returns their word count.
func (p *Plan) enqueue(passages []passage, unreadWords map[store.Key]int64, isDue bool) (wordCount int64) {
	current := batch{isDue: isDue}
	for _, candidate := range passages {
		for i := candidate.from; i < candidate.to; i++ {
			if count, isUnread := unreadWords[p.keys[i]]; isUnread {
				delete(unreadWords, p.keys[i])
				current.sentences, current.wordCount, wordCount = append(current.sentences, i), current.wordCount+count, wordCount+count
			}
		}
		if current.wordCount >= batchWordCount {
			p.queue, current = append(p.queue, current), batch{isDue: isDue}
		}
	}
	if len(current.sentences) > 0 {
		p.queue = append(p.queue, current)
	}
	return wordCount
}

func (p *Plan) listDocumentIDs() []uint64 {
	ids := make([]uint64, p.corpus.Snapshot.Documents())
	for i := range ids {
		ids[i] = uint64(p.corpus.Snapshot.DocumentID(int32(i)))
	}
	return ids
}

// findNewDocuments returns, by document index, whether the documents file lacks a document.
func (p *Plan) findNewDocuments() []bool {
	data, _ := os.ReadFile(filepath.Join(p.service.directory, documentsFileName)) // without it, all are new
	knownIDs := make([]uint64, len(data)/8)
	for i := range knownIDs {
		knownIDs[i] = binary.LittleEndian.Uint64(data[8*i:])
	}
	var isNew []bool
	for _, id := range p.listDocumentIDs() {
		_, isKnown := slices.BinarySearch(knownIDs, id)
		isNew = append(isNew, !isKnown)
	}
	return isNew
}

// finishDueWork acts once, when nothing is due. It records the documents, and deletes
// the compact encoder's annotations if the pretrained one's have replaced them.
func (p *Plan) finishDueWork() error {
	if p.dueWords > 0 || p.isDueFinished {
		return nil
	}
	if _, err := p.removeCompactAnnotations(); err != nil {
		return err
	}
	ids := p.listDocumentIDs()
	slices.Sort(ids)
	p.service.stateMu.Lock()
	defer p.service.stateMu.Unlock()
	err := p.service.writeFile(documentsFileName, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, ids) })
	p.isDueFinished = err == nil
	return err
}

func (p *Plan) removeCompactAnnotations() (wereRemoved bool, err error) {
	s := p.service
	if !p.model.isPretrained() || s.store.GetModelSize(s.getCompact().id) == 0 {
		return false, nil
	}
	return true, s.store.RemoveModels(p.model.id, makeNamesID(p.model.id))
}

// IsDueWorkLong reports whether beliefs should be shown before the due sentences are encoded.
func (p *Plan) IsDueWorkLong() bool {
	return p.dueWords/p.model.wordsPerSecond >= max(shortEncodingSeconds, p.snapshotWords/shortEncodingWords)
}

// IsOutdated reports whether a better model than the plan's has been downloaded.
func (p *Plan) IsOutdated(ctx context.Context) bool {
	selected, _, err := p.service.selectModel(ctx, p.corpus.HasUserDocuments)
	return err == nil && selected != p.model
}

// computeRoom returns how many more bytes may be stored, and a description of the nearer limit.
func (s *Service) computeRoom() (room int64, stopReason string) {
	limit := s.config.SizeLimit
	if limit == 0 {
		limit = DefaultSizeLimit
	}
	room = limit - s.GetSize()
	if s.config.GetDiskRoom != nil {
		if diskRoom := s.config.GetDiskRoom(); diskRoom < room {
			return diskRoom, "the disk budget is used up: raise --disk-budget"
		}
	}
	return room, fmt.Sprintf("the annotations have reached their limit of %s: raise --annotation-limit", humanize.Bytes(uint64(limit)))
}
