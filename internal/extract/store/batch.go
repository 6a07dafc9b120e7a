package store

// A batch is a header and its records. Numbers are little-endian.
//
//	header  "NELLANN1", payload size (4 bytes), CRC-32C of the payload (4)
//	record  Key (16), word count (2), span count (4), spans, vectors
//	span    start (2), end (2), scores (3)
//
// The magic string includes the format version. A reader that meets an invalid batch
// searches for the next magic string, so damage costs only the batches that it touches.

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"unsafe"

	"nell/internal/extract"
)

const (
	batchMagic       = "NELLANN1"
	batchHeaderSize  = len(batchMagic) + 8
	keySize          = 16
	recordHeaderSize = keySize + 6
	spanSize         = 7
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Key identifies a sentence by its text.
type Key [keySize]byte

// HashSentence returns the first 128 bits of the SHA-256 of text.
func HashSentence(text string) Key {
	sum := sha256.Sum256([]byte(text))
	return Key(sum[:keySize])
}

// EstimateBatchSize returns the size in bytes of a batch that has one span for each word.
func EstimateBatchSize(sentenceCount, wordCount int) int64 {
	return int64(batchHeaderSize + sentenceCount*recordHeaderSize + wordCount*(extract.VectorSize+spanSize))
}

// EncodeBatch returns the batch that holds annotations[i] for each sentences[i].
// It fails if an annotation does not fit its sentence.
func EncodeBatch(sentences []string, annotations []extract.Annotation) ([]byte, error) {
	if len(annotations) != len(sentences) {
		return nil, fmt.Errorf("%d annotations for %d sentences", len(annotations), len(sentences))
	}
	size := batchHeaderSize
	for _, annotation := range annotations {
		size += recordHeaderSize + spanSize*len(annotation.Spans) + len(annotation.Vectors)
	}
	batch := make([]byte, batchHeaderSize, size)
	for i, annotation := range annotations {
		if err := validateAnnotation(sentences[i], annotation); err != nil {
			return nil, fmt.Errorf("annotation %d: %w", i, err)
		}
		key := HashSentence(sentences[i])
		batch = append(batch, key[:]...)
		batch = binary.LittleEndian.AppendUint16(batch, uint16(len(annotation.Vectors)/extract.VectorSize))
		batch = binary.LittleEndian.AppendUint32(batch, uint32(len(annotation.Spans)))
		for _, span := range annotation.Spans {
			batch = binary.LittleEndian.AppendUint16(batch, span.Start)
			batch = binary.LittleEndian.AppendUint16(batch, span.End)
			batch = append(batch, span.Scores[:]...)
		}
		batch = append(batch, castSlice[byte](annotation.Vectors)...)
	}
	writeBatchHeader(batch)
	return batch, nil
}

// DecodeBatch is the inverse of EncodeBatch, for a batch from another machine. It
// fails unless batch holds a valid annotation of exactly each of sentences, in order.
// The vectors point into batch.
func DecodeBatch(batch []byte, sentences []string) ([]extract.Annotation, error) {
	records, size := parseBatch(batch)
	if size == 0 || size != len(batch) {
		return nil, errors.New("the batch of annotations is truncated or fails its checksum")
	}
	if len(records) != len(sentences) {
		return nil, fmt.Errorf("%d annotations for %d sentences", len(records), len(sentences))
	}
	annotations := make([]extract.Annotation, len(records))
	for i, r := range records {
		if r.getKey() != HashSentence(sentences[i]) {
			return nil, fmt.Errorf("annotation %d is of another sentence", i)
		}
		annotations[i] = r.decodeAnnotation()
		if err := validateAnnotation(sentences[i], annotations[i]); err != nil {
			return nil, fmt.Errorf("annotation %d: %w", i, err)
		}
	}
	return annotations, nil
}

func validateAnnotation(sentence string, annotation extract.Annotation) error {
	wordCount := len(extract.SplitWords(sentence))
	if len(annotation.Vectors) != wordCount*extract.VectorSize {
		return fmt.Errorf("%d vector values for %d words", len(annotation.Vectors), wordCount)
	}
	var previous extract.Span
	for _, span := range annotation.Spans {
		if span.Start >= span.End || int(span.End) > wordCount {
			return fmt.Errorf("span [%d, %d) is empty or exceeds the sentence's %d words", span.Start, span.End, wordCount)
		}
		if span.Start < previous.Start || span.Start == previous.Start && span.End < previous.End {
			return fmt.Errorf("span [%d, %d) is out of order", span.Start, span.End)
		}
		previous = span
	}
	return nil
}

// writeBatchHeader fills the first batchHeaderSize bytes of batch.
func writeBatchHeader(batch []byte) {
	payload := batch[batchHeaderSize:]
	copy(batch, batchMagic)
	binary.LittleEndian.PutUint32(batch[len(batchMagic):], uint32(len(payload)))
	binary.LittleEndian.PutUint32(batch[len(batchMagic)+4:], crc32.Checksum(payload, castagnoli))
}

// parseBatch returns the records and the size of the batch at the start of data.
// The size is 0 if no valid batch starts there.
func parseBatch(data []byte) (records []record, size int) {
	if len(data) < batchHeaderSize || !bytes.HasPrefix(data, []byte(batchMagic)) {
		return nil, 0
	}
	payloadSize := binary.LittleEndian.Uint32(data[len(batchMagic):])
	if uint64(payloadSize) > uint64(len(data)-batchHeaderSize) {
		return nil, 0
	}
	size = batchHeaderSize + int(payloadSize)
	payload := data[batchHeaderSize:size]
	if crc32.Checksum(payload, castagnoli) != binary.LittleEndian.Uint32(data[len(batchMagic)+4:]) {
		return nil, 0
	}
	for len(payload) > 0 {
		if len(payload) < recordHeaderSize {
			return nil, 0
		}
		wordCount, spanCount := record(payload).getCounts()
		recordSize := recordHeaderSize + spanCount*spanSize + wordCount*extract.VectorSize
		if recordSize > int64(len(payload)) {
			return nil, 0
		}
		records, payload = append(records, record(payload[:recordSize])), payload[recordSize:]
	}
	return records, size
}

// parseFile returns the records of the valid batches in data, and whether data holds anything else.
func parseFile(data []byte) (records []record, isDamaged bool) {
	for len(data) > 0 {
		batchRecords, size := parseBatch(data)
		if size == 0 {
			isDamaged = true
			if size = 1 + bytes.Index(data[1:], []byte(batchMagic)); size == 0 {
				break
			}
		}
		records, data = append(records, batchRecords...), data[size:]
	}
	return records, isDamaged
}

// record is one encoded annotation.
type record []byte

func (r record) getKey() Key { return Key(r[:keySize]) }

func (r record) getCounts() (wordCount, spanCount int64) {
	return int64(binary.LittleEndian.Uint16(r[keySize:])), int64(binary.LittleEndian.Uint32(r[keySize+2:]))
}

// decodeAnnotation copies the spans. The vectors point into r.
func (r record) decodeAnnotation() extract.Annotation {
	_, spanCount := r.getCounts()
	spans, data := make([]extract.Span, spanCount), []byte(r[recordHeaderSize:])
	for i := range spans {
		spans[i] = extract.Span{Start: binary.LittleEndian.Uint16(data), End: binary.LittleEndian.Uint16(data[2:]), Scores: [3]uint8(data[4:])}
		data = data[spanSize:]
	}
	return extract.Annotation{Spans: spans, Vectors: castSlice[int8](data)}
}

func castSlice[To, From byte | int8](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
