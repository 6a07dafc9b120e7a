package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

var months = func() map[string]int {
	m := map[string]int{"sept": 9}
	for n := time.January; n <= time.December; n++ {
		name := strings.ToLower(n.String())
		m[name], m[name[:3]] = int(n), int(n)
	}
	return m
}()

// ParseDate returns a date as "1959-10-05", "1994-05" or "1633", as precise as
// it was written. It refuses a date that does not exist, one without a year of
// the common era in full, and one that reads both ways, such as 01/02/2024.
func ParseDate(s string) (canonical string, ok bool) {
	if len(s) > maxValueBytes {
		return "", false
	}
	s = strings.TrimFunc(normalise(s), isSpace)
	if date, ok := parseNumericDate(s); ok {
		return date, true
	}
	fields := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return isSpace(r) || strings.ContainsRune(",./-", r) })
	fields = slices.DeleteFunc(fields, isDateFiller)
	m := 0
	if i := slices.IndexFunc(fields, func(f string) bool { return months[f] != 0 }); i >= 0 {
		m = months[fields[i]]
		fields = slices.Delete(fields, i, i+1)
	}
	switch {
	case len(fields) == 1 && (m != 0 || strings.IndexAny(s, "-.") != 0):
		return formatDate(fields[0], m, 0)
	case len(fields) == 2 && m != 0:
		for i, field := range fields {
			if d, ok := parseDay(field); ok {
				return formatDate(fields[1-i], m, d)
			}
		}
	}
	return "", false
}

func isDateFiller(word string) bool {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if strings.EqualFold(word, d.String()) || strings.EqualFold(word, d.String()[:3]) {
			return true
		}
	}
	return word == "of" || word == "the" || word == "ad" || word == "ce"
}

// parseNumericDate reads a day or a month that is written in digits.
func parseNumericDate(s string) (string, bool) {
	// A time of day may follow an ISO date.
	if len(s) > 15 && (s[10] == 'T' || s[10] == ' ') && s[13] == ':' {
		s = s[:10]
	}
	i := strings.IndexAny(s, "-/.")
	if i < 0 {
		return "", false
	}
	parts := strings.Split(s, s[i:i+1])
	yearFirst := len(parts[0]) == 4
	if !yearFirst {
		slices.Reverse(parts)
	}
	if len(parts) > 3 || len(parts[0]) != 4 {
		return "", false
	}
	var values [2]int
	for j, part := range parts[1:] {
		n, ok := parseDay(part)
		if !ok || !allDigits(part) {
			return "", false
		}
		values[j] = n
	}
	m, d := values[0], values[1]
	switch {
	case d == 0 && s[i] == '.': // a decimal
		return "", false
	case d == 0 || yearFirst:
	case m > 12:
		m, d = d, m
	case d <= 12 && d != m:
		return "", false
	}
	return formatDate(parts[0], m, d)
}

// parseDay reads "5", "05" or "5th".
func parseDay(s string) (int, bool) {
	if end := suffix(s, 2); end == "st" || end == "nd" || end == "rd" || end == "th" {
		s = s[:len(s)-2]
	}
	if len(s) > 2 || !allDigits(s) {
		return 0, false
	}
	n, _ := strconv.Atoi(s)
	return n, n >= 1 && n <= 31
}

// formatDate takes 0 for a month or day that was not given.
func formatDate(yearDigits string, m, d int) (string, bool) {
	y, _ := strconv.Atoi(yearDigits)
	if len(yearDigits) < 3 || len(yearDigits) > 4 || !allDigits(yearDigits) || y == 0 || m > 12 {
		return "", false
	}
	switch {
	case m == 0:
		return fmt.Sprintf("%04d", y), true
	case d == 0:
		return fmt.Sprintf("%04d-%02d", y, m), true
	}
	date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if date.Day() != d {
		return "", false
	}
	return date.Format(time.DateOnly), true
}

// isYear holds for the numbers that, standing alone, are more often years than counts.
func isYear(s string) bool { return len(s) == 4 && allDigits(s) && s >= "1000" && s < "2100" }

// CompareDates orders two dates as ParseDate spells them, at the precision of the
// vaguer: 1990 is neither before nor after 1990-10-03.
func CompareDates(a, b string) int {
	n := min(len(a), len(b))
	return strings.Compare(a[:n], b[:n])
}

// IsCalendarName reports whether a name is that of a month or a day of the week.
func IsCalendarName(name string) bool { return calendarNames[name] }

var calendarNames = func() map[string]bool {
	names := map[string]bool{}
	for i := range 12 {
		names[time.Month(i+1).String()], names[time.Weekday(i%7).String()] = true, true
	}
	return names
}()
