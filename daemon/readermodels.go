package daemon

import (
	"context"
	"errors"
	"io"
	"os"

	"nell/extractor"
	"nell/reader"
)

// ReaderInfo describes the pool, and how the reader chooses from it.
type ReaderInfo struct {
	Components []reader.Component `json:"components"`
	// Pipelines are all that can run.
	Pipelines []string `json:"pipelines"`
	// Usual reads a text unless the chooser expects one of Rivals to do better.
	Usual  string   `json:"usual"`
	Rivals []string `json:"rivals"`
	// TrainedOn is "examples", "witnesses" or "nothing".
	TrainedOn string `json:"trained_on" enum:"examples,witnesses,nothing"`
}

// ReaderInfo trains the daemon's own reader if that is due.
func (d *Daemon) ReaderInfo(ctx context.Context) (ReaderInfo, error) {
	info := ReaderInfo{Components: reader.Components, Usual: reader.Default.String(), Rivals: []string{}, TrainedOn: "nothing"}
	kit, err := d.readerKit(ctx)
	if err != nil {
		return info, err
	}
	for _, p := range reader.New(kit.Options).Pipelines() {
		info.Pipelines = append(info.Pipelines, p.String())
	}
	if c := kit.Model.Chooser; c != nil {
		info.Usual = c.Best.String()
		for _, rival := range c.Rivals {
			info.Rivals = append(info.Rivals, rival.Pipeline.String())
		}
	}
	if kit.Model.Facts != nil {
		info.TrainedOn = "examples"
	} else if kit.Model.Predicates != nil {
		info.TrainedOn = "witnesses"
	}
	return info, nil
}

// TrainReader trains the linkers and the chooser on a file of examples, which may
// be packed. From then on they read in place of the daemon's own.
func (d *Daemon) TrainReader(ctx context.Context, file io.Reader) (examples int, err error) {
	in := reader.Training{Options: reader.Options{Vocabulary: reader.NewVocabulary(d.Ontology(), nil, nil)}}
	if in.Examples, err = reader.ReadExamples(file); err != nil {
		return 0, err
	}
	// The fuzzy linker asks for every word, which is far too often for the store.
	if in.Graph, err = reader.Copy(d.KB.Reader); err != nil {
		return 0, err
	}
	model, err := reader.Train(ctx, in)
	if err != nil {
		return 0, err
	}
	return len(in.Examples), d.changeReader(func() error { return d.saveReaderFile(trainedModelName, model.Save) })
}

// UseExtractor makes a model that `nell extractor train` wrote the component "trained".
func (d *Daemon) UseExtractor(file io.Reader) (relations []string, err error) {
	e, err := extractor.Decode(file)
	if err == nil {
		err = reader.CheckExtractor(e)
	}
	if err != nil {
		return nil, err
	}
	return e.Relations(), d.changeReader(func() error { return d.saveReaderFile(extractorName, e.Save) })
}

// ResetReader removes the user's model and extractor.
func (d *Daemon) ResetReader() error {
	return d.changeReader(func() error {
		return errors.Join(os.RemoveAll(d.readerFile(trainedModelName)), os.RemoveAll(d.readerFile(extractorName)))
	})
}

func (d *Daemon) changeReader(change func() error) error {
	d.readers.mu.Lock()
	defer d.readers.mu.Unlock()
	d.readers.kit, d.readers.loaded = nil, false
	return change()
}
