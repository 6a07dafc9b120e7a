package extractor

import (
	"math"
	"strconv"
	"strings"

	"nell/internal/linear"
	"nell/text"
)

// Feature is a hashed trait of a candidate.
type Feature struct {
	Key   uint64
	Value float32
}

// Features collects what generators say of one candidate.
type Features struct{ List []Feature }

// Generator describes one side of a candidate.
type Generator func(c *Candidate, f *Features)

// Key hashes the parts of a feature's name, by FNV-1a.
func Key(parts ...string) uint64 {
	h := uint64(14695981039346656037)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * 1099511628211
		}
		h = (h ^ 0xff) * 1099511628211
	}
	return h
}

// Add notes the feature that the parts name together.
func (f *Features) Add(parts ...string) { f.List = append(f.List, Feature{Key(parts...), 1}) }

// Generate replaces the list with what the generators find. Each one's features
// have unit length, so that a long sentence cannot drown a short path.
func (f *Features) Generate(c *Candidate, generators ...Generator) {
	f.List = f.List[:0]
	for _, generate := range generators {
		from := len(f.List)
		generate(c, f)
		var squares float32
		for _, x := range f.List[from:] {
			squares += x.Value * x.Value
		}
		for i := from; i < len(f.List) && squares > 0; i++ {
			f.List[i].Value /= float32(math.Sqrt(float64(squares)))
		}
	}
}

// Vocabulary numbers features.
type Vocabulary map[uint64]int32

func newVocabulary(keys []uint64) Vocabulary {
	v := make(Vocabulary, len(keys))
	for i, key := range keys {
		v[key] = int32(i)
	}
	return v
}

// keys returns the features by number.
func (v Vocabulary) keys() []uint64 {
	keys := make([]uint64, len(v))
	for key, i := range v {
		keys[i] = key
	}
	return keys
}

// Vector returns the features that the vocabulary has.
func (v Vocabulary) Vector(features []Feature) linear.Vector {
	vector := linear.Vector{Index: make([]int32, 0, len(features)), Value: make([]float32, 0, len(features))}
	for _, x := range features {
		if i, ok := v[x.Key]; ok {
			vector.Index, vector.Value = append(vector.Index, i), append(vector.Value, x.Value)
		}
	}
	return vector
}

// Add numbers the features that are new.
func (v Vocabulary) Add(features []Feature) {
	for _, x := range features {
		if _, ok := v[x.Key]; !ok {
			v[x.Key] = int32(len(v))
		}
	}
}

// magnitude names a count, the more roughly the larger it is.
func magnitude(n int) string {
	if n > 4 {
		n = 2 + int(2*math.Log2(float64(n)/2)+0.5)
	}
	return strconv.Itoa(n)
}

func (c *Candidate) types() string { return c.First.Type + " " + c.Second.Type }

// ArgumentWords describes the two arguments themselves.
func ArgumentWords(c *Candidate, f *Features) {
	for k, a := range []Argument{c.First, c.Second} {
		side, head := strconv.Itoa(k), c.Word(a.Head)
		f.Add("head", side, head)
		f.Add("head stem", side, Stem(head))
		f.Add("head ending", side, Suffix(head, 3))
		f.Add("head anywhere", Stem(head))
		for i := a.Start; i < a.End; i++ {
			f.Add("within", side, Stem(c.Word(i)))
		}
	}
	f.Add("heads", Stem(c.Word(c.First.Head)), Stem(c.Word(c.Second.Head)))
}

// between returns the words between the arguments, each other argument as one.
func (c *Candidate) between() (words []int) {
	for i := c.First.End; i < c.Second.Start; i++ {
		if c.TypeAt(i) == "" || i == c.First.End || c.owner[i] != c.owner[i-1] {
			words = append(words, i)
		}
	}
	return words
}

// outline spells a word as its tag, unless it is a type or holds the sentence together.
func (p *Passage) outline(i int) string {
	if t := p.TypeAt(i); t != "" {
		return t
	}
	switch p.Tokens[i].Tag {
	case text.ADP, text.PART, text.SCONJ, text.CCONJ, text.PUNCT, text.AUX:
		return p.Word(i)
	}
	return p.Tag(i)
}

