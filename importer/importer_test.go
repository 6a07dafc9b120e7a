package importer

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"nell/kb"
	"nell/ontology"
)

const atlas = `# My atlas.
categories:
  city: {seeds: [Quito]}
  country:
    seeds: [Chile]  # more later
relations:
  capital: {domain: country, range: city, inverse: capital_of}
  borders: {domain: country, range: country, symmetric: true}
  height: {domain: city, range: number}
  founded: {domain: city, range: date}
`

func plan(name, content string, as Role, target Target) (*Plan, error) {
	b, err := Read(strings.NewReader(content), Options{Name: name, As: as})
	if err != nil {
		return nil, err
	}
	return b.Plan(context.Background(), target)
}

// into imports into an ontology, and returns the plan and the edited ontology.
func into(t *testing.T, text, name, content string) (*Plan, *ontology.Ontology) {
	t.Helper()
	p, err := plan(name, content, "", Target{Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	o, err := ontology.Parse("", p.Ontology)
	if err != nil {
		t.Fatal(err)
	}
	return p, o
}

func stated(p *Plan) string {
	var facts []string
	for _, f := range p.Facts {
		facts = append(facts, f.String())
	}
	slices.Sort(facts)
	return strings.Join(facts, "; ")
}

func wantAll(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if text := fmt.Sprint(got); !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "subject,predicate,object\nBogotá,is_a,city\nPeru,capital,Lima\nPeru,borders,Chile\nLima,height,154.5 m\nLima,founded,1535-01-18\n"
	rows := strings.SplitN(clean, "\n", 2)[1]
	for name, content := range map[string]string{
		"clean":                         clean,
		"tabs":                          strings.ReplaceAll(clean, ",", "\t"),
		"packed":                        gzipped(clean),
		"no header":                     rows,
		"joined":                        clean + clean,
		"joined, with byte order marks": strings.Repeat("\uFEFF"+clean, 2),
		"with unseen characters":        strings.NewReplacer("Bogotá", "Bogotá\x00", "Chile", "\u202aChi\u200ble\u200e").Replace(clean),
		"Windows":                       strings.NewReplacer("\n", "\r\n", "á", "\xe1").Replace(clean),
		"titled":                        "Facts about Peru\nmade in May, by hand\n\nSubject, Predicate, Object\n,,\n" + rows,
		"indented":                      "," + strings.ReplaceAll(clean, "\n", "\n,"),
		"other case":                    "Head;Relation;Tail;Note\nBogotá;Is a;City;x\nLima;Capital of;Peru\nChile;borders;Peru\nLima;height;154,5 metres\nLima;founded;18 January 1535\n",
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := into(t, atlas, "facts.csv", content)
			if got := stated(p); got != "Bogotá is_a city; Chile borders Peru; Lima founded 1535-01-18; Lima height 154.5 m; Peru capital Lima" || string(p.Ontology) != atlas {
				t.Errorf("got %s\n%s", got, p.Ontology)
			}
		})
	}
}

func TestATablesClearValuesSettleTheOthers(t *testing.T) {
	for rows, want := range map[string]string{
		"A;height;3.640\nB;height;2,5\nC;height;1,250 m\n1.250;borders;2.500": "1.250 borders 2.500; A height 3640; B height 2.5; C height 1.25 m",
		"A;height;3.640\nB;height;2.5":                                        "A height 3.64; B height 2.5",
		"A,height,\"3,640\"":                                                  "A height 3640",
		"A,founded,1/2/1960\nB,founded,21.04.1960":                            "A founded 1960-02-01; B founded 1960-04-21",
		"A,founded,1/2/1960 0:00\nB,founded,4/21/1960 12:00:00 AM":            "A founded 1960-01-02; B founded 1960-04-21",
		"A,founded,01/02/1960\nB,founded,4/21/1960":                           "A founded 1960-01-02; B founded 1960-04-21",
	} {
		if p, _ := into(t, atlas, "facts.csv", rows); stated(p) != want {
			t.Errorf("got %s, want %s", stated(p), want)
		}
	}
}

