package crawler

import (
	"net/url"
	"regexp"
	"strings"

	"nell/kb"
)

// Filter applies a source's include and exclude patterns. In a pattern "*" stands
// for any text, and a final "$" for the end. It may match anywhere in a path or URL.
type Filter struct{ include, exclude *regexp.Regexp }

// NewFilter compiles the patterns.
func NewFilter(options kb.SourceOptions) Filter {
	return Filter{compilePatterns(options.Include), compilePatterns(options.Exclude)}
}

func compilePatterns(patterns []string) *regexp.Regexp {
	var alternatives []string
	for _, pattern := range patterns {
		pattern, anchored := strings.CutSuffix(strings.ToValidUTF8(pattern, "*"), "$")
		expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		if anchored {
			expression += "$"
		}
		if pattern != "" {
			alternatives = append(alternatives, expression)
		}
	}
	if alternatives == nil {
		return nil
	}
	return regexp.MustCompile(strings.Join(alternatives, "|"))
}

// Allows reports whether a path or URL is wanted.
func (f Filter) Allows(name string) bool {
	matches := func(pattern *regexp.Regexp) bool {
		plain, _ := url.PathUnescape(name) // a name that is not escaped gives ""
		return pattern.MatchString(name) || plain != "" && plain != name && pattern.MatchString(plain)
	}
	return (f.include == nil || matches(f.include)) && (f.exclude == nil || !matches(f.exclude))
}
