package store

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nell/internal/extract"
)

const testModelID = "model"

func must[T any](value T, err error) T {
	requireNoError(err)
	return value
}

func requireNoError(err error) {
	if err != nil {
		panic(err)
	}
}

func makeSentence(number int) string {
	return fmt.Sprint("Sentence ", number, strings.Repeat(" word", number%5))
}

func makeAnnotation(number int) extract.Annotation {
	wordCount, random := len(extract.SplitWords(makeSentence(number))), rand.New(rand.NewPCG(uint64(number), 0))
	annotation := extract.Annotation{Spans: []extract.Span{}, Vectors: make([]int8, wordCount*extract.VectorSize)}
	for i := range annotation.Vectors {
		annotation.Vectors[i] = int8(random.Uint32())
	}
	for end := 1; end <= random.IntN(wordCount+1); end++ {
		annotation.Spans = append(annotation.Spans, extract.Span{End: uint16(end), Scores: [3]uint8{uint8(number), 2, 255}})
	}
	return annotation
}

func makeBatch(numbers ...int) (batch []byte, sentences []string) {
	var annotations []extract.Annotation
	for _, number := range numbers {
		sentences, annotations = append(sentences, makeSentence(number)), append(annotations, makeAnnotation(number))
	}
	return must(EncodeBatch(sentences, annotations)), sentences
}

func appendNumbers(s *Store, modelID string, numbers ...int) {
	batch, _ := makeBatch(numbers...)
	requireNoError(s.Append(modelID, batch))
}

func makeKeys(numbers ...int) (keys []Key) {
	for _, number := range numbers {
		keys = append(keys, HashSentence(makeSentence(number)))
	}
	return keys
}

// assertView checks that of the sentences 0 to 99, view has the right annotation of exactly the expected ones.
func assertView(t *testing.T, view *View, expected ...int) {
	t.Helper()
	for number := range 100 {
		annotation, found := view.FindAnnotation(HashSentence(makeSentence(number)))
		if found != slices.Contains(expected, number) || found && !reflect.DeepEqual(annotation, makeAnnotation(number)) {
			t.Fatalf("sentence %d: found = %v, or its annotation is wrong; expected the sentences %v", number, found, expected)
		}
	}
}

func assertStored(t *testing.T, s *Store, modelID string, expected ...int) {
	t.Helper()
	view := must(s.OpenView(modelID))
	defer view.Close()
	assertView(t, view, expected...)
}

func TestRandomOperationsMatchAMap(t *testing.T) {
	for seed := range uint64(5) {
		random, directory, expected := rand.New(rand.NewPCG(seed, 1)), t.TempDir(), map[int]bool{}
		for range 60 {
			s := New(directory)
			s.maxFileSize = 16 << 10
			version, size := s.ComputeVersion(testModelID), s.GetTotalSize()
			if numbers := random.Perm(100); random.IntN(4) > 0 {
				numbers = numbers[:1+random.IntN(8)]
				appendNumbers(s, testModelID, numbers...)
				for _, number := range numbers {
					expected[number] = true
				}
			} else {
				live := numbers[:90]
				maps.DeleteFunc(expected, func(number int, _ bool) bool { return !slices.Contains(live, number) })
				if stored := must(s.Collect(t.Context(), testModelID, makeKeys(live...))); len(stored) != len(expected) {
					t.Fatalf("seed %d: Collect returned %d keys, expected %d", seed, len(stored), len(expected))
				}
			}
			assertStored(t, s, testModelID, slices.Collect(maps.Keys(expected))...)
			if size != s.GetTotalSize() && version == s.ComputeVersion(testModelID) {
				t.Fatalf("seed %d: the size changed, but not the version", seed)
			}
			if count := int64(len(must(os.ReadDir(directory)))); count > 2+2*s.GetTotalSize()/s.maxFileSize {
				t.Fatalf("seed %d: %d files for %d bytes", seed, count, s.GetTotalSize())
			}
		}
	}
}

