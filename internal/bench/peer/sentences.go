package peer

import (
	"context"
	"fmt"

	"nell/crawler"
	"nell/kb"
	"nell/text"
)

// ReadSentences returns the sentences of the documents in paths, as the product reads and splits them.
func ReadSentences(ctx context.Context, paths []string) ([]string, error) {
	var sentences []string
	analyzer := text.NewAnalyzer()
	for _, path := range paths {
		files, err := crawler.List(path)
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", path, err)
		}
		for result := range crawler.Read(ctx, files) {
			if result.Fate != kb.FateRead {
				continue
			}
			for sentence := range analyzer.Sentences(result.Doc.Text) {
				start, end := sentence.Tokens[0].Start, sentence.Tokens[len(sentence.Tokens)-1].End
				sentences = append(sentences, result.Doc.Text[start:end])
			}
		}
	}
	return sentences, ctx.Err()
}
