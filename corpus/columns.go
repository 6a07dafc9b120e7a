package corpus

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// gridSet holds the lists and tables of a snapshot.
type gridSet struct {
	columns []column
	cells   []cell
	byName  groups // cells
}

// column is a list, one column of a table, or one field of a document.
type column struct {
	cells []cell
	// noun is the class noun of its header or heading, or NoName.
	noun Name

	doc          int32
	grid, index  uint32 // in the segment
	first, width int32  // the columns of its grid
	cell         int32  // the number of cells[0]
}

// cell is one name in a column.
type cell struct {
	name   Name
	column int32
	row    uint32
}

func (s *Snapshot) selectGrids(spelling *speller) {
	seen := firstSeen{}
	for i := range s.docs {
		d := &s.docs[i]
		for grid := d.record().grid; grid < d.docs[d.index+1].grid; grid++ {
			if seen.add(d.grids[grid].hash) {
				s.addGrid(spelling, int32(i), grid)
			}
		}
	}
	set := &s.grids
	for i, end := len(set.columns)-1, int32(len(set.cells)); i >= 0; i-- {
		c := &set.columns[i]
		c.cells, end = set.cells[c.cell:end], c.cell
	}
}

func (s *Snapshot) addGrid(spelling *speller, doc int32, grid uint32) {
	d, set := &s.docs[doc], &s.grids
	from, to := d.grids[grid].column, d.grids[grid+1].column
	first := int32(len(set.columns))
	for index := from; index < to; index++ {
		c := column{noun: NoName, doc: doc, grid: grid, index: index, first: first, width: int32(to - from), cell: int32(len(set.cells))}
		if noun := d.columns[index].noun; noun != none {
			c.noun = spelling.nameOf(spelling.phraseOf(d.source, noun))
		}
		for _, r := range d.cellsOf(index, index+1) {
			set.cells = append(set.cells, cell{spelling.cellName(d.source, r.phrase), int32(len(set.columns)), r.row})
		}
		set.columns = append(set.columns, c)
	}
}

// header returns a column's header or label, if it has one.
func (s *Snapshot) header(c *column) string {
	d := &s.docs[c.doc]
	return d.labels.at(d.columns[c.index].header)
}

func (s *Snapshot) path(c *column) string {
	d := &s.docs[c.doc]
	return d.labels.at(d.grids[c.grid].path)
}

// wrapper spells where a column stands. A field is known by its label across a
// site; a list or table by its page and markup.
func (s *Snapshot) wrapper(c *column) string {
	d := &s.docs[c.doc]
	url := d.labels.at(d.record().url)
	if s.path(c) == fieldsPath {
		if c.index == d.grids[c.grid].column {
			return "subject of the pages on " + host(url)
		}
		return fmt.Sprintf("field “%s” on %s", s.header(c), host(url))
	}
	place := fmt.Sprintf("%s #%d", s.path(c), c.grid-d.record().grid+1)
	if c.width > 1 {
		place += fmt.Sprintf(", column %d", c.index-d.grids[c.grid].column+1)
	}
	if header := s.header(c); header != "" {
		place += " “" + header + "”"
	}
	return place + " in " + url
}

func host(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url, _, _ = strings.Cut(rest, "/")
		return url
	}
	return url[:strings.LastIndexAny(url, "/:")+1]
}

// Wrappers returns the matrix of name by the lists, table columns and fields
// that hold it.
func (s *Snapshot) Wrappers(ctx context.Context) (*Matrix, error) {
	return s.wrappers.get(ctx, func(ctx context.Context) (*Matrix, error) {
		labels := make([]string, len(s.grids.columns))
		for i := range labels {
			labels[i] = s.wrapper(&s.grids.columns[i])
		}
		return s.newMatrix(ctx, s.Len(), 1, func(name int32, out *sink) {
			if s.isLiteral(name) {
				return
			}
			for _, i := range s.grids.byName.of(name) {
				c := s.grids.cells[i].column
				out.at(cellSite(i), s.grids.columns[c].doc)
				out.label(labels[c])
			}
		}, s.quoteSite)
	})
}

// beside yields the cells that share a row with cell i.
func (s *Snapshot) beside(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		own := s.grids.cells[i]
		c := &s.grids.columns[own.column]
		for other := c.first; other < c.first+c.width; other++ {
			// Two fields are about their page's subject, not about each other.
			if other == own.column || other != c.first && own.column != c.first && s.path(c) == fieldsPath {
				continue
			}
			o := &s.grids.columns[other]
			at, _ := slices.BinarySearchFunc(o.cells, own.row, func(c cell, row uint32) int { return cmp.Compare(c.row, row) })
			for ; at < len(o.cells) && o.cells[at].row == own.row; at++ {
				if !yield(o.cell + int32(at)) {
					return
				}
			}
		}
	}
}

// Aligned counts the pairs that stand side by side in each two columns, which
// it gives by the Keys of their wrappers.
func (s *Snapshot) Aligned(pairs []Pair) map[[2]uint64]int {
	counts, last := map[[2]uint64]int{}, map[[2]uint64]Pair{}
	key := func(cell int32) uint64 { return Key(s.wrapper(&s.grids.columns[s.grids.cells[cell].column])) }
	for _, pair := range pairs {
		for _, i := range s.grids.byName.of(pair.Subject) {
			for other := range s.beside(i) {
				if s.grids.cells[other].name != pair.Object {
					continue
				}
				if columns := [2]uint64{key(i), key(other)}; counts[columns] == 0 || last[columns] != pair {
					counts[columns]++
					last[columns] = pair
				}
			}
		}
	}
	return counts
}
