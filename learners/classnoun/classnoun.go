// Package classnoun believes what text says a thing is: "X is a river",
// "rivers such as X" (Hearst, 1992), a column headed "River". It is the view
// that can learn a fact from one statement.
//
// A noun speaks for a category if the ontology names it, if it is itself a
// member (a jackal is a canid, and a canid is a mammal), or if the things that
// it describes keep turning out to be members. A noun that almost never
// describes members is a rival, and speaks against.
package classnoun

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

const view = "class_noun"

// reliability is how often each form is read rightly, by samples of its output.
var reliability = [corpus.Forms]float64{
	corpus.Definition: 1, corpus.Copula: 0.55, corpus.Apposition: 0.4, corpus.Example: 0.4, corpus.Inclusion: 0.22,
	corpus.Other: 0.35, corpus.Title: 0.35, corpus.Of: 0.45, corpus.Compound: 0.25, corpus.Called: 0.35,
	corpus.Qualifier: 1, corpus.Header: 0.3, corpus.Within: 0.25, corpus.Generic: 0.35,
}

// weight is the worth of a statement whose noun is beyond doubt.
func weight(st *corpus.Statement) float64 { return reliability[st.Form] * math.Sqrt(float64(st.Count)) }

// Learner learns which nouns speak for and against each category.
type Learner struct {
	// defined are the names that the text plainly calls something.
	defined []corpus.Name
}

// New prepares the learner for one corpus.
func New(ctx context.Context, snapshot *corpus.Snapshot) (*Learner, error) {
	statements, err := snapshot.Statements(ctx)
	if err != nil {
		return nil, err
	}
	l := &Learner{}
	var rare []corpus.Name
	for name := range corpus.Name(snapshot.Len()) {
		total, about := 0.0, statements.About(name)
		for i := range about {
			if !about[i].Doubtful {
				total += weight(&about[i])
			}
		}
		if total >= minRivalWeight && snapshot.Count(name) > 5 {
			l.defined = append(l.defined, name)
		} else if total >= minRivalWeight {
			rare = append(rare, name)
		}
	}
	l.defined = append(corpus.Spread(l.defined, 100_000), corpus.Spread(rare, 20_000)...)
	return l, nil
}

// minRivalWeight is how plainly a name must be called something else to serve
// other views as a negative example.
const minRivalWeight = 0.75

// View names the learner.
func (*Learner) View() learners.View { return learners.View{Name: view, Family: learners.Statement} }

// Learn judges the nouns for one category.
func (l *Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return nil, nil
	}
	statements, err := task.Corpus.Statements(ctx)
	if err != nil {
		return nil, err
	}
	m := &model{
		predicate: task.Predicate, corpus: task.Corpus, statements: statements, defined: l.defined,
		nouns: map[corpus.Name]*noun{}, known: learners.NewSet(task.Corpus.Len()), usages: map[usage]*record{},
	}
	m.learnKinds(task)
	m.learnNouns(task)
	m.findSubclasses(task)
	m.checkUsages(task)
	return m, nil
}

type model struct {
	predicate  string
	corpus     *corpus.Snapshot
	statements *corpus.Statements
	defined    []corpus.Name
	// kinds says how far proper names and common nouns can be members.
	kinds [text.Common + 1]float64
	// flat says that members have no kinds of their own, as oxygen has none.
	flat bool
	// within says that a seed holds its class noun, as "Hudson River" does. No athlete is called "World Player".
	within bool
	// subclasses counts the members that a noun describes.
	subclasses map[corpus.Name]int
	// nouns holds every noun that is not simply a rival.
	nouns  map[corpus.Name]*noun
	known  learners.Set // the keys of nouns
	usages map[usage]*record
}

// support returns how far a statement speaks for the category, and against.
func (m *model) support(st *corpus.Statement) (pro, con float64) {
	n := m.meaning(st)
	if n.meaning == 0 {
		return 0, n.rivalry
	}
	if st.Form == corpus.Within && !m.within {
		return 0, 0
	}
	return n.meaning * n.meaning * m.usages[usage{st.Head, st.Form}].trust() * m.usages[usage{st.Noun, anyForm}].trust(), 0
}

