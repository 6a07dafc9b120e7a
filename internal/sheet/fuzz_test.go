package sheet

import "testing"

func FuzzRead(f *testing.F) {
	for _, text := range []string{"Title\n\na;b\n\"c\nd\";1.234\r\ne;1,5", "sep=|\na|13/02/2020\nb|01/02/2020", "a\t\"b\" c\rd\t8,848 m"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, read := range []func([]byte) ([]Row, error){Read, Tabbed} {
			rows, err := read(text)
			if err != nil || len(rows) == 0 {
				continue
			}
			habits, line := HabitsOf(text), 0
			for _, row := range rows[HeaderRow(rows):] {
				if row.Line <= line || row.Cells[len(row.Cells)-1] == "" {
					t.Fatalf("%+v follows line %d", row, line)
				}
				line = row.Line
				for _, cell := range row.Cells {
					habits.Observe(cell)
					if respelt, doubt := habits.Settle(cell); doubt && respelt != "" {
						t.Errorf("%q is in doubt, but became %q", cell, respelt)
					}
				}
			}
		}
	})
}
