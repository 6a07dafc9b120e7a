package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"

	"nell/extractor"
)

type extractorApplyCommand struct {
	Model string   `arg:"" type:"path" help:"A model from nell extractor train."`
	Files []string `arg:"" type:"path" help:"Plain .txt files, or files that mark entities in a format that train reads."`
	JSON  bool     `help:"Print a line of JSON for each fact."`
}

func (*extractorApplyCommand) Help() string {
	return `Examples:

	nell extractor apply relations.model report.txt
	nell extractor apply relations.model new/ --json`
}

func (c *extractorApplyCommand) runHere(ctx context.Context, _ *globals, out console) error {
	model, err := extractor.Load(c.Model)
	if err != nil {
		return err
	}
	var documents []extractor.Document
	for _, file := range c.Files {
		more, err := extractor.ReadAny(file, model.Language())
		if err != nil {
			return err
		}
		documents = append(documents, more...)
	}
	found, err := extractor.ApplyAll(ctx, model, documents)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out.out)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if !c.JSON {
		fmt.Fprintln(w, "subject\tpredicate\tobject\tconfidence\tdocument\tsentence"+documentColumns(model, "wikidata", "name", "rule"))
	}
	for _, f := range extractor.Findings(documents, found) {
		if !c.JSON {
			fmt.Fprintf(w, "%s\t%s\t%s\t%.2f\t%s\t%s%s\n", plain(f.Subject), plain(f.Relation), plain(f.Object), f.Confidence, plain(f.Document), plain(f.Quote),
				documentColumns(model, f.Wikidata, f.Name, f.Rule))
		} else if err := encoder.Encode(f); err != nil {
			return err
		}
	}
	return w.Flush()
}
