package web

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/chromedp"
	keys "github.com/chromedp/chromedp/kb"

	"nell/internal/fiction"
	"nell/kb"
)

// tab is a browser's, signed in to a site of its own.
type tab struct {
	*site
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 || testing.Short() {
		t.Skip("needs chromium on the PATH")
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(names[found]), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopProgram := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	t.Cleanup(func() { stopBrowser(); stopProgram() })
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return ctx
}

func newTab(t *testing.T, browser context.Context) tab {
	ctx, cancel := context.WithTimeout(browser, time.Minute) // only turns a hang into a failure
	t.Cleanup(cancel)
	b := tab{newSite(t), ctx}
	b.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(b.access.Link()))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) open(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.URL + path)) }

// act waits until the page has loaded its scripts and shows a usable element,
// then runs a script on it as "it". Finding and acting are one step in the page,
// because a navigation or a redraw between the two would lose the element.
func (b tab) act(selector, script string) {
	b.t.Helper()
	step := chromedp.Evaluate[bool](fmt.Sprintf(`new Promise(requestAnimationFrame).then(() => {
		const it = document.querySelector(%q);
		if (document.readyState !== "complete" || !it?.checkVisibility() || it.disabled) return false;
		%s;
		return true;
	})`, selector, script), chromedp.EvalAwaitPromise)
	for {
		done, err := chromedp.Run(b.ctx, step)
		if done {
			return
		}
		if b.ctx.Err() != nil {
			b.t.Fatalf("%s never became usable: %v", selector, err)
		}
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.act(selector, `it.focus(); it.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}))`)
}

func (b tab) press(text string) { b.t.Helper(); b.act("body", ""); b.do(chromedp.KeyEvent(text)) }

// write types at the end of a field.
func (b tab) write(selector, text string) {
	b.t.Helper()
	b.act(selector, `it.focus(); if (it.selectionStart !== null) it.selectionStart = it.value.length`)
	b.do(chromedp.KeyEvent(text))
}

func (b tab) fill(name, text string) { b.t.Helper(); b.write("main [name="+name+"]", text) }

func (b tab) text(selector string) string {
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector)))
	return strings.Join(strings.Fields(text), " ") // empty while the page is changing
}

// see waits until an element shows a text.
func (b tab) see(selector, want string) {
	b.t.Helper()
	for got := ""; !strings.Contains(got, want); time.Sleep(10 * time.Millisecond) {
		if b.ctx.Err() != nil {
			b.t.Fatalf("%s shows %q, want %q", selector, got, want)
		}
		got = cmp.Or(b.text(selector), got)
	}
}

func TestInABrowser(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(tab){
		"search by keyboard": searchByKeyboard, "review by keyboard": reviewByKeyboard, "audit": labelTheSample,
		"reject and undo": rejectAndUndo, "bulk verdicts": judgeInBulk, "first steps": addSourceAndCategory, "on a phone": fitAPhone,
		"import": importAFile,
	} {
		t.Run(name, func(t *testing.T) { test(newTab(t, browser)) })
	}
}

func searchByKeyboard(b tab) {
	b.press("/img")
	b.see("#matches", hostile)
	b.press(strings.Repeat(keys.Backspace, 3) + "ORLEA")
	b.see("#matches", "Orléans")
	b.press(keys.ArrowDown + keys.Enter)
	b.see("h1", "Orléans")
	b.open(entityURL("Lyon"))
	b.click(`.graph a[href="/entity?name=Olympique"] text`)
	b.see("h1", "Olympique")
}

func reviewByKeyboard(b tab) {
	const question = ".card:not([hidden]) .question"
	b.open("/review?predicate=city")
	b.see(question, "Loire is a city")
	b.see(".card:not([hidden]) mark", "Loire")
	b.see(".card:not([hidden]) summary", "1 more belief will fall")
	b.press("n")
	b.see("#answered", "1")
	if b.isA("Loire", "city") || strings.Contains(b.text(question), "Loire") {
		b.t.Error("N did not reject, or did not move on")
	}
	b.press("u")
	b.see("#toast", "Undone")
	if b.see(question, "Loire is a city"); !b.isA("Loire", "city") {
		b.t.Error("U did not restore the belief")
	}
	b.press("i")
	b.see("dialog[open]", "Reject “Loire is a city”? 1 more will fall when NELL next learns: Loire is in France")
	b.press("river" + keys.Enter)
	b.see("#toast", "corrected")
	if b.isA("Loire", "city") || !b.isA("Loire", "river") {
		b.t.Error("the correction was not made")
	}
}

