package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nell/daemon"
	"nell/kb"
)

type interfacesCommand struct {
	Dirs    []string       `arg:"" name:"dir" type:"path" help:"Learned data folders. The work is done on copies."`
	Invent  int            `placeholder:"N" help:"Make a DIR that does not exist, with N invented beliefs of world.yaml."`
	Ways    []string       `default:"http,alone,daemon" enum:"http,alone,daemon" help:"Requests and tools; commands alone; commands through another process."`
	Only    *regexp.Regexp `placeholder:"REGEXP" help:"Time only the calls that match."`
	Skip    *regexp.Regexp `placeholder:"REGEXP" help:"Leave out the calls that match."`
	Program string         `type:"existingfile" help:"The nell to time (default: one built from this clone)."`
}

// An interfaceWay is one way of reaching a data folder.
type interfaceWay interface {
	// offered names all that the product serves in this way.
	offered() ([]string, error)
	// cool makes the next call a first one, if the way can.
	cool() error
	// call returns the name of what it reached, and how long that took.
	call(line string, b blanks) (name string, took cost, err error)
	close() error
}

// interfaceFigures count over all folders and ways.
type interfaceFigures struct {
	Timed       int     `json:"timed"`
	Untimed     int     `json:"untimed"`
	Errors      int     `json:"errors"`
	Slowest     string  `json:"slowest"`
	SlowestCPU  float64 `json:"slowest_cpu_seconds"`
	MedianCPUMS float64 `json:"median_cpu_ms"`
	seconds     []float64
}

func (c *interfacesCommand) Run(shared sharedDir) error {
	home, err := os.MkdirTemp("", "nell-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if c.Program == "" && !slices.Equal(c.Ways, []string{"http"}) {
		if c.Program, err = buildNell(home); err != nil {
			return err
		}
	}
	var figures interfaceFigures
	for _, dir := range c.Dirs {
		if _, err := os.Stat(dir); err != nil && c.Invent > 0 {
			if err := inventFolder(shared, dir, c.Invent); err != nil {
				return err
			}
		}
		for _, way := range c.Ways {
			fmt.Printf("\n%s, %s, in ms\nfirst CPU     wall again CPU     wall\n", dir, way)
			if err := c.timeWay(dir, filepath.Join(home, "work"), way, &figures); err != nil {
				return fmt.Errorf("%s: %w", dir, err)
			}
		}
	}
	if slices.Sort(figures.seconds); figures.Timed > 0 {
		figures.MedianCPUMS = math.Round(1e4*figures.seconds[figures.Timed/2]) / 10
	}
	return printFigures(figures)
}

func (c *interfacesCommand) timeWay(original, home, name string, figures *interfaceFigures) (err error) {
	defer os.RemoveAll(home)
	dir := filepath.Join(home, "data")
	b, err := copyFolder(original, dir)
	if err != nil {
		return err
	}
	way, calls := interfaceWay(&requestWay{dir: dir, token: b["{token}"]}), requestCalls
	if name != "http" {
		way, calls = &commandWay{program: c.Program, dir: dir, held: name == "daemon"}, commandCalls
	}
	defer func() { err = errors.Join(err, way.close()) }()
	untimed, err := way.offered()
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(strings.TrimSpace(calls), "\n") {
		if !b.fit(line) || c.Only != nil && !c.Only.MatchString(line) || c.Skip != nil && c.Skip.MatchString(line) {
			continue
		}
		if err := way.cool(); err != nil {
			return err
		}
		line, changes := strings.CutPrefix(line, "!")
		reached := figures.time(way, line, b, !changes && name != "alone")
		untimed = slices.DeleteFunc(untimed, func(other string) bool { return other == reached })
	}
	if figures.Untimed += len(untimed); c.Only == nil {
		fmt.Println("Not timed:", cmp.Or(strings.Join(untimed, ", "), "nothing"))
	}
	return nil
}

// time prints the row of one call, and returns the name of what it timed.
func (f *interfaceFigures) time(way interfaceWay, line string, b blanks, twice bool) string {
	name, first, err := way.call(line, b)
	again := ""
	if twice && err == nil {
		var second cost
		_, second, err = way.call(line, b)
		again = fmt.Sprintf("%9.1f %8.1f", 1000*second.cpu, 1000*second.wall)
	}
	if err != nil {
		if !errors.Is(err, errors.ErrUnsupported) {
			f.Errors++
			fmt.Printf("%37s  %.80s: %.200q\n", "failed", line, err)
		}
		return ""
	}
	fmt.Printf("%9.1f %8.1f %18s  %.80s\n", 1000*first.cpu, 1000*first.wall, again, line)
	if f.Timed, f.seconds = f.Timed+1, append(f.seconds, first.cpu); first.cpu > f.SlowestCPU {
		f.Slowest, f.SlowestCPU = name, first.cpu
	}
	return name
}

// copyFolder makes a copy that reaches nothing outside itself: its sources are
// paused, and its ontology is no longer the user's file.
func copyFolder(from, to string) (blanks, error) {
	if err := os.CopyFS(filepath.Join(to, "corpus"), os.DirFS(filepath.Join(from, "corpus"))); err != nil {
		return nil, err
	}
	if err := copyStore(filepath.Join(from, "kb.db"), filepath.Join(to, "kb.db")); err != nil {
		return nil, err
	}
	d, err := daemon.Open(daemon.Options{Dir: to})
	if err != nil {
		return nil, err
	}
	defer d.Close()
	sources, err := d.KB.Sources()
	for _, source := range sources {
		err = errors.Join(err, d.PauseSource(source.ID, true))
	}
	if err = errors.Join(err, d.KB.SetOntology(kb.OntologyFile{Text: d.OntologyFile().Text})); err != nil {
		return nil, err
	}
	return chooseBlanks(d, filepath.Dir(to))
}

func copyStore(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// inventFolder makes a data folder with the beliefs of `bench serve`, and no documents.
func inventFolder(shared sharedDir, dir string, beliefs int) error {
	d, err := daemon.Open(daemon.Options{Dir: dir, Create: true})
	if err != nil {
		return err
	}
	outcome := kb.Outcome{Beliefs: make([]kb.Belief, beliefs)}
	for n := range outcome.Beliefs {
		outcome.Beliefs[n] = inventBelief(n, 0)
	}
	took := startCost()
	if err = d.UseOntology(shared.world()); err == nil {
		_, err = d.KB.Commit(outcome, kb.Basis{})
	}
	fmt.Printf("Committed %d beliefs in %.1f CPU seconds.\n", beliefs, took().cpu)
	return errors.Join(err, d.Close())
}
