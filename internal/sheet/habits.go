package sheet

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

var (
	// threeDigits has one mark before three digits: 8.848 and 8,848 each mean two things.
	threeDigits  = regexp.MustCompile(`^(\D{0,4}[1-9]\d{0,2})([.,])(\d{3}([^\d.,].*)?)$`)
	decimalComma = regexp.MustCompile(`^\D{0,4}(\d+,\d+|\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,})( \D*)?$`)
	decimalPoint = regexp.MustCompile(`^\D{0,4}(\d+\.\d+|\d{1,3}(,\d{3})+\.\d+|\d{1,3}(,\d{3}){2,})( \D*)?$`)
	// yearLast may have a time of day, which a database's export adds to every date.
	yearLast = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?i: \d\d?:\d\d(?::\d\d)?(?: [ap]m)?)?$`)
)

// Habits are the ways of writing numbers and dates that a table shows.
type Habits struct {
	// semicolons part the cells, as they do where the decimal mark is a comma.
	semicolons                         bool
	comma, point, dayFirst, monthFirst bool
}

// HabitsOf starts from a table's text. Let it Observe every value next.
func HabitsOf(text []byte) Habits {
	head := text[:min(len(text), 4096)]
	return Habits{semicolons: bytes.Count(head, []byte(";")) > bytes.Count(head, []byte("\n"))}
}

func mayBeUnclear(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ContainsAny(value, ".,/-")
}

// Observe learns from a value that can be read in one way only.
func (h *Habits) Observe(value string) {
	if !mayBeUnclear(value) {
		return
	}
	if date := yearLast.FindStringSubmatch(value); date != nil {
		first, _ := strconv.Atoi(date[1])
		second, _ := strconv.Atoi(date[2])
		h.dayFirst, h.monthFirst = h.dayFirst || first > 12, h.monthFirst || second > 12
	} else if !threeDigits.MatchString(value) {
		h.comma, h.point = h.comma || decimalComma.MatchString(value), h.point || decimalPoint.MatchString(value)
	}
}

// Settle respells a number or date that could mean two things, as the rest of its
// table shows, and returns "" for any other value. With no sign of another habit,
// numbers are English. doubt marks a number that not even the table explains.
func (h *Habits) Settle(value string) (respelt string, doubt bool) {
	if !mayBeUnclear(value) {
		return "", false
	}
	switch date, number := yearLast.FindStringSubmatch(value), threeDigits.FindStringSubmatch(value); {
	case date != nil && h.dayFirst && !h.monthFirst:
		return date[3] + "-" + date[2] + "-" + date[1], false
	case date != nil && h.monthFirst && !h.dayFirst:
		return date[3] + "-" + date[1] + "-" + date[2], false
	case number != nil && h.comma && !h.point:
		return number[1] + map[string]string{",": "."}[number[2]] + number[3], false
	default:
		return "", number != nil && (h.comma || h.semicolons && !h.point)
	}
}
