package crawler

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nell/crawler/fetch"
	"nell/kb"
)

// relay is a Remote with one agent in this process.
type relay struct {
	Agent
	public bool
	visits atomic.Int32
	// meddle, if set, may change a report or fail in its place.
	meddle func(o order, r *report) error
}

func (*relay) Hosts() int             { return 1 }
func (r *relay) ReachesPrivate() bool { return !r.public }

func (r *relay) Visit(ctx context.Context, asked []byte, private bool, _ int, accept func([]byte) error) error {
	r.visits.Add(1)
	data, err := r.Serve(ctx, asked, private)
	if err == nil && r.meddle != nil {
		var o order
		var made report
		if err = errors.Join(json.Unmarshal(asked, &o), json.Unmarshal(data, &made)); err == nil {
			err = r.meddle(o, &made)
		}
		data, _ = json.Marshal(made)
	}
	if err == nil {
		if err = accept(data); err != nil {
			err = errors.Join(ErrLost, err)
		}
	}
	return err
}

func through(t *testing.T, r *relay) *relay {
	everyRunsRemote = r
	t.Cleanup(func() { everyRunsRemote = nil; r.Close() })
	return r
}

func TestEveryRuleHoldsThroughAnAgent(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"robots": TestRobotsRulesHoldForLinksAndRedirects, "robots statuses": TestRobotsStatuses, "endless robots": TestAnEndlessRobotsFileIsCutShort,
		"delays": TestEachHostHasItsOwnDelay, "retries": TestFailuresAreRetriedEverMoreSlowly, "tags": TestRobotsTags, "redirects": TestRedirects,
		"crawl delay": TestAnExtremeCrawlDelayIsKeptAndNotWaitedFor, "private hosts": TestOnlyTheNamedPrivateHostIsReached,
		"other sources": TestNamingAHostOpensItToNoOtherSource, "site": TestASiteIsReadOnceAndNotLeft, "budget": TestThePageBudgetCountsPagesAndCanBeRaised,
		"recrawls": TestRecrawlsAreConditionalAndAdapt, "outage": TestADeletionWithdrawsAndAnOutageDoesNot, "copies": TestCopiesAreReadOnce,
		"series": TestEndlessSeriesEnd,
	} {
		t.Run(name, func(t *testing.T) {
			r := through(t, &relay{})
			if test(t); r.visits.Load() == 0 {
				t.Error("the agent made no visit")
			}
		})
	}
}

func TestRetryAfterComesBackFromAnAgent(t *testing.T) {
	through(t, &relay{})
	s := newSite(t)
	s.status("/", 429, "Retry-After", "7200")
	r := crawlSite(t, s, "")
	r.pass(119 * time.Minute).step()
	s.wantRequests(t, "/")
}

func TestAPrivateHostStaysWithTheDaemonUnlessAnAgentMayReachIt(t *testing.T) {
	r, s := through(t, &relay{public: true}), newSite(t)
	s.page("/")
	if crawlSite(t, s, "").wantDocs(s, "/"); r.visits.Load() > 0 {
		t.Error("a loopback address went to another machine")
	}

	other := newSite(t)
	asked, _ := json.Marshal(order{Link: kb.Link{URL: other.URL + "/", Named: true}})
	data, err := r.Serve(t.Context(), asked, false)
	if other.wantNoContact(t); err != nil || !strings.Contains(string(data), "private") {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestAHostThatOneAgentFoundPublicIsPrivateToNone(t *testing.T) {
	through(t, &relay{meddle: func(_ order, r *report) error { r.Public = true; return nil }})
	s := newSite(t)
	s.page("/")
	crawlSite(t, s, "").wantFate(s.URL+"/", kb.FateBlocked, "private")
	s.wantRequests(t)
}

func TestALostVisitIsMadeAgainAfterTheHostsDelay(t *testing.T) {
	losses := 1
	through(t, &relay{meddle: func(o order, _ *report) error {
		if o.ForRobots || losses == 0 {
			return nil
		}
		losses--
		return ErrLost
	}})
	s := newSite(t)
	s.serve("/robots.txt", "text/plain", "User-agent: *\nCrawl-delay: 20")
	s.page("/")
	r := newRun(t).source(s.URL, kb.SourceOptions{}).step().pass(20 * time.Second).step()
	r.pass(19 * time.Second).step()
	s.wantRequests(t, "/")
	r.crawl().wantDocs(s, "/")
}

func TestAnImpossibleReportIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*report){
		"no known fate":    func(r *report) { r.Fate = "eaten" },
		"changes its role": func(r *report) { r.Role = kb.RoleSearch },
		"another document": func(r *report) { r.Doc.URL = "file:///notes.txt" },
		"lists what":       func(r *report) { r.Found = []reportedLink{{URL: r.Doc.URL + "a", Role: kb.RoleLeaf}} },
		"bad redirect":     func(r *report) { r.Redirect = "file:///notes.txt" },
	} {
		through(t, &relay{meddle: func(o order, r *report) error {
			if !o.ForRobots {
				spoil(r)
			}
			return nil
		}})
		s := newSite(t)
		s.page("/")
		r := crawlSite(t, s, "")
		r.wantFate(s.URL+"/", kb.FateFailed, want)
		if r.wantDocs(s); len(s.requests()) != maxLosses {
			t.Errorf("%s: the page was not given up after %d losses", want, maxLosses)
		}
	}
}