func TestDamageCostsOnlyItsBatch(t *testing.T) {
	first, _ := makeBatch(1, 2)
	second, _ := makeBatch(3, 4)
	third, _ := makeBatch(5)
	random := rand.New(rand.NewPCG(1, 1))
	offsets := random.Perm(len(second))[:20]
	for offset := range batchHeaderSize + recordHeaderSize {
		offsets = append(offsets, offset)
	}
	for _, offset := range offsets {
		flipped := bytes.Clone(second)
		flipped[offset] ^= 1 << random.IntN(8)
		// A kill truncates a batch, and the next process appends after it.
		for _, damaged := range [][]byte{flipped, second[:offset]} {
			s := New(t.TempDir())
			requireNoError(s.Append(testModelID, slices.Concat(first, damaged)))
			assertStored(t, s, testModelID, 1, 2)
			requireNoError(s.Append(testModelID, third))
			assertStored(t, s, testModelID, 1, 2, 5)
			must(s.Collect(t.Context(), testModelID, makeKeys(1, 2, 3, 4, 5)))
			if assertStored(t, s, testModelID, 1, 2, 5); s.GetTotalSize() > int64(len(first)+len(third)) {
				t.Fatalf("offset %d: Collect kept the damaged batch", offset)
			}
		}
	}
}

func TestCollectErasesVectorsAndLeavesOpenViewsValid(t *testing.T) {
	s := New(t.TempDir())
	appendNumbers(s, testModelID, 1, 2, 3)
	isOnDisk := func(number int) bool {
		return slices.ContainsFunc(must(s.listFiles("")), func(file batchFile) bool {
			return bytes.Contains(must(os.ReadFile(file.path)), castSlice[byte](makeAnnotation(number).Vectors))
		})
	}
	view, version := must(s.OpenView(testModelID)), s.ComputeVersion(testModelID)
	if must(s.Collect(t.Context(), testModelID, makeKeys(1, 2, 3))); s.ComputeVersion(testModelID) != version || !isOnDisk(2) {
		t.Error("Collect changed a store without garbage")
	}
	must(s.Collect(t.Context(), testModelID, makeKeys(1, 3)))
	assertView(t, view, 1, 2, 3)
	requireNoError(view.Close())
	must(s.Collect(t.Context(), testModelID, makeKeys(1, 3))) // Windows removes the file only now
	if isOnDisk(2) || !isOnDisk(3) {
		t.Errorf("on disk: sentence 2 = %v, sentence 3 = %v", isOnDisk(2), isOnDisk(3))
	}
}

func TestModelsAreSeparate(t *testing.T) {
	directory := t.TempDir()
	s, otherFile := New(directory), filepath.Join(directory, "notes-1.txt")
	requireNoError(os.WriteFile(otherFile, []byte("text"), 0o600))
	appendNumbers(s, "old", 1)
	appendNumbers(s, "new", 2)
	assertStored(t, s, "old", 1)
	requireNoError(s.RemoveModels("new"))
	assertStored(t, s, "old")
	assertStored(t, s, "new", 2)
	must(os.Stat(otherFile))
}

func TestDecodeBatchRejectsInvalidResults(t *testing.T) {
	valid, sentences := makeBatch(4, 9)
	if decoded := must(DecodeBatch(valid, sentences)); !reflect.DeepEqual(decoded[1], makeAnnotation(9)) {
		t.Errorf("decoded %v", decoded[1])
	}
	withSpan := must(EncodeBatch(sentences[:1], []extract.Annotation{{Spans: []extract.Span{{End: 1}}, Vectors: makeAnnotation(4).Vectors}}))
	withSpan[batchHeaderSize+recordHeaderSize+2] = 200
	writeBatchHeader(withSpan)
	for expected, test := range map[string]struct {
		batch     []byte
		sentences []string
	}{
		"truncated":         {valid[:len(valid)-1], sentences},
		"2 annotations for": {valid, sentences[:1]},
		"another sentence":  {valid, []string{sentences[1], sentences[0]}},
		"span [0, 200)":     {withSpan, sentences[:1]},
	} {
		if _, err := DecodeBatch(test.batch, test.sentences); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error %v, expected %q", err, expected)
		}
	}
	if _, err := EncodeBatch(sentences[:1], []extract.Annotation{makeAnnotation(1)}); err == nil {
		t.Error("EncodeBatch accepted too few vectors")
	}
}

func FuzzParseFile(f *testing.F) {
	seed, sentences := makeBatch(1, 2)
	f.Add(seed[batchHeaderSize:])
	f.Fuzz(func(_ *testing.T, payload []byte) {
		batch := append(make([]byte, batchHeaderSize), payload...)
		writeBatchHeader(batch)
		records, _ := parseFile(batch)
		for _, r := range records {
			r.decodeAnnotation()
		}
		_, _ = DecodeBatch(batch, sentences)
	})
}
