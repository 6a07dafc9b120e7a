package extract

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"nell/corpus"
	"nell/internal/bounded"
)

// outline spells a document out, a part a line.
func outline(d corpus.Document, err error) string {
	if err != nil {
		return err.Error()
	}
	var lines []string
	if d.Title != "" {
		lines = append(lines, "# "+d.Title)
	}
	if d.Text != "" {
		lines = append(lines, d.Text)
	}
	for _, l := range d.Lists {
		lines = append(lines, fmt.Sprintf("list %s: %s", l.Heading, strings.Join(l.Items, "|")))
	}
	for _, t := range d.Tables {
		line := fmt.Sprintf("table %s: [%s]", t.Heading, strings.Join(t.Header, "|"))
		for _, row := range t.Rows {
			line += " " + strings.ReplaceAll(strings.Join(row, "|"), "\n", "/") + ";"
		}
		lines = append(lines, line)
	}
	for _, f := range d.Fields {
		lines = append(lines, f.Label+" = "+strings.ReplaceAll(f.Value, "\n", "/"))
	}
	return strings.Join(lines, "\n")
}

type example struct{ name, input, want string }

func checkExamples(t *testing.T, read func(Input) (corpus.Document, error), examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := outline(read(Input{Body: []byte(e.input)})); got != e.want {
			t.Errorf("%s gave\n%s\nwant\n%s", e.name, got, e.want)
		}
	}
}

