// Package robots reads robots.txt as RFC 9309 defines it, and its common
// extension Crawl-delay.
package robots

import (
	"strconv"
	"strings"
	"time"
)

const (
	// MaxBytes is how much of the file counts: the least that the RFC allows.
	MaxBytes = 500 << 10
	// MaxDelay is the longest Crawl-delay that is taken at its word.
	MaxDelay = 24 * time.Hour
)

// Rules are what one robots.txt asks of one crawler. The zero value allows everything.
type Rules struct {
	Delay time.Duration
	rules []rule
}

type rule struct {
	allow bool
	// parts are what stands between the pattern's stars.
	parts    []string
	anchored bool
	length   int
}

// Parse returns the rules of all groups that name the product token, or else of those for "*".
func Parse(file []byte, token string) Rules {
	text := string(file)
	if len(text) > MaxBytes {
		// Half a line could allow more than the whole.
		text = text[:strings.LastIndexAny(text[:MaxBytes], "\r\n")+1]
	}
	var own, general Rules
	var named, forOwn, forAll, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, ok := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch {
		case !ok:
		case key == "user-agent":
			if inRules {
				forOwn, forAll, inRules = false, false, false
			}
			version := strings.TrimLeft(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz_-")
			forOwn = forOwn || strings.TrimSuffix(strings.ToLower(value), version) == token
			forAll, named = forAll || value == "*", named || forOwn
		case key == "allow" || key == "disallow" || key == "crawl-delay":
			// Only a rule ends a run of user-agent lines (section 2.2.4).
			if inRules = inRules || key != "crawl-delay"; forOwn {
				own.add(key, value)
			}
			if forAll {
				general.add(key, value)
			}
		}
	}
	if named {
		return own
	}
	return general
}

func (r *Rules) add(key, value string) {
	if key == "crawl-delay" {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = max(r.Delay, time.Duration(min(seconds, MaxDelay.Seconds())*float64(time.Second)))
		}
		return
	}
	if value == "" {
		return
	}
	pattern, anchored := strings.CutSuffix(value, "$")
	added := rule{allow: key == "allow", parts: strings.Split(pattern, "*"), anchored: anchored, length: len(value) - len(pattern) - 1}
	inQuery := false
	for i, part := range added.parts {
		added.parts[i], inQuery = decode(part, inQuery)
		added.length += len(added.parts[i]) + 1
	}
	r.rules = append(r.rules, added)
}

// Allows reports whether a path, with its query, may be fetched. The longest
// matching pattern decides, and Allow wins a tie.
func (r Rules) Allows(target string) bool {
	target, _ = decode(target, false)
	allowed, longest := true, -1
	for _, rule := range r.rules {
		if (rule.length > longest || rule.length == longest && rule.allow) && rule.matches(target) {
			allowed, longest = rule.allow, rule.length
		}
	}
	return allowed || target == "/robots.txt"
}

func (r rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.parts[0])
	for i := 1; ok && i < len(r.parts); i++ {
		if r.anchored && i == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, ok = strings.Cut(rest, r.parts[i])
	}
	return ok && (!r.anchored || rest == "")
}

// decode decodes percent-escapes, so that two spellings of a path compare
// equal. An escaped delimiter is not that delimiter, and stays escaped.
func decode(s string, inQuery bool) (_ string, endsInQuery bool) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		inQuery = inQuery || c == '?'
		if c == '%' && i+2 < len(s) {
			if code, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				if c, i = byte(code), i+2; c == '%' || !inQuery && (c == '/' || c == '?') {
					b.WriteString(strings.ToUpper(s[i-2 : i+1]))
					continue
				}
			}
		}
		b.WriteByte(c)
	}
	return b.String(), inQuery
}
