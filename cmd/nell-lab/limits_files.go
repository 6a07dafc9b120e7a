package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
)

// repeated makes content of a head, a piece many times, and a tail.
func repeated(head, piece string, times int, tail string) func() []byte {
	return func() []byte { return []byte(head + strings.Repeat(piece, times) + tail) }
}

// numbered is repeated for a piece that holds its number, as %[1]d.
func numbered(head, piece string, times int) func() []byte {
	return func() []byte {
		content := []byte(head)
		for n := range times {
			content = fmt.Appendf(content, piece, n)
		}
		return content
	}
}

// bomb is a small gzip file that unpacks to so many MiB of a piece.
func bomb(piece string, mebibytes int) func() []byte {
	return func() []byte {
		var member bytes.Buffer
		z := gzip.NewWriter(&member)
		_, _ = io.WriteString(z, strings.Repeat(piece, 1<<20/len(piece))) // to memory
		_ = z.Close()
		return bytes.Repeat(member.Bytes(), mebibytes)
	}
}

// after puts a header before content.
func after(header string, content func() []byte) func() []byte {
	return func() []byte { return append([]byte(header), content()...) }
}

// deflated is a bomb as the raw stream that zip files and PDFs hold.
func deflated(piece string, mebibytes int) []byte {
	var blocks bytes.Buffer
	z, _ := flate.NewWriter(&blocks, flate.DefaultCompression) // the level is valid
	_, _ = io.WriteString(z, strings.Repeat(piece, 1<<20/len(piece)))
	_ = z.Flush()
	const lastBlock = "\x03\x00"
	return append(bytes.Repeat(blocks.Bytes(), mebibytes), lastBlock...)
}

// archived is a zip file of the parts that add writes. Writing to memory cannot fail.
func archived(add func(*zip.Writer)) func() []byte {
	return func() []byte {
		var file bytes.Buffer
		z := zip.NewWriter(&file)
		add(z)
		_ = z.Close()
		return file.Bytes()
	}
}

func addPart(z *zip.Writer, name string, content []byte) {
	w, _ := z.Create(name)
	_, _ = w.Write(content)
}

func zipped(name string, part func() []byte) func() []byte {
	return archived(func(z *zip.Writer) { addPart(z, name, part()) })
}

const sheetPart = "xl/worksheets/sheet1.xml"

// workbookOf is an xlsx file of one sheet, with these rows.
func workbookOf(rows func() []byte) func() []byte {
	const officeNS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relation := func(kind, target string) []byte {
		return fmt.Appendf(nil, `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Type="%s/%s" Target="%s"/></Relationships>`, officeNS, kind, target)
	}
	return archived(func(z *zip.Writer) {
		addPart(z, "_rels/.rels", relation("officeDocument", "xl/workbook.xml"))
		addPart(z, "xl/_rels/workbook.xml.rels", relation("worksheet", "/"+sheetPart))
		addPart(z, "xl/workbook.xml", []byte(`<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="`+officeNS+`"><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>`))
		addPart(z, sheetPart, slices.Concat([]byte("<worksheet><sheetData>"), rows(), []byte("</sheetData></worksheet>")))
	})
}

// pdfOf is a PDF of one page. The first stream is its content, and the others are the forms /X1, /X2 and so on.
func pdfOf(keys string, streams ...[]byte) []byte {
	const firstStream = 5
	file, forms := []byte("%PDF-1.4\n"), ""
	for i, stream := range streams {
		file = fmt.Appendf(file, "%d 0 obj <<%s/Subtype/Form/BBox[0 0 9 9]/Resources 4 0 R/Length %d>>\nstream\n%s\nendstream endobj\n", firstStream+i, keys, len(stream), stream)
		forms += fmt.Sprintf("/X%d %d 0 R", i, firstStream+i)
	}
	return fmt.Appendf(file, `1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources 4 0 R/Contents 5 0 R>> endobj
4 0 obj <</XObject<<%s>>>> endobj
trailer <</Root 1 0 R>>
`, forms)
}
