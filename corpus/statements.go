package corpus

import (
	"context"
	"iter"
	"slices"
	"strings"

	"nell/internal/parallel"
	"nell/text"
)

// Form is a way in which text gives a name its class noun.
type Form uint8

// The forms of a Statement.
const (
	Definition Form = iota // a document opens with "X is a river"
	Copula                 // "X is a river", elsewhere
	Apposition             // "X, a river"
	Example                // "rivers such as X"
	Inclusion              // "rivers, including X"
	Other                  // "X and other rivers"
	Title                  // "the river X"
	Of                     // "the city of X"
	Compound               // "the X river"
	Called                 // "a river called X"
	Qualifier              // a document's title is "X (river)"
	Header                 // X stands in a list or column headed "Rivers"
	Within                 // the name is "X River", "River X" or "River of X"
	Generic                // "the heron is a bird", which may be said of one heron
	Forms                  // how many there are
)

var formTemplates = [Forms]string{
	"_ is a *", "_ is a *", "_ , a *", "* such as _", "* including _", "_ and other *",
	"* _", "* of _", "the _ *", "* called _", "_ (*)", "*: _", "* in the name", "the _ is a *",
}

// Pattern spells the form with a class noun.
func (f Form) Pattern(noun string) string { return strings.Replace(formTemplates[f], "*", noun, 1) }

// Statement says that Name is a Noun.
type Statement struct {
	Name Name
	// Noun is the class noun ("football club"), and Head its last word, if that
	// is a name too.
	Noun, Head Name
	Form       Form
	// Count is how many documents say it in this form.
	Count int32
	// Doubtful marks a form that this noun seldom uses to classify, as "mayor"
	// does not in "the mayor of X".
	Doubtful bool

	site int32
}

// Statements holds all that the corpus says with class nouns.
type Statements struct {
	snapshot *Snapshot
	all      []Statement // by name
	starts   []int32
	byHead   groups
}

// About returns the statements about a name, ordered by head.
func (c *Statements) About(name Name) []Statement { return c.all[c.starts[name]:c.starts[name+1]] }

// With yields at most limit statements whose noun has this head, ordered by name.
func (c *Statements) With(head Name, limit int) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for _, i := range Spread(c.byHead.of(head), limit) {
			if !yield(&c.all[i]) {
				return
			}
		}
	}
}

// Uses returns how many statements have this head.
func (c *Statements) Uses(head Name) int { return len(c.byHead.of(head)) }

// Quote returns the first place that makes a statement.
func (c *Statements) Quote(st *Statement) Quote { return c.snapshot.quoteSites(st.site) }

// Statements returns what the corpus says with class nouns.
func (s *Snapshot) Statements(ctx context.Context) (*Statements, error) {
	return s.statements.get(ctx, func(ctx context.Context) (*Statements, error) {
		chunks := make([][]Statement, parallel.Count(len(s.sentences), sentenceChunk))
		err := s.eachSentence(ctx, func(chunk int, t *sentence) {
			r := statementReader{t, s, chunks[chunk]}
			r.read()
			chunks[chunk] = r.found
		})
		if err != nil {
			return nil, err
		}
		return s.gatherStatements(slices.Concat(append(chunks, s.headerStatements(), s.withinStatements())...)), nil
	})
}

func (s *Snapshot) headerStatements() (found []Statement) {
	for i, cell := range s.grids.cells {
		noun := s.grids.columns[cell.column].noun
		if noun != NoName && !s.isLiteral(cell.name) && !vagueNouns[s.names.texts[noun]] {
			found = append(found, Statement{Name: cell.name, Noun: noun, Form: Header, site: cellSite(int32(i))})
		}
	}
	return found
}

