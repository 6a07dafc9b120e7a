package corpus

// copier makes segments of some of another's documents, without analysing them
// again. Their dictionaries are not sorted, so they serve only a Snapshot.
type copier struct {
	from           *segment
	to             segment
	words, phrases renumbering
}

// renumbering copies the strings of a table as they are first used.
type renumbering struct {
	numbers []uint32 // by old number: the new one, plus one
	used    []uint32
}

func (r *renumbering) number(old uint32, from, to *stringTable) uint32 {
	if old == none {
		return none
	}
	if r.numbers[old] == 0 {
		r.numbers[old], r.used = to.add(from.at(old))+1, append(r.used, old)
	}
	return r.numbers[old] - 1
}

func (r *renumbering) reset() {
	for _, old := range r.used {
		r.numbers[old] = 0
	}
	r.used = r.used[:0]
}

// open turns to another segment.
func (c *copier) open(from *segment) {
	c.from = from
	c.words, c.phrases = renumbering{numbers: make([]uint32, from.words.len())}, renumbering{numbers: make([]uint32, from.phrases.len())}
}

func (c *copier) phrase(old uint32) uint32 {
	return c.phrases.number(old, &c.from.phrases, &c.to.phrases)
}

func (c *copier) label(old uint32) uint32 { return c.to.labels.add(c.from.labels.at(old)) }

// copy returns a segment that is valid until the next call.
func (c *copier) copy(docs []uint32) *segment {
	c.words.reset()
	c.phrases.reset()
	for _, s := range c.to.sections() {
		s.clear()
	}
	for _, i := range docs {
		d, next := c.from.docs[i], &c.from.docs[i+1]
		sentence, grid := uint32(len(c.to.sentences)), uint32(len(c.to.grids))
		for k := d.sentence; k < next.sentence; k++ {
			c.copySentence(k)
		}
		for k := d.grid; k < next.grid; k++ {
			c.copyGrid(k)
		}
		d.url, d.title, d.qualifier, d.sentence, d.grid = c.label(d.url), c.label(d.title), c.phrase(d.qualifier), sentence, grid
		c.to.docs = append(c.to.docs, d)
	}
	c.to.addSentinels()
	return &c.to
}

func (c *copier) copySentence(k uint32) {
	from, to := c.from, &c.to
	to.sentences = append(to.sentences, sentenceRecord{from.sentences[k].hash, uint32(len(to.tokens)), uint32(len(to.mentions))})
	for _, t := range from.tokens[from.sentences[k].token:from.sentences[k+1].token] {
		to.tokens = append(to.tokens, t.withWord(c.words.number(t.word(), &from.words, &to.words)))
	}
	for _, m := range from.mentionsOf(k, k+1) {
		m.phrase, m.corePhrase = c.phrase(m.phrase), c.phrase(m.corePhrase)
		to.mentions = append(to.mentions, m)
	}
}

func (c *copier) copyGrid(k uint32) {
	from, to := c.from, &c.to
	g := from.grids[k]
	to.grids = append(to.grids, gridRecord{hash: g.hash, heading: c.label(g.heading), path: c.label(g.path), column: uint32(len(to.columns))})
	for i := g.column; i < from.grids[k+1].column; i++ {
		to.columns = append(to.columns, columnRecord{c.label(from.columns[i].header), c.phrase(from.columns[i].noun), uint32(len(to.cells))})
		for _, cell := range from.cellsOf(i, i+1) {
			to.cells = append(to.cells, cellRecord{cell.row, c.phrase(cell.phrase)})
		}
	}
}