func TestAPredicateInTheThirdColumnIsNoticed(t *testing.T) {
	var rows strings.Builder
	for i := range 50 {
		fmt.Fprintf(&rows, "a%d\tb%d\tlikes\n", i, i)
	}
	_, err := plan("f", rows.String(), "", Target{})
	wantAll(t, err, "the third may be the predicate")
}

func TestQuotationMarksInTSV(t *testing.T) {
	for content, want := range map[string]string{
		"\"Big\" Apple\tis_a\tcity\n\"Lima\tis_a\tcity\n": `"Big" Apple is_a city; "Lima is_a city`,
		"\"The \"\"Big\"\" Apple\"\tis_a\tcity\n":         `The "Big" Apple is_a city`,
	} {
		if p, _ := into(t, atlas, "facts.tsv", content); stated(p) != want {
			t.Errorf("got %s, want %s", stated(p), want)
		}
	}
}

func TestEveryFaultHasItsRow(t *testing.T) {
	const header = "subject,predicate,object\n"
	for content, wants := range map[string][]string{
		header + "Lima,is_a,ctiy\nPeru,capital,\nLima,height,tall\nWashington, D.C.,is_a,city\nLima,founded,01/02/1535\n#REF!,is_a,city\nLima,city,x\n": {
			`f:2: there is no category "ctiy": did you mean city?`, "f:3: the object is empty", "f:4: height takes a number",
			"f:5: the row has 4 cells", "f:6: founded takes a date", "f:7: the subject is #REF!", "f:8: city is a category"},
		"subject;predicate;object\nLa Paz;height;3.640\n": {`f:2: "3.640" may have a decimal mark`},
		"subj,verb,obj\nLima,is_a,city\n":                 {"f:1: found", "where a header should be"},
		"Lima,city\n":                                     {"name the columns"},
		header:                                            {"no fact"},
		"":                                                {"no fact"},
		"category,seed\ncity,Lima\ncity,Chile\ntown,Cusco\n":    {`f:3: "Chile" is a seed of country and of city, which exclude each other`, "f:4: there is no category"},
		"category,seed,label\ncity,Quito,no\ncity,Lima,perhaps": {`f:2: "Quito" is a negative of city but a seed`, `f:3: the label is "perhaps"`},
		"predicate,pattern\ncity,no slot\nriver,the _\n":        {`f:2: pattern "no slot"`, `f:3: there is no predicate "river"`},
		header + strings.Repeat("x", 5000) + ",is_a,city\n":     {"f:2: ", "over the limit"},
		header + strings.Repeat("a,b,c\n", 1000):                {"stopped after 200 problems"},
		"{\"subject\": \"Lima\"}\n\n{oops\n" + `{"head": "Lima", "relation": "is_a", "tail": "city", "score": 7}`: {
			"f:1: the subject, predicate or object is missing", "f:3: invalid character", `f:4: the confidence is "7"`},
		`[{"subject": "Lima", "predicate": "is_a", "object": "city"},`: {"not valid JSON"},
		`{"@context": {}}`:                                                      {"JSON-LD"},
		"categories:\n  city:\n":                                                {"--ontology"},
		"Prefix(:=<http://a/>)":                                                 {"functional"},
		gzipped(header + "a,b,c\n")[:30]:                                        {"cannot be read to its end"},
		"PK\x03\x04 and no more":                                                {"not an xlsx workbook"},
		"@prefix : <a:> .\n:a :b \"c .\n":                                       {"f:2: not valid Turtle: the closing \" is missing"},
		"@prefix : <a:> .\n\n:a x:b :c .":                                       {"f:3: the prefix x: is not declared"},
		"@prefix : <a:> . :a :b " + strings.Repeat("(", 1000):                   {"nested more than 200"},
		"<?xml version='1.0'?>\n<html></html>":                                  {"not RDF"},
		"<rdf:RDF xmlns:rdf='" + rdfNS + "'>\n<a>\n</b>":                        {"f:3: not valid XML"},
		"relationName\tdomain\trange\nflows\triver\tcity\n":                     {`f:2: unknown domain "river"`, "before its relations"},
		"categoryName\tgeneralizations\ndate\t\n":                               {"would replace the values of founded"},
		"<!DOCTYPE a [<!ENTITY e SYSTEM 'e.txt'>]><a xmlns='" + rdfNS + "'>&e;": {"invalid character entity"},
	} {
		p, err := plan("f", content, "", Target{Text: []byte(atlas)})
		if faults := new(Error); p != nil || !errors.As(err, &faults) {
			t.Errorf("%.60q gave %v", content, err)
		}
		wantAll(t, err, wants...)
	}
}

