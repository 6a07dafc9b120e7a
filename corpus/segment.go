package corpus

import (
	"fmt"
	"hash/crc32"
	"os"
	"sort"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"nell/text"
)

// An index segment is a segmentHeader followed by the arrays that sections
// lists, each padded to eight bytes, in the machine's byte order. It is read in
// place through mmap. On a machine of the other byte order it fails its check
// and is rebuilt.
//
// It holds the analysed text, posted by document: "Rivers such as the Nile."
// becomes six tokens, which point into the sorted words, and two mentions,
// which point into the sorted phrases. A context is a window on the tokens, so
// it costs no space, and the sentence can be quoted from the index alone.
type segment struct {
	words, phrases, labels stringTable

	docs      []docRecord      // by ID, and a sentinel
	sentences []sentenceRecord // by document, and a sentinel
	tokens    []token
	mentions  []mentionRecord
	grids     []gridRecord // by document, and a sentinel
	columns   []columnRecord
	cells     []cellRecord

	mapped mmap.MMap
}

const (
	segmentMagic   = 0x5845444e4c4c454e // "NELLNDEX"
	segmentVersion = 1
	sectionCount   = 13
)

type segmentHeader struct {
	magic             uint64
	version, analyser uint32
	checksum, _       uint32 // CRC-32C of the sections
	sizes             [sectionCount]uint64
}

// none stands for a missing phrase.
const none = ^uint32(0)

type docRecord struct {
	id             DocID
	digest         uint64
	date           int64  // Unix seconds; 0 if unknown
	url, title     uint32 // labels
	qualifier      uint32 // phrase: "band" of the title "Queen (band)", "Texas" of "Paris, Texas"
	sentence, grid uint32 // the first of each
	_              uint32
}

type sentenceRecord struct {
	hash           uint64
	token, mention uint32 // the first of each
}

// token is a word's number, whether a space precedes it, and its tag.
type token uint32

func (t token) word() uint32  { return uint32(t >> 6) }
func (t token) spaced() bool  { return t&32 != 0 }
func (t token) tag() text.Tag { return text.Tag(t & 31) }

func (t token) withWord(word uint32) token { return token(word)<<6 | t&63 }

// mentionRecord is a noun phrase in a sentence.
type mentionRecord struct {
	phrase, corePhrase uint32 // with and without its adjectives
	start, core, end   uint8  // tokens of the sentence
	flags              flags
}

type flags uint8

const (
	common  flags = 1 << iota // not a name
	literal                   // a number or a date
	initial                   // its capital may be due to its place alone
	subject                   // stands for what the document is about
	anaphor                   // a pronoun or "the city", with its antecedent's phrase
)

// gridRecord is a list, a table, or a document's fields as a one-row table.
type gridRecord struct {
	hash          uint64
	heading, path uint32 // labels
	column        uint32 // the first
	_             uint32
}

// columnRecord holds the names of one column. The last is a sentinel.
type columnRecord struct {
	header uint32 // label
	noun   uint32 // phrase: the class noun in its header or heading
	cell   uint32 // the first
}

type cellRecord struct{ row, phrase uint32 }

// stringTable is a run of strings.
type stringTable struct {
	ends  []uint32
	bytes []byte
}

func (t *stringTable) len() int { return len(t.ends) }

// at returns a string that shares the table's memory.
func (t *stringTable) at(i uint32) string {
	start := uint32(0)
	if i > 0 {
		start = t.ends[i-1]
	}
	b := t.bytes[start:t.ends[i]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func (t *stringTable) add(s string) uint32 {
	t.bytes = append(t.bytes, s...)
	t.ends = append(t.ends, uint32(len(t.bytes)))
	return uint32(len(t.ends) - 1)
}

// find searches a sorted table.
func (t *stringTable) find(s string) (uint32, bool) {
	i := sort.Search(t.len(), func(i int) bool { return t.at(uint32(i)) >= s })
	return uint32(i), i < t.len() && t.at(uint32(i)) == s
}

// section reads and sets one array as bytes.
type section struct {
	get   func() []byte
	set   func([]byte)
	clear func()
}

func sectionOf[T any](p *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	return section{
		get:   func() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*p))), len(*p)*size) },
		clear: func() { *p = (*p)[:0] },
		set: func(b []byte) {
			if len(b) >= size {
				*p = unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/size)
			}
		},
	}
}

