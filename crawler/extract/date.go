package extract

import (
	"regexp"
	"strings"
	"time"

	"nell/text"
)

// ParseDate returns the day that s names, or the zero time if it names none or,
// like 03/04/2020, two.
func ParseDate(s string) time.Time {
	s = strings.TrimSpace(s)
	if day, err := time.Parse(time.DateOnly, strings.ReplaceAll(s[:min(len(s), 10)], "/", "-")); err == nil {
		return day
	}
	canonical, _ := text.ParseDate(timeOfDay.ReplaceAllString(s, "$year"))
	day, _ := time.Parse(time.DateOnly, canonical)
	return day
}

// timeOfDay takes in the zone too. The year may follow, as in "Tue Mar 24 09:05:00 UTC 2020".
var timeOfDay = regexp.MustCompile(`,? (at )?\d\d?:\d\d.*?(?P<year> \d{4})?$`)
