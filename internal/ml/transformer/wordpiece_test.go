package transformer

import (
	"encoding/json/v2"
	"slices"
	"testing"
)

// A referenceRecord is the reference implementation's result for one text.
type referenceRecord struct {
	Text    string    `json:"text"`
	IDs     []int32   `json:"ids"`
	Samples []float32 `json:"samples"`
}

func readRecords(t testing.TB, path string) (records []referenceRecord) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, path), &records); err != nil || len(records) == 0 {
		t.Fatalf("read %d records from %s: %v", len(records), path, err)
	}
	return records
}

func loadWordPiece(t testing.TB, path string) *WordPiece {
	t.Helper()
	tokenizer, err := NewWordPiece(readFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func TestAppendPiecesMatchesReference(t *testing.T) {
	tokenizer := loadWordPiece(t, "testdata/vocab.txt")
	for _, record := range readRecords(t, "testdata/wordpiece.json") {
		expected := append([]int32{-1}, record.IDs...)
		if actual := tokenizer.AppendPieces([]int32{-1}, record.Text); !slices.Equal(actual, expected) {
			t.Errorf("%q: IDs = %v, expected %v", record.Text, actual, expected)
		}
	}
}

func TestAppendPiecesIgnoresInvalidUTF8AndSpecialTokens(t *testing.T) {
	tokenizer := loadWordPiece(t, "testdata/vocab.txt")
	for word, equivalent := range map[string]string{"a\xffb": "ab", "[SEP]": "[ sep ]"} {
		if actual, expected := tokenizer.AppendPieces(nil, word), tokenizer.AppendPieces(nil, equivalent); !slices.Equal(actual, expected) {
			t.Errorf("%q: IDs = %v, expected %v", word, actual, expected)
		}
	}
}

func TestIDReturnsLineIndex(t *testing.T) {
	tokenizer, err := NewWordPiece([]byte("[PAD]\r\n[UNK]\r\n\r\n##s"))
	if err != nil {
		t.Fatal(err)
	}
	for token, expected := range map[string]int32{"[PAD]": 0, "##s": 3, "s": 1} {
		if actual := tokenizer.ID(token); actual != expected {
			t.Errorf("ID(%q) = %d, expected %d", token, actual, expected)
		}
	}
}

func TestNewWordPieceRequiresUnknownToken(t *testing.T) {
	if _, err := NewWordPiece([]byte("a\nb\n")); err == nil {
		t.Error("expected an error for a vocabulary without [UNK]")
	}
}

func BenchmarkAppendPieces(b *testing.B) {
	tokenizer := loadWordPiece(b, "testdata/vocab.txt")
	var ids []int32
	b.ReportAllocs()
	for b.Loop() {
		ids = tokenizer.AppendPieces(ids[:0], "Unaffable")
	}
}
