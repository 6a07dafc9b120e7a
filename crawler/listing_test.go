package crawler

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nell/crawler/extract"
	"nell/kb"
)

func TestSitemapsLeadToTheirPagesOnly(t *testing.T) {
	s := newSite(t)
	s.serve("/sitemap.xml", "application/xml", `<?xml version="1.0" encoding="ISO-8859-1"?>
		<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><sitemap><loc>`+s.URL+`/part.xml.gz</loc></sitemap></sitemapindex>`)
	part := func(changed string) {
		s.serve("/part.xml.gz", "application/x-gzip", string(gzipped(`<urlset><url><loc>
			`+s.URL+`/a?x=1&y=2 </loc><lastmod>`+changed+`</lastmod></url><url><loc>`+s.URL+`/b</loc></url></urlset>`)))
	}
	part("2029-05-01")
	s.page("/a", "/unlisted")
	s.page("/b")
	r := crawlSite(t, s, "/sitemap.xml")
	s.wantRequests(t, "/sitemap.xml", "/part.xml.gz", "/a?x=1&y=2", "/b")
	r.wantDocs(s, "/a?x=1&y=2", "/b")

	part("2030-01-01T00:30:00+00:00")
	r.pass(2 * time.Hour).restart().crawl()
	s.wantRequests(t, "/sitemap.xml", "/part.xml.gz", "/a?x=1&y=2")
}

func TestFeedsBringNewItemsAndKeepOldOnes(t *testing.T) {
	for _, feed := range []string{
		`<rss version="2.0"><channel><link>SITE/</link><item><link>SITE/ITEM</link></item></channel></rss>`,
		`<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/edit"/><link href="ITEM"/></entry></feed>`,
	} {
		s := newSite(t)
		publish := func(item string) {
			s.page("/" + item)
			s.serve("/feed", "text/xml", strings.NewReplacer("SITE", s.URL, "ITEM", item).Replace(feed))
		}
		publish("old")
		r := crawlSite(t, s, "/feed")
		publish("new")
		r.pass(time.Hour).restart().crawl().wantDocs(s, "/old", "/new")

		s.serve("/feed", "text/html", pageAbout("repairs"))
		r.pass(day).crawl().wantDocs(s, "/old", "/new")
		r.wantProblem("not a sitemap, a feed")
	}
}

func TestAFeedThatNestsWithoutEnd(t *testing.T) {
	s := newSite(t)
	s.serve("/", "text/xml", "<rss><channel>"+strings.Repeat("<a:b>", 10_000))
	crawlSite(t, s, "").wantFate(s.URL+"/", kb.FateTooLarge, "nests")
}

func TestAListOfURLsIsFollowedAsItChanges(t *testing.T) {
	s := newSite(t)
	s.page("/a", "/unlisted")
	s.page("/b")
	s.page("/new")
	s.status("/old", http.StatusMovedPermanently, "Location", "/new")
	path := filepath.Join(t.TempDir(), "urls.txt")
	write := func(text string) {
		check(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "SITE", s.URL)), 0o600))
	}
	write("SITE/a\nSITE/old\nSITE/a#again\noops\n")
	r := newRun(t).source(path, kb.SourceOptions{}).crawl()
	r.wantDocs(s, "/a", "/new")
	r.wantProblem("oops")

	write("SITE/b\nSITE/old\n")
	r.crawl().wantDocs(s, "/b", "/new")
	r.wantProblem("")

	check(t, os.Remove(path))
	r.crawl().wantDocs(s, "/b", "/new")
	r.wantProblem("urls.txt")
}

func TestURLListsAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string]bool{
		"https://a.example/x\nhttps://b.example/":                                          true,
		"\uFEFFMy links\r\n\r\nurl\r\n\"https://a.example/x\",\r\nhttps://b.example/;\r\n": true,
		"# rivers\n- <https://a.example/x>\t# the first\r* www.b.example/ ":                true,
		"1. https://a.example/x\u200e\n2) https://b.example/\n":                            true,
		"'https://a.example/x',\n‘https://b.example/’\n":                                   true,
		"Read https://a.example/x today.\nIt is good.":                                     false,
		"https://a.example/x is a page about rivers\nhttps://b.example/ is another":        false,
		"": false,
	} {
		entries, isList := parseURLList(extract.Input{Body: []byte(text)})
		if isList != want || want && (len(entries) != 2 || entries[0].href != "https://a.example/x" || !strings.HasSuffix(entries[1].href, "b.example/")) {
			t.Errorf("%q gave %v, %v", text, entries, isList)
		}
	}
	if got := bareAddress("https://a.example/Stayin'"); got != "https://a.example/Stayin'" {
		t.Errorf("an address lost its apostrophe: %s", got)
	}
}

func TestATableThatBeginsWithAddressesIsNoList(t *testing.T) {
	const table = "site,country\nhttps://a.example/,Peru\nhttps://b.example/,Chad\n"
	for text, want := range map[string]bool{
		table: false, table + "https://c.example/,\n": false, strings.ReplaceAll(table, ",", "\t"): false, strings.ReplaceAll(table, ",", "|"): false,
		"site\nhttps://a.example/\nhttps://b.example/\n\"https://c.example/Paris,_Texas\"\n": true,
	} {
		path := filepath.Join(t.TempDir(), "sites.csv")
		if check(t, os.WriteFile(path, []byte(text), 0o600)); IsURLList(path) != want {
			t.Errorf("%q is a list: %v", text, !want)
		}
	}
}

func FuzzListing(f *testing.F) {
	f.Add("<urlset><url><loc>http://a.example/</loc><lastmod>2020-01-01</lastmod></url></urlset>")
	f.Add("# a\nhttp://a.example/\n")
	f.Add("<feed><entry><link href='a'/></entry></feed>")
	f.Fuzz(func(t *testing.T, body string) {
		role, entries, _ := parseListing(extract.Input{Body: []byte(body)})
		if role == "" && len(entries) > 0 {
			t.Errorf("entries %v come with no role", entries)
		}
	})
}
