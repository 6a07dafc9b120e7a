package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
)

// functions are what templates can call.
func (s *server) functions() template.FuncMap {
	return template.FuncMap{
		"sentence": s.sentence, "datedSentence": s.datedSentence, "held": heldMarkup, "value": valueMarkup, "score": scoreMarkup, "bar": barMarkup, "quote": quoteMarkup,
		"words": words, "capital": capital, "join": strings.Join, "comma": comma, "count": count,
		"percent": func(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) },
		"ago":     humanize.Time, "stamp": func(t time.Time) string { return t.UTC().Format("2 Jan 2006 15:04 UTC") },
		"url":       func(path string, pairs ...any) string { return address(path, url.Values{}, pairs) },
		"entityURL": entityURL, "predicateURL": predicateURL, "whyURL": whyURL, "webURL": webURL, "quoteURL": quoteURL, "origin": origin,
		"line": s.line, "ruleWords": s.daemon.RuleWords, "match": matchMarkup, "claim": claimAttribute,
		"colour": colour, "tone": tone, "viewName": viewName, "progress": progress, "remark": remark,
		"first":   func(n int, names []string) []string { return names[:min(n, len(names))] },
		"article": ontology.Article, "firstQuote": firstQuote,
		"list": func(items ...any) []any { return items },
	}
}

// words writes a predicate's name as prose.
func words(name string) string { return strings.ReplaceAll(name, "_", " ") }

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

func comma(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string { return comma(n) + " " + english.PluralWord(n, noun, "") }

// remark words a witness that has only a pattern, with the fact's names in it.
func remark(f kb.Fact, pattern string) string {
	return strings.NewReplacer(ontology.Arg1, f.Subject.Name, ontology.Arg2, f.Object.Name, " , ", ", ").Replace(pattern)
}

// progress follows the name of an activity's stage.
func progress(a daemon.Activity) string {
	switch {
	case a.Total > 0 && a.Unit == "bytes":
		return ": " + humanize.Bytes(uint64(a.Done)) + " of " + humanize.Bytes(uint64(a.Total))
	case a.Total > 0:
		return fmt.Sprintf(": %s of %s %s", humanize.Comma(a.Done), humanize.Comma(a.Total), a.Unit)
	case a.Done > 0:
		return fmt.Sprintf(": %s %s", humanize.Comma(a.Done), a.Unit)
	}
	return ""
}

// colours is the number of classes c0, c1... in the style sheet.
const colours = 6

func colour(index int) string { return fmt.Sprint("c", index%colours) }

// tone is the class for a predicate's state or an item's fate.
func tone(word any) string {
	switch fmt.Sprint(word) {
	case "growing", "complete", string(kb.FateRead):
		return "good"
	case "starved", string(kb.FateBlocked), string(kb.FateTooLarge), string(kb.FateNoText):
		return "warn"
	case "drifting", string(kb.FateFailed):
		return "bad"
	}
	return ""
}

// viewName says what a view looks at. Another extractor goes by its own name.
func viewName(view string) string {
	if name, ok := daemon.ViewTitles[view]; ok {
		return name
	}
	return capital(words(view))
}
