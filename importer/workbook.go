package importer

import (
	"archive/zip"
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nell/internal/bounded"
	"nell/internal/sheet"
)

// readWorkbook reads every visible sheet that has a header. A workbook's only
// sheet needs none.
func (b *Batch) readWorkbook(data []byte) {
	if unpackedSize(data) > MaxBytes {
		b.giveUp(origin{}, "%v when unpacked: split it", bounded.TooLarge(MaxBytes))
		return
	}
	// With both limits alike, nothing is unpacked to temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		b.giveUp(origin{}, "it is not an xlsx workbook that can be read (%v): save it as xlsx without a password, or as CSV", err)
		return
	}
	defer file.Close()
	if cells := spannedCells(file); cells > maxCells {
		b.giveUp(origin{}, "its rows span %d cells, empty ones included, and the limit is %d: delete the unused columns, or save it as CSV", cells, maxCells)
		return
	}
	properties, _ := file.GetWorkbookProps() // a workbook need have none
	w := workbook{file, properties.Date1904 != nil && *properties.Date1904, map[int]string{}}
	var tables []*table
	for _, name := range file.GetSheetList() {
		if visible, _ := file.GetSheetVisible(name); !visible {
			b.note(origin{sheet: name}, "left out: the sheet is hidden")
		} else if rows, err := w.rows(name); err != nil {
			b.giveUp(origin{sheet: name}, "the sheet cannot be read: %v", err)
		} else if len(rows) > 0 {
			tables = append(tables, &table{Batch: b, sheet: name, rows: rows})
		}
	}
	for _, t := range tables {
		switch {
		case t.readTitled():
		case len(tables) == 1:
			t.readBare()
		default:
			b.note(origin{sheet: t.sheet}, "left out: the sheet has no header such as subject, predicate, object")
		}
	}
}

// unpackedSize is what a zip file's parts declare, and 0 for a damaged one.
func unpackedSize(data []byte) (size uint64) {
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		for _, part := range archive.File {
			size += min(part.UncompressedSize64, MaxBytes+1)
		}
	}
	return size
}

// maxCells is about a full sheet of 20 columns.
const maxCells = 20 << 20

// spannedCells counts the rows up to the last, and each row's cells up to its last. Excelize
// makes them all, so one stray cell a row in the last column would take gigabytes.
func spannedCells(file *excelize.File) (cells int) {
	file.Pkg.Range(func(_, part any) bool {
		data, _ := part.([]byte)
		row, column := 0, 0
		for tag := range bytes.SplitSeq(data, []byte("<")) {
			switch name, reference := nameAndReference(tag); string(name) {
			case "row":
				y, _ := strconv.Atoi(string(reference)) // with none, it is the next
				y = max(row+1, min(y, excelize.TotalRows))
				cells, row, column = cells+y-row, y, 0
			case "c":
				x := column + 1
				if reference != nil {
					named, _, _ := excelize.CellNameToCoordinates(string(reference))
					x = max(x, named)
				}
				cells, column = cells+x-column, x
			}
		}
		return true
	})
	return cells
}

// nameAndReference returns an opening tag's name without its prefix, and its attribute r.
func nameAndReference(tag []byte) (name, reference []byte) {
	tag, _, _ = bytes.Cut(tag, []byte(">"))
	end := bytes.IndexFunc(tag, func(r rune) bool { return r <= ' ' || r == '/' })
	if end < 0 {
		end = len(tag)
	}
	if _, value, ok := bytes.Cut(tag[end:], []byte(" r=")); ok && len(value) > 0 {
		reference, _, _ = bytes.Cut(value[1:], value[:1])
	}
	return tag[bytes.IndexByte(tag[:end], ':')+1 : end], reference
}

type workbook struct {
	*excelize.File
	date1904 bool
	// layouts caches dateLayout by style.
	layouts map[int]string
}

func (w workbook) rows(name string) (rows []sheet.Row, err error) {
	// GetRows would stop in silence at damaged XML, which this call reports.
	if _, err := w.GetSheetDimension(name); err != nil {
		return nil, err
	}
	grid, err := w.GetRows(name)
	for y, cells := range grid {
		for x := range cells {
			cells[x] = w.value(name, x+1, y+1, cells[x])
		}
		rows = sheet.Append(rows, y+1, cells)
	}
	return rows, err
}

// value spells a cell's stored value, since what it shows may be rounded, or be a
// date that reads two ways.
func (w workbook) value(name string, x, y int, stored string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	cell, _ := excelize.CoordinatesToCellName(x, y)
	if kind, _ := w.GetCellType(name, cell); kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber {
		return stored
	}
	style, _ := w.GetCellStyle(name, cell)
	if layout := w.dateLayout(style); layout != "" {
		if date, err := excelize.ExcelDateToTime(number, w.date1904); err == nil {
			return date.Format(layout)
		}
	}
	// A spreadsheet keeps 15 digits; further ones are the noise of binary fractions.
	return plainNumber(strconv.FormatFloat(number, 'g', 15, 64))
}

var formatLiterals = regexp.MustCompile(`\[[^]]*]|\\.|"[^"]*"|general`)

// dateLayout returns the ISO layout of a style that shows a date, as precise as it shows it.
func (w workbook) dateLayout(id int) string {
	if layout, known := w.layouts[id]; known {
		return layout
	}
	var code string
	if style, err := w.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		code = formatLiterals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
	} else if err == nil {
		// ECMA-376 part 1, 18.8.30, numbers the built-in formats.
		code = map[int]string{14: "d", 15: "d", 16: "d", 17: "my", 22: "d"}[style.NumFmt]
	}
	switch {
	case strings.Contains(code, "d"):
		w.layouts[id] = time.DateOnly
	case strings.Contains(code, "y") && strings.Contains(code, "m"):
		w.layouts[id] = "2006-01"
	case strings.Contains(code, "y"):
		w.layouts[id] = "2006"
	default:
		w.layouts[id] = ""
	}
	return w.layouts[id]
}
