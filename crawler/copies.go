package crawler

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"nell/corpus"
	"nell/kb"
)

const (
	// nearBits is how far apart the simhashes of near-duplicates may be, after
	// Manku, Jain and Das Sarma, "Detecting Near-Duplicates for Web Crawling" (2007).
	nearBits = 3
	// aliasBits is the same for a page that names the other as canonical. Unrelated texts differ in about 32.
	aliasBits = 16
	// maxCompared bounds the pages of one title and layout that a new one is compared with.
	maxCompared = 500
	// barrenRun is how many pages of a series may say nothing new before it is abandoned.
	barrenRun = 20
	// echoRun is the same for queries that a page ignores, if none has ever made a difference.
	echoRun = 3
)

var (
	paged      = regexp.MustCompile(`(?i)[?&/_-](page|pg|p|start|offset|from)[=/_-]?\d`)
	staticFile = regexp.MustCompile(`(?i)\.(html?|pdf|txt)$`)
)

func fingerprint(d *corpus.Document, canonical string) kb.Fingerprint {
	grids := *d
	grids.Text = ""
	return kb.Fingerprint{Whole: d.Digest(), Title: xxhash.Sum64String(d.Title), Grids: grids.Digest(), Prose: simhash(d.Text), Canonical: canonical}
}

// simhash sets each bit as most hashes of the text's pairs of words do.
func simhash(text string) (hash uint64) {
	var ones [64]int32
	var count int32
	var before uint64
	for word := range strings.FieldsSeq(text) {
		h := xxhash.Sum64String(word)
		for pair := h ^ bits.RotateLeft64(before, 21); pair != 0; pair &= pair - 1 {
			ones[bits.TrailingZeros64(pair)]++
		}
		before, count = h, count+1
	}
	for bit, n := range ones {
		if 2*n > count {
			hash |= 1 << bit
		}
	}
	return hash
}

// copies indexes the pages that are held by their title and grids, and by the
// address that they call canonical.
type copies map[uint64][]*link

func (c copies) index(l *link, add bool) {
	if l.Content.Whole == 0 || l.isListing() {
		return
	}
	keys := []uint64{l.Content.Grids}
	if l.Content.Canonical != "" {
		keys = append(keys, xxhash.Sum64String(l.Content.Canonical))
	}
	for _, key := range keys {
		if add {
			c[key] = append(c[key][max(0, len(c[key])-maxCompared):], l)
		} else if c[key] = slices.DeleteFunc(c[key], func(other *link) bool { return other == l }); len(c[key]) == 0 {
			delete(c, key)
		}
	}
}

// isAlias reports whether a page is what it says: another address of original.
// Sites also call their home page, or a list's first page, canonical for every other.
func isAlias(address string, alias, original kb.Fingerprint) bool {
	return original.Whole != 0 && alias.Title == original.Title && bits.OnesCount64(alias.Prose^original.Prose) <= aliasBits &&
		(alias.Grids == original.Grids || alias.Prose != 0 && !paged.MatchString(address))
}

// compare marks a page that was read as unchanged or as a duplicate, if it is.
// Lists, tables and fields must agree exactly, since one row may be all that a page adds.
func (c *Crawler) compare(v *visit) {
	s := v.link.source
	if v.print.Whole == v.link.Content.Whole {
		v.end(kb.FateUnchanged, "")
		v.keep = true
		return
	}
	if original := s.links[v.print.Canonical]; original != nil && isAlias(v.URL, v.print, original.Content) {
		v.end(kb.FateDuplicate, "its canonical address is "+original.URL)
		return
	}
	for _, alias := range slices.Clone(s.copies[xxhash.Sum64String(v.URL)]) {
		if isAlias(alias.URL, alias.Content, v.print) {
			s.copies.index(alias, false)
			alias.Content, alias.ETag, alias.Modified = kb.Fingerprint{}, "", ""
			c.save(alias)
			c.record(alias, Result{Fate: kb.FateDuplicate, Reason: "its canonical address is " + v.URL}, false)
		}
	}
	for _, other := range s.copies[v.print.Grids] {
		if other.Content.Whole == v.print.Whole {
			v.end(kb.FateDuplicate, "it is the same as "+other.URL)
			return
		}
		if bits.OnesCount64(other.Content.Prose^v.print.Prose) <= nearBits {
			v.end(kb.FateDuplicate, "it is nearly the same as "+other.URL)
			return
		}
	}
}

// series follows the pages whose addresses have one shape.
type series struct {
	wording uint64
	// run counts the latest pages that said nothing new.
	run int
	// seen counts all its pages, and echoes those that equal the page at the same path with no query.
	seen, echoes int
	// static says that an echo was plainly the same file.
	static bool
}

func (s *series) barren() bool {
	return s != nil && (s.run >= barrenRun || (s.seen >= echoRun || s.static) && s.echoes == s.seen)
}

func (s *source) extendSeries(v *visit) {
	shape := shapeOf(v.URL)
	if shape == "" {
		return
	}
	if s.series[shape] == nil {
		s.series[shape] = &series{}
	}
	latest := s.series[shape]
	latest.seen++
	if path, _, _ := strings.Cut(v.URL, "?"); v.print.Whole != 0 && s.links[path] != nil && s.links[path].Content.Whole == v.print.Whole {
		latest.echoes++
		// A script may give its default page for one query, but not under a file's name and time.
		latest.static = staticFile.MatchString(path) && v.Modified != "" && v.Modified == s.links[path].Modified && !paged.MatchString(v.URL)
	}
	if v.result.Fate == kb.FateDuplicate || v.result.Fate == kb.FateNoText || v.wording != 0 && v.wording == latest.wording {
		latest.run++
	} else {
		latest.wording, latest.run = v.wording, 0
	}
}

var calendarWords = func() map[string]bool {
	words := map[string]bool{"st": true, "nd": true, "rd": true, "th": true}
	for word := range strings.FieldsSeq(`January February March April May June July August September October November December
		Monday Tuesday Wednesday Thursday Friday Saturday Sunday`) {
		words[word], words[word[:3]] = true, true
	}
	return words
}()

// wording hashes a document's words but for numbers and the names of days and months.
func wording(d *corpus.Document) uint64 {
	h := xxhash.New()
	add := func(texts ...string) {
		for _, text := range texts {
			for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
				if len(word) > 9 || !calendarWords[word] {
					_, _ = h.WriteString(word)
				}
			}
		}
	}
	add(d.Title, d.Text)
	for _, l := range d.Lists {
		add(l.Items...)
	}
	for _, t := range d.Tables {
		add(t.Header...)
		for _, row := range t.Rows {
			add(row...)
		}
	}
	for _, f := range d.Fields {
		add(f.Value)
	}
	return h.Sum64()
}
