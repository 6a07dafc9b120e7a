package robots

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestRules(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ name, file, allowed, disallowed string }{
		{"the longest match wins", all + "Allow: /a/\nDisallow: /a/b\nDisallow: /", "/a/c /robots.txt", "/a/b.gif /b"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b", "/a /b", ""},
		{"an empty rule is none", all + "Disallow:", "/", ""},
		{"paths keep their case", "USER-AGENT : *\rDISALLOW : /a # why", "/A", "/a"},
		{"stars and ends", all + "Disallow: /*.gif$\nDisallow: /*?q=*&x\nDisallow: /end$", "/a.gif?1 /?q=1 /ends", "/a.gif.gif /s?q=1&x /end"},
		{"a wildcard counts as its own length", all + "Allow: /page\nDisallow: /*.htm", "/page", "/page.htm"},
		{"escapes", all + "Disallow: /ツ\nDisallow: /%62ar\nDisallow: /x-%2A\nDisallow: /y-%24\nDisallow: /a/b\nDisallow: /q?u=http://z",
			"/x-a /a%2Fb", "/%E3%83%84 /%e3%83%84 /bar /x-* /y-$ /q?u=http%3A%2F%2Fz"},
		{"our groups merge, and replace the general one", all + "Disallow: /\nUser-agent: NELL/2\nDisallow: /a\n\nUser-agent: x\nUser-agent: nell\nDisallow: /b", "/c", "/a /b"},
		{"our group may be empty", all + "Disallow: /\nUser-agent: nell", "/a", ""},
		{"a name is matched whole", "User-agent: nellie\nUser-agent: ne\nUser-agent: nell-x\nDisallow: /", "/a", ""},
		{"a rule in no group", "Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{"other records end no group", all + "Sitemap: /s\nUser-agent: x\nnonsense\nCrawl-delay: x\nDisallow: /a", "", "/a"},
		{"a byte-order mark", "\uFEFF" + all + "Disallow: /a", "", "/a"},
		{"a line cut by the limit", all + "Disallow: /\n#" + strings.Repeat("x", MaxBytes-37) + "\nAllow: /public/only", "", "/private"},
	} {
		rules := Parse([]byte(c.file), "nell")
		for want, paths := range map[bool]string{true: c.allowed, false: c.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Allows(path) != want {
					t.Errorf("%s: %s allowed is not %v", c.name, path, want)
				}
			}
		}
	}
}

func TestCrawlDelay(t *testing.T) {
	for value, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, "-1": 0, "NaN": 0, "1e99": MaxDelay} {
		if got := Parse([]byte("User-agent: x\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: "+value), "nell").Delay; got != want {
			t.Errorf("%s is %s, want %s", value, got, want)
		}
	}
}

func TestPatternsAgreeWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet string) string {
		s := "/"
		for range random.IntN(7) {
			s += string(alphabet[random.IntN(len(alphabet))])
		}
		return s
	}
	for range 5000 {
		pattern, path := draw("ab*")+[]string{"", "$"}[random.IntN(2)], draw("ab")
		matches := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		if Parse([]byte("User-agent: *\nDisallow: "+pattern), "nell").Allows(path) == matches {
			t.Fatalf("%s on %s: a match is %v", pattern, path, matches)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2f$\nCrawl-delay: 1", "/a%2F")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules := Parse([]byte(file), "nell")
		if rules.Allows(path); rules.Delay < 0 || rules.Delay > MaxDelay || !rules.Allows("/robots.txt") {
			t.Errorf("got %+v", rules)
		}
	})
}
