package reader

import (
	"cmp"
	"slices"
	"strings"
)

// Fact is a triple of a graph, by names. A category fact has the predicate is_a.
type Fact struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
}

func (f Fact) compare(other Fact) int {
	return cmp.Or(cmp.Compare(f.Subject, other.Subject), cmp.Compare(f.Predicate, other.Predicate), cmp.Compare(f.Object, other.Object))
}

// Graph is what a text is linked against.
type Graph interface {
	// Named returns the names that equal name but for case, accents and
	// punctuation, the best known first.
	Named(name string) []string
	// Holding returns some of the names that have a key, such as the start of a word.
	Holding(key string) []string
	// Facts returns those of which name is the subject, and some of which it is the object.
	Facts(name string) []Fact
}

// Memory is a Graph that is built by hand. Its zero value is empty.
type Memory struct {
	facts   map[string][]Fact
	stated  map[Fact]bool
	named   map[string][]string
	holding map[string][]string
}

// maxIncoming is how many facts a Graph gives of which a name is the object.
// They only show what kind of thing it is.
const maxIncoming = 40

// AddName adds an entity or value, which need not have any fact.
func (m *Memory) AddName(name string) {
	if m.facts == nil {
		m.facts, m.stated, m.named, m.holding = map[string][]Fact{}, map[Fact]bool{}, map[string][]string{}, map[string][]string{}
	}
	if _, known := m.facts[name]; known {
		return
	}
	m.facts[name] = nil
	for _, key := range slices.Compact([]string{nameKey(name), nameKey(mainPart(name))}) {
		m.named[key] = append(m.named[key], name)
	}
	for _, key := range splitName(name).keys() {
		m.holding[key] = append(m.holding[key], name)
	}
}

// Add adds a fact and its names.
func (m *Memory) Add(f Fact) {
	if m.AddName(f.Subject); m.stated[f] {
		return
	}
	m.stated[f], m.facts[f.Subject] = true, append(m.facts[f.Subject], f)
	if f.Predicate == isA {
		return
	}
	if m.AddName(f.Object); len(m.facts[f.Object]) < maxIncoming {
		m.facts[f.Object] = append(m.facts[f.Object], f)
	}
}

// Named also finds a name by what stands before its qualifier: "Queen (band)".
func (m *Memory) Named(name string) []string { return m.named[nameKey(name)] }

// Holding implements Graph.
func (m *Memory) Holding(key string) []string { return m.holding[key] }

// Facts implements Graph.
func (m *Memory) Facts(name string) []Fact { return m.facts[name] }

// Union is several graphs as one. The first has the say on order.
type Union []Graph

func gather[T comparable](u Union, from func(Graph) []T) (all []T) {
	for _, g := range u {
		some := from(g)
		if len(all) == 0 {
			all = slices.Clip(some)
			continue
		}
		for _, item := range some {
			if !slices.Contains(all, item) {
				all = append(all, item)
			}
		}
	}
	return all
}

// Named implements Graph.
func (u Union) Named(name string) []string {
	return gather(u, func(g Graph) []string { return g.Named(name) })
}

// Holding implements Graph.
func (u Union) Holding(key string) []string {
	return gather(u, func(g Graph) []string { return g.Holding(key) })
}

// Facts implements Graph.
func (u Union) Facts(name string) []Fact {
	return gather(u, func(g Graph) []Fact { return g.Facts(name) })
}

func nameKey(name string) string { return strings.Join(foldedWords(name), " ") }
