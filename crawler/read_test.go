package crawler

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"nell/crawler/extract"
	"nell/kb"
	"nell/seeds"
)

const sentence = "Lima is the capital of Peru."

func gzipped(text string) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

func readFile(t *testing.T, name string, content []byte) []Result {
	files, err := ListFS(fstest.MapFS{name: {Data: content}}, "test:")
	check(t, err)
	return slices.Collect(Read(t.Context(), files))
}

func fatesOf(results []Result) string {
	var fates []string
	for _, r := range results {
		fates = append(fates, string(r.Fate))
	}
	return strings.Join(fates, ", ")
}

func warcRecord(kind, target, contentType, block string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, target, contentType, len(block), block)
}

func warcResponse(target, header, body string) string {
	return warcRecord("response", target, "application/http; msgtype=response", "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"+header+"\r\n"+body)
}

func TestEveryFormatPlainOrPacked(t *testing.T) {
	encoder, err := zstd.NewWriter(nil, zstd.WithWindowSize(32<<20))
	check(t, err)
	for name, content := range map[string]string{
		"a.txt": sentence, "README": sentence, "a.MD": "*Lima* is the [capital](x) of Peru.", "a.html": "<p>" + sentence,
		"a.jsonl": `{"url":"u","title":"Lima","text":"` + sentence + `"}`, "a.warc": warcResponse("http://a.example/", "", "<p>"+sentence),
	} {
		for suffix, packed := range map[string][]byte{"": []byte(content), ".gz": gzipped(content), ".zst": encoder.EncodeAll([]byte(content), nil)} {
			if got := readFile(t, name+suffix, packed); len(got) != 1 || got[0].Doc.Text != sentence {
				t.Errorf("%s%s gave %+v", name, suffix, got)
			}
		}
	}
}

