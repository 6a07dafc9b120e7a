package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"nell/crawler"
	"nell/kb"
)

// IsURL tells an address, of any scheme, from a path.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
}

// AddSources is StoreSources, after which the loop reads them at once.
func (d *Daemon) AddSources(options kb.SourceOptions, locations ...string) ([]kb.Source, error) {
	defer signal(d.scanDue)
	return d.StoreSources(options, locations...)
}

// StoreSources remembers files, folders and URLs, and returns them as stored. It
// adds none unless all are valid. A known one takes the options, if any are given,
// and may be absent for now.
func (d *Daemon) StoreSources(options kb.SourceOptions, locations ...string) ([]kb.Source, error) {
	sources := make([]kb.Source, len(locations))
	for i, location := range locations {
		var err error
		if sources[i], err = d.describeSource(location, options); err != nil {
			if sources[i], _ = d.FindSource(location); sources[i].Location != location || location == "" {
				return nil, err
			}
		}
	}
	defer d.Wake()
	for i := range sources {
		stored, added, err := d.KB.AddSource(sources[i])
		if err == nil && !added {
			d.crawling.again.Store(stored.ID, true)
			stored, err = d.KB.UpdateSource(stored.ID, func(s *kb.Source) {
				if !options.IsZero() {
					s.SourceOptions = options
				}
			})
		}
		if err != nil {
			return nil, fmt.Errorf("add %s: %w", sources[i].Location, err)
		}
		sources[i] = stored
	}
	return sources, nil
}

// localPath is the path that a file URL names on a system.
func localPath(address *url.URL, system string) string {
	if system != "windows" {
		return address.Path
	}
	path := strings.TrimPrefix(address.Path, "/")
	switch {
	case address.Host != "" && address.Host != "localhost":
		path = "//" + address.Host + address.Path
	case strings.HasPrefix(path, "/"): // a share, as the crawler writes it
		path = address.Path
	}
	return strings.ReplaceAll(path, "/", `\`)
}

// describeSource checks a location and gives it its canonical spelling, so that
// one given twice is stored once.
func (d *Daemon) describeSource(location string, options kb.SourceOptions) (kb.Source, error) {
	if IsURL(location) {
		address, err := url.Parse(location)
		if err != nil || address.Scheme != "file" {
			location, kind, err := crawler.Locate(location)
			return kb.Source{Location: location, Kind: kind, SourceOptions: options}, err
		}
		location = localPath(address, runtime.GOOS)
	}
	path, err := realPath(location)
	if errors.Is(err, fs.ErrNotExist) || location == "" {
		return kb.Source{}, fmt.Errorf("there is no file or folder %q: check the path, or begin a URL with https://", location)
	}
	if err != nil {
		return kb.Source{}, fmt.Errorf("source %s: %w", location, err)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return kb.Source{}, fmt.Errorf("%s is a pipe or a device, which cannot be read again: save it as a file", location)
	}
	if d.ownFile(path) {
		return kb.Source{}, fmt.Errorf("%s is where nell keeps its own data: choose another source, or another --data", location)
	}
	if crawler.IsURLList(path) {
		return kb.Source{Location: path, Kind: kb.SourceList, SourceOptions: options}, nil
	}
	return kb.Source{Location: path, Kind: kb.SourceFiles, SourceOptions: options}, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// ownFile reports whether a real path is the data folder or something that the
// daemon writes there. A user's own files may lie in the folder too.
func (d *Daemon) ownFile(path string) bool {
	inside, err := filepath.Rel(d.realDir, path)
	if err != nil {
		return false
	}
	switch first, _, _ := strings.Cut(filepath.ToSlash(inside), "/"); first {
	case ".", storeName, corpusName, backupsName, snapshotsName, readerFolder, taxonomyName, tokenName, ConfigName:
		return true
	default:
		return strings.HasPrefix(first, replacedPrefix)
	}
}

// FindSource returns the source with that number or location.
func (d *Daemon) FindSource(name string) (kb.Source, error) {
	sources, err := d.KB.Sources()
	if err != nil {
		return kb.Source{}, err
	}
	canonical := name
	if described, err := d.describeSource(name, kb.SourceOptions{}); err == nil {
		canonical = described.Location
	}
	for _, source := range sources {
		if source.Location == name || source.Location == canonical || strconv.FormatUint(source.ID, 10) == name {
			return source, nil
		}
	}
	return kb.Source{}, fmt.Errorf("source %s: %w; `nell source list` gives each one's number", name, kb.ErrNotFound)
}

// PauseSource stops or resumes the reading of a source. Its documents stay.
func (d *Daemon) PauseSource(id uint64, paused bool) error {
	defer d.Wake()
	defer signal(d.scanDue)
	_, err := d.KB.UpdateSource(id, func(s *kb.Source) { s.Paused = paused })
	return err
}

// SetSourceOptions replaces a source's options.
func (d *Daemon) SetSourceOptions(id uint64, options kb.SourceOptions) error {
	if min(options.Depth, options.Pages, options.Searches) < 0 {
		return errors.New("a depth or a budget cannot be negative")
	}
	defer signal(d.scanDue)
	_, err := d.KB.UpdateSource(id, func(s *kb.Source) { s.SourceOptions = options })
	return err
}

// RemoveSource forgets a source and withdraws its documents, and their quotes, at
// once. The beliefs follow with the next pass.
func (d *Daemon) RemoveSource(id uint64) error {
	defer d.Wake()
	if err := d.KB.RemoveSource(id); err != nil {
		return err
	}
	return errors.Join(d.KB.Retract(), d.forgetTaxonomy())
}
