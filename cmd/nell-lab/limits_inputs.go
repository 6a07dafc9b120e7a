package main

import (
	"archive/zip"
	"fmt"
	"strings"
)

func documentExcess(name, file string, content func() []byte, want string) excess {
	return excess{name: "document: " + name, file: file, content: content, args: "nell learn --ontology tiny.yaml " + file, want: want}
}

func importExcess(name, file string, content func() []byte, want string) excess {
	return excess{name: "import: " + name, file: file, content: content, args: "nell import --ontology tiny.yaml " + file, want: want}
}

// commandExcess runs a command on a knowledge base of one fact.
func commandExcess(name, file string, content func() []byte, args, want string) excess {
	return excess{name: name, file: file, content: content, args: `printf 'Lima\tnear\tCusco\n' | "$0" import --ontology tiny.yaml - && ` + args, want: want}
}

// sparse makes the input a plain file of 4 GiB, which takes no room on disk.
func sparse(e excess) excess {
	e.content, e.args = repeated("", "a\n", 1000, ""), "truncate -s 4G "+e.file+" && "+e.args
	return e
}

func documentExcesses() []excess {
	document := documentExcess
	return []excess{
		sparse(document("a plain file of 4 GiB", "a.txt", nil, "64 MiB")),
		document("4 GiB of text", "a.txt.gz", bomb("a", 4096), "64 MiB"),
		document("a JSON record of 256 MiB", "a.jsonl.gz", bomb("a", 256), "64 MiB"),
		document("a JSON record that never closes", "a.json.gz", bomb("{\n", 80), "lines in a row"),
		document("JSON nested 20 million deep", "a.jsonl", repeated(`{"title":`, "[", 20e6, "}"), "depth"),
		document("HTML nested a million deep", "a.html", repeated("", "<div>", 1e6, ""), "512"),
		document("HTML of 15 million tags", "a.html", repeated("", "<p>a", 15e6, ""), "tags"),
		document("text of 30 million lines", "a.txt", repeated("", "a\n", 30e6, ""), "lines"),
		document("Markdown of 15 million items", "a.md", repeated("", "- a\n", 15e6, ""), "lines"),
		document("spans of 20 million cells", "a.html", repeated("<table>", "<tr><td colspan=999>a<td>b", 1e5, ""), "cells"),
		document("CSV of 30 million cells", "a.csv", repeated(strings.Repeat("x,", 19)+"x\n", "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t\n", 15e5, ""), "cells"),
		document("Markdown nested a million deep", "a.md", repeated("", ">", 1e6, "a"), "512"),
		document("Markdown with a million brackets", "a.md", repeated("", "[a](", 1e6, ""), "5000"),
		document("a Word file of 100 MiB", "a.docx", zipped("word/document.xml", repeated("", " ", 100<<20, "")), "64 MiB"),
		document("a Word file nested a million deep", "a.docx", zipped("word/document.xml", repeated("", "<p>", 1e6, "")), "512"),
		document("a Word file of 15 million tags", "a.docx", zipped("word/document.xml", repeated("", "<p/>", 15e6, "")), "tags"),
		document("a WARC header of 60 MB", "a.warc", repeated("WARC/1.0\r\n", "A: b\r\n", 10e6, ""), "header"),
		document("a Zstandard window of 2 GiB", "a.txt.zst", repeated("\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a", "", 0, ""), "window"),
	}
}

func pdfExcesses() []excess {
	doubling := documentExcess("a PDF of a billion forms", "a.pdf", func() []byte {
		var forms [][]byte
		for i := range 30 {
			forms = append(forms, fmt.Appendf(nil, "/X%d Do /X%[1]d Do", i+1))
		}
		return pdfOf("", forms...)
	}, "1 GiB")
	return []excess{doubling, documentExcess("a PDF that unpacks to 4 GiB", "a.pdf", func() []byte {
		const zlibHeader = "\x78\x9c"
		return pdfOf("/Filter/FlateDecode", append([]byte(zlibHeader), deflated(" ", 4096)...))
	}, "1 GiB")}
}

func ontologyExcesses() []excess {
	ontology := func(name string, content func() []byte, want string) excess {
		return excess{name: "ontology: " + name, file: "a.yaml", content: content, args: "nell learn --ontology a.yaml", want: want}
	}
	chain := func(first, link string, links int) func() []byte {
		text := "categories:\n  c0: " + first + "\n"
		for n := range links {
			text += fmt.Sprintf("  c%d: "+link+"\n", n+1, n)
		}
		return repeated(text, "", 0, "")
	}
	return []excess{
		ontology("100 MB", repeated("", "# comment\n", 10e6, ""), "16 MiB"),
		ontology("100,000 categories", numbered("categories:\n", "  c%d:\n", 1e5), "10000"),
		ontology("7 million seeds", repeated("categories: {c: {seeds: [", "a,", 7e6, "]}}"), "2000000"),
		ontology("aliases for 50 million values", numbered("categories:\n  c: {seeds: &s ["+strings.Repeat("a,", 10_000)+"]}\n", "  c%d: {negatives: *s}\n", 5000), "2000000"),
		ontology("merges 1,000 deep", chain("&c0 {}", "&c%[1]d {<<: *c%[2]d}", 1000), "<<"),
		ontology("nested a million deep", repeated("categories: ", "[", 1e6, ""), "depth"),
		ontology("a name of 1 MB", repeated("categories: {c: {seeds: [", "a", 1e6, "]}}"), "500"),
	}
}

