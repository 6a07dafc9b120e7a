package daemon

// Folders are watched by listing them, which works on network mounts too and
// cannot miss an event. A file is read again when its size or time has changed.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/semaphore"

	"nell/crawler"
	"nell/kb"
	"nell/seeds"
)

const (
	sampleLocation = "sample:"
	// listingShare keeps the listing of a huge folder to a hundredth of the time.
	listingShare = 100
	// retryFailed is how long an unchanged file that failed is left alone.
	retryFailed = time.Hour
)

// watcher remembers the listings that have been acted on. Its turn guards it.
type watcher struct {
	turn *semaphore.Weighted
	seen map[uint64]listing
}

type listing struct {
	hash uint64
	// The source is not listed before due, nor compared with the KB before
	// expires unless its hash changes.
	due, expires time.Time
}

func (w *watcher) remember(plan *readingPlan) { maps.Copy(w.seen, plan.listings) }

// readingPlan is the difference between the file sources and the KB.
type readingPlan struct {
	// files has each file once, however many sources are its holders.
	files   []crawler.File
	holders map[string][]holder
	gone    []kb.Reading
	// originals names the first file that has a content, by its digest.
	originals map[uint64]string
	listings  map[uint64]listing
}

type holder struct {
	source uint64
	place  kb.Place
}

func versionOf(file crawler.File) string {
	return fmt.Sprintf("%d %d", file.Size, file.ModTime.UnixNano())
}

func (d *Daemon) planReading(ctx context.Context, thorough bool) (*readingPlan, error) {
	sources, err := d.KB.Sources()
	if err != nil {
		return nil, err
	}
	plan := &readingPlan{holders: map[string][]holder{}, originals: map[uint64]string{}, listings: map[uint64]listing{}}
	for _, source := range sources {
		seen := d.watcher.seen[source.ID]
		if source.Paused || source.Kind != kb.SourceFiles && source.Kind != kb.SourceSample || !thorough && time.Now().Before(seen.due) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		start := time.Now()
		files, problem := d.listFiles(source)
		now := listing{hashListing(source, files, problem), time.Now().Add(listingShare * time.Since(start)), start.Add(retryFailed)}
		if !thorough && now.hash == seen.hash && start.Before(seen.expires) {
			now.expires = seen.expires
		} else if err := d.planSource(plan, source, files, problem); err != nil {
			return nil, err
		}
		plan.listings[source.ID] = now
	}
	return plan, nil
}

func (d *Daemon) listFiles(source kb.Source) ([]crawler.File, error) {
	if source.Kind == kb.SourceSample {
		return crawler.ListFS(seeds.Sample, sampleLocation)
	}
	files, err := crawler.List(source.Location)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is not there now, and its documents are kept; `nell source remove` withdraws them")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; its documents are kept", err)
	}
	filter := crawler.NewFilter(source.SourceOptions)
	return slices.DeleteFunc(files, func(f crawler.File) bool {
		inside := strings.TrimPrefix(f.Path, strings.TrimSuffix(source.Location, string(filepath.Separator)))
		return d.ownFile(f.Path) || inside != "" && !filter.Allows(filepath.ToSlash(inside))
	}), nil
}

func hashListing(source kb.Source, files []crawler.File, problem error) uint64 {
	h := xxhash.New()
	fmt.Fprintln(h, source.SourceOptions, problem, placeOf(source.Location, source.Location))
	for _, file := range files {
		fmt.Fprintln(h, file.URL, versionOf(file))
	}
	return h.Sum64()
}

// planSource compares a source with its listing, unless a problem kept it from
// being listed.
func (d *Daemon) planSource(plan *readingPlan, source kb.Source, files []crawler.File, problem error) error {
	if problem != nil {
		return d.noteProblem(source, problem.Error())
	}
	items, err := d.KB.Items(kb.ItemQuery{Source: source.ID})
	if err != nil {
		return err
	}
	absent := make(map[string]kb.Item, len(items))
	for _, item := range items {
		absent[item.URL] = item
	}
	for _, file := range files {
		item := absent[file.URL]
		delete(absent, file.URL)
		if item.Version == versionOf(file) && item.Fate != kb.FateFailed && plan.stillTrue(item) {
			continue
		}
		if len(plan.holders[file.URL]) == 0 {
			plan.files = append(plan.files, file)
		}
		plan.holders[file.URL] = append(plan.holders[file.URL], holder{source.ID, placeOf(source.Location, file.Path)})
	}
	message := ""
	for _, item := range absent {
		if folder, is := unmounted(source.Location, item); is {
			message = max(message, folder+" looks unmounted, so its documents are kept; `nell source remove` withdraws them")
		} else {
			plan.gone = append(plan.gone, kb.Reading{Source: source.ID, Item: item, Gone: true})
		}
	}
	return d.noteProblem(source, message)
}

// stillTrue reports whether an unchanged file's fate stands. That of a duplicate
// falls with its original, which comes earlier in the listing.
func (p *readingPlan) stillTrue(item kb.Item) bool {
	if item.Fate == kb.FateRead && p.originals[item.Digest] == "" {
		p.originals[item.Digest] = item.URL
	}
	return item.Fate != kb.FateDuplicate || p.originals[item.Digest] != ""
}

func (d *Daemon) noteProblem(source kb.Source, problem string) error {
	if problem == source.Problem {
		return nil
	}
	if problem != "" {
		d.Log.Warn().Str("source", source.Location).Msg(problem)
	}
	_, err := d.KB.UpdateSource(source.ID, func(s *kb.Source) { s.Problem = problem })
	if errors.Is(err, kb.ErrNotFound) {
		return nil // removed meanwhile
	}
	return err
}

func placeOf(root, path string) (place kb.Place) {
	_, place.Root = identity(root)
	place.Device, _ = identity(filepath.Dir(path))
	return place
}

// unmounted tells a bare mount point from a folder whose files were deleted. It
// is empty too, but it is not the folder that held them.
func unmounted(root string, item kb.Item) (folder string, is bool) {
	address, err := url.Parse(item.URL)
	if err != nil || address.Scheme != "file" {
		return "", false
	}
	folder = localPath(address, runtime.GOOS)
	for len(folder) > len(root) {
		if folder = filepath.Dir(folder); exists(folder) {
			break
		}
	}
	if entries, err := os.ReadDir(folder); err != nil || len(entries) > 0 {
		return folder, !exists(root)
	}
	device, inode := identity(folder)
	return folder, device != item.Place.Device || folder == root && inode != item.Place.Root
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
