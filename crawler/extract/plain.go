package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nell/corpus"
	"nell/internal/records"
)

// Text is taken to be wrapped if its lines are between these widths.
const (
	minWrapWidth = 30
	maxWrapWidth = 132
)

// Text reads a plain text file. A heading on its first line is its title.
func Text(in Input) (corpus.Document, error) {
	body, err := in.Decoded()
	if err != nil {
		return corpus.Document{}, err
	}
	return readPlain(in.URL, string(body))
}

func readPlain(url, text string) (corpus.Document, error) {
	if err := checkLines(text); err != nil {
		return corpus.Document{}, err
	}
	d, title := composeLines(unwrap(text))
	if d.URL, d.Title = url, title; title == "" {
		d.Title = titleFromURL(url)
	}
	return checked(d, "")
}

// Record reads a document that came with its address and title, and plain text.
func Record(url, title, text string) (corpus.Document, error) {
	if err := checkLines(text); err != nil {
		return corpus.Document{}, err
	}
	d, heading := composeLines(unwrap(text))
	if d.URL, d.Title = url, oneLine(title); d.Title == "" {
		d.Title = heading
	}
	return checked(d, "")
}

// unwrap returns the paragraphs, headings and items of plain text, one a string.
// Lines that were broken to fit a width are joined again.
func unwrap(text string) (paragraphs []string) {
	if strings.Contains(text, "\r") {
		text = string(records.UnixLines([]byte(text)))
	}
	var lines []string
	var buffer textBuffer
	for line := range strings.SplitSeq(text, "\n") {
		buffer.bytes = buffer.bytes[:0]
		if buffer.write(line); string(buffer.bytes) != line {
			line = string(buffer.bytes)
		}
		if len(line) >= 3 && strings.Trim(line, "=-_*~ ") == "" {
			line = ""
		}
		lines = append(lines, line)
	}
	for len(lines) > 0 {
		end := slices.Index(lines, "")
		if end < 0 {
			end = len(lines)
		}
		width := wrapWidth(lines[:end])
		for start, i := 0, 1; i <= end; i++ {
			if i == end || !continues(lines[i-1], lines[i], width) {
				paragraphs, start = append(paragraphs, joinLines(lines[start:i])), i
			}
		}
		lines = lines[min(end+1, len(lines)):]
	}
	return paragraphs
}

// wrapWidth returns the width to which a run of lines may have been wrapped, or 0
// if they are whole paragraphs or a list of names. It is not quite the longest
// line, which may be a title that spans columns.
func wrapWidth(lines []string) int {
	if len(lines) < 2 || len(lines[0]) > 2*maxWrapWidth || len(lines[1]) > 2*maxWrapWidth {
		return 0
	}
	widths, prose := make([]int, len(lines)), false
	for i, line := range lines {
		widths[i] = utf8.RuneCountInString(line)
		prose = prose || endsSentence(line) && (isSentence(line) || i > 0 && isSentence(lines[i-1]+" "+line))
	}
	slices.Sort(widths)
	if width := widths[len(widths)*3/4]; prose && width >= minWrapWidth && width <= maxWrapWidth {
		return width
	}
	return 0
}

// continues reports whether next goes on where line was broken.
func continues(line, next string, width int) bool {
	if wordCount(line) < 3 || inCapitals(line) && !inCapitals(next) {
		return false
	}
	if isBulleted(next) && (next[0] > '9' || next[0] < '0' || endsSentence(line) || len(line) < width*2/3) {
		return false
	}
	last := line[strings.LastIndexByte(line, ' ')+1:]
	if width > 0 && (functionWords[last] > 0 || last == "in" || last == "a") || len(line) >= minWrapWidth && startsLower(next) && !endsSentence(line) {
		return true
	}
	word, _, _ := strings.Cut(next, " ")
	return width > 0 && len(line)+1+len(word) > width*4/5
}

func joinLines(lines []string) string {
	if len(lines) == 1 {
		return lines[0]
	}
	var b strings.Builder
	for i, line := range lines {
		// A line that ends in a hyphen was broken inside a compound.
		if before := lines[max(0, i-1)]; i > 0 && (!strings.HasSuffix(before, "-") || strings.HasSuffix(before, " -") || strings.HasSuffix(before, "--")) {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// cutBullet removes the bullet or number that begins an item.
func cutBullet(line string) (string, bool) {
	mark, rest, ok := strings.Cut(line[:min(len(line), 5)], " ")
	number := strings.TrimRight(mark, ".)")
	if ok && (strings.Trim(mark, "-*+•·–▪◦") == "" && utf8.RuneCountInString(mark) == 1 || number != mark && number != "" && strings.Trim(number, "0123456789") == "") {
		return rest + line[min(len(line), 5):], true
	}
	return line, false
}

// composeLines sorts unwrapped lines into prose and lists, and returns the
// heading that they begin with, if any.
func composeLines(lines []string) (d corpus.Document, title string) {
	var prose []string
	heading := ""
	for i := 0; i < len(lines); {
		var items []string
		for _, line := range lines[i:] {
			item, bulleted := cutBullet(line)
			if !isItem(item) || !bulleted && (strings.HasSuffix(item, ":") || len(items) > 0 && isBulleted(lines[i])) {
				break
			}
			if len(items) == 1 && (bulleted && !isBulleted(lines[i]) || inCapitals(items[0]) && !inCapitals(item) && len(items[0]) > 4) {
				break
			}
			items = append(items, item)
		}
		if len(items) >= minListItems {
			addList(&d, corpus.List{Heading: heading, Path: "line", Items: items})
			i += len(items)
			continue
		}
		line, _ := cutBullet(lines[i])
		if heading = ""; isItem(line) && (wordCount(line) <= maxLabelWords || inCapitals(line)) {
			if heading = titleCase(strings.TrimRight(line, ": ")); i == 0 {
				title = heading
			}
		} else {
			prose = append(prose, line)
		}
		i++
	}
	d.Text = strings.Join(prose, "\n")
	return d, title
}

func isBulleted(line string) bool {
	_, bulleted := cutBullet(line)
	return bulleted
}

// isItem reports whether a line of plain text is a name or a heading.
func isItem(line string) bool {
	return len(line) <= 120 && wordCount(line) <= maxItemWords && !isSentence(line)
}