func importExcesses() []excess {
	file := importExcess
	return []excess{
		sparse(file("a plain file of 4 GiB", "a.tsv", nil, "1 GiB")),
		file("4 GiB", "a.tsv.gz", bomb("a", 4096), "1 GiB"),
		file("100 million rows", "a.tsv.gz", bomb("ab\tnear\tc\n", 950), "6000000"),
		file("4 million rows", "a.tsv", repeated("", "ab\tnear\tc\n", 4e6, ""), "3000000"),
		file("900 million empty cells", "a.csv.gz", bomb(strings.Repeat(",", 1000)+"\n", 900), "cells"),
		file("4 million triples", "a.ttl", repeated("@prefix : <a:> .\n:a :near :b", ",:b", 4e6, " ."), "3000000"),
		file("a name of 1 MB", "a.tsv", repeated("", "a", 1e6, "\tnear\tb\n"), "4096"),
		file("Turtle nested a million deep", "a.ttl", repeated("<a:a> <a:b> ", "[ <a:b> ", 1e6, ""), "200"),
		file("RDF/XML nested a million deep", "a.rdf", repeated(`<?xml version="1.0"?><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="a:">`, "<a>", 1e6, ""), "200"),
		file("JSON nested 20 million deep", "a.jsonl", repeated(`{"subject":`, "[", 20e6, ""), "depth"),
	}
}

func workbookExcesses() []excess {
	workbook := func(name string, content func() []byte, want string) excess {
		return importExcess("a workbook "+name, "a.xlsx", content, want)
	}
	return []excess{
		workbook("of 2 GiB", archived(func(z *zip.Writer) {
			stream := deflated(" ", 2048)
			w, _ := z.CreateRaw(&zip.FileHeader{Name: sheetPart, Method: zip.Deflate, CompressedSize64: uint64(len(stream)), UncompressedSize64: 2 << 30})
			_, _ = w.Write(stream) // to memory
		}), "1 GiB"),
		workbook("with a far cell a row", workbookOf(numbered("", `<row r="1%[1]d"><c r="XFD1%[1]d"><v>1</v></c></row>`, 9000)), "20971520"),
		workbook("of 30 million bare cells", workbookOf(repeated("", "<row>"+strings.Repeat("<c/>", 1000)+"</row>", 3e4, "")), "20971520"),
	}
}

func modelExcesses() []excess {
	model := func(name, file string, content func() []byte, args, want string) excess {
		return commandExcess("training: "+name, file, content, args, want)
	}
	const word = "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n"
	return []excess{
		sparse(model("a plain labelled file of 4 GiB", "a.json", nil, "nell extractor train -o m a.json", "1 GiB")),
		model("a labelled file of 4 GiB", "a.json.gz", bomb("a", 4096), "nell extractor train -o m a.json.gz", "1 GiB"),
		model("a treebank of 4 GiB", "a.gz", bomb(word, 4096), "nell train -o m a.gz", "1 GiB"),
		model("a treebank's line of 2 MB", "a", repeated("", "a", 2e6, ""), "nell train -o m a", "1 MiB"),
		model("a treebank of 1,000 relations", "a", numbered("", word+"2\tb\t_\tX\t_\t_\t1\tr%d\t_\t_\n", 1000), "nell train -o m a", "500"),
		model("300,000 examples", "a", repeated("", `{"text":"a"}`+"\n", 3e5, ""), "nell reader train a", "200000"),
		model("an example of 1 MB", "a", repeated(`{"text":"`, "a", 1e6, `"}`), "nell reader train a", "64 KiB"),
		model("examples of 4 GiB", "a.gz", bomb("a", 4096), "nell reader train a.gz", "1 GiB"),
		model("a language model of 4 GiB", "a", after("nell language 1\n", bomb("a", 4096)), "nell extractor train --language a -o m a", "256 MiB"),
		model("an extractor of 4 GiB", "a", after("nell-extractor 1 sentence\n", bomb("a", 4096)), "nell reader use a", "1 GiB"),
		model("a reader's model of 4 GiB", "a", after("nell reader 1\n", bomb("a", 4096)),
			`mkdir -p nell-data/reader && mv a nell-data/reader/trained.model && nell read "It is so."`, "1 GiB"),
	}
}

func commandExcesses() []excess {
	command := commandExcess
	return []excess{
		command("config: 100 MB", "a.yaml", repeated("", "# comment\n", 10e6, ""), "nell learn --config a.yaml", "1 MiB"),
		command("read: 20 MB of text", "a.txt", repeated("", "It is so. ", 2e6, ""), "nell read a.txt", "limit"),
		command("read: triples of 20 MB", "a.txt", repeated("", "It is so. ", 2e6, ""), "nell read --csv a.txt", "limit"),
		command("query: 100 KB", "a", repeated("?a near ", "b", 1e5, ""), `nell query "$(cat a)"`, "8192"),
		command("query: 100 clauses", "a", repeated("", "?a near ?b . ", 100, ""), `nell query "$(cat a)"`, "16"),
		command("query: 9 million rows", "a.tsv", numbered("", "A%d\tnear\tB%[1]d\n", 3000), `"$0" import a.tsv && nell query '?a near ?b . ?c near ?d'`, "too broad"),
		command("query: 9 million steps to no row", "a.tsv", numbered("", "A%d\tnear\tB%[1]d\n", 3000), `"$0" import a.tsv && nell query '?a near ?b . ?c near ?d . ?e near ?e'`, "too broad"),
		command("predict: a million questions", "a.tsv", repeated("", "Lima\tnear\t?\n", 1e6, ""), "nell predict --file a.tsv", "200000"),
		command("predict: 100 MB of questions", "a.tsv", repeated("", "a", 100e6, ""), "nell predict --file a.tsv", "64 MiB"),
	}
}
