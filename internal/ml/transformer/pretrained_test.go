package transformer

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nell/internal/ml/kernel"
)

func TestPretrainedModelMatchesReference(t *testing.T) {
	modelDirectory := os.Getenv("NELL_TEST_MODEL")
	if modelDirectory == "" {
		t.Skip("set NELL_TEST_MODEL to a local directory of intfloat/e5-small-v2")
	}
	const headCount, sampleStride = 12, 48
	encoder, tensors := loadEncoder(t, filepath.Join(modelDirectory, "model.safetensors"), headCount)
	tokenizer := loadWordPiece(t, filepath.Join(modelDirectory, "vocab.txt"))
	size := encoder.HiddenSize()
	for _, record := range readRecords(t, "testdata/e5_small_v2.json") {
		ids := []int32{tokenizer.ID("[CLS]")}
		for word := range strings.FieldsSeq(record.Text) {
			ids = tokenizer.AppendPieces(ids, word)
		}
		ids = append(ids, tokenizer.ID("[SEP]"))
		if !slices.Equal(ids, record.IDs) {
			t.Fatalf("%q: IDs = %v, expected %v", record.Text, ids, record.IDs)
		}
		hidden := slices.Clone(tensors["embeddings.position_embeddings.weight"].Data[:len(ids)*size])
		for position, id := range ids {
			row := hidden[position*size:][:size]
			kernel.AddScaled(row, 1, tensors["embeddings.word_embeddings.weight"].Data[int(id)*size:])
			kernel.AddScaled(row, 1, tensors["embeddings.token_type_embeddings.weight"].Data)
		}
		encoder.Forward(hidden, []int{len(ids)})
		for i, expected := range record.Samples {
			if actual := hidden[i*sampleStride]; !(math.Abs(float64(actual-expected)) <= 3e-3) {
				t.Errorf("%q: element %d = %g, expected %g", record.Text, i*sampleStride, actual, expected)
			}
		}
	}
}
