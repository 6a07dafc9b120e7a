package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

// FuzzWorkbook puts any rows in the one sheet of a workbook that is otherwise whole.
func FuzzWorkbook(f *testing.F) {
	book := excelize.NewFile()
	_, _ = book.NewStyle(&excelize.Style{NumFmt: 14})
	_ = book.SetCellValue("Sheet1", "A1", "Lima")
	packed, err := book.WriteToBuffer()
	if err != nil {
		f.Fatal(err)
	}
	parts, _ := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>founded</t></is></c><c r="C1" s="1"><v>4e4</v></c></row><row><c><v>1</v></c><c t="b"><v>1</v></c><c><v>2</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for _, part := range parts.File {
			if part.Name != "xl/worksheets/sheet1.xml" {
				_ = archive.Copy(part)
			} else if w, err := archive.CreateHeader(&zip.FileHeader{Name: part.Name}); err == nil {
				fmt.Fprint(w, "<worksheet><sheetData>", rows, "</sheetData></worksheet>")
			}
		}
		_ = archive.Close()
		if _, err := Read(&file, Options{Name: "a.xlsx"}); err != nil && !errors.As(err, new(*Error)) {
			t.Error(err)
		}
	})
}

func TestCellsAreCountedWithOrWithoutTheirReferences(t *testing.T) {
	for rows, want := range map[string]int{
		`<row r="3"><c r="C3"><v>1</v></c><c r="E3"/></row>`: 3 + 5,
		`<row><c/><c><v>1</v></c></row><row/>`:               2 + 2,
		`<x:row r='2'><x:c s="1" r='D2'/><x:c/></x:row>`:     2 + 5,
	} {
		file := &excelize.File{}
		if file.Pkg.Store("sheet", []byte(rows)); spannedCells(file) != want {
			t.Errorf("%s has %d", rows, spannedCells(file))
		}
	}
}
