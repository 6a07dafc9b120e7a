package text

import (
	"regexp"
	"strings"
	"unicode"
)

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Uncoloured returns s with a space for each of a terminal's colour codes.
func Uncoloured(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return colourCode.ReplaceAllString(s, " ")
}

// IsUnseen reports whether r only tells where lines may break or which way they
// run, or is a byte order mark. Text that is copied from a page often has one.
func IsUnseen(r rune) bool {
	return r == '\u00AD' || r == '\u200B' || r == '\u200E' || r == '\u200F' || r >= '\u202A' && r <= '\u202E' || r == '\u2060' || r == '\uFEFF'
}

// Visible returns s without unseen characters, and with spaces for control characters and colour codes.
func Visible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case IsUnseen(r):
			return -1
		}
		return r
	}, Uncoloured(s))
}
