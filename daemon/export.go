package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"nell/kb"
	"nell/kb/export"
)

// ErrBadExport means that the options of an export are wrong. Nothing has been
// written when it is returned.
var ErrBadExport = errors.New("cannot export")

// ExportOptions say what to export, and how. The zero value is every belief, as TSV.
type ExportOptions struct {
	// Format is the name of one of export.Formats.
	Format string
	// Predicates, MinConfidence, Candidates, NoSeeds and Base are as in export.Options.
	Predicates    []string
	MinConfidence float64
	Candidates    bool
	NoSeeds       bool
	Base          string
	// At is a date, or "all". By default, what held only in the past is left out.
	At   string
	Gzip bool
}

// Export streams the beliefs of one moment to w, whatever is learned meanwhile.
func (d *Daemon) Export(ctx context.Context, w io.Writer, options ExportOptions) error {
	for _, name := range options.Predicates {
		if o := d.Ontology(); !o.Has(name) && !kb.MeansIsA(name) {
			return fmt.Errorf("%w: %w", ErrBadExport, d.pointToProposal(o.Unknown("predicate", name)))
		}
	}
	snapshot, err := d.KB.Snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Close()
	return d.export(ctx, snapshot.Reader, w, options)
}

func (d *Daemon) export(ctx context.Context, snapshot kb.Reader, w io.Writer, options ExportOptions) error {
	format, err := export.Lookup(options.Format)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	file, err := snapshot.Ontology()
	if err != nil {
		return err
	}
	parsed := d.ontology.current.Load()
	if !bytes.Equal(parsed.Text, file.Text) { // it was edited just now
		if parsed, err = parseStoredOntology(file); err != nil {
			return err
		}
	}
	at, err := kb.ParseMoment(options.At, parsed.Ontology)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	source, err := export.Select(ctx, snapshot, parsed.Ontology, format, export.Options{
		Predicates: options.Predicates, MinConfidence: options.MinConfidence, Candidates: options.Candidates, NoSeeds: options.NoSeeds, Base: options.Base, At: at,
	})
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadExport, err)
	}
	if !options.Gzip {
		return format.Write(w, source)
	}
	packed := gzip.NewWriter(w)
	// After a failure the stream gets no ending, so that it cannot pass for whole.
	if err := format.Write(packed, source); err != nil {
		return err
	}
	return packed.Close()
}
