package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"nell/daemon"
	"nell/kb"
)

type sourceCommands struct {
	Add    addSource    `cmd:"" help:"Add files, folders or URLs."`
	List   listSources  `cmd:"" help:"List the sources, or what became of one's files and pages."`
	Pause  pauseSource  `cmd:"" help:"Stop reading a source, and keep its documents."`
	Resume resumeSource `cmd:"" help:"Read a paused source again."`
	Remove removeSource `cmd:"" help:"Forget a source, and withdraw its documents."`
}

// location is a URL, or a path made absolute where the user typed it.
type location string

func (l *location) UnmarshalText(text []byte) (err error) {
	path := string(text)
	if path != "" && !daemon.IsURL(path) {
		path, err = filepath.Abs(path)
	}
	*l = location(path)
	return err
}

func asStrings(locations []location) []string {
	names := make([]string, len(locations))
	for i, l := range locations {
		names[i] = string(l)
	}
	return names
}

func (s *session) warnOfPauses(sources []kb.Source) {
	for _, source := range sources {
		if source.Paused {
			fmt.Fprintf(s.err, "%s is paused: `nell source resume %d` has it read again.\n", plain(source.Location), source.ID)
		}
	}
}

// sourceName is a source's number, or its location.
type sourceName string

func (n *sourceName) UnmarshalText(text []byte) error {
	if _, err := strconv.ParseUint(string(text), 10, 64); err == nil || len(text) == 0 {
		*n = sourceName(text)
		return nil
	}
	return (*location)(n).UnmarshalText(text)
}

type addSource struct {
	creates
	Sources  []location `arg:"" name:"source" help:"A file, a folder or a URL."`
	Include  []string   `sep:"none" placeholder:"PATTERN" help:"Read only what matches one of these."`
	Exclude  []string   `sep:"none" placeholder:"PATTERN" help:"Leave out what matches."`
	Depth    int        `placeholder:"N" help:"Follow links this far from the start of a site."`
	Pages    int        `placeholder:"N" help:"Fetch at most this many pages of a site."`
	Searches int        `placeholder:"N" help:"Send a search service at most this many queries a day."`
}

func (*addSource) Help() string {
	return `Examples:

	nell source add ~/notes --exclude drafts/
	nell source add https://example.org/docs/ --include /docs/ --pages 5000
	nell source add urls.txt`
}

func (c *addSource) execute(_ context.Context, s *session) error {
	options := kb.SourceOptions{Include: c.Include, Exclude: c.Exclude, Depth: c.Depth, Pages: c.Pages, Searches: c.Searches}
	sources, err := s.daemon.AddSources(options, asStrings(c.Sources)...)
	if err != nil {
		return err
	}
	for _, source := range sources {
		fmt.Fprintf(s.out, "Source %d: %s\n", source.ID, plain(source.Location))
	}
	s.warnOfPauses(sources)
	s.remindToLearn()
	return nil
}

// remindToLearn says how a change takes effect, unless the loop sees to it.
func (s *session) remindToLearn() {
	if !s.daemon.Running() {
		fmt.Fprintln(s.err, "The beliefs follow with the next `nell learn` or `nell run`.")
	}
}

type listSources struct {
	Source   sourceName `arg:"" optional:"" help:"A source's number or location."`
	Problems bool       `help:"Of one source, list only what was not read whole."`
	JSON     bool       `help:"Print JSON."`
}

func (*listSources) Help() string {
	return `Examples:

	nell source list
	nell source list 1 --problems     what was not read whole, and why`
}

func (c *listSources) execute(_ context.Context, s *session) error {
	if c.Source != "" {
		return c.listItems(s)
	}
	sources, err := s.daemon.KB.Sources()
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(append([]kb.Source{}, sources...))
	}
	t := newTable(s.out)
	t.row("NUMBER", "KIND", "DOCUMENTS", "SOURCE", "STATE")
	for _, source := range sources {
		t.row(source.ID, source.Kind, source.Documents, source.Location, sourceState(source))
	}
	return t.Flush()
}

func sourceState(source kb.Source) string {
	var parts []string
	if source.Paused {
		parts = append(parts, "paused")
	}
	for _, fate := range kb.Fates {
		if n := source.Fates[fate]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, fate))
		}
	}
	if source.Skipped > 0 {
		parts = append(parts, count(source.Skipped, "record")+" skipped")
	}
	if source.Problem != "" {
		parts = append(parts, source.Problem)
	}
	if len(parts) == 0 {
		return "nothing read yet"
	}
	return strings.Join(parts, ", ")
}

func (c *listSources) listItems(s *session) error {
	source, err := s.daemon.FindSource(string(c.Source))
	if err != nil {
		return err
	}
	items, err := s.daemon.KB.Items(kb.ItemQuery{Source: source.ID, Troubled: c.Problems})
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(append([]kb.Item{}, items...))
	}
	for _, item := range items {
		printItem(s.out, item)
	}
	return nil
}

func printItem(out io.Writer, item kb.Item) {
	detail := item.Reason
	if detail == "" {
		detail = count(item.Documents, "document")
	}
	if item.Skipped > 0 {
		detail += "; " + count(item.Skipped, "record") + " skipped"
	}
	fmt.Fprintf(out, "  %-11s %s: %s\n", item.Fate, plain(item.URL), plain(detail))
	for _, problem := range item.Problems {
		fmt.Fprintf(out, "  %-11s   %s\n", "", plain(problem))
	}
}

// NamedSources is exported so that kong and JSON reach its field.
type NamedSources struct {
	Sources []sourceName `arg:"" name:"source" help:"A source's number or location."`
}

// each finds all the sources before it changes any.
func (n *NamedSources) each(s *session, done string, change func(id uint64) error) error {
	found := map[uint64]bool{}
	var sources []kb.Source
	for _, name := range n.Sources {
		source, err := s.daemon.FindSource(string(name))
		if err != nil {
			return err
		}
		if !found[source.ID] {
			found[source.ID], sources = true, append(sources, source)
		}
	}
	for _, source := range sources {
		if err := change(source.ID); err != nil {
			return err
		}
		fmt.Fprintf(s.out, "%s source %d: %s\n", done, source.ID, plain(source.Location))
	}
	return nil
}

type (
	pauseSource  struct{ NamedSources }
	resumeSource struct{ NamedSources }
	removeSource struct{ NamedSources }
)

func (*pauseSource) Help() string {
	return `Example:

	nell source pause 1`
}

func (c *pauseSource) execute(_ context.Context, s *session) error {
	return c.each(s, "Paused", func(id uint64) error { return s.daemon.PauseSource(id, true) })
}

func (*resumeSource) Help() string {
	return `Example:

	nell source resume 1`
}

func (c *resumeSource) execute(_ context.Context, s *session) error {
	return c.each(s, "Resumed", func(id uint64) error { return s.daemon.PauseSource(id, false) })
}

func (*removeSource) Help() string {
	return `Examples:

	nell source remove 2
	nell source remove ~/notes`
}

func (c *removeSource) execute(_ context.Context, s *session) error {
	if err := c.each(s, "Removed", s.daemon.RemoveSource); err != nil {
		return err
	}
	s.remindToLearn()
	return nil
}
