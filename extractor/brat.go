package extractor

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nell/text"
)

// The lines of brat's standoff format that hold entities and relations. Of an
// entity in several pieces ("0 5;16 23"), the first start and last end count.
var (
	bratEntity   = regexp.MustCompile(`^(T\S+)\s+(\S+) +(\d+) +(\d+(?:;\d+ +\d+)*)(?:\s(.*))?$`)
	bratRelation = regexp.MustCompile(`^R\S+\s+(\S+) +([^\s:]+):(\S+) +([^\s:]+):(\S+)`)
	bratOther    = regexp.MustCompile(`^(?:[EAMN]\d+\s|[#*]|$)`)
)

// readBrat reads a text and its annotations. It skips events, attributes, notes
// and the relations of events.
func readBrat(source string, annotations []byte, analyzer *text.Analyzer) (Document, error) {
	var spans []span
	entities, all := map[string]int{}, lines(annotations)
	// Offsets count characters. An editor may since have changed the line ends, or parted accents from their letters.
	source, offsets := bratText(source, all)
	for i, line := range all {
		m := bratEntity.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil {
			continue
		}
		s, ok := bratSpan(m, source, offsets)
		if _, twice := entities[m[1]]; twice {
			return Document{}, fmt.Errorf("line %d: there are two entities %s", i+1, m[1])
		} else if !ok {
			return Document{}, fmt.Errorf("line %d: the text does not have %.60q at characters %s to %s: was it edited after it was labelled?", i+1, m[5], m[3], m[4])
		}
		entities[m[1]], spans = len(spans), append(spans, s)
	}
	d := tokenise(analyzer, source, spans, false)
	for i, line := range all {
		line = strings.TrimSpace(line)
		m := bratRelation.FindStringSubmatch(line)
		if m == nil && !bratEntity.MatchString(line) && !bratOther.MatchString(line) {
			return d, fmt.Errorf("line %d: %.60q is not in brat's format", i+1, line)
		}
		if m == nil || m[3][0] == 'E' || m[5][0] == 'E' {
			continue
		}
		if strings.EqualFold(m[2], "Arg2") {
			m[3], m[5] = m[5], m[3]
		}
		for _, id := range []string{m[3], m[5]} {
			if _, ok := entities[id]; !ok {
				return d, fmt.Errorf("line %d: there is no entity %s", i+1, id)
			}
		}
		d.addFact(Fact{Subject: entities[m[3]], Object: entities[m[5]], Relation: m[1]})
	}
	return d, d.Check()
}

// bratText returns the text with the line ends under which its entities fit, and
// where each character starts.
func bratText(source string, annotations []string) (string, []int) {
	unix := strings.Join(lines([]byte(source)), "\n")
	var offsets []int
	// The space stands for a byte order mark, which decoding drops and an annotation tool may have counted.
	for _, source = range []string{source, strings.ReplaceAll(unix, "\n", "\r\n"), " " + source, norm.NFC.String(unix), unix} {
		offsets = offsets[:0]
		for i := range source + " " {
			offsets = append(offsets, i)
		}
		misfits := slices.ContainsFunc(annotations, func(line string) bool {
			m := bratEntity.FindStringSubmatch(strings.TrimSpace(line))
			if m == nil {
				return false
			}
			_, ok := bratSpan(m, source, offsets)
			return !ok
		})
		if !misfits {
			break
		}
	}
	return source, offsets
}

// bratSpan returns an entity's place, and whether the text there is what it quotes.
func bratSpan(m []string, source string, offsets []int) (s span, ok bool) {
	var pieces []string
	for piece := range strings.SplitSeq(m[3]+" "+m[4], ";") {
		edges := strings.Fields(piece)
		start, _ := strconv.Atoi(edges[0]) // digits; too many give the largest number
		end, _ := strconv.Atoi(edges[1])
		if start >= end || end >= len(offsets) {
			return s, false
		}
		if pieces == nil {
			s = span{offsets[start], offsets[end], m[2]}
		}
		s.start, s.end = min(s.start, offsets[start]), max(s.end, offsets[end])
		pieces = append(pieces, source[offsets[start]:offsets[end]])
	}
	return s, m[5] == "" || text.Fold(strings.Join(pieces, " ")) == text.Fold(m[5])
}
