package corpus

import (
	"slices"
	"strings"
	"time"
)

// Quote is a sentence, or some cells of a list or table, with its document.
type Quote struct {
	Text string
	// Spans are the byte ranges of the names that it was asked for.
	Spans      [][2]int
	Document   DocID
	URL, Title string
	Date       time.Time
}

// A site is a mention's number, or the complement of a cell's.
func cellSite(cell int32) int32 { return ^cell }

// quoteSites quotes one or two sites. Mentions of different sentences are
// joined by an ellipsis.
func (s *Snapshot) quoteSites(sites ...int32) Quote {
	if sites[0] < 0 {
		return s.quoteCells(sites)
	}
	q := s.newQuote(s.docOf(sites[0]))
	q.Spans = make([][2]int, len(sites))
	var sentences []int32
	for _, site := range sites {
		sentences = append(sentences, s.mentions[site].sentence)
	}
	slices.Sort(sentences)
	var b strings.Builder
	for k, number := range slices.Compact(sentences) {
		if k > 0 {
			b.WriteString(" … ")
		}
		t := s.sentence(number)
		for i, token := range t.tokens {
			if token.spaced() {
				b.WriteByte(' ')
			}
			start := b.Len()
			b.WriteString(t.source.words.at(token.word()))
			for j, site := range sites {
				if m := s.mentions[site]; m.sentence == number && i == int(m.core) {
					q.Spans[j] = [2]int{start, b.Len()}
				} else if m.sentence == number && i == int(m.end)-1 {
					q.Spans[j][1] = b.Len()
				}
			}
		}
	}
	q.Text = b.String()
	return q
}

// quotedNeighbours is how many cells on each side a list's quote shows.
const quotedNeighbours = 3

// quoteCells shows one cell among its neighbours, or two cells of a row.
func (s *Snapshot) quoteCells(sites []int32) Quote {
	first := &s.grids.columns[s.grids.cells[^sites[0]].column]
	q := s.newQuote(first.doc)
	d := &s.docs[first.doc]
	var b strings.Builder
	if heading := d.labels.at(d.grids[first.grid].heading); heading != "" {
		b.WriteString(heading + " › ")
	}
	for k, site := range sites {
		if k > 0 {
			b.WriteString(" | ")
		}
		c := &s.grids.columns[s.grids.cells[^site].column]
		if header := s.header(c); header != "" {
			b.WriteString(header + ": ")
		}
		at := int(^site - c.cell)
		from, to := at, at+1
		if len(sites) == 1 {
			from, to = max(0, at-quotedNeighbours), min(len(c.cells), at+1+quotedNeighbours)
		}
		for i, cell := range d.cellsOf(c.index, c.index+1)[from:to] {
			if i > 0 {
				b.WriteString(", ")
			}
			start := b.Len()
			b.WriteString(strings.TrimLeft(d.phrases.at(cell.phrase), numberMark+dateMark))
			if from+i == at {
				q.Spans = append(q.Spans, [2]int{start, b.Len()})
			}
		}
	}
	q.Text = b.String()
	return q
}

func (s *Snapshot) newQuote(doc int32) Quote {
	d := &s.docs[doc]
	r := d.record()
	q := Quote{Document: r.id, URL: strings.Clone(d.labels.at(r.url)), Title: strings.Clone(d.labels.at(r.title))}
	if r.date != 0 {
		q.Date = time.Unix(r.date, 0).UTC()
	}
	return q
}

func (s *Snapshot) quoteSite(site int32) Quote { return s.quoteSites(site) }
