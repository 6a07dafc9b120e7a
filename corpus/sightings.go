package corpus

import (
	"slices"
	"strings"
	"unicode"

	"nell/text"
)

// Sightings says how far a name got in reading.
type Sightings struct {
	// Words counts the sentences that hold the name's words in a row, if it has no Mentions.
	Words int
	// Mentions counts its uses as a noun phrase, list item or table cell.
	Mentions int
	// Together counts the sentences and grids that mention the other name too.
	Together int
}

// Sightings searches the live documents of the segments ids for a name, in any
// usual letter case and number. other may be empty.
func (s *Store) Sightings(ids []SegmentID, live func(DocID) bool, name, other string) (Sightings, error) {
	var sum Sightings
	err := s.visitSegments(ids, func(g *segment) { g.sightName(&sum, live, g.phrases.findForms(name), g.phrases.findForms(other)) })
	if err == nil && sum.Mentions == 0 {
		err = s.visitSentences(ids, live, []string{name}, func(*segment, []token) { sum.Words++ })
	}
	return sum, err
}

// SearchSentences calls visit with the text, as Snapshot.SentenceText gives it, of each
// sentence of a live document that has the words of every one of names.
func (s *Store) SearchSentences(ids []SegmentID, live func(DocID) bool, names []string, visit func(sentence string)) error {
	return s.visitSentences(ids, live, names, func(g *segment, tokens []token) { visit(g.formatTokens(tokens)) })
}

func (s *Store) visitSegments(ids []SegmentID, visit func(*segment)) error {
	for _, id := range ids {
		g, err := openSegment(s.index(id))
		if err != nil {
			return err
		}
		visit(g)
		if err := g.close(); err != nil {
			return err
		}
	}
	return nil
}

// visitSentences visits the sentences in which the words of each of names are consecutive.
func (s *Store) visitSentences(ids []SegmentID, live func(DocID) bool, names []string, visit func(*segment, []token)) error {
	words := make([][]string, len(names))
	for i, name := range names {
		for sentence := range text.NewAnalyzer().Sentences(name) {
			for _, t := range sentence.Tokens {
				words[i] = append(words[i], t.Word.Text)
			}
		}
	}
	return s.visitSegments(ids, func(g *segment) { g.visitRuns(live, words, visit) })
}

// findForms returns the entries that spell s in some letter case or number.
func (t *stringTable) findForms(s string) (found []uint32) {
	lower := strings.ToLower(s)
	forms := []string{s, lower, titleCase(s), strings.ToUpper(s)}
	for _, form := range append(text.Singulars(lower), lower, lower+"s", lower+"es", strings.TrimSuffix(lower, "y")+"ies") {
		forms = append(forms, form, mapFirst(form, unicode.ToUpper))
	}
	for _, kind := range []text.Kind{text.Number, text.Date} {
		if spelling, ok := spellLiteral(s, kind); ok {
			forms = append(forms, spelling)
		}
	}
	for _, form := range forms {
		if id, ok := t.find(form); ok && s != "" && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	return found
}

func (g *segment) sightName(sum *Sightings, live func(DocID) bool, name, other []uint32) {
	if len(name) == 0 {
		return
	}
	tally := func(names, others int) {
		if sum.Mentions += names; names > 0 && others > 0 {
			sum.Together++
		}
	}
	for i, d := range g.docs[:len(g.docs)-1] {
		next := &g.docs[i+1]
		inProse := countMentions(g.mentionsOf(d.sentence, next.sentence), name) > 0
		if !inProse && d.grid == next.grid || live != nil && !live(d.id) {
			continue
		}
		for k := d.sentence; inProse && k < next.sentence; k++ {
			tally(countMentions(g.mentionsOf(k, k+1), name), countMentions(g.mentionsOf(k, k+1), other))
		}
		for k := d.grid; k < next.grid; k++ {
			cells := g.cellsOf(g.grids[k].column, g.grids[k+1].column)
			tally(countCells(cells, name), countCells(cells, other))
		}
	}
}

// visitRuns visits the sentences that contain each of runs, a sequence of words.
func (g *segment) visitRuns(live func(DocID) bool, runs [][]string, visit func(*segment, []token)) {
	forms := make([][][]uint32, len(runs))
	for i, words := range runs {
		for _, word := range words {
			forms[i] = append(forms[i], g.words.findForms(word))
		}
		if len(words) == 0 || slices.ContainsFunc(forms[i], func(f []uint32) bool { return len(f) == 0 }) {
			return
		}
	}
	for i, d := range g.docs[:len(g.docs)-1] {
		if live != nil && !live(d.id) {
			continue
		}
		for k := d.sentence; k < g.docs[i+1].sentence; k++ {
			tokens := g.tokens[g.sentences[k].token:g.sentences[k+1].token]
			if !slices.ContainsFunc(forms, func(run [][]uint32) bool { return !holdsRun(tokens, run) }) {
				visit(g, tokens)
			}
		}
	}
}

func holdsRun(tokens []token, forms [][]uint32) bool {
	for start := 0; start+len(forms) <= len(tokens); start++ {
		i := 0
		for i < len(forms) && slices.Contains(forms[i], tokens[start+i].word()) {
			i++
		}
		if i == len(forms) {
			return true
		}
	}
	return false
}

func countMentions(mentions []mentionRecord, phrases []uint32) (n int) {
	for _, m := range mentions {
		if slices.Contains(phrases, m.phrase) || slices.Contains(phrases, m.corePhrase) {
			n++
		}
	}
	return n
}

func countCells(cells []cellRecord, phrases []uint32) (n int) {
	for _, c := range cells {
		if slices.Contains(phrases, c.phrase) {
			n++
		}
	}
	return n
}