func TestSeedsAreWrittenIntoTheUsersFile(t *testing.T) {
	p, err := plan("s.csv", "subject,predicate,object,label\nPeru,is_a,country,\nChile,is_a,country,1\nLima,capital_of,Peru,yes\nAndes,is_a,city,0\n", Seeds, Target{Text: []byte(atlas)})
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(p.Ontology), "# My atlas.", "seeds: [Chile, Peru] # more later", "seeds: [[Peru, Lima]]", "negatives: [Andes]")
	if p.Seeds != 2 || p.Negatives != 1 || len(p.Facts) != 0 {
		t.Errorf("got %+v", p.Summary)
	}
}

func TestTriplesAloneMakeTheirPredicates(t *testing.T) {
	const triples = "Ana\tis_a\twriter\nAna\tis_a\tpilot\nBo\tis_a\tpilot\nLima\tis_a\ttown\nAna\tborn in\tLima\nBo\tborn in\tLima\n" +
		"Ana\t/people/admires\tAna\nAna\theight\t1.7 m\nAna\tborn_on\t1980-02-03\nLima\tcode\t01500\n"
	p, err := plan("t.tsv", triples, "", Target{Text: []byte(atlas), Provisional: true})
	if err != nil {
		t.Fatal(err)
	}
	_, o := into(t, string(p.Ontology), "more.tsv", "Cy\tis_a\tcook\nCy\tknows\tAna\n")
	var types []string
	for _, r := range o.Relations {
		types = append(types, fmt.Sprint(r.Name, " ", r.Domain, " ", r.Range, " ", r.Reflexive))
	}
	wantAll(t, types, "born_in pilot town false", "/people/admires writer writer true", "height writer number", "born_on writer date", "code town thing", "knows cook thing")
	index := func(name string) int { return o.Category(name).Index }
	if o.Category("city") != nil || len(p.Facts) != 10 || o.Exclusive(index("writer"), index("pilot")) || !o.Exclusive(index("writer"), index("town")) ||
		!o.IsA(index("town"), index("thing")) || !o.IsA(index("cook"), index("thing")) {
		t.Errorf("got %d facts under\n%s", len(p.Facts), p.Ontology)
	}
}

func TestNumberedEntitiesStayEntities(t *testing.T) {
	if p, _ := into(t, "", "t.tsv", "1\tlikes\t2\n2\tlikes\t1999\n"); p.Facts[1].Object.Kind != kb.KindEntity {
		t.Errorf("got %+v", p.Facts)
	}
}

func TestNewPredicatesLeaveTheUsersOwnAlone(t *testing.T) {
	p, err := plan("t.csv", "Lima,twin_of,Cleveland\n", "", Target{Text: []byte(atlas), NewPredicates: true})
	if err != nil {
		t.Fatal(err)
	}
	o, _ := ontology.Parse("", p.Ontology)
	city, country, thing := o.Category("city").Index, o.Category("country").Index, o.Category(o.Relation("twin_of").Domain).Index
	if !o.Exclusive(city, country) || o.Exclusive(city, thing) {
		t.Errorf("got\n%s", p.Ontology)
	}
}