// WordsBetween describes the words between the arguments.
func WordsBetween(c *Candidate, f *Features) {
	last := "("
	for _, i := range c.between() {
		f.Add("between", c.Word(i))
		f.Add("between stem", c.Stem(i))
		f.Add("between two", last, c.Stem(i))
		last = c.Stem(i)
	}
	f.Add("between two", last, ")")
}

// Sequence describes what stands between the arguments as a whole.
func Sequence(c *Candidate, f *Features) {
	var stems, outline, links []string
	for _, i := range c.between() {
		if tag := c.Tokens[i].Tag; tag == text.DET || (tag == text.ADJ || tag == text.ADV) && c.TypeAt(i) == "" {
			continue
		}
		stems, outline = append(stems, c.Stem(i)), append(outline, c.outline(i))
		if tag := c.Tokens[i].Tag; tag == text.ADP || tag == text.PUNCT || tag == text.CCONJ {
			links = append(links, c.Word(i))
		}
	}
	types := c.types()
	f.Add("stems", strings.Join(stems, " "))
	f.Add("typed stems", types, strings.Join(stems, " "))
	f.Add("outline", types, strings.Join(outline, " "))
	f.Add("links", types, strings.Join(links, " "))
	f.Add("distance", types, magnitude(len(stems)))
	if n := len(stems); n > 0 {
		f.Add("first", c.First.Type, stems[0])
		f.Add("last", c.Second.Type, stems[n-1])
		f.Add("last two", strings.Join(stems[max(0, n-2):], " "))
	}
}

// Surroundings describes the words just outside the arguments.
func Surroundings(c *Candidate, f *Features) {
	before, after := c.First.Start-1, max(c.First.End, c.Second.End)
	f.Add("before", c.Stem(before))
	f.Add("before two", c.Stem(before-1))
	f.Add("before tags", c.Tag(before-1), c.Tag(before))
	f.Add("after", c.Stem(after))
	f.Add("after two", c.Stem(after+1))
	f.Add("after tags", c.Tag(after), c.Tag(after+1))
	for k, a := range []Argument{c.First, c.Second} {
		side := strconv.Itoa(k)
		f.Add("governor", side, c.Labels[a.Head], c.Stem(c.Heads[a.Head]))
		f.Add("role", side, c.Labels[a.Head], c.Marker(a.Head))
	}
}

// DependencyPath describes the shortest path between the arguments.
func DependencyPath(c *Candidate, f *Features) {
	var arcs, marked, worded []string
	steps, from, word := c.Steps(), c.First.Head, "("
	for k, s := range steps {
		next := c.Stem(s.To)
		if k == len(steps)-1 {
			next = ")"
		} else {
			f.Add("on path", next)
		}
		link := arc(s) + " " + c.markerOf(from, s)
		f.Add("arc", link)
		f.Add("arc from", word, link)
		f.Add("arc to", link, next)
		arcs, marked, worded = append(arcs, arc(s)), append(marked, link), append(worded, link, next)
		from, word = s.To, next
	}
	f.Add("path length", c.types(), magnitude(len(steps)))
	f.Add("path", c.types(), strings.Join(arcs, " "))
	f.Add("marked path", strings.Join(marked, " "))
	f.Add("worded path", strings.Join(worded, " "))
}

// Rivals describes the other arguments, of which a nearer one of the same type is
// often the true partner.
func Rivals(c *Candidate, f *Features) {
	types := c.types()
	f.Add("types", types)
	var between []string
	likeFirst, likeSecond := 0, 0
	before, after := "|", "|"
	for _, a := range c.Arguments {
		switch {
		case a == c.First || a == c.Second:
		case a.Start < c.First.Start:
			before = a.Type + magnitude(min(3, c.First.Start-a.End))
		case a.Start < c.Second.Start:
			between = append(between, a.Type)
			if a.Type == c.First.Type {
				likeFirst++
			}
			if a.Type == c.Second.Type {
				likeSecond++
			}
		case after == "|":
			after = a.Type + magnitude(min(3, a.Start-c.Second.End))
		}
	}
	f.Add("arguments between", types, strings.Join(between, " "))
	f.Add("how many between", magnitude(len(between)))
	f.Add("like first", c.First.Type, magnitude(min(2, likeFirst)))
	f.Add("like second", c.Second.Type, magnitude(min(2, likeSecond)))
	f.Add("like either", types, magnitude(min(1, likeFirst)), magnitude(min(1, likeSecond)))
	f.Add("argument before", types, before)
	f.Add("argument after", types, after)
}
