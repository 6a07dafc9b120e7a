package daemon

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"nell/importer"
	"nell/kb"
	"nell/seeds"
)

// largeImport statements take so much memory that saving some is worth the time.
const largeImport = 300_000

// ImportOptions say how to take in a file.
type ImportOptions struct {
	// Name is the file's. Its last part names the import, for RemoveImport.
	Name string
	// As is "facts", "seeds" or "candidates"; by default the format decides.
	As string
	// NewPredicates adds unknown predicates to the user's ontology.
	NewPredicates bool
	// DryRun checks and counts, and stores nothing.
	DryRun bool
}

// ImportResult says what an import added, or would add.
type ImportResult struct {
	Name string `json:"name"`
	importer.Summary
}

// Import stores all of a file or nothing. The faults of the file, with their
// rows, are an *importer.Error.
func (d *Daemon) Import(ctx context.Context, r io.Reader, options ImportOptions) (ImportResult, error) {
	result := ImportResult{Name: filepath.Base(cmp.Or(options.Name, "stdin"))}
	batch, err := importer.Read(r, importer.Options{Name: result.Name, As: importer.Role(options.As)})
	if err != nil {
		return result, err
	}
	if batch.Len() > largeImport {
		defer saveMemory()()
	}
	in, dryRun := kb.Import{Name: result.Name}, errors.New("dry run")
	err = d.ChangeOntology(func(current []byte) ([]byte, error) {
		provisional, err := d.provisionalOntology()
		if err != nil {
			return nil, err
		}
		plan, err := batch.Plan(ctx, importer.Target{
			Name: cmp.Or(d.OntologyFile().Path, seeds.OntologyName), Text: current, Provisional: provisional, NewPredicates: options.NewPredicates,
		})
		if err != nil {
			return nil, err
		}
		if result.Summary, in.Facts, in.Proposed = plan.Summary, plan.Facts, plan.Proposed; options.DryRun {
			return nil, dryRun
		}
		return plan.Ontology, ctx.Err()
	}, &in)
	if errors.Is(err, dryRun) {
		err = nil
	}
	return result, err
}

// provisionalOntology reports whether the ontology is the built-in one, which the
// user never chose, and nothing of theirs has been put under it.
func (d *Daemon) provisionalOntology() (bool, error) {
	if !d.hasBuiltInOntology() {
		return false, nil
	}
	sources, err := d.KB.Sources()
	if err != nil || slices.ContainsFunc(sources, func(s kb.Source) bool { return s.Kind != kb.SourceSample }) {
		return false, err
	}
	imports, err := d.KB.Imports()
	return len(imports) == 0, err
}

// RemoveImport withdraws the facts and candidates that came under a name. Seeds
// and predicates stay in the ontology.
func (d *Daemon) RemoveImport(name string) error {
	defer d.Wake()
	return d.KB.RemoveImport(filepath.Base(name))
}