func (g *segment) sections() [sectionCount]section {
	return [...]section{
		sectionOf(&g.words.ends), sectionOf(&g.words.bytes),
		sectionOf(&g.phrases.ends), sectionOf(&g.phrases.bytes),
		sectionOf(&g.labels.ends), sectionOf(&g.labels.bytes),
		sectionOf(&g.docs), sectionOf(&g.sentences), sectionOf(&g.tokens), sectionOf(&g.mentions),
		sectionOf(&g.grids), sectionOf(&g.columns), sectionOf(&g.cells),
	}
}

func (g *segment) addSentinels() {
	g.docs = append(g.docs, docRecord{qualifier: none, sentence: uint32(len(g.sentences)), grid: uint32(len(g.grids))})
	g.sentences = append(g.sentences, sentenceRecord{token: uint32(len(g.tokens)), mention: uint32(len(g.mentions))})
	g.grids = append(g.grids, gridRecord{column: uint32(len(g.columns))})
	g.columns = append(g.columns, columnRecord{noun: none, cell: uint32(len(g.cells))})
}

func (g *segment) encode() [][]byte {
	header := []segmentHeader{{magic: segmentMagic, version: segmentVersion, analyser: text.Version}}
	parts := [][]byte{sectionOf(&header).get()}
	for i, s := range g.sections() {
		b := s.get()
		header[0].sizes[i] = uint64(len(b))
		parts = append(parts, b, make([]byte, -len(b)&7))
	}
	for _, b := range parts[1:] {
		header[0].checksum = crc32.Update(header[0].checksum, castagnoli, b)
	}
	return parts
}

func openSegment(path string) (*segment, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrIndexDamaged, err)
	}
	defer f.Close()
	g := &segment{}
	if g.mapped, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", path, ErrIndexDamaged, err)
	}
	if err := g.decode(g.mapped); err != nil {
		_ = g.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

func (g *segment) decode(b []byte) error {
	var headers []segmentHeader
	if sectionOf(&headers).set(b); len(headers) == 0 || headers[0].magic != segmentMagic {
		return ErrIndexDamaged
	}
	h := headers[0]
	b = b[unsafe.Sizeof(h):]
	if h.version > segmentVersion {
		return ErrNewerFormat
	}
	if h.version != segmentVersion || h.analyser != text.Version || h.checksum != crc32.Checksum(b, castagnoli) {
		return ErrIndexDamaged
	}
	for i, s := range g.sections() {
		size := h.sizes[i]
		if size > uint64(len(b)) || size+(-size&7) > uint64(len(b)) {
			return ErrIndexDamaged
		}
		s.set(b[:size])
		b = b[size+(-size&7):]
	}
	if len(b) > 0 || len(g.docs) == 0 {
		return ErrIndexDamaged
	}
	return nil
}

func (g *segment) close() error { return unmap(&g.mapped) }

func unmap(m *mmap.MMap) error {
	if *m == nil {
		return nil
	}
	return m.Unmap()
}

// mentionsOf returns the mentions of the sentences [from, to).
func (g *segment) mentionsOf(from, to uint32) []mentionRecord {
	return g.mentions[g.sentences[from].mention:g.sentences[to].mention]
}

// cellsOf returns the cells of the columns [from, to).
func (g *segment) cellsOf(from, to uint32) []cellRecord {
	return g.cells[g.columns[from].cell:g.columns[to].cell]
}
