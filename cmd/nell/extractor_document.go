package main

import (
	"context"
	"errors"
	"strings"

	"nell/extractor"
	"nell/extractor/document"
	"nell/text/parse"
)

// documentFlags are the flags of `extractor train` that only the document core takes.
type documentFlags struct {
	Tune  []string `type:"path" sep:"none" placeholder:"FILE" help:"With --core document: labelled files that choose the thresholds (default: a tenth of the others)."`
	Names string   `type:"path" placeholder:"FILE" help:"With --core document: JSON that gives the relations' names, such as DocRED's rel_info.json."`
}

// train trains the core of that name, which may be the document-level one.
func (f *documentFlags) train(ctx context.Context, core string, documents []extractor.Document, language *parse.Model) (_ extractor.Extractor, err error) {
	if !strings.EqualFold(core, document.Kind) {
		if f.Tune != nil || f.Names != "" {
			return nil, errors.New("--tune and --names need --core document")
		}
		return extractor.Train(ctx, documents, extractor.Options{Core: core, Language: language})
	}
	options := document.Options{Language: language}
	if f.Names != "" {
		if options.Names, err = document.ReadNames(f.Names); err != nil {
			return nil, err
		}
	}
	if f.Tune != nil {
		if options.Tuning, err = readLabelled(f.Tune, language); err != nil {
			return nil, err
		}
	}
	return document.Train(ctx, documents, options)
}

// documentColumns returns the cells that a document-level model adds to a row of `extractor apply`.
func documentColumns(model extractor.Extractor, cells ...string) (row string) {
	if _, ok := model.(*document.Model); ok {
		for _, cell := range cells {
			row += "\t" + plain(cell)
		}
	}
	return row
}
