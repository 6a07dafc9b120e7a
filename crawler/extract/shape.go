package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bounds on the shapes of text, chosen from real pages.
const (
	maxLabelWords    = 6
	maxItemWords     = 12
	minSentenceWords = 3
	// minRunOnWords is where text is prose even without a full stop.
	minRunOnWords = 25
	minListItems  = 3
)

// wordCount counts the words of text whose white space is already single.
func wordCount(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(s, " ") + strings.Count(s, "\n") + 1
}

// endsSentence reports whether s ends in a full stop or its like.
func endsSentence(s string) bool {
	s = strings.TrimRight(s, `"'”’)]»`)
	return s != "" && strings.IndexByte(".!?", s[len(s)-1]) >= 0
}

// isSentence tells running text from a name, a label or a row of names.
func isSentence(s string) bool {
	words := wordCount(s)
	if words < minSentenceWords {
		return false
	}
	// People leave the full stop off, too.
	for _, verb := range []string{" is ", " are ", " was ", " were ", " has "} {
		if strings.Contains(s, verb) {
			return true
		}
	}
	if !endsSentence(s) && words < minRunOnWords && (s[len(s)-1] != ':' || words <= maxLabelWords) {
		return false
	}
	// "Smith & Sons Co. Ltd." has no word in lower case.
	lower := 0
	for i := 1; i < len(s); i++ {
		if s[i-1] == ' ' && (s[i] >= 'a' && s[i] <= 'z' || s[i] >= 0xCE) {
			lower++
		}
	}
	return lower*5 >= words || lower > 0 && endsSentence(s) && words > maxItemWords
}

// isPassage reports whether a cell or a field's value is prose and not a value.
func isPassage(s string) bool {
	words := wordCount(s)
	return words > maxItemWords && endsSentence(s) && s[len(s)-1] != ')' && !startsLower(s) && isSentence(s) && strings.Count(s, ", ")*3 < words
}

func startsLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

func hasLetter(s string) bool { return strings.IndexFunc(s, unicode.IsLetter) >= 0 }

// inCapitals reports whether s has letters, none of them in lower case.
func inCapitals(s string) bool {
	return strings.IndexFunc(s, unicode.IsLower) < 0 && strings.IndexFunc(s, unicode.IsUpper) >= 0
}

// isLabel reports whether s, without its colon, is short enough to label a value.
func isLabel(s string) bool {
	return len(s) <= 80 && wordCount(s) <= maxLabelWords+2 && hasLetter(s) && !strings.Contains(s, "\n")
}

// cutLabel parts "Capital: Lima" into label and value.
func cutLabel(line string) (label, value string, ok bool) {
	label, value, ok = strings.Cut(line, ":")
	if !ok || value != "" && value[0] != ' ' && value[0] != '\n' || !isLabel(label) {
		return "", line, false
	}
	return strings.TrimSpace(label), strings.TrimSpace(value), true
}

// subLabel names a value that stands under two labels. The inner one leads,
// since it says what the value is: "border countries (Land boundaries)".
func subLabel(outer, inner string) string {
	if at := strings.Index(inner, " ("); at > 0 {
		inner = inner[:at]
	}
	switch {
	case inner == "" || inner == outer || outer != "" && strings.EqualFold(inner, "name"):
		return outer
	case outer == "":
		return inner
	}
	return inner + " (" + outer + ")"
}