func TestHTML(t *testing.T) {
	checkExamples(t, HTML, []example{
		{"blocks", "<div>Lima is in <b>P</b>eru.<p>Oslo is in\n Nor&shy;way.</p>Rome<br>is in Italy.</div>", "Lima is in Peru.\nOslo is in Norway.\nRome is in Italy."},
		{"margins", `<title>Peru | Atlas</title><nav><ul><li>Home<li>Maps<li>Help</ul></nav><p>Peru is a country.<sup><a href="#n">1</a></sup>
			<p>Peru is a country.<div class="cookie-bar">We use cookies here.</div><footer><b>Phone:</b> 123</footer><script>var a = "It is code."</script>`,
			"# Peru\nPeru is a country.\nlist : Home|Maps|Help"},
		{"a wrapper with a margin's name", `<div class="has-sidebar"><p>` + strings.Repeat("It is long. ", 40) + `</div>`, strings.TrimSpace(strings.Repeat("It is long. ", 40))},
		{"a charset only in meta", "<meta charset=windows-1250><p>\xa3\xf3d\x9f is a city.", "Łódź is a city."},
		{"undeclared UTF-8 after a kilobyte", "<!--" + strings.Repeat("x", 2000) + "--><p>Łódź is a city.", "Łódź is a city."},
		{"a stray byte in UTF-8", "<p>Łódź is a city.<!--" + strings.Repeat("x", 2000) + "--> It is \xff.", "Łódź is a city. It is \uFFFD."},
		{"UTF-16", "\xff\xfeI\x00t\x00 \x00i\x00s\x00 \x00\xe9\x00.\x00", "It is é."},
		{"nested lists", "<h2>Places</h2><ul><li>Asia<ul><li>Laos<li>Iran<li>Oman</ul><li>Africa<li>Europe</ul>", "list Places: Asia|Africa|Europe\nlist Asia: Laos|Iran|Oman"},
		{"lists with no list element", `<h2>Rivers</h2><div class=r>Nile</div><div class="r odd">Po</div><div class=r>Don</div>
			<h2>Lakes</h2><p>Chad<br>Erie<br>Como</p><h2>Seas</h2><p><a href=a>Red</a><a href=b>Black</a> | <a href=c>Dead</a>`,
			"list Rivers: Nile|Po|Don\nlist Lakes: Chad|Erie|Como\nlist Seas: Red|Black|Dead"},
		{"a menu", `<select><option value="">Select a country<option>Peru<option>Chad<option>Mali</select>`, "list Select a country: Peru|Chad|Mali"},
		{"a list of pairs", "<ul><li>Peru – Lima<li>Mali – Bamako<li>Laos – Vientiane</ul>", "table : [] Peru|Lima; Mali|Bamako; Laos|Vientiane;"},
		{"spans and footnote marks", `<table><caption>Cities</caption><tr><th rowspan=2>Country<th colspan=2>City<tr><th>Name<th>Area
			<tr><td rowspan=2>Peru<sup>[a]</sup><td>Lima<sup>2</sup><td>9 km<sup>2</sup><tr><td><span style="display: none">c</span>Cusco<sup>†</sup><td>1<sup>st</sup>
			<tr><th colspan=3>Africa<tr><td>Mali<td><ul><li>Gao<li>Kayes</ul></table>`,
			"table Cities: [Country|City|Area (City)] Peru|Lima|9 km2; Peru|Cusco|1st; Mali|Gao/Kayes|;"},
		{"lists inside a layout table", "<table><tr><td><h3>Fish</h3><ul><li>Cod<li>Eel<li>Ray</ul><td><h3>Birds</h3><ul><li>Owl<li>Emu<li>Jay</ul></table>",
			"list Fish: Cod|Eel|Ray\nlist Birds: Owl|Emu|Jay"},
		{"labelled lines in cells", `<table><tr><td><b>Country</b><td><b>Capital</b>` + strings.Repeat(`<tr><td>Peru<td>name: Lima<br>time zone: UTC-5`, 3) + `</table>`,
			"table : [Country|Capital|time zone (Capital)]" + strings.Repeat(" Peru|Lima|UTC-5;", 3)},
		{"an infobox", `<table class=infobox><tr><th colspan=2>Area<tr><th>• Total<td>9 km<tr><th>Languages<td>Spanish<br>Aymara</table>`,
			"Total (Area) = 9 km\nLanguages = Spanish/Aymara"},
		{"labels", `<dl><dt>Born<dd>1900<dd>Lima</dl><p><b>Height:</b> 2 m · <b>Team:</b> Reds<p>He said: it is no label.`,
			"He said: it is no label.\nBorn = 1900/Lima\nHeight = 2 m\nTeam = Reds"},
		{"labelled blocks under headings in capitals", `<title>Atlas</title><h2>LAND :: COSTA RICA</h2><h2>PEOPLE :: COSTA RICA</h2><h2>STATE :: COSTA RICA</h2>
			<div class=k>Capital:</div><div><span>name: </span>San José</div><div><span>zone: </span>UTC-6</div>
			<div class=k>Story:</div><div>The country gave up its army after a short civil war in the last century.</div><div class=k>Money:</div><div>colón</div>`,
			"# Costa Rica\nThe country gave up its army after a short civil war in the last century.\nCapital = San José\nzone (Capital) = UTC-6\nMoney = colón"},
		{"JSON-LD", `<title>Alien - Films</title><script type="application/ld+json">{"@graph":[{"@type":"Organization","name":"Films","founder":"X"},
			{"@type":"TVSeries","name":"Alien","url":"https://a.example/","musicBy":[{"name":"A B"},"C D"],"episodes":8}]}</script>`,
			"# Alien\ntype = tv series\nepisodes = 8\nmusic by = A B/C D"},
		{"microdata", `<div itemscope itemtype="http://schema.org/Movie"><h1 itemprop=name>Alien</h1>
			<span itemprop=director itemscope itemtype="http://schema.org/Person"><i itemprop=name>R Scott</i></span></div>`, "# Alien\ntype = movie\ndirector = R Scott"},
		{"German", `<html lang=en><p>Berlin ist die Hauptstadt von Deutschland und liegt an der Spree.<ul><li>Haus<li>Hof<li>Hund</ul>`, "no text: it is not in English"},
		{"Russian", `<p>Москва — столица России и её крупнейший город.`, "no text: it is not in English"},
		{"declared French", `<html lang=fr-FR><ul><li>Pomme<li>Poire<li>Prune</ul>`, "no text: it is not in English"},
		{"English about foreign names", `<p>It is a club of the league in Spain.<ul><li>Club de Palma del Río<li>Real de la Sierra<li>Los de la Vega</ul>`,
			"It is a club of the league in Spain.\nlist : Club de Palma del Río|Real de la Sierra|Los de la Vega"},
	})
}

