package extractor

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"nell/internal/bounded"
	"nell/text/parse"
)

// Extractor finds facts between a document's entities.
type Extractor interface {
	// Apply needs a document that passes Check, and may fill in its trees. It is
	// safe for concurrent use on different documents.
	Apply(d *Document) []Fact
	// Relations returns the names of the relations that it can find.
	Relations() []string
	// Language returns the tagger and parser that it was trained with.
	Language() *parse.Model
	Save(w io.Writer) error
}

// A model file is one line with the format's version and the kind of extractor,
// "nell-extractor 1 sentence", and then gob values in a checksummed zstd stream.
// Raise the version with any change to the features.
const (
	fileHeader  = "nell-extractor %d %s\n"
	fileVersion = 1
	// maxModelBytes bounds the unpacked values, of which a language may take 256 MiB.
	maxModelBytes = 1 << 30
)

// decoders read the gob values of each kind of extractor.
var decoders = map[string]func(*gob.Decoder) (Extractor, error){"sentence": decodeModel}

// RegisterKind lets Load read another package's kind of extractor. Call it from init.
func RegisterKind(kind string, decode func(*gob.Decoder) (Extractor, error)) { decoders[kind] = decode }

// SaveKind writes a model file, with the values that its kind's decoder reads.
func SaveKind(w io.Writer, kind string, values ...any) error {
	if _, err := fmt.Fprintf(w, fileHeader, fileVersion, kind); err != nil {
		return err
	}
	packed, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(packed)
	for _, value := range values {
		err = errors.Join(err, encoder.Encode(value))
	}
	return errors.Join(err, packed.Close())
}

// Load reads the model file at path.
func Load(path string) (Extractor, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	e, err := Decode(file)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", path, err)
	}
	return e, nil
}

// Decode reads what an Extractor saved.
func Decode(r io.Reader) (Extractor, error) {
	buffered := bufio.NewReader(r)
	line, _ := buffered.ReadSlice('\n') // a failure leaves no header
	version, kind := 0, ""
	if _, err := fmt.Sscanf(string(line), fileHeader, &version, &kind); err != nil {
		return nil, errors.New("this is not a model that `nell extractor train` wrote")
	}
	if version != fileVersion || decoders[kind] == nil {
		return nil, fmt.Errorf("this is a %s model of format %d, and this program reads format %d: upgrade it, or train the model again", kind, version, fileVersion)
	}
	var e Extractor
	body, err := bounded.ReadPacked(buffered, maxModelBytes)
	if err == nil {
		e, err = decoders[kind](gob.NewDecoder(bytes.NewReader(body)))
	}
	if err != nil {
		return nil, fmt.Errorf("the model cannot be read; if it is damaged, train it again: %w", err)
	}
	return e, nil
}

// Save writes a model file.
func (m *Model) Save(w io.Writer) error { return SaveKind(w, "sentence", m.schema, m.language, m.core) }

func decodeModel(decoder *gob.Decoder) (_ Extractor, err error) {
	m := &Model{language: new(parse.Model)}
	if err := errors.Join(decoder.Decode(&m.schema), decoder.Decode(m.language)); err != nil {
		return nil, err
	}
	if m.core, err = newCore(m.Core); err != nil {
		return nil, err
	}
	if err := decoder.Decode(m.core); err != nil {
		return nil, err
	}
	core, checks := m.core.(interface{ fits(labels int) bool })
	if typer := m.Typer; checks && !core.fits(len(m.Labels)) || typer.Core != nil && (typer.Types == nil || !typer.Core.Mentions || !typer.Core.fits(len(typer.Types))) {
		return nil, errors.New("its labels and weights do not agree")
	}
	return m, nil
}
