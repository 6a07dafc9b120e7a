package encoder

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"nell/internal/bench/peer"
	"nell/internal/ml/transformer"
)

// maxSequenceLength equals MAX_SEQUENCE_LENGTH in tools/peers/batches.py.
const maxSequenceLength = 512

// bertModel is a pretrained model with its tokenizer and embedding tables.
type bertModel struct {
	tokenizer                                          *transformer.WordPiece
	encoder                                            *transformer.Encoder
	wordEmbeddings, positionEmbeddings, typeEmbeddings []float32
}

func loadModel(directory string) (*bertModel, error) {
	encodedConfig, configErr := os.ReadFile(filepath.Join(directory, "config.json"))
	vocabulary, vocabularyErr := os.ReadFile(filepath.Join(directory, "vocab.txt"))
	weights, weightsErr := os.ReadFile(filepath.Join(directory, "model.safetensors"))
	if err := errors.Join(configErr, vocabularyErr, weightsErr); err != nil {
		return nil, err
	}
	var config struct {
		HeadCount int `json:"num_attention_heads"`
	}
	if err := json.Unmarshal(encodedConfig, &config); err != nil {
		return nil, err
	}
	tensors, err := transformer.ReadTensors(weights)
	if err != nil {
		return nil, err
	}
	model := &bertModel{
		wordEmbeddings:     tensors["embeddings.word_embeddings.weight"].Data,
		positionEmbeddings: tensors["embeddings.position_embeddings.weight"].Data,
		typeEmbeddings:     tensors["embeddings.token_type_embeddings.weight"].Data,
	}
	if model.wordEmbeddings == nil || model.positionEmbeddings == nil || model.typeEmbeddings == nil {
		return nil, errors.New("model.safetensors lacks the embedding tables of a BertModel")
	}
	if model.encoder, err = transformer.NewEncoder(tensors, config.HeadCount); err != nil {
		return nil, err
	}
	model.tokenizer, err = transformer.NewWordPiece(vocabulary)
	return model, err
}

// tokenizeSentences returns concatenated sequences and their lengths. A long sentence becomes several.
func (m *bertModel) tokenizeSentences(sentences []string) (tokenIDs []int32, lengths []int) {
	for _, sentence := range sentences {
		var pieces []int32
		for word := range strings.FieldsSeq(sentence) {
			pieces = m.tokenizer.AppendPieces(pieces, word)
		}
		for window := range slices.Chunk(pieces, maxSequenceLength-2) {
			tokenIDs = append(append(append(tokenIDs, m.tokenizer.ID("[CLS]")), window...), m.tokenizer.ID("[SEP]"))
			lengths = append(lengths, len(window)+2)
		}
	}
	return tokenIDs, lengths
}

// timeEncoding returns the CPU seconds to embed and encode the sequences.
func (m *bertModel) timeEncoding(tokenIDs []int32, lengths []int) float64 {
	size := m.encoder.HiddenSize()
	hidden := make([]float32, 0, len(tokenIDs)*size)
	runtime.GC() // collects what loading left, which would otherwise be timed
	start := peer.GetCPUSeconds()
	for _, length := range lengths {
		for position, id := range tokenIDs[:length] {
			for index, value := range m.wordEmbeddings[int(id)*size:][:size] {
				hidden = append(hidden, value+m.positionEmbeddings[position*size+index]+m.typeEmbeddings[index])
			}
		}
		tokenIDs = tokenIDs[length:]
	}
	m.encoder.Forward(hidden, lengths)
	return peer.GetCPUSeconds() - start
}