func TestCandidates(t *testing.T) {
	const lima = `{"subject": "Lima", "predicate": "capital_of", "object": "Peru", "confidence": 0.7, "evidence": "Peru's capital is Lima.", "url": "https://example.org/"}`
	const others = `{"subject": "Peru", "relation": "capital", "object": {"name": "Lima"}, "score": "90%", "sentence": "Lima, Peru"}
{"subject": "Lima", "predicate": "height", "object": 1.54e2, "extractor": "regex"}`
	for _, content := range []string{lima + "\r\n\uFEFF" + others, strings.ReplaceAll(lima+"\n"+others, "\n", "\r"), "[\n" + lima + ",\n" + strings.Replace(others, "\n", ",\n", 1) + "\n]\n"} {
		p, _ := into(t, atlas, "llm.jsonl", content)
		if len(p.Proposed) != 2 || len(p.Facts) != 0 {
			t.Fatalf("got %+v", p)
		}
		capital, height := p.Proposed[0], p.Proposed[1]
		wantAll(t, fmt.Sprint(capital.Fact, capital.Confidence, capital.Evidence), "Peru capital Lima 0.9", "proposed by llm", "is Lima. [[18 22] [0 4]] 0 https://example.org/", "Lima, Peru")
		wantAll(t, fmt.Sprint(height.Fact, height.Confidence, height.Evidence), "Lima height 154 0.5", "proposed by regex")
	}
}

func TestNamesAreMarkedInAQuoteHoweverTheyWereTyped(t *testing.T) {
	p, _ := into(t, atlas, "llm.jsonl", `{"subject": "Peru\u0301", "predicate": "capital", "object": " Lima", "quote": "Lima, Peru\u0301"}`)
	wantAll(t, p.Proposed[0].Evidence, "Lima, Perú [[6 11] [0 4]]")
}

func TestASparseWorkbookIsRefused(t *testing.T) {
	f := excelize.NewFile()
	rows, _ := f.NewStreamWriter("Sheet1")
	for y := range 2000 {
		_ = rows.SetRow(fmt.Sprint("XFD", y+1), []any{1})
	}
	_ = rows.Flush()
	content, _ := f.WriteToBuffer()
	_, err := plan("wide.xlsx", content.String(), "", Target{})
	wantAll(t, err, "delete the unused columns")
}

func TestWorkbook(t *testing.T) {
	for _, date1904 := range []bool{false, true} {
		f := excelize.NewFile()
		_ = f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904})
		for i, row := range [][]any{{"Peru"}, {}, {"Subject", "Predicate", "Object"}, {"Lima", "founded", time.Date(1935, 1, 2, 0, 0, 0, 0, time.UTC)},
			{"Lima", "height", 1234.1 + 0.2}, {"007", "is_a", "city"}, {"Cusco", "founded", 1534}} {
			_ = f.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row)
		}
		dayFirst := "dd/mm/yy"
		date, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &dayFirst})
		rounded, _ := f.NewStyle(&excelize.Style{NumFmt: 3})
		_, _ = f.SetCellStyle("Sheet1", "D4", "D4", date), f.SetCellStyle("Sheet1", "D5", "D5", rounded)
		_, _ = f.NewSheet("Read me")
		_ = f.SetCellValue("Read me", "A1", "Checked in May")
		content, _ := f.WriteToBuffer()
		p, _ := into(t, atlas, "facts.xlsx", content.String())
		if got := stated(p); got != "007 is_a city; Cusco founded 1534; Lima founded 1935-01-02; Lima height 1234.3" {
			t.Errorf("got %s", got)
		}
		wantAll(t, p.Notes, "Read me 0 left out")

		_ = f.SetCellValue("Sheet1", "C7", "fonded")
		content, _ = f.WriteToBuffer()
		_, err := plan("facts.xlsx", content.String(), "", Target{Text: []byte(atlas)})
		wantAll(t, err, `facts.xlsx[Sheet1]:7: there is no relation "fonded"`)
	}
}
