package crawler

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/kb"
	"nell/text"
)

// parseURLList reads one address a line, and reports whether most lines are one.
// Comments, and a title or header above the first address, are left out.
func parseURLList(in extract.Input) (entries []listed, isList bool) {
	body, err := in.Decoded()
	if err != nil {
		return nil, false
	}
	addresses, others := 0, 0
	for line := range strings.FieldsFuncSeq(string(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bareAddress(line); line == "" || line[0] == '#' {
			continue
		}
		// A row of a table may begin with an address too.
		if isURL(line) && strings.Count(line, " ") < 2 && !strings.Contains(line, `","`) {
			addresses++
		} else if others++; others > addresses+3 {
			return entries, false
		} else if addresses == 0 {
			continue
		}
		entries = append(entries, listed{href: line, role: kb.RoleLeaf})
	}
	return entries, addresses > 0 && addresses >= others
}

// addressOpening is what people type before an address: a number, a bullet, a quotation mark.
var addressOpening = regexp.MustCompile(`^(\d+[.)] )?[-*•"'“‘<,; ]*`)

// bareAddress returns a line without the marks round its address, and without a comment after it.
func bareAddress(line string) string {
	line, _, _ = strings.Cut(strings.Join(strings.Fields(text.Visible(line)), " "), " #")
	opening, closing := addressOpening.FindString(line), `"”>,; `
	if strings.ContainsAny(opening, "'‘") { // otherwise, it is the address's own
		closing += "'’"
	}
	if line = strings.TrimRight(line[len(opening):], closing); strings.HasPrefix(strings.ToLower(line), "www.") {
		return "https://" + line
	}
	return line
}

// IsURLList reports whether the file at path is a list of addresses to fetch.
func IsURLList(path string) bool {
	if !slices.Contains([]string{"", ".txt", ".urls", ".list", ".lst", ".csv"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	entries, isList, _ := readURLList(path) // a file that cannot be read is reported as a file
	if !isList || !strings.EqualFold(filepath.Ext(path), ".csv") {
		return isList
	}
	// Most rows of a table have further cells.
	alone := slices.DeleteFunc(slices.Clone(entries), func(e listed) bool { return strings.ContainsAny(e.href, ",;| ") })
	return 2*len(alone) > len(entries)
}

func readURLList(path string) (entries []listed, isList bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	body, err := bounded.Read(file, extract.MaxBytes)
	if err != nil {
		return nil, false, err
	}
	entries, isList = parseURLList(extract.Input{Body: body})
	return entries, isList, nil
}

// listVersion changes when a source's list of URLs does.
func listVersion(s kb.Source) string {
	if s.Kind == kb.SourceList {
		if info, err := os.Stat(s.Location); err == nil {
			return fmt.Sprint(info.Size(), info.ModTime())
		}
	}
	return ""
}

// readList makes the frontier match a file of URLs. A file that cannot be read withdraws nothing.
func (c *Crawler) readList(s *source) {
	entries, isList, err := readURLList(s.Location)
	if err == nil && !isList {
		err = fmt.Errorf("%s no longer holds one URL a line", s.Location)
	}
	if err != nil {
		s.problem = err.Error()
		return
	}
	wanted := map[string]bool{}
	var bad []string
	for _, e := range entries {
		address, _, err := Locate(e.href)
		if err != nil || !isURL(address) {
			bad = append(bad, fmt.Sprintf("%.80q", e.href[strings.LastIndexByte(e.href, '@')+1:]))
			continue
		}
		found := kb.Link{URL: address, Role: kb.RoleLeaf, Depth: 1, Named: true}
		if wanted[address] = true; s.links[address] == nil && s.covers(found) {
			c.add(s, found)
		}
	}
	if len(bad) > 0 {
		s.problem = fmt.Sprintf("%d of its lines cannot be fetched, such as %s", len(bad), bad[0])
	}
	// An address that a listed one redirects to stays with it.
	for range maxRedirects {
		for _, l := range s.links {
			wanted[l.URL] = wanted[l.URL] || wanted[l.Referrer]
		}
	}
	for _, l := range s.links {
		if !wanted[l.URL] {
			c.forget(l)
		}
	}
}
