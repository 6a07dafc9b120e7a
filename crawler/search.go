package crawler

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"nell/kb"
)

const (
	// DefaultSearches is a search source's budget for any 24 hours.
	DefaultSearches = 200
	// searchResults is how many results of a search are read.
	searchResults = 8
	// searchMemory is how long a search is remembered, and so not repeated.
	searchMemory = 30 * 24 * time.Hour
)

// Query is a search for pages that hold all of some names and words.
type Query struct {
	Names []string
	Words string
}

// String quotes each name, and leaves out whatever a service might take for an
// operator, such as SearXNG's "!bang" or MediaWiki's "intitle:".
func (q Query) String() string {
	plain := func(s string) string {
		var words []string
		for word := range strings.FieldsFuncSeq(s, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && !strings.ContainsRune(".'-", r)
		}) {
			if word = strings.Trim(word, "'-"); word != "" {
				words = append(words, word)
			}
		}
		return strings.Join(words, " ")
	}
	var terms []string
	for _, name := range q.Names {
		terms = append(terms, `"`+plain(name)+`"`)
	}
	return strings.TrimSpace(strings.Join(terms, " ") + " " + strings.ToLower(plain(q.Words)))
}

// searchURL returns the request for a query. Parameters that the user gave, such
// as a choice of engines, stay.
func (s *source) searchURL(q Query) string {
	service, address, _ := strings.Cut(s.Location, "+")
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + backends[service].parameters(q.String()).Encode()
}

// nextSearch returns when the budget allows another search.
func (s *source) nextSearch(now time.Time) time.Time {
	s.searched = slices.DeleteFunc(s.searched, func(t time.Time) bool { return now.Sub(t) >= 24*time.Hour })
	if over := len(s.searched) - cmp.Or(s.Searches, DefaultSearches); over >= 0 {
		return s.searched[over].Add(24 * time.Hour)
	}
	return now
}

// searchRoom returns how many searches to add now: none for an hour after trouble,
// nor for as long while the pages of the last are unread.
func (s *source) searchRoom(now time.Time) int {
	if s.Kind != kb.SourceSearch || !s.hasRoom() || s.nextSearch(now).After(now) || s.problem != "" && now.Sub(s.troubled) < time.Hour {
		return 0
	}
	if s.waiting > 0 && (len(s.searched) == 0 || now.Sub(s.searched[len(s.searched)-1]) < time.Hour) {
		return 0
	}
	return cmp.Or(s.Searches, DefaultSearches) - len(s.searched)
}

// dropSearches forgets those not yet made, which a service that has refused one would refuse too.
func (c *Crawler) dropSearches(s *source) {
	for _, l := range s.links {
		if l.Role == kb.RoleSearch && l.Tried.IsZero() {
			c.forget(l)
		}
	}
}

// WantsQueries reports whether some search source could use new queries.
func (c *Crawler) WantsQueries() bool {
	for _, s := range c.sources {
		if s.searchRoom(c.Now()) > 0 {
			return true
		}
	}
	return false
}

// Ask gives each search source the first n of the queries that it has not been
// asked lately, within its budget. It returns how many searches that makes.
func (c *Crawler) Ask(queries []Query, n int) (added int) {
	for _, s := range c.sources {
		room := min(n, s.searchRoom(c.Now()))
		for _, q := range queries {
			if room == 0 {
				break
			}
			if address := s.searchURL(q); len(address) <= MaxURLBytes && s.links[address] == nil {
				// All the searches go before their results, so that the best of each are read first.
				c.add(s, kb.Link{URL: address, Role: kb.RoleSearch, Named: true, Promise: 100 + float64(room)})
				room, added = room-1, added+1
			}
		}
	}
	return added
}