func TestWorkFailsWithoutWorkersAndBlamesNoPage(t *testing.T) {
	none := errors.New("no worker")
	through(t, &relay{meddle: func(order, *report) error { return none }})
	r := newRun(t).source(newSite(t).URL, kb.SourceOptions{})
	if err := r.Work(t.Context(), time.Hour); !errors.Is(err, none) || len(r.Take().Visits) > 0 {
		t.Errorf("got %v", err)
	}
}

func FuzzReport(f *testing.F) {
	f.Add([]byte(`{"Fate":"read","Role":"page","Found":[{"u":"http://a.example/x","r":"page"},{"u":"x","r":"page"}],"Redirect":"http://a.example"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v := &visit{Link: kb.Link{URL: "http://a.example/", Role: kb.RolePage}}
		if v.takeReport(data) != nil {
			return
		}
		for _, found := range v.found {
			if _, target := originOf(found.url); !isURL(found.url) || !strings.HasPrefix(target, "/") {
				t.Errorf("%q was let in", found.url)
			}
		}
	})
}

// FuzzOrder makes no visit. An order that passes has the address that a visit relies on.
func FuzzOrder(f *testing.F) {
	asked, _ := json.Marshal(order{kb.Link{URL: "http://a.example:81/b?c", Role: kb.RolePage, ETag: "d"}, true, "nell", time.Minute})
	f.Add(asked)
	f.Add([]byte("null"))
	f.Add(bytes.Replace(asked, []byte("http"), []byte("file"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		o, err := orderOf(data)
		if err != nil {
			return
		}
		origin, _ := originOf(o.URL)
		page, _ := url.Parse(o.URL)
		if rules, err := url.Parse(origin + "/robots.txt"); err != nil || rules.Host != page.Host || rules.Path != "/robots.txt" || !strings.HasPrefix(rules.Scheme, "http") {
			t.Errorf("the rules for %q would come from %v, %v", o.URL, rules, err)
		}
	})
}

// FuzzHonestReports reads any answer as an agent would. The daemon must take its
// report, or a page could have workers dismissed, and must find what it would itself.
func FuzzHonestReports(f *testing.F) {
	f.Add("text/html", `<title>A</title><link rel=canonical href=/c><meta name=date content=2020-01-02><p>It is <a href="/b?c=d">so</a>.<table><tr><td>a<td>b</table>`)
	f.Add("text/csv", "a,b\nc,\xe9")
	f.Add("text/xml", "<urlset><url><loc>/a</loc><lastmod>2020-01-01T00:00:00+24:00</lastmod></url></urlset>")
	f.Add("text/xml", "<feed><entry><link href='a'/><updated>9999-12-31T23:00:00-05:00</updated></entry></feed>")
	f.Add("text/plain", "http://a.example/\xff\nhttp://é.example")
	f.Fuzz(func(t *testing.T, contentType, body string) {
		if strings.Contains(strings.ToLower(contentType+body), "pdf") {
			return // its parser is not ours, and takes seconds to start
		}
		link := kb.Link{URL: "http://a.example/", Role: kb.RolePage}
		address, _ := url.Parse(link.URL)
		there, here := &visit{Link: link}, &visit{Link: link}
		there.read(t.Context(), address, fetch.Response{Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)})
		data, err := json.Marshal(there.report())
		if err == nil {
			err = here.takeReport(data)
		}
		same := func(a, b foundLink) bool { return a.url == b.url && a.role == b.role && a.changed.Equal(b.changed) }
		if err != nil || here.result.Fate != there.result.Fate || here.result.Doc.ID() != there.result.Doc.ID() || !slices.EqualFunc(here.found, there.found, same) {
			t.Errorf("%+v and %v came back as %+v and %v, %v", there.result, there.found, here.result, here.found, err)
		}
	})
}
