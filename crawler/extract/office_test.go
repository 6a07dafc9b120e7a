package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"nell/internal/bounded"
)

func wordFile(body string) Input {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	part, _ := archive.CreateHeader(&zip.FileHeader{Name: "word/document.xml"})
	_, _ = io.WriteString(part, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`+body+`</w:body></w:document>`)
	_ = archive.Close()
	return Input{Body: b.Bytes()}
}

func TestDOCX(t *testing.T) {
	run := func(properties, text string) string {
		return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
	}
	paragraph := func(properties, text string) string {
		return "<w:p><w:pPr>" + properties + "</w:pPr>" + run("", text) + "</w:p>"
	}
	cell := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + paragraph("", text) + "</w:tc>"
	}
	body := paragraph(`<w:pStyle w:val="Title"/>`, "Peru") +
		"<w:p>" + run("", "Mc") + run("", "Kay lives") + "<w:r><w:tab/></w:r><w:del>" + run("", "not ") + "</w:del><w:ins>" + run("", "in Lima.") + "</w:ins>" + run("<w:vanish/>", "Hidden.") + "</w:p>" +
		"<w:p>" + run("<w:b/>", "Capi") + run("<w:b/>", "tal:") + run("", " Lima") + "</w:p>" +
		paragraph(`<w:pStyle w:val="Heading2"/>`, "Fish") + paragraph("<w:numPr/>", "Cod") + paragraph("<w:numPr/>", "Eel") + paragraph("<w:numPr/>", "Ray") +
		`<w:tbl><w:tblPr><w:tblLook w:firstRow="1"/></w:tblPr><w:tr>` + cell("", "Sea") + cell("", "Port") + "</w:tr><w:tr>" +
		cell(`<w:vMerge w:val="restart"/>`, "Pacific") + cell("", "Callao") + "</w:tr><w:tr>" + cell("<w:vMerge/>", "") + cell("", "Ilo") + "</w:tr></w:tbl>"
	want := "# Peru\nMcKay lives in Lima.\nlist Fish: Cod|Eel|Ray\ntable Fish: [Sea|Port] Pacific|Callao; Pacific|Ilo;\nCapital = Lima"
	if got := outline(DOCX(wordFile(body))); got != want {
		t.Errorf("got\n%s", got)
	}
	if _, err := DOCX(wordFile(strings.Repeat("<w:p>", 2*MaxNesting))); !errors.Is(err, bounded.ErrTooLarge) {
		t.Errorf("deep nesting gave %v", err)
	}
}

// pdfFile makes a PDF of one page for each content stream. A page may draw the
// forms /X0 to /X29, each of which draws the next twice.
func pdfFile(pages ...string) Input {
	const forms = 30
	stream := func(keys, content string) string {
		return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", keys, len(content), content)
	}
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", ""}
	names, kids := "", ""
	for i := range forms {
		objects = append(objects, stream("/Subtype/Form/BBox[0 0 9 9]/Resources 3 0 R", fmt.Sprintf("/X%d Do /X%[1]d Do", i+1)))
		names += fmt.Sprintf("/X%d %d 0 R", i, len(objects))
	}
	for _, content := range pages {
		objects = append(objects, stream("", content), fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources 3 0 R/Contents %d 0 R>>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	objects[2] = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<" + names + ">>>>"
	file, index := "%PDF-1.4\n", ""
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return Input{Body: fmt.Appendf(nil, "%sxref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF", file, len(objects)+1, index, len(file))}
}

func printed(x, line int, text string) string {
	return fmt.Sprintf("BT /F 12 Tf %d %d Td (%s) Tj ET\n", x, 740-16*line, text)
}

func TestAPDFInTwoColumns(t *testing.T) {
	left := []string{"The Amazon is the largest river of South", "America, and it rises in the high moun-", "tains of Peru. A well-known city on it is",
		"Iquitos, which no road reaches. The well-", "known port of Manaus lies far down in"}
	right := []string{"Brazil, where the river meets the Negro.", "Both of them are wide enough for ocean-", "Going ships, which come up from the sea",
		"with goods for all the towns along the", "banks, and go back with timber and with"}
	want := "# Rivers of the South and the Cities That Stand Along Them\n" +
		"The Amazon is the largest river of South America, and it rises in the high mountains of Peru. A well-known city on it is Iquitos, which no road reaches. " +
		"The well-known port of Manaus lies far down in Brazil, where the river meets the Negro. Both of them are wide enough for ocean-Going ships, " +
		"which come up from the sea with goods for all the towns along the banks, and go back with timber and with rubber from the forest."
	title := printed(100, 0, "RIVERS OF THE SOUTH AND THE CITIES THAT STAND ALONG THEM")
	var first, second, across string
	for i := range left {
		first, second = first+printed(60, i+2, left[i]), second+printed(320, i+2, right[i])
		across += printed(60, i+2, left[i]) + printed(320, i+2, right[i])
	}
	for name, columns := range map[string]string{"by column": first + second, "by line": across} {
		file := pdfFile(title+columns+printed(60, 40, "Atlas, page 1"), printed(60, 0, "rubber from the forest.")+printed(60, 40, "Atlas, page 2"))
		if got := outline(PDF(t.Context(), file)); got != want {
			t.Errorf("drawn %s, it gave\n%s", name, got)
		}
	}
}

func TestATypographicHyphenIsMendedToo(t *testing.T) {
	if got := joinPages([]string{"It is a mos\u2010\r\nquito, and it ﬂies."}); got != "It is a mosquito,\nand it flies." {
		t.Errorf("got %q", got)
	}
}

func TestABadPDFCostsOneDocument(t *testing.T) {
	good := pdfFile(printed(60, 0, "Lima is in Peru."))
	if _, err := PDF(t.Context(), pdfFile("0 0 9 9 re f")); !errors.Is(err, ErrNoText) {
		t.Errorf("a scan gave %v", err)
	}
	if _, err := PDF(t.Context(), Input{Body: good.Body[:200]}); err == nil {
		t.Error("a file cut short was read")
	}
	// More of them than there are instances: each must be given back.
	for range pdfInstances + 1 {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if _, err := pdfPages(ctx, pdfFile("/X0 Do").Body); err == nil || !strings.Contains(err.Error(), "too long") {
			t.Errorf("a PDF that hangs gave %v", err)
		}
		cancel()
	}
	if got := outline(PDF(t.Context(), good)); got != "Lima is in Peru." {
		t.Errorf("the next gave %s", got)
	}
}