func TestTitlesAndDates(t *testing.T) {
	d, err := HTML(Input{URL: "https://a.example/wiki/St._Louis_(city)", Body: []byte(`<meta property="article:published_time" content="2020-03-04T23:00:00-08:00"><p>It is a city.`)})
	if err != nil || d.Title != "St. Louis (city)" || d.Date.Day() != 4 || !ParseDate("03/04/2020").IsZero() {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestSpansCannotInflateATable(t *testing.T) {
	_, err := HTML(Input{Body: []byte("<table>" + strings.Repeat("<tr><td colspan=999999999 rowspan=99999999>a<td>b", MaxCells/maxColumns+1))})
	if !errors.Is(err, bounded.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestText(t *testing.T) {
	checkExamples(t, Text, []example{
		{"headings in capitals", "RIVERS OF PERU\nThe Amazon is a river.\r\n\r\nTHE COAST\n=========\nThe Rimac is a river too", "# Rivers of Peru\nThe Amazon is a river.\nThe Rimac is a river too"},
		{"wrapped at 72 columns", "The Amazon rises in the mountains of Peru, and flows east across South\nAmerica to the sea. Its largest port is Manaus, which lies on the well-\nknown Negro.\n\nIt is long.\n",
			"The Amazon rises in the mountains of Peru, and flows east across South America to the sea. Its largest port is Manaus, which lies on the well-known Negro.\nIt is long."},
		{"unseen characters", "Li\u200bma is\u200e in Pe\u00adr\u200du.", "Lima is in Peru."},
		{"a terminal's", "\x1b[32mIt is green.\x1b[0m\x00", "It is green."},
		{"lists", "Fish:\n- Cod\n- Eel\n- Ray\n\nBirds\n1. Owl\n2. Emu\n3. It is a jay.\n", "# Fish\nIt is a jay.\nlist Fish: Cod|Eel|Ray"},
		{"long names", "University of the Andes at Merida\nUniversity of the West at Timisoara\nUniversity of the South at Sewanee",
			"list : University of the Andes at Merida|University of the West at Timisoara|University of the South at Sewanee"},
	})
}

func TestWrappedTextReadsAsUnwrapped(t *testing.T) {
	words := strings.Fields("the river flows into a lake near St. Louis and Côte d'Ivoire, which is well-known to New York in 1900")
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		width, whole, wrapped, column := 60+random.IntN(40), "It", "It", 2
		for range 20 + random.IntN(60) {
			word := words[random.IntN(len(words))]
			if whole, column = whole+" "+word, column+1+utf8.RuneCountInString(word); column > width {
				wrapped, column = wrapped+"\n"+word, utf8.RuneCountInString(word)
			} else {
				wrapped += " " + word
			}
		}
		if got := unwrap(wrapped + ".\n\nIt ends."); len(got) != 2 || got[0] != whole+"." {
			t.Fatalf("%s\nbecame %q", wrapped, got)
		}
	}
}

func TestMarkdown(t *testing.T) {
	checkExamples(t, Markdown, []example{{
		"everything",
		"---\r\ntitle: Peru\r\n---\r\nLima is the\r\n**capital** of Peru.[^1]\n\n```\nIt is code.\n```\n\n## Fish\n* Cod\n* Eel\n\n* Ray\n\n| A | B |\n|---|---|\n| c | d |\n\n[^1]: Note\n",
		"# Peru\nLima is the capital of Peru.\nlist Fish: Cod|Eel|Ray\ntable Fish: [A|B] c|d;",
	}, {"front matter with stray spaces", "\n--- \ntitle: Peru \n---  \nIt is a country.", "# Peru\nIt is a country."}})
}

func TestMarkdownPastItsLimits(t *testing.T) {
	for _, piece := range []string{">", "> ", "- ", "1. ", "[a](", "*a ", "[a\n"} {
		if _, err := Markdown(Input{Body: []byte(strings.Repeat(piece, 100_000) + "x")}); !errors.Is(err, bounded.ErrTooLarge) {
			t.Errorf("%q gave %v", piece, err)
		}
	}
	if _, err := Markdown(Input{Body: []byte(strings.Repeat("- [It](a) is **so**.\n", maxMarks))}); err != nil {
		t.Errorf("a long list gave %v", err)
	}
}

func TestTooManyLinesOrTagsAreRefused(t *testing.T) {
	for piece, read := range map[string]func(Input) (corpus.Document, error){"a\r": Text, "<p>": HTML, "- a\n": Markdown, "a,b\n": CSV} {
		if _, err := read(Input{Body: []byte(strings.Repeat(piece, MaxParts+1))}); !errors.Is(err, bounded.ErrTooLarge) {
			t.Errorf("%q gave %v", piece, err)
		}
	}
	if _, err := CSV(Input{Body: []byte(strings.Repeat(",", 9<<20))}); err == nil || !strings.Contains(err.Error(), "no table") {
		t.Errorf("a line of commas gave %v", err)
	}
}

func TestCSV(t *testing.T) {
	const want = "table : [country|capital city] Peru|Lima; Korea, South|Seoul;"
	checkExamples(t, CSV, []example{
		{"commas", "country,capital_city\nPeru,Lima\n\"Korea, South\",Seoul", want},
		{"a spreadsheet's", "\uFEFFCapitals, 2020;;\r\n;;\r\ncountry;capital city;\r\nPeru; Lima ;\r\n\r\nKorea, South;Seoul;\r\n", want},
		{"tabs", "country\tcapital city\rPeru\tLima\rKorea, South\tSeoul\r", want},
		{"a named separator", "sep=|\ncountry|capital city\nPeru|Lima\nKorea, South|Seoul", want},
		{"a report", "Place,,Notes\ncountry,capital city,x\n,-\nPeru,Lima\n\"Korea, South\",Seoul,\nTotal,2,3", want},
		{"decimal commas", "peak;height;climbed\nAlpha;8.848;29.05.1953\nBeta;912,5;03.06.1950", "table : [peak|height|climbed] Alpha|8848|1953-05-29; Beta|912,5|1950-06-03;"},
		{"a number in doubt", "peak;height\nAlpha;8.848\nNo 1.500 Peak;912", "table : [peak|height] Alpha|; No 1.500 Peak|912;"},
		{"one column", "river\nNile\nPo\nDon", "list river: Nile|Po|Don"},
		{"no header", "Peru,33\nChad,17", "table : [] Peru|33; Chad|17;"},
		{"an open quotation", "a,b\n\"Peru,Lima\nChad,x\n", "line 2 opens a quotation mark that is never closed"},
	})
}

// FuzzFormats checks what corpus relies on: valid text, and tables that are rectangles.
func FuzzFormats(f *testing.F) {
	f.Add("<title>A - B</title><table><tr><th colspan=2>a<tr><td rowspan=3>b<sup>1</sup><td>c: d<br>e<tr><td>f</table><dl><dt>g<dd>h</dl><p><b>i:</b> <a href=j>k</a>")
	f.Add("A\n=\n- b\n- c\n- d\n\nIt is so, and it goes on for a while-\nlonger.\n1. e")
	f.Add(`<script type="application/ld+json">{"@type":"Movie","name":"A","actor":[{"name":"B"}]}</script><div itemscope itemtype=a/Book><i itemprop=name>c</i></div><pre>d</pre>`)
	f.Add("---\ntitle: !!binary /w==\ndate: 2020-01-02\n---\n# A\n| b | c |\n|-|-|\n| 1,5 | 2/3/2020 |\n\n> It is [so](d).[^1]")
	f.Add(`<w:p><w:pPr><w:numPr/></w:pPr><w:r><w:t>It is so.</w:t></w:r></w:p><w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/><w:vMerge/></w:tcPr></w:tc></w:tr></w:tbl>`)
	f.Add("file:///caf%E9.txt It is so.")
	f.Add("sep=;\na;\"b\nc\"\nd;e: f")
	f.Fuzz(func(t *testing.T, input string) {
		joinPages(strings.Split(input, "\f"))
		for _, read := range []func(Input) (corpus.Document, error){HTML, Text, Markdown, CSV, func(in Input) (corpus.Document, error) { return DOCX(wordFile(input)) }} {
			d, err := read(Input{URL: input, Body: []byte(input)})
			if text := outline(d, nil); err == nil && !utf8.ValidString(text) {
				t.Errorf("invalid UTF-8 in %q", text)
			}
			for _, table := range d.Tables {
				for _, row := range table.Rows {
					if len(row) != len(table.Rows[0]) || table.Header != nil && len(row) != len(table.Header) {
						t.Errorf("a ragged table: %+v", table)
					}
				}
			}
		}
	})
}
