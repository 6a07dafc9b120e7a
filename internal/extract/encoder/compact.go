package encoder

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"nell/internal/extract"
	"nell/internal/ml/kernel"
	"nell/internal/ml/transformer"
)

// Compact returns the embedded encoder, which needs no download. It is built on first use.
func Compact() extract.Extractor { return compactExtractor{} }

type compactExtractor struct{}

var getCompactID = sync.OnceValue(func() string { return formatID("compact", compactFile) })

func (compactExtractor) ID() string { return getCompactID() }

func (compactExtractor) Annotate(ctx context.Context, sentences []string) ([]extract.Annotation, error) {
	return buildCompact().Annotate(ctx, sentences)
}

var buildCompact = sync.OnceValue(func() *extractor {
	w := readWeights(compactFile)
	size := w["shapes"].Shape[1]
	layers, err := transformer.NewEncoder(w, size/attentionHeadSize)
	if err != nil {
		panic(fmt.Sprintf("build the embedded compact encoder: %v", err))
	}
	input := &hashEmbedder{
		size: size, table: w["table"], expansion: w.newLinear("expansion"), shapes: w["shapes"].Data, positions: w["positions"].Data,
	}
	return &extractor{id: getCompactID(), embedder: input, layers: layers, projection: w.newLinear("projection")}
})

// hashEmbedder gives a word one token: the sum of the table's rows for the hashes of
// the word and its affixes. It needs no vocabulary.
type hashEmbedder struct {
	size              int
	table             transformer.Tensor
	expansion         *kernel.Linear
	shapes, positions []float32
}

func (h *hashEmbedder) appendWindow(hidden []float32, ranges []tokenRange, words []string) ([]float32, []tokenRange) {
	words = words[:min(len(words), maxWindowWords)]
	rowCount, width := h.table.Shape[0], h.table.Shape[1]
	sums := make([]float32, len(words)*width)
	for i, word := range words {
		for _, feature := range listHashFeatures(word) {
			row := int(crc32.ChecksumIEEE([]byte(feature)) % uint32(rowCount))
			kernel.AddScaled(getRow(sums, i, width), 1, getRow(h.table.Data, row, width))
		}
	}
	first := len(hidden) / h.size
	hidden = slices.Grow(hidden, len(words)*h.size)[:(first+len(words))*h.size]
	h.expansion.Apply(hidden[first*h.size:], sums, len(words))
	for i, word := range words {
		row := getRow(hidden, first+i, h.size)
		kernel.AddScaled(row, 1, getRow(h.shapes, classifyShape(word), h.size))
		kernel.AddScaled(row, 1, getRow(h.positions, i, h.size))
		ranges = append(ranges, tokenRange{first + i, first + i + 1})
	}
	return hidden, ranges
}

// listHashFeatures matches hash_features in tools/reader/features.py.
func listHashFeatures(word string) [6]string {
	lower := strings.ToLower(word)
	runes := []rune(lower)
	getSuffix := func(length int) string { return string(runes[max(0, len(runes)-length):]) }
	return [...]string{"w" + lower, lower + "v", "p" + string(runes[:min(4, len(runes))]), "s" + getSuffix(2), "t" + getSuffix(3), "u" + getSuffix(5)}
}
