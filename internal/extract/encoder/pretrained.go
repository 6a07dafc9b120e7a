package encoder

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"nell/internal/extract"
	"nell/internal/extract/modelhub"
	"nell/internal/ml/kernel"
	"nell/internal/ml/transformer"
)

// Pretrained is the model that the embedded adapters were trained for.
var Pretrained = modelhub.Model{
	Repository: "intfloat/e5-small-v2",
	Revision:   "ffb93f3bd4047442299a41ebb6fa998a38507c52",
	Files: []modelhub.File{
		{Name: weightFileName, Size: 133466304, SHA256: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"},
		{Name: vocabularyFileName, Size: 231508, SHA256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
	},
}

const (
	weightFileName     = "model.safetensors"
	vocabularyFileName = "vocab.txt"
	maxPiecesPerWord   = 6
)

// PretrainedID returns the ID of LoadPretrained's extractor, without loading it.
var PretrainedID = sync.OnceValue(func() string { return formatID("e5-small-v2", adapterFile) })

// LoadPretrained merges the adapters into the files of Pretrained in directory,
// which modelhub.Resolve has verified.
func LoadPretrained(directory string) (extract.Extractor, error) {
	e, err := loadPretrained(directory)
	if err != nil {
		return nil, fmt.Errorf("load the model in %s: %w", directory, err)
	}
	return e, nil
}

func loadPretrained(directory string) (*extractor, error) {
	vocabulary, err := os.ReadFile(filepath.Join(directory, vocabularyFileName))
	if err != nil {
		return nil, err
	}
	tokenizer, err := transformer.NewWordPiece(vocabulary)
	if err != nil {
		return nil, err
	}
	file, err := os.ReadFile(filepath.Join(directory, weightFileName))
	if err != nil {
		return nil, err
	}
	tensors, err := transformer.ReadTensors(file)
	if err != nil {
		return nil, err
	}
	adapters := readWeights(adapterFile)
	// The adapters may have been trained on the first layers alone.
	maps.DeleteFunc(tensors, func(name string, _ transformer.Tensor) bool {
		return strings.HasPrefix(name, "encoder.") && adapters[name+".up"].Data == nil && adapters[name+".delta"].Data == nil
	})
	mergeAdapters(tensors, adapters)
	size := adapters["shapes"].Shape[1]
	layers, err := transformer.NewEncoder(tensors, size/attentionHeadSize)
	if err != nil {
		return nil, err
	}
	input := &pieceEmbedder{
		tokenizer: tokenizer, size: size, shapes: adapters["shapes"].Data,
		pieces:    tensors["embeddings.word_embeddings.weight"].Data,
		positions: tensors["embeddings.position_embeddings.weight"].Data,
		segment:   getRow(tensors["embeddings.token_type_embeddings.weight"].Data, 0, size),
	}
	return &extractor{id: PretrainedID(), embedder: input, layers: layers, projection: adapters.newLinear("projection")}, nil
}

// mergeAdapters adds to each pretrained tensor its NAME.delta, or the product of its
// NAME.up and NAME.down.
func mergeAdapters(tensors, adapters weights) {
	for name, adapter := range adapters {
		if base, ok := strings.CutSuffix(name, ".delta"); ok {
			kernel.AddScaled(tensors[base].Data, 1, adapter.Data)
		} else if base, ok := strings.CutSuffix(name, ".up"); ok {
			down, rank := adapters[base+".down"], adapter.Shape[1]
			for i, factor := range adapter.Data {
				kernel.AddScaled(getRow(tensors[base].Data, i/rank, down.Shape[1]), factor, getRow(down.Data, i%rank, down.Shape[1]))
			}
		}
	}
}

// pieceEmbedder is BERT's input layer, with an embedding of each word's letter case.
type pieceEmbedder struct {
	tokenizer                          *transformer.WordPiece
	size                               int
	pieces, positions, segment, shapes []float32
}

func (p *pieceEmbedder) appendWindow(hidden []float32, ranges []tokenRange, words []string) ([]float32, []tokenRange) {
	position := 0
	appendToken := func(id int32, shape int) {
		hidden = append(hidden, getRow(p.pieces, int(id), p.size)...)
		row := hidden[len(hidden)-p.size:]
		kernel.AddScaled(row, 1, getRow(p.positions, position, p.size))
		kernel.AddScaled(row, 1, p.segment)
		kernel.AddScaled(row, 1, getRow(p.shapes, shape, p.size))
		position++
	}
	appendToken(p.tokenizer.ID("[CLS]"), shapeSpecial)
	var ids []int32
	for _, word := range words[:min(len(words), maxWindowWords)] {
		if ids = p.tokenizer.AppendPieces(ids[:0], word); len(ids) == 0 {
			ids = append(ids, p.tokenizer.ID("[UNK]"))
		}
		if ids = ids[:min(len(ids), maxPiecesPerWord)]; position+len(ids) > maxWindowTokens {
			break
		}
		start, shape := len(hidden)/p.size, classifyShape(word)
		for _, id := range ids {
			appendToken(id, shape)
		}
		ranges = append(ranges, tokenRange{start, start + len(ids)})
	}
	appendToken(p.tokenizer.ID("[SEP]"), shapeSpecial)
	return hidden, ranges
}