// mass sums the statements for a name, against it, and in all.
func (m *model) mass(name corpus.Name) (pro, con, all float64) {
	about := m.statements.About(name)
	for i := range about {
		if st := &about[i]; !st.Doubtful || m.known.Has(st.Head) {
			w := weight(st)
			p, c := m.support(st)
			pro, con, all = pro+p*w, con+c*w*math.Sqrt(reliability[st.Form]), all+w
		}
	}
	return pro * m.kind(name), con, all
}

func (m *model) kind(name corpus.Name) float64 { return m.kinds[min(m.corpus.Kind(name), text.Common)] }

// eachSupport yields the statements whose noun speaks for the category.
func (m *model) eachSupport(yield func(*corpus.Statement)) {
	var heads []corpus.Name
	for name, n := range m.nouns {
		if n.meaning > 0 {
			heads = append(heads, m.corpus.Head(name))
		}
	}
	slices.Sort(heads)
	for _, head := range slices.Compact(heads) {
		for st := range m.statements.With(head, math.MaxInt) {
			if m.meaning(st).meaning > 0 && m.kind(st.Name) > 0 {
				yield(st)
			}
		}
	}
}

func (m *model) Propose(yield func(int32)) {
	m.eachSupport(func(st *corpus.Statement) { yield(st.Name) })
}

// Weigh sets the statements for a name against those for its rivals and against
// chance, which gives a frequent name a stray statement of any kind.
func (m *model) Weigh(name int32) float64 {
	if m.isSubclass(name) {
		return -3
	}
	pro, con, _ := m.mass(name)
	// A document of its own shows a sense of its own, whatever else has the name.
	if slices.ContainsFunc(m.statements.About(name), func(st corpus.Statement) bool {
		support, _ := m.support(&st)
		return support*reliability[st.Form] > 0.8
	}) {
		con /= 8
	}
	chance := 0.12 + 0.006*math.Sqrt(float64(m.corpus.Count(name)))
	return learners.Clamp(2*math.Log((pro+chance)/(chance+0.2*con)), -3, 5)
}

func (m *model) Rivals() (rivals []int32) {
	for _, name := range m.defined {
		if pro, con, all := m.mass(name); pro < 0.02*con && con > 0.5*all {
			rivals = append(rivals, name)
		}
	}
	return rivals
}

func (m *model) Explain(name int32) (witnesses []kb.Witness) {
	about := slices.Clone(m.statements.About(name))
	worth := func(st corpus.Statement) float64 {
		support, _ := m.support(&st)
		return support * reliability[st.Form]
	}
	slices.SortStableFunc(about, func(a, b corpus.Statement) int { return cmp.Compare(worth(b), worth(a)) })
	for _, st := range about[:min(2, len(about))] {
		w := learners.Witness(st.Form.Pattern(m.corpus.Text(st.Noun)), m.statements.Quote(&st))
		if worth(st) > 0 && (len(witnesses) == 0 || witnesses[0].Quote != w.Quote) {
			witnesses = append(witnesses, w)
		}
	}
	return witnesses
}

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	statements, err := fresh.Corpus.Statements(ctx)
	if err != nil {
		return nil, err
	}
	moved := &model{
		predicate: m.predicate, corpus: fresh.Corpus, statements: statements, kinds: m.kinds, flat: m.flat, within: m.within,
		nouns: map[corpus.Name]*noun{}, known: learners.NewSet(fresh.Corpus.Len()), usages: map[usage]*record{},
	}
	for name, n := range m.nouns {
		if name = fresh.Corpus.Exact(m.corpus.Text(name)); name != corpus.NoName {
			moved.set(name, n)
		}
	}
	for u, r := range m.usages {
		if u.noun = fresh.Corpus.Exact(m.corpus.Text(u.noun)); u.noun != corpus.NoName {
			moved.usages[u] = r
		}
	}
	moved.addNamed(fresh)
	return moved, nil
}
