package micro

import (
	"math"
	"slices"
	"strconv"

	"nell/corpus"
	"nell/extractor"
	"nell/text/parse"
)

// grade names a share, in fifths.
func grade(share float64) string { return strconv.Itoa(int(math.Ceil(5 * share))) }

func (p pointer) kind() string {
	if p.named {
		return "named"
	}
	return grade(p.strength)
}

// describeContext says how the pointers around a reading agree. They come best first.
func (g *glossary) describeContext(s *corpus.Snapshot, r *reading, pointers []pointer) {
	var pro, con [places]float64
	var kinds [places]string
	var sumPro, sumCon float64
	var counted []uint64
	named, rivalNamed := "no", "no"
	for _, p := range pointers {
		if p.object != r.object && g.compatible(s, p.object, r.object) {
			continue
		}
		if p.place == inSentence && p.object == r.object {
			r.agreeing = append(r.agreeing, p.site)
		} else if p.place == inSentence {
			r.rival = append(r.rival, p.site)
		}
		worth := p.worth() * p.strength
		if slices.Contains(counted, p.key) {
			worth = 0
		}
		counted = append(counted, p.key)
		if p.object != r.object {
			if con[p.place], sumCon = max(con[p.place], p.strength), sumCon+worth; p.named && rivalNamed == "no" {
				rivalNamed = placeNames[p.place]
			}
			continue
		}
		if pro[p.place], sumPro = max(pro[p.place], p.strength), sumPro+worth; kinds[p.place] == "" {
			kinds[p.place] = p.kind()
		}
		if p.named && named == "no" {
			named = placeNames[p.place]
		}
	}
	own, share := strconv.FormatBool(r.Own), sumPro/(sumPro+sumCon+0.3)
	from, _ := s.Sentences(r.Document)
	f := &r.features
	f.Add("best", own, placeNames[r.place], r.kind())
	f.Add("rank", own, strconv.Itoa(int(min(2, r.Sentence-from))))
	f.Add("share", own, grade(share))
	f.Add("named", named, rivalNamed)
	for where, name := range placeNames {
		f.Add("for", name, kinds[where])
		f.Add("against", name, grade(con[where]))
	}
	value := func(name string, x float64) {
		f.List = append(f.List, extractor.Feature{Key: extractor.Key(name), Value: float32(x)})
	}
	value("sum for", math.Log1p(2*sumPro))
	value("sum against", math.Log1p(2*sumCon))
	value("share", 2*share)
	value("usual", math.Log(g.shares[s.Text(r.object)]+0.003)/3+1)
}

var sentenceGenerators = []extractor.Generator{extractor.WordsBetween, extractor.Sequence, extractor.Surroundings, extractor.DependencyPath, extractor.Rivals}

// describeSentence adds what the extractor's generators say of the subject and the pointer.
func (r *reading) describeSentence(e *corpus.Excerpt, tree *parse.Tree) {
	const subject, object = -1, -2
	var arguments []extractor.Argument
	for k := range e.Mentions() {
		m := e.Mention(k)
		a := extractor.Argument{Start: m.Start, End: m.End, Entity: k, Type: "NAME"}
		switch {
		case m.Site == r.Site:
			a.Type, a.Entity = "arg1", subject
		case m.Site == r.site:
			if a.Type, a.Entity = "arg2", object; r.word >= 0 {
				a.Start, a.End = r.word, r.word+1
			}
		case m.Common:
			continue
		case slices.Contains(r.agreeing, m.Site):
			a.Type = "ALLY"
		case slices.Contains(r.rival, m.Site):
			a.Type = "RIVAL"
		}
		arguments = append(arguments, a)
	}
	c := extractor.Candidate{Passage: extractor.NewPassage(tree, arguments)}
	pair := slices.DeleteFunc(slices.Clone(arguments), func(a extractor.Argument) bool { return a.Entity >= 0 })
	c.First, c.Second = pair[0], pair[1]
	var f extractor.Features
	f.Generate(&c, sentenceGenerators...)
	r.features.List, r.path = append(r.features.List, f.List...), c.Pattern()
	r.features.Add("parsed")
}
