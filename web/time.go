package web

import (
	"html/template"
	"strings"

	"nell/kb"
)

// AsOf is embedded by the requests for beliefs that take a date.
type AsOf struct {
	At string `query:"at" maxLength:"100" doc:"A date such as 1985, or all for past and present alike. By default, what holds now."`
}

// pastVerb turns "has capital" into "had capital", and "plays in" into "used to play in".
func pastVerb(verb string) string {
	first, _, _ := strings.Cut(verb, " ")
	switch rest := strings.TrimPrefix(verb, first); {
	case first == "is":
		return "was" + rest
	case first == "has":
		return "had" + rest
	case first == "was" || !strings.HasSuffix(first, "s"):
		return verb
	case strings.HasSuffix(first, "ies"):
		return "used to " + strings.TrimSuffix(first, "ies") + "y" + rest
	case strings.HasSuffix(first, "ches") || strings.HasSuffix(first, "shes") || strings.HasSuffix(first, "sses"):
		return "used to " + strings.TrimSuffix(first, "es") + rest
	default:
		return "used to " + strings.TrimSuffix(first, "s") + rest
	}
}

// heldMarkup follows a sentence, and is empty if nothing is known of its time.
func heldMarkup(held kb.Interval) template.HTML {
	switch {
	case held.Past:
		return template.HTML(` <span class="tag warn">` + escape(held.String()) + `</span>`)
	case held != kb.Interval{}:
		return template.HTML(` <span class="tag">` + escape(held.String()) + `</span>`)
	}
	return ""
}