// withinStatements finds the class nouns that proper names hold.
func (s *Snapshot) withinStatements() (found []Statement) {
	for name, spelling := range s.names.texts {
		first, _, several := strings.Cut(spelling, " ")
		if !several || s.names.kinds[name] != text.Proper || !s.InProse(Name(name)) || strings.Contains(spelling, ",") {
			continue
		}
		head, _, of := strings.Cut(spelling, " of ")
		words := []string{LastWord(head)}
		if !of && strings.Count(spelling, " ") == 1 {
			words = append(words, first)
		}
		for _, word := range words {
			if noun := s.Exact(strings.ToLower(word)); noun != NoName && s.Kind(noun) == text.Common && !vagueNouns[s.names.texts[noun]] {
				found = append(found, Statement{Name: Name(name), Noun: noun, Form: Within, site: s.firstSite(Name(name))})
				break
			}
		}
	}
	return found
}

// Head returns the last word of a common noun, or the noun itself if that word
// is no name.
func (s *Snapshot) Head(noun Name) Name {
	if head := s.Exact(LastWord(s.names.texts[noun])); head != NoName {
		return head
	}
	return noun
}

// gatherStatements groups statements by name, and merges their repeats.
func (s *Snapshot) gatherStatements(found []Statement) *Statements {
	byName := groupBy(s.Len(), len(found), func(i int) int32 { return found[i].Name })
	c := &Statements{snapshot: s, all: make([]Statement, 0, len(found)), starts: make([]int32, s.Len()+1)}
	var row []Statement
	for name := range int32(s.Len()) {
		row = row[:0]
		for _, i := range byName.of(name) {
			if st := found[i]; st.Noun != name {
				st.Head, st.Count = s.Head(st.Noun), 1
				row = append(row, st)
			}
		}
		order := func(a, b Statement) int {
			return slices.Compare([]int32{a.Head, a.Noun, int32(a.Form)}, []int32{b.Head, b.Noun, int32(b.Form)})
		}
		slices.SortStableFunc(row, order)
		for i, st := range row {
			if i == 0 || order(row[i-1], st) != 0 {
				c.all = append(c.all, st)
			} else if s.docOfSite(st.site) != s.docOfSite(row[i-1].site) {
				c.all[len(c.all)-1].Count++
			}
		}
		c.starts[name+1] = int32(len(c.all))
	}
	c.markDoubtful()
	c.byHead = groupBy(s.Len(), len(c.all), func(i int) int32 { return c.all[i].Head })
	return c
}

// minAgreement is the share of the things that a noun describes in a loose form
// which some other form must give the same noun.
const minAgreement = 0.04

func (f Form) loose() bool {
	return f == Title || f == Of || f == Compound || f == Header || f == Within
}

// markDoubtful checks each noun's loose forms against its others: what is "the
// city of X" is often "a city" too, but what is "the mayor of X" is no mayor.
func (c *Statements) markDoubtful() {
	type usage struct {
		head Name
		form Form
	}
	type tally struct{ all, agreed float64 }
	tallies := map[usage]tally{}
	for name := range int32(len(c.starts) - 1) {
		about := c.About(name)
		for _, st := range about {
			if st.Form.loose() {
				t := tallies[usage{st.Head, st.Form}]
				if t.all++; slices.ContainsFunc(about, func(o Statement) bool { return o.Head == st.Head && !o.Form.loose() && o.Form != Generic }) {
					t.agreed++
				}
				tallies[usage{st.Head, st.Form}] = t
			}
		}
	}
	for i := range c.all {
		if st := &c.all[i]; st.Form == Generic {
			st.Doubtful = true // "The city is a port" defines no city
		} else if st.Form.loose() {
			t := tallies[usage{st.Head, st.Form}]
			if st.Form == Title {
				t.agreed *= 8 // a title, such as "striker X", is rarely misread, and often the only mention
			}
			st.Doubtful = t.agreed < minAgreement*t.all || t.agreed < 2
		}
	}
}

func (s *Snapshot) docOfSite(site int32) int32 {
	if site < 0 {
		return s.grids.columns[s.grids.cells[^site].column].doc
	}
	return s.docOf(site)
}
