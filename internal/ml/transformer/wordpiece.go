package transformer

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	unknownToken       = "[UNK]"
	continuationPrefix = "##"
	// maximumWordLength is BERT's limit, in code points, above which a word is unknown.
	maximumWordLength = 100
)

// cjkIdeographs holds the ranges whose characters are separate words in Hugging Face's tokenizers.
var cjkIdeographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// WordPiece is BERT's uncased tokenizer. It is immutable, and safe for concurrent use.
type WordPiece struct {
	ids map[string]int32
	// continuationIDs holds the tokens that start with continuationPrefix, without it.
	continuationIDs map[string]int32
	unknownID       int32
	// maximumTokenSize is the size in bytes of the longest token.
	maximumTokenSize int
}

// NewWordPiece parses the contents of vocab.txt: one token per line, whose ID is the line index.
func NewWordPiece(vocabulary []byte) (*WordPiece, error) {
	w := &WordPiece{ids: map[string]int32{}, continuationIDs: map[string]int32{}}
	var id int32
	for line := range strings.Lines(string(vocabulary)) {
		token := strings.TrimRightFunc(line, unicode.IsSpace)
		w.ids[token] = id
		if suffix, found := strings.CutPrefix(token, continuationPrefix); found {
			w.continuationIDs[suffix] = id
		}
		w.maximumTokenSize = max(w.maximumTokenSize, len(token))
		id++
	}
	var found bool
	if w.unknownID, found = w.ids[unknownToken]; !found {
		return nil, fmt.Errorf("vocabulary of %d tokens has no %s token", id, unknownToken)
	}
	return w, nil
}

// ID returns the ID of a vocabulary entry such as "[CLS]", or that of "[UNK]" if there is none.
func (w *WordPiece) ID(token string) int32 {
	if id, found := w.ids[token]; found {
		return id
	}
	return w.unknownID
}

// AppendPieces appends the token IDs of word to ids. It lowercases word, removes
// accents, control characters and invalid UTF-8, and splits it at whitespace,
// punctuation and CJK ideographs, so it may append nothing. The name of a
// special token, such as "[SEP]", is tokenized as ordinary text.
//
// Character categories come from Go's Unicode tables, so the result can differ
// from Hugging Face's for marks and punctuation added or recategorized after Unicode 8.
func (w *WordPiece) AppendPieces(ids []int32, word string) []int32 {
	var storage [64]byte
	pending := storage[:0]
	for _, character := range decomposeText(word) {
		isSeparate := isPunctuation(character) || character > unicode.MaxLatin1 && unicode.Is(cjkIdeographs, character)
		switch {
		case isSeparate:
			ids = w.appendLongestMatches(ids, pending)
			ids = w.appendLongestMatches(ids, utf8.AppendRune(pending[:0], character))
			pending = pending[:0]
		case unicode.IsSpace(character):
			ids = w.appendLongestMatches(ids, pending)
			pending = pending[:0]
		case character <= unicode.MaxASCII || !unicode.Is(unicode.Mn, character):
			pending = utf8.AppendRune(pending, unicode.ToLower(character))
		}
	}
	return w.appendLongestMatches(ids, pending)
}

// appendLongestMatches splits a normalized word greedily. If any part of it has
// no match, the whole word is one unknown token.
func (w *WordPiece) appendLongestMatches(ids []int32, word []byte) []int32 {
	if utf8.RuneCount(word) > maximumWordLength {
		return append(ids, w.unknownID)
	}
	initialLength := len(ids)
	for table := w.ids; len(word) > 0; table = w.continuationIDs {
		size := min(len(word), w.maximumTokenSize)
		for ; size > 0; size-- {
			if id, found := table[string(word[:size])]; found {
				ids = append(ids, id)
				break
			}
		}
		if size == 0 {
			return append(ids[:initialLength], w.unknownID)
		}
		word = word[size:]
	}
	return ids
}

// decomposeText removes control characters and invalid UTF-8, and converts the rest to NFD.
func decomposeText(text string) string {
	if !strings.ContainsFunc(text, func(character rune) bool { return character < ' ' || character > '~' }) {
		return text
	}
	return norm.NFD.String(strings.Map(func(character rune) rune {
		if character == '\t' || character == '\n' || character == '\r' {
			return ' '
		}
		if character == utf8.RuneError || unicode.In(character, unicode.Cc, unicode.Cf, unicode.Co) {
			return -1
		}
		return character
	}, text))
}

// isPunctuation reports whether character is Unicode punctuation or an ASCII symbol.
func isPunctuation(character rune) bool {
	return unicode.IsPunct(character) || character <= unicode.MaxASCII && unicode.IsSymbol(character)
}
