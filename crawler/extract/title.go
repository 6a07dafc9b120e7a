package extract

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

var (
	titleSeparator = regexp.MustCompile(` (\||-|–|—|::|»|·|•) | ?:: ?`)
	fileEndings    = regexp.MustCompile(`(?i)(\.([sx]?html?|php|aspx?|jsp|te?xt|md|markdown|[ct]sv|pdf|docx|gz|zstd?))+$`)
)

// pageTitle returns what a page is about, without the name of its site.
func pageTitle(title, address string, blocks []block) string {
	var headings, tops []string
	for i := range blocks {
		if b := &blocks[i]; b.text != "" && headingLevel(b.node) > 0 {
			if headings = append(headings, oneLine(b.text)); headingLevel(b.node) == 1 {
				tops = append(tops, oneLine(b.text))
			}
		}
	}
	if subject := sharedPart(headings); subject != "" {
		return recased(subject, blocks)
	}
	parts := titleSeparator.Split(title, -1)
	if u, err := url.Parse(address); err == nil && len(parts) > 1 {
		if first := strings.ToLower(strings.ReplaceAll(parts[0], " ", "")); len(first) > 2 && strings.Contains(u.Host, first) {
			parts = parts[1:]
		}
	}
	best := parts[0]
	for _, top := range tops {
		// The heading is the title without its trimmings, or more than its first part.
		if title == "" || strings.HasPrefix(strings.ToLower(title), strings.ToLower(top)) && (len(top) > len(best) || strings.HasPrefix(best, top)) {
			best = top
			break
		}
	}
	if best == "" {
		return titleFromURL(address)
	}
	return recased(best, blocks)
}

// sharedPart returns the subject that headings repeat: "Peru" for "Geography –
// Peru", "Economy – Peru" and "People – Peru".
func sharedPart(headings []string) string {
	uses, best := map[string]int{}, ""
	seen := map[string]bool{}
	for _, h := range headings {
		if parts := titleSeparator.Split(h, -1); len(parts) == 2 && !seen[h] {
			seen[h] = true
			for _, part := range parts {
				if uses[part]++; uses[part] > uses[best] {
					best = part
				}
			}
		}
	}
	if uses[best] < 3 || uses[best]*3 < len(seen)*2 || uses[best]*8 < len(headings) {
		return ""
	}
	return best
}

// recased returns a title in capitals as the page spells it elsewhere.
func recased(title string, blocks []block) string {
	if !inCapitals(title) {
		return title
	}
	for i := range blocks {
		if text := blocks[i].text; len(text) == len(title) && text != title && strings.EqualFold(text, title) {
			return text
		}
	}
	return titleCase(title)
}

// titleCase recases a heading in capitals, unless it may be an acronym.
func titleCase(s string) string {
	if !inCapitals(s) || len(s) <= 4 {
		return s
	}
	words := strings.Split(cases.Title(language.English).String(s), " ")
	for i, word := range words[1:] {
		if word == "Of" || word == "And" || word == "The" || word == "In" {
			words[i+1] = strings.ToLower(word)
		}
	}
	return strings.Join(words, " ")
}

// titleFromURL returns the last part of an address, as words.
func titleFromURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	name := path.Base("/" + u.Path + u.Opaque)
	name = fileEndings.ReplaceAllString(name, "")
	if name == "/" || name == "index" {
		return ""
	}
	return oneLine(strings.ReplaceAll(name, "_", " "))
}
