package parse

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"nell/internal/bounded"
	"nell/internal/neural"
	"nell/text"
)

// A model file is the line "nell language 1", then a stored value in gob, gzipped.
const (
	magic   = "nell language "
	version = 1
	// maxModelBytes is a hundred times the English model.
	maxModelBytes = 256 << 20
)

type stored struct {
	Tagger   string   // for text.LoadTagger; empty for the embedded English one
	Features []uint64 // in the order of the network's input table
	Labels   []string
	Weights  []neural.Packed
}

//go:embed model/english.bin
var englishModel []byte

// English returns the embedded model, which it unpacks on the first call.
func English() *Model { return english() }

var english = sync.OnceValue(func() *Model {
	m, err := Read(bytes.NewReader(englishModel))
	if err != nil {
		panic(err) // only in a broken build
	}
	m.embedded = true
	return m
})

// Load reads a file that `nell train` wrote. The empty path stands for English.
func Load(path string) (*Model, error) {
	if path == "" {
		return English(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("load language model (`nell train` makes one): %w", err)
	}
	defer file.Close()
	m, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("load language model %s: %w", path, err)
	}
	return m, nil
}

// Read reads what [Model.Write] wrote.
func Read(r io.Reader) (*Model, error) {
	header := make([]byte, len(magic)+2)
	if _, err := io.ReadFull(r, header); err != nil || !bytes.HasPrefix(header, []byte(magic)) {
		return nil, errors.New("not a language model; `nell train` makes one from a treebank")
	}
	if string(header) != fmt.Sprint(magic, version, "\n") {
		return nil, fmt.Errorf("its format is newer than version %d, which this NELL reads; upgrade NELL, or train the model again", version)
	}
	m, err := decode(r)
	if err != nil {
		return nil, fmt.Errorf("the file is damaged; copy or train it again: %w", err)
	}
	return m, nil
}

func decode(r io.Reader) (*Model, error) {
	body, err := bounded.ReadPacked(r, maxModelBytes)
	if err != nil {
		return nil, err
	}
	var s stored
	if err := gob.NewDecoder(bytes.NewReader(body)).Decode(&s); err != nil {
		return nil, err
	}
	return s.model()
}

func (s stored) model() (m *Model, err error) {
	if len(s.Labels) == 0 || len(s.Labels) > maxLabels || len(s.Weights) == 0 || len(s.Weights[0].Bytes) != len(s.Features)*inputWidth {
		return nil, errors.New("its labels, features and weights do not agree")
	}
	m = &Model{stored: s, tagger: text.BuiltinTagger(), features: neural.Numbered(s.Features), network: newNetwork(len(s.Features), len(s.Labels))}
	if s.Tagger != "" {
		if m.tagger, err = text.LoadTagger(s.Tagger); err != nil {
			return nil, err
		}
	}
	return m, m.network.Unpack(s.Weights)
}

// Write writes the model for [Read] and [Load].
func (m *Model) Write(w io.Writer) error {
	if _, err := fmt.Fprint(w, magic, version, "\n"); err != nil {
		return err
	}
	packed := gzip.NewWriter(w)
	return errors.Join(gob.NewEncoder(packed).Encode(m.stored), packed.Close())
}

// MarshalBinary lets another file carry the model. [English] takes no bytes.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.embedded {
		return nil, nil
	}
	var b bytes.Buffer
	err := m.Write(&b)
	return b.Bytes(), err
}

// UnmarshalBinary undoes [Model.MarshalBinary].
func (m *Model) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		*m = *English()
		return nil
	}
	read, err := Read(bytes.NewReader(data))
	if err == nil {
		*m = *read
	}
	return err
}
