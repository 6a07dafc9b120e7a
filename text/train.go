package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// Settings of the training, chosen on the EWT development set. All arithmetic is
// on integers, so every machine makes the same model.
const (
	epochs = 10
	// The right tag must win by this much, or the weights are updated.
	margin = 24
	// One feature in this many is hidden at each step, so that none is leaned on.
	dropOneIn = 6
	// Each part of the data is described by a lexicon made from the other parts.
	// Training thus meets unknown words as often as tagging will.
	folds = 10
	// Stored weights are in these fractions of an update.
	weightSteps = 4
)

// Example is a sentence with a tag for each word.
type Example struct {
	Words []string
	Tags  []Tag
	// Variant marks a respelled copy of another example, which must not count
	// as a second use of its words.
	Variant bool
}

// TrainTagger returns a model for [LoadTagger]. Sentences of one document should
// be next to each other.
func TrainTagger(examples []Example) string {
	var lessons []lesson
	for f := range folds {
		from, to := f*len(examples)/folds, (f+1)*len(examples)/folds
		lex := buildLexicon(slices.Concat(examples[:from], examples[to:]))
		lessons = append(lessons, prepareLessons(examples[from:to], lex)...)
	}
	p := perceptron{
		weights: make([][scoredTags]int32, 1<<rowBits),
		delayed: make([][scoredTags]int64, 1<<rowBits),
		random:  rand.New(rand.NewPCG(1, 1)),
	}
	for range epochs {
		p.random.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
		for _, l := range lessons {
			p.study(l)
		}
	}
	return encodeModel(p.averaged(), buildLexicon(examples))
}

// wordCounts is what the examples show of one word.
type wordCounts struct {
	tags, smallTags [scoredTags]int // all uses; those without a capital
	all, small      int
	inner, capitals int // uses in mid-sentence; those with a capital
}

func buildLexicon(examples []Example) lexicon {
	counts := map[string]*wordCounts{}
	for _, e := range examples {
		for i, word := range e.Words {
			if e.Tags[i] == X || e.Variant && !strings.Contains(strings.Trim(word, "-"), "-") {
				continue
			}
			word = normalise(word)
			lower := strings.ToLower(word)
			if counts[lower] == nil {
				counts[lower] = &wordCounts{}
			}
			inner := i > 0 && strings.ContainsFunc(e.Words[i-1], unicode.IsLetter)
			counts[lower].add(e.Tags[i], word != lower, inner)
		}
	}
	lex := make(lexicon, len(counts))
	for word, c := range counts {
		lex[word] = c.usage()
	}
	return lex
}

func (c *wordCounts) add(tag Tag, capital, inner bool) {
	c.tags[tag]++
	c.all++
	if !capital {
		c.smallTags[tag]++
		c.small++
	}
	if inner || !capital || tag == PROPN {
		c.inner++
		if capital {
			c.capitals++
		}
	}
}

func (c *wordCounts) usage() usage {
	var u usage
	for tag, n := range c.tags {
		// Rarer tags are mostly typing or labelling slips.
		if n*40 >= c.all {
			u.tags |= 1 << tag
		}
		if n > c.tags[u.usual] {
			u.usual = Tag(tag)
		}
	}
	u.sure = c.small >= 40 && c.smallTags[u.usual]*200 >= c.small*199
	switch {
	case c.capitals*4 > c.inner*3:
		u.capitals = mostly
	case c.capitals*8 > c.inner:
		u.capitals = sometimes
	}
	return u
}

// lesson is an example with the features that do not change between epochs.
type lesson struct {
	tokens []Token
	gold   []Tag
	rows   [][]uint32
	edge   *Word
}

func prepareLessons(examples []Example, lex lexicon) []lesson {
	words := map[string]*Word{}
	intern := func(s string) *Word {
		if words[s] == nil {
			words[s] = &Word{Text: normalise(s)}
			words[s].describe(lex)
		}
		return words[s]
	}
	lessons := make([]lesson, len(examples))
	for n, e := range examples {
		l := lesson{gold: e.Tags, edge: intern("")}
		for _, word := range e.Words {
			l.tokens = append(l.tokens, Token{Word: intern(word)})
		}
		for i := range l.tokens {
			var rows []uint32
			for j, w := range contextAt(l.tokens, i, l.edge).words {
				rows = wordRows(rows, w, j-reach, lex)
			}
			l.rows = append(l.rows, rows)
		}
		lessons[n] = l
	}
	return lessons
}

type perceptron struct {
	weights [][scoredTags]int32
	delayed [][scoredTags]int64 // each update times its step, from which the average follows
	step    int64
	random  *rand.Rand
}

// study tags a sentence and learns from it. Later tokens see the predicted tags,
// as they will in use.
func (p *perceptron) study(l lesson) {
	var buf [64]uint32
	for i, gold := range l.gold {
		token := &l.tokens[i]
		if token.Word.hasSureTag() {
			token.Tag = token.Word.usage.usual
			continue
		}
		c := contextAt(l.tokens, i, l.edge)
		contextRows := c.rows()
		rows := append(append(buf[:0], l.rows[i]...), contextRows[:]...)
		rows = slices.DeleteFunc(rows, func(uint32) bool { return p.random.Uint64()%dropOneIn == 0 })
		token.Tag = p.learn(rows, gold)
	}
}

// learn updates the weights for one token and returns the tag it predicted.
func (p *perceptron) learn(rows []uint32, gold Tag) Tag {
	var sums [scoredTags]int32
	for _, r := range rows {
		for tag, w := range &p.weights[r] {
			sums[tag] += w
		}
	}
	best := func() Tag { return Tag(slices.Index(sums[:], slices.Max(sums[:]))) }
	predicted := best()
	if gold == X {
		return predicted
	}
	p.step++
	sums[gold] -= margin
	if rival := best(); rival != gold {
		for _, r := range rows {
			p.weights[r][gold]++
			p.delayed[r][gold] += p.step
			p.weights[r][rival]--
			p.delayed[r][rival] -= p.step
		}
	}
	return predicted
}

// averaged returns each weight's mean over all steps, rounded to a byte.
func (p *perceptron) averaged() []byte {
	steps := max(p.step, 1)
	out := make([]byte, 0, weightBytes)
	for r := range p.weights {
		for tag, w := range p.weights[r] {
			total := (int64(w)*steps - p.delayed[r][tag]) * weightSteps
			out = append(out, byte(min(max((total+128*steps+steps/2)/steps, 0), 255)))
		}
	}
	return out
}
