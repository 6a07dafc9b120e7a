package kb

import (
	"encoding/json"
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

// frontierKey names the bucket, inside a source's own, that maps URLs to Links as JSON.
var frontierKey = []byte("frontier")

// The kinds of source that are fetched.
const (
	// SourceWeb is a site, or a sitemap, feed or list of URLs on the web.
	SourceWeb SourceKind = "web"
	// SourceList is a local file of URLs.
	SourceList SourceKind = "urls"
	// SourceSearch is a search service, and the pages that it leads to.
	SourceSearch SourceKind = "search"
)

// Fetched reports whether the crawler reads sources of this kind.
func (k SourceKind) Fetched() bool { return k == SourceWeb || k == SourceList || k == SourceSearch }

// Role says what to do with the answer to a Link.
type Role string

// The roles of a link. A source's first address is a RolePage until its answer shows otherwise.
const (
	RolePage    Role = "page"    // read it, and follow its links within the site
	RoleLeaf    Role = "leaf"    // read it only
	RoleSitemap Role = "sitemap" // read what it lists
	RoleFeed    Role = "feed"    // the same, for a feed or a list of URLs, which has no end
	RoleSearch  Role = "search"  // the same, once
)

// Link is an address in a source's frontier: one that waits for its first visit,
// or for its next.
type Link struct {
	URL      string `json:"url"`
	Role     Role   `json:"role"`
	Referrer string `json:"referrer,omitempty"`
	// Depth counts links from the start, and Redirects those since the last link.
	Depth     int `json:"depth,omitempty"`
	Redirects int `json:"redirects,omitempty"`
	// Named says that the user named its host, which may then be a private one.
	Named bool `json:"named,omitempty"`
	// Promise is how useful it looked when it was found.
	Promise float64 `json:"promise,omitempty"`
	// Scope is, at depth 0, a hash of the options that chose the links below it.
	Scope uint64 `json:"scope,omitempty,string"`

	Tried    time.Time     `json:"tried,omitzero"`
	Due      time.Time     `json:"due,omitzero"`
	Interval time.Duration `json:"interval,omitempty"`
	Failures int           `json:"failures,omitempty"`
	// Throttled is when its host asked to be left alone until.
	Throttled time.Time `json:"throttled,omitzero"`
	// Counted says that it uses a page of the budget.
	Counted bool `json:"counted,omitempty"`

	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
	// Content is set while its document is held.
	Content Fingerprint `json:"content,omitzero"`
}

// Fingerprint tells whether a page has changed, or repeats another.
type Fingerprint struct {
	// Whole hashes the document; Title and Grids its title, and its lists, tables and fields.
	Whole uint64 `json:"whole,string"`
	Title uint64 `json:"title,string"`
	Grids uint64 `json:"grids,string"`
	// Prose is a simhash: similar texts differ in few bits.
	Prose uint64 `json:"prose,string"`
	// Canonical is the address that the page gives as its own, if that is another.
	Canonical string `json:"canonical,omitempty"`
}

// LinkChange stores a link, or forgets it.
type LinkChange struct {
	Source uint64
	Link
	Forget bool
}

// Links returns a source's frontier.
func (r Reader) Links(source uint64) ([]Link, error) {
	return read(r, func(tx *bolt.Tx) ([]Link, error) { return listJSON[Link](sourcePart(tx, source, frontierKey), nil) })
}

// RecordLinks applies changes, at most one for each link. Those of a source that
// has been removed are dropped.
func (s *Store) RecordLinks(changes []LinkChange) error {
	if len(changes) == 0 {
		return nil
	}
	if err := s.update(func(tx *bolt.Tx) error { return recordLinks(tx, changes) }); err != nil {
		return fmt.Errorf("record the frontier: %w", err)
	}
	return nil
}

func recordLinks(tx *bolt.Tx, changes []LinkChange) error {
	bySource := map[uint64]batch{}
	for _, change := range changes {
		writes := bySource[change.Source]
		if change.Forget {
			writes.delete(itemKey(change.URL))
		} else if data, err := json.Marshal(change.Link); err != nil {
			return err
		} else {
			writes.put(itemKey(change.URL), data)
		}
		bySource[change.Source] = writes
	}
	for source, writes := range bySource {
		home := sourceHome(tx, source)
		if home == nil {
			continue
		}
		frontier, err := home.CreateBucketIfNotExists(frontierKey)
		if err != nil {
			return err
		}
		if err := writes.apply(frontier); err != nil {
			return err
		}
	}
	return nil
}
