package extract

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// box is a rectangle on a page, whose y grows upwards.
type box struct{ left, top, right, bottom float64 }

// columnRegions returns the parts of a page in reading order, if its runs of text
// stand in two columns but are drawn line by line across both. Otherwise it returns nil.
func columnRegions(runs []box) []box {
	const minLines = 4
	page := box{math.Inf(1), math.Inf(-1), math.Inf(-1), math.Inf(1)}
	for _, r := range runs {
		page = box{min(page.left, r.left), max(page.top, r.top+1), max(page.right, r.right), min(page.bottom, r.bottom-1)}
	}
	width := page.right - page.left
	var across []box
	gutter, fewest := 0.0, len(runs)/5+1
	for percent := 40.0; percent <= 60; percent++ {
		x := page.left + width*percent/100
		if crossing := slices.DeleteFunc(slices.Clone(runs), func(r box) bool { return r.right < x || r.left > x }); len(crossing) < fewest {
			across, gutter, fewest = crossing, x, len(crossing)
		}
	}
	// The cells of a table are narrower than the lines of a column.
	jumps := 0
	for i := 1; i < len(runs); i++ {
		a, b := runs[i-1], runs[i]
		if a.right < gutter && b.left > gutter && min(a.right-a.left, b.right-b.left) > width*0.3 {
			jumps++
		}
	}
	if jumps < minLines {
		return nil
	}
	// A running foot stands apart from the columns, even if under one of them.
	byHeight := slices.SortedFunc(slices.Values(runs), func(a, b box) int { return cmp.Compare(a.bottom, b.bottom) })
	foot := byHeight[0]
	if i := slices.IndexFunc(byHeight, func(r box) bool { return r.bottom > foot.top }); i > 0 && byHeight[i].bottom-foot.top > 2*(foot.top-foot.bottom) {
		across = append(across, foot)
	}
	slices.SortFunc(across, func(a, b box) int { return cmp.Compare(b.top, a.top) })
	var regions []box
	top := page.top
	for _, line := range append(across, box{top: page.bottom, bottom: page.bottom}) {
		if line.top <= top {
			// The margins keep a neighbouring line's letters out of each region.
			regions = append(regions, box{page.left, top, gutter, line.top + 0.1}, box{gutter, top, page.right, line.top + 0.1},
				box{page.left, line.top, page.right, line.bottom})
			top = line.bottom - 0.1
		}
	}
	return regions
}

var (
	digits = regexp.MustCompile(`[0-9]+`)
	// PDFium marks a hyphen at the end of a line with U+0002 or U+FFFE.
	brokenWord = regexp.MustCompile(`(\pL+)(?:[\x02\x{FFFE}\x{AD}]\n?|-\n)(\pL+)(\S*)\s?`)
	ligatures  = strings.NewReplacer("\r\n", "\n", "\u2010", "-", "\u2011", "-", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")
)

// joinPages makes one text of printed pages, without running heads and page
// numbers, and with the words that a line's end broke made whole.
func joinPages(pages []string) string {
	const edge = 2 // lines at the top and the bottom of a page
	lines, uses := make([][]string, len(pages)), map[string]int{}
	atEdge := func(page, i int) (string, bool) {
		if line := lines[page][i]; i < edge || i >= len(lines[page])-edge {
			return digits.ReplaceAllString(strings.TrimSpace(line), "0"), !isSentence(line)
		}
		return "", false
	}
	for p, page := range pages {
		lines[p] = strings.Split(strings.TrimSpace(ligatures.Replace(page)), "\n")
		for i := range lines[p] {
			if key, ok := atEdge(p, i); ok {
				uses[key]++
			}
		}
	}
	var kept []string
	for p := range pages {
		for i, line := range lines[p] {
			if key, ok := atEdge(p, i); !ok || key != "0" && uses[key] < max(2, len(pages)/3) {
				kept = append(kept, strings.TrimSpace(line))
			}
		}
	}
	return mendWords(strings.Join(kept, "\n"))
}

// mendWords joins broken words. The hyphen stays before a capital, and where the
// text spells the compound with one elsewhere.
func mendWords(text string) string {
	compounds := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
		if strings.Contains(word, "-") {
			compounds[strings.ToLower(word)] = true
		}
	}
	return brokenWord.ReplaceAllStringFunc(text, func(broken string) string {
		parts := brokenWord.FindStringSubmatch(broken)
		word := parts[1] + "-" + parts[2]
		if !compounds[strings.ToLower(word)] && (startsLower(parts[2]) || inCapitals(word)) {
			word = parts[1] + parts[2]
		}
		return word + parts[3] + "\n"
	})
}
