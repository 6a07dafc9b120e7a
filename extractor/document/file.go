package document

import (
	"encoding/gob"
	"errors"
	"io"
	"slices"

	"nell/extractor"
	"nell/text/parse"
)

// Kind names these models in their files, which hold a language model and a schema.
// A change to the features or the network needs a new version of that format.
const Kind = "document"

func init() { extractor.RegisterKind(Kind, decode) }

// Save writes a model file.
func (m *Model) Save(w io.Writer) error { return extractor.SaveKind(w, Kind, m.language, m.schema) }

func decode(decoder *gob.Decoder) (extractor.Extractor, error) {
	var s schema
	language := new(parse.Model)
	if err := errors.Join(decoder.Decode(language), decoder.Decode(&s)); err != nil {
		return nil, err
	}
	if len(s.Members) == 0 || len(s.Tunings) != len(s.Labels) || slices.ContainsFunc(s.Rules, func(r rule) bool { return !r.fits(len(s.Labels)) }) {
		return nil, errors.New("its weights, relations, rules and thresholds do not agree")
	}
	m := newModel(s, language)
	return m, m.unpack()
}
