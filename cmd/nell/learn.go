package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"nell/daemon"
	"nell/kb"
)

// Material is what learn and run are given to learn from. It is exported so that
// kong and JSON reach its fields.
type Material struct {
	Sources  []location `arg:"" optional:"" name:"source" help:"A file, a folder or a URL. It is remembered."`
	Ontology string     `type:"path" placeholder:"FILE" help:"Your ontology file. It is remembered, and its changes are followed."`
	daemon.Settings
}

func (m *Material) configure(options *daemon.Options) {
	options.Create, options.Settings = true, m.Settings
}

const sampleNotice = `This is the built-in sample: a small site written for NELL to learn from.
To learn from your own documents, run: nell source add FOLDER_OR_URL
The sample, and all that was learned from it, is then dropped.`

// newOntology reports whether a file is named other than the one that is followed.
func (m *Material) newOntology(d *daemon.Daemon) bool {
	return m.Ontology != "" && m.Ontology != d.OntologyFile().Path
}

// takeUp stores a new ontology and the sources, or offers the sample if there are none.
func (m *Material) takeUp(s *session) error {
	if m.newOntology(s.daemon) {
		if err := s.daemon.UseOntology(m.Ontology); err != nil {
			return err
		}
	}
	// Not AddSources: a running daemon would read them first, and leave nothing to report.
	sources, err := s.daemon.StoreSources(kb.SourceOptions{}, asStrings(m.Sources)...)
	if err != nil {
		return err
	}
	s.warnOfPauses(sources)
	sample, err := s.daemon.OfferSample()
	if sample {
		fmt.Fprint(s.err, sampleNotice, "\n\n")
	}
	return err
}

type learnCommand struct {
	Material
	Iterations int `placeholder:"N" help:"Run exactly N more iterations, rather than until the beliefs settle."`
}

func (*learnCommand) Help() string {
	return `Examples:

	nell learn                                  the built-in sample
	nell learn ~/notes https://example.org/     with the built-in ontology
	nell learn --ontology birds.yaml articles/  with your own
	nell learn                                  again: only what has changed`
}

func (c *learnCommand) Validate() error {
	if c.Iterations < 0 {
		return errors.New("--iterations cannot be negative")
	}
	return nil
}

func (c *learnCommand) execute(ctx context.Context, s *session) error {
	if held := s.daemon.Settings; held != c.Settings && held == (daemon.Settings{Memory: held.Memory}) && !s.daemon.Running() {
		return errWait // the folder is open for another command, which has not the settings of learning
	}
	if !c.newOntology(s.daemon) {
		// A file that has gone is no reason to stop, but an edit must not be ignored.
		if err := s.daemon.ReloadOntology(); errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(s.err, "%s is gone; using the stored copy.\n", s.daemon.OntologyFile().Path)
		} else if err != nil {
			return err
		}
	}
	if err := c.takeUp(s); err != nil {
		return err
	}
	stop := s.showProgress(ctx)
	summary, err := s.daemon.Learn(ctx, daemon.LearnOptions{Iterations: c.Iterations})
	stop()
	if err != nil && !errors.Is(err, daemon.ErrDiskBudget) {
		return err
	}
	return errors.Join(printSummary(s, summary), err)
}