func labelTheSample(b tab) {
	b.open("/audit")
	for i := range deckSize + 1 { // the last needs the next cards
		b.press("y")
		b.see("#answered", fmt.Sprint(i+1))
		b.see("#report", "100%")
	}
	if labels := must(b.daemon.Audit()).Overall.Labels; labels != deckSize+1 {
		b.t.Errorf("%d labels", labels)
	}
}

func rejectAndUndo(b tab) {
	b.open(whyURL(fact("Lyon", kb.IsA, "city")))
	b.write("#who", "Ann")
	b.click("[data-verdict=wrong]")
	b.see("dialog[open]", "3 more will fall")
	b.press(keys.Escape)
	b.click("[data-verdict=wrong]")
	if b.see("dialog[open]", "it was inferred from"); !b.isA("Lyon", "city") {
		b.t.Error("the preview changed the belief")
	}
	b.press(keys.Enter)
	b.see("main .note", "Ann judged it wrong")
	b.click("[data-undo]")
	b.see("main .note", "Believed")
}

func judgeInBulk(b tab) {
	b.open("/predicate?name=city_in_country")
	b.click("[data-tick-all]")
	b.click(".bulk [data-verdict=wrong]")
	b.see("dialog[open]", "Reject these 3?")
	b.press(keys.Enter)
	b.see("main", "There are no beliefs here")
	b.click("#undo")
	b.see("main", "Lyon is in France")
	b.open("/predicate?name=city&tab=patterns")
	b.click("li [data-verdict=right]")
	b.see("main li .tag", "right")
}

func addSourceAndCategory(b tab) {
	folder := b.t.TempDir()
	for n := range 30 {
		noError(os.WriteFile(filepath.Join(folder, fmt.Sprint(n, ".txt")), []byte(fiction.Text(n, 0)), 0o600))
	}
	b.click(`.steps [href="/sources"]`)
	b.fill("location", folder+"/missing"+keys.Enter)
	b.see("[role=alert]", "no file or folder")
	b.fill("location", strings.Repeat(keys.Backspace, len("/missing"))+keys.Enter)
	b.see("#sources", folder)
	must(b.daemon.Read(b.ctx))
	b.open("/sources/1")
	b.see("#items", "30 read")
	b.click("[data-api^=PATCH] button")
	b.see("h1", "paused")

	b.open("/ontology/edit")
	b.fill("name", "stream")
	b.fill("names", "river")
	b.fill("seeds", fiction.River(0)+", "+fiction.River(1)+", "+fiction.River(2))
	b.click("[data-suggest]")
	b.click("#suggestions button")
	b.click("form[data-api] .primary")
	if b.see("h1", "Stream category"); len(b.daemon.Ontology().Category("stream").Seeds) != 4 {
		b.t.Errorf("the seeds are %q", b.daemon.Ontology().Category("stream").Seeds)
	}
	b.open("/ontology/edit?name=team_in_city")
	b.fill("seed_pairs", "Nats | Washington, D.C.\n")
	b.click("form[data-api] .primary")
	b.see(".facts", "Nats → Washington, D.C.")
}

func importAFile(b tab) {
	upload := func(text string) {
		b.open("/import")
		b.act("[type=file]", fmt.Sprintf(`const files = new DataTransfer(); files.items.add(new File([%q], "my facts.csv")); it.files = files.files`, text))
		b.click("main .primary")
	}
	upload("Subject;Predicate;Object\r\nNice;is_a;citty\r\n")
	b.see("[role=alert]", "did you mean")
	upload("Subject;Predicate;Object\r\nNice;is_a;city\r\n")
	b.see("output", "facts: 1")
	b.see("#imports", "my facts.csv")
}

// fitAPhone opens one page of each kind.
func fitAPhone(b tab) {
	b.do(chromedp.EmulateViewport(360, 700))
	seen := map[string]bool{}
	b.crawl(func(path string, _ *goquery.Document) {
		if kind, _, _ := strings.Cut(path, "?"); !seen[kind] {
			seen[kind] = true
			b.open(path)
			const faults = `document.documentElement.scrollWidth > innerWidth ? "is too wide" : window.ran ? "ran crawled text" : ""`
			if fault := must(chromedp.Run(b.ctx, chromedp.Evaluate[string](faults))); fault != "" {
				b.t.Errorf("%s %s", path, fault)
			}
		}
	})
}