func TestEveryFileHasAFate(t *testing.T) {
	for name, c := range map[string]struct {
		content []byte
		fate    kb.Fate
		reason  string
	}{
		"empty.txt":   {nil, kb.FateNoText, ""},
		"empty.jsonl": {nil, kb.FateNoText, ""},
		"photo.png":   {[]byte("\x89PNG\r\n"), kb.FateUnsupported, ".png"},
		"program":     {[]byte("\x7fELF\x00\x01"), kb.FateUnsupported, ""},
		"binary.txt":  {[]byte("a\x00b\x00"), kb.FateFailed, "binary"},
		"app.html":    {[]byte("<script>draw()</script><div id=root></div>"), kb.FateNoText, "scripts"},
		"deep.html":   {bytes.Repeat([]byte("<div>"), 5000), kb.FateFailed, "512"},
		"deep.jsonl":  {[]byte(`{"title":` + strings.Repeat("[", 5_000_000) + "}"), kb.FateFailed, "depth"},
		"german.html": {[]byte("<p>Berlin ist die Hauptstadt von Deutschland und liegt an der Spree.<ul><li>Haus<li>Hof<li>Hund"), kb.FateNoText, "not in English"},
		"brotli.warc": {[]byte(warcResponse("http://a.example/", "Content-Encoding: br\r\n", "\x1b\x1e\x01\xf8\x8d\x94")), kb.FateUnsupported, "Content-Encoding is br"},
		"facts.ttl":   {[]byte("<a:a> <a:b> <a:c> ."), kb.FateUnsupported, "nell import"},
		"old.docx":    {[]byte("\xd0\xcf\x11\xe0"), kb.FateFailed, "older format"},
		"bomb.txt.gz": {bytes.Repeat(gzipped(strings.Repeat("a", 1<<20)), extract.MaxBytes>>20+1), kb.FateTooLarge, "64 MiB"},
	} {
		if got := readFile(t, name, c.content); len(got) != 1 || got[0].Fate != c.fate || !strings.Contains(got[0].Reason, c.reason) || got[0].Doc.URL != "" {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestABadRecordCostsOnlyItself(t *testing.T) {
	got := readFile(t, "a.jsonl", []byte("\uFEFF"+`{"URL":"u","Text":"`+sentence+`","date":"2020-03-04T10:00:00Z"}`+
		"\r\n\r\n{broken\n"+`{"body":"x"}`+"\n"+`{"text":""}`+"\n"+`{"title":1000000,"text":"`+sentence+`"}`))
	if fatesOf(got) != "read, failed, failed, no text, read" || got[1].Name != "test:a.jsonl:3" || got[0].Doc.Date.Day() != 4 || got[4].Doc.URL == "" || got[4].Doc.Title != "1000000" {
		t.Errorf("got %+v", got)
	}
}

func TestRecordsSavedAsAnArray(t *testing.T) {
	record := `{"text":"` + sentence + `"}`
	if got := readFile(t, "a.jsonl", []byte("// notes\n[\n"+record+",\n"+record+"]\n")); fatesOf(got) != "read, read" {
		t.Errorf("got %+v", got)
	}
}

func TestRecordsAsProgramsSaveThem(t *testing.T) {
	record := `{"text":"` + sentence + `","tags":{"a":["}"]}}`
	indented := "  {\n    \"text\": \"" + sentence + "\",\n    \"tags\": {\n    }\n  }"
	for name, content := range map[string]string{
		"a list on one line":     "[" + record + ", " + record + "]",
		"an indented list":       "[\n" + indented + ",\n" + indented + "\n]\n",
		"indented, CRLF":         strings.ReplaceAll(indented+"\n"+indented+"\n", "\n", "\r\n"),
		"braces by the brackets": "[{\n  \"text\": \"" + sentence + "\"\n}, {\n  \"text\": \"" + sentence + "\"\n}]",
		"typed over two lines":   strings.Repeat(strings.Replace(record, `,"tags"`, ",\n \"tags\"", 1)+"\n", 2),
		"two files joined":       strings.Repeat("\uFEFF"+record, 2),
		"CR":                     record + "\r" + record + "\r",
	} {
		if got := readFile(t, "a.json", []byte(content)); fatesOf(got) != "read, read" || got[1].Doc.Text != sentence {
			t.Errorf("%s gave %+v", name, got)
		}
	}
	if got := readFile(t, "a.json", []byte(indented+"\n{\n \"text\": \"Cut")); fatesOf(got) != "read, failed" || !got[1].Partial || !strings.Contains(got[1].Reason, "cut short at line 6") {
		t.Errorf("a file cut short gave %+v", got)
	}
}

func TestARecordsDateIsReadOrNamed(t *testing.T) {
	for date, want := range map[string]string{
		`"24/03/2020"`: "2020-03-24", `"3/24/2020 9:05 PM"`: "2020-03-24", `"24.03.2020"`: "2020-03-24", `"Tue, 24 Mar 2020 23:00:00 -0800"`: "2020-03-24",
		`"March 24th, 2020"`: "2020-03-24", `"Tue Mar 24 23:00:00 +0000 2020"`: "2020-03-24",
		`"2020"`: "0001-01-01", "2020": "0001-01-01", `""`: "0001-01-01", "null": "0001-01-01",
		`"03/04/2020"`: "not a clear one", "1585008000000": `"1585008000000" is not a clear one`,
	} {
		got := readFile(t, "a.jsonl", []byte(`{"date":`+date+`,"text":"`+sentence+`"}`))[0]
		if said := got.Doc.Date.Format("2006-01-02") + got.Reason; got.Fate != kb.FateRead || said != want && !strings.Contains(got.Reason, want) {
			t.Errorf("%q gave %s", date, said)
		}
	}
}

func TestStoredDocumentsComeBackWhole(t *testing.T) {
	got := readFile(t, "a.jsonl", []byte(`{"url":"u","fields":[{"label":"Capital","value":"Lima"}]}`+"\n"+`{"url":"v","text":"`+sentence+`","fields":["law"]}`))
	if fatesOf(got) != "read, read" || len(got[0].Doc.Fields) != 1 || got[1].Doc.Text != sentence {
		t.Errorf("got %+v", got)
	}
}

func TestWARCOddities(t *testing.T) {
	page := "<p>" + sentence
	for name, record := range map[string]string{
		"bracketed target":          warcResponse("<http://a.example/>", "", page),
		"chunked":                   warcResponse("http://a.example/", "Transfer-Encoding: chunked\r\n", fmt.Sprintf("3\r\n<p>\r\n%x\r\n%s\r\n0\r\n\r\n", len(sentence), sentence)),
		"chunked in name only":      warcResponse("http://a.example/", "Transfer-Encoding: chunked\r\n", page),
		"compressed":                warcResponse("http://a.example/", "Content-Encoding: gzip\r\n", string(gzipped(page))),
		"compressed in name only":   warcResponse("http://a.example/", "Content-Encoding: gzip\r\nContent-Length: 4\r\n", page),
		"Brotli in name only":       warcResponse("http://a.example/", "Content-Encoding: br\r\n", page),
		"with a broken header line": warcResponse("http://a.example/", "nonsense\r\n", page),
		"text of a conversion":      warcRecord("conversion", "http://a.example/", "text/plain", sentence),
		"among other records":       warcRecord("warcinfo", "", "text/plain", "x") + warcRecord("request", "http://a.example/", "application/http", "GET") + warcResponse("http://a.example/", "", page),
	} {
		if got := readFile(t, "a.warc", []byte(record)); len(got) != 1 || got[0].Doc.Text != sentence || got[0].Doc.URL != "http://a.example/" {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestAnArchiveCutShortGivesWhatItHasAndSaysSo(t *testing.T) {
	var warc, lines strings.Builder
	for i := range 300 {
		warc.WriteString(warcResponse(fmt.Sprint("http://a.example/", i), "", pageAbout(fmt.Sprint(i*i*i))))
		fmt.Fprintf(&lines, `{"text":"This is record number %d."}`+"\n", i*i*i)
	}
	for name, content := range map[string][]byte{"a.warc": []byte(warc.String()), "a.warc.gz": gzipped(warc.String()), "a.jsonl": []byte(lines.String()), "a.jsonl.gz": gzipped(lines.String())} {
		got := readFile(t, name, content[:len(content)*2/3+15])
		last := got[len(got)-1]
		if len(got) < 100 || !last.Partial || !strings.Contains(last.Reason, "cut short") || strings.Count(fatesOf(got), "read") != len(got)-1 {
			t.Errorf("%s gave %d results, the last %+v", name, len(got), last)
		}
	}
}

func TestResultsKeepTheirOrderAndStopOnRequest(t *testing.T) {
	fsys := fstest.MapFS{}
	for file := range 3 {
		var lines strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&lines, `{"url":"%d-%04d","text":"%s"}`+"\n", file, i, strings.Repeat(sentence+" ", 10))
		}
		fsys[fmt.Sprint(file, ".jsonl")] = &fstest.MapFile{Data: []byte(lines.String())}
	}
	files, err := ListFS(fsys, "")
	check(t, err)
	got := slices.Collect(Read(t.Context(), files))
	if len(got) != 9000 || !slices.IsSortedFunc(got, func(a, b Result) int { return strings.Compare(a.Doc.URL, b.Doc.URL) }) || got[8999].Offset != files[2].Size {
		t.Errorf("%d results, or out of order", len(got))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	count := 0
	for range Read(ctx, files) {
		count++
		cancel()
	}
	if count != 1 {
		t.Errorf("%d results came after the context ended", count-1)
	}
}

func TestListingAFolder(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b c.txt", "a/deep.txt", ".git/config", "~$draft.docx"} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(sentence), 0o600))
	}
	_ = os.Symlink(dir, filepath.Join(dir, "loop")) // Windows may refuse
	files, err := List(dir)
	if err != nil || len(files) != 2 || files[0].Path != filepath.Join(dir, "a", "deep.txt") || !strings.HasSuffix(files[1].URL, "/b%20c.txt") {
		t.Errorf("got %+v, %v", files, err)
	}
	if _, err := List(filepath.Join(dir, "unmounted")); err == nil {
		t.Error("a missing folder was listed as empty")
	}
}

func TestTheSampleIsReadWhole(t *testing.T) {
	files, err := ListFS(seeds.Sample, "sample:")
	check(t, err)
	for r := range Read(t.Context(), files) {
		if r.Fate != kb.FateRead || r.Doc.Title == "" {
			t.Errorf("%s: %s, %s", r.Name, r.Fate, r.Reason)
		}
	}
}

func FuzzArchives(f *testing.F) {
	f.Add("[\n {\n  \"text\": \"It is so.\"\n },\n]\n[{\"text\":\"a\"},{}]\r{\"date\":\"1/2/2020\"}")
	f.Add(warcResponse("<http://a.example/>", "Transfer-Encoding: chunked\r\n", "3\r\n<p>\r\n0\r\n\r\n"))
	f.Add(`{"url":"u","title":"\ud83d\n","text":"It is a text.","date":[1,{"a":null}]}` + "\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, split := range []func(File, *bufio.Reader, func(job) bool) error{splitWARC, splitJSONLines} {
			_ = split(File{}, bufio.NewReader(strings.NewReader(content)), func(j job) bool {
				if r := j.run(t.Context()); strings.Contains(r.Reason, "crashed") {
					t.Error(r.Reason)
				}
				return true
			})
		}
	})
}
