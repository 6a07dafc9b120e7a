package document

import (
	"math/bits"
	"slices"
	"strings"

	"nell/extractor"
	"nell/text/parse"
)

// features are hashes, each of a template's number and some values.
type features []uint64

func mix(h uint64, values ...uint64) uint64 {
	for _, v := range values {
		h = (h*0x9e3779b97f4a7c15 ^ v) * 0xff51afd7ed558ccd
		h ^= h >> 32
	}
	return h
}

func (f *features) add(template uint64, values ...uint64) { *f = append(*f, mix(template, values...)) }

// bucket is exact up to 4, and has a class for each doubling beyond.
func bucket(n int) uint64 { return uint64(min(n, bits.Len(uint(n))+2)) }

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func ending(s string, letters int) uint64 { return hash(extractor.Suffix(s, letters)) }

func (r *reading) wordFeatures(f features, i int) features {
	w := &r.words[i]
	f.add(1, w.lower)
	f.add(2, w.tag, flag(w.token.Word.Text != w.token.Word.Lower))
	f.add(3, w.label)
	f.add(4, ending(w.token.Word.Lower, 3))
	f.add(5, hash(extractor.Stem(w.token.Word.Lower)))
	if w.entity >= 0 {
		f.add(6, w.symbol, flag(w.opens))
		f.add(8, r.entities[w.entity].sort)
		f.add(7, flag(w.entity == r.topic))
	}
	return f
}

// describedMentions is how many of an entity's mentions give it features.
const describedMentions = 4

func (r *reading) entityFeatures(f features, i int) features {
	e := &r.entities[i]
	f.add(10, e.kind)
	for _, name := range e.names {
		f.add(11, name)
	}
	f.add(23, e.sort, bucket(e.rankInSort))
	f.add(24, e.sort, bucket(e.peers))
	f.add(25, e.sort, bucket(e.acquaintances))
	f.add(12, e.kind, bucket(len(e.mentions)))
	f.add(13, e.kind, bucket(e.rank))
	f.add(14, e.kind, bucket(e.rankInKind))
	f.add(15, e.kind, bucket(e.mentions[0].sentence))
	f.add(16, e.kind, bucket(len(e.parts)))
	f.add(17, e.kind, hash(e.parts[len(e.parts)-1]))
	f.add(18, e.kind, ending(e.parts[len(e.parts)-1], 2))
	for _, part := range e.parts[:min(len(e.parts), 6)] {
		f.add(19, hash(part))
	}
	for _, m := range e.mentions[:min(len(e.mentions), describedMentions)] {
		t, at := r.tree(m), r.starts[m.sentence]
		head := firstConjunct(t, m.head-at)
		f.add(20, e.kind, r.role(m.sentence, head))
		if governor := t.Heads[head]; governor >= 0 {
			f.add(21, r.role(m.sentence, head), r.words[at+governor].symbol)
		}
		for _, child := range t.Children(m.head-at, "appos", "acl", "compound", "amod") {
			if at+child < m.start || at+child >= m.end {
				f.add(22, r.words[at+child].symbol)
			}
		}
	}
	slices.Sort(f)
	return slices.Compact(f)
}

func firstConjunct(t *parse.Tree, i int) int {
	for t.Is(i, "conj") {
		i = t.Heads[i]
	}
	return i
}

// role is a word's label with its preposition.
func (r *reading) role(sentence, i int) uint64 {
	t, words := r.Sentences[sentence].Tree, r.words[r.starts[sentence]:]
	for j := i - 1; j >= max(0, i-8); j-- {
		if t.Heads[j] == i && t.Labels[j] == "case" {
			return mix(words[i].label, words[j].lower)
		}
	}
	return words[i].label
}

// pairFeatures also returns the words that the pair's context is pooled from.
func (r *reading) pairFeatures(f features, p *pair) (_ features, context []int) {
	a, b := &r.entities[p.entities[0]], &r.entities[p.entities[1]]
	kinds := mix(a.kind, b.kind)
	topic := flag(a.rank == 0) + 2*flag(b.rank == 0)
	f.add(30, kinds, topic, bucket(p.closest.apart()))
	f.add(31, kinds, bucket(p.closest.gap()))
	f.add(32, kinds, uint64(len(p.links)), flag(p.closest.apart() == 0))
	f.add(33, kinds, min(2, bucket(a.rankInKind)), min(2, bucket(b.rankInKind)))
	f.add(34, kinds, likeness(a.parts, b.parts))
	f.add(35, a.sort, b.sort, min(2, bucket(p.closest.apart())))
	for _, edge := range p.remembered {
		f.add(36, uint64(edge))
	}
	for side, e := range [2]*entity{a, b} {
		other := &r.entities[p.entities[1-side]]
		f.add(37, uint64(side), e.kind, other.sort, min(3, bucket(p.nearer[side])), min(2, bucket(other.peers)))
		for _, bridge := range p.bridges[side] {
			f.add(39, uint64(side), e.kind, bridge)
		}
	}
	// Rivals: the mentions of either type that lie between.
	var rivals [2]int
	for i := p.closest[0].end; i < min(p.closest[1].start, p.closest[0].end+200); i++ {
		if w := &r.words[i]; w.opens {
			rivals[0] += int(flag(w.symbol == ^a.kind))
			rivals[1] += int(flag(w.symbol == ^b.kind))
		}
	}
	f.add(38, kinds, min(3, bucket(rivals[0])), min(3, bucket(rivals[1])))
	for _, l := range p.links {
		context = r.linkFeatures(&f, context, l, kinds)
	}
	if p.closest.apart() > 0 {
		for side, m := range p.closest {
			context = r.rootFeatures(&f, context, m, mix(kinds, uint64(side)), topic)
		}
	}
	slices.Sort(f)
	return slices.Compact(f), context
}

// likeness has a bit for each way in which two names agree.
func likeness(a, b []string) uint64 {
	whole, other := " "+strings.Join(a, " ")+" ", " "+strings.Join(b, " ")+" "
	return flag(strings.Contains(whole, other)) | flag(strings.Contains(other, whole))<<1 |
		flag(a[len(a)-1] == b[len(b)-1])<<2 | flag(extractor.Stem(a[0]) == extractor.Stem(b[0]))<<3
}

// Longer paths and gaps than these say little, word by word.
const maxPath, maxGap = 7, 12

// linkFeatures describes two mentions in one sentence by the path and the words between them.
func (r *reading) linkFeatures(f *features, context []int, l link, kinds uint64) []int {
	sentence, at := l[0].sentence, r.starts[l[0].sentence]
	how := mix(uint64(l[0].how), uint64(l[1].how))
	for side, m := range l {
		if m.how != named {
			f.add(40, kinds, how)
			f.add(41, uint64(side), r.entities[r.topic].kind, uint64(m.how), r.words[m.head].lower)
		}
	}
	path := r.tree(l[0]).Path(l[0].head-at, l[1].head-at)
	f.add(42, how, kinds, bucket(len(path)))
	var shape, wording, previous uint64
	for i, from := 0, l[0].head-at; i < len(path) && len(path) <= maxPath; i, from = i+1, path[i].To {
		step, dependent := path[i], path[i].To
		if step.Up {
			dependent = from
		}
		arc, reached := mix(r.role(sentence, dependent), flag(step.Up)), r.words[at+step.To].symbol
		f.add(43, r.words[at+from].symbol, arc, reached)
		if i < len(path)-1 {
			f.add(44, reached)
			context = append(context, at+step.To)
		}
		if step.Label == "conj" && len(path) > 1 {
			continue // the members of a list share their path
		}
		f.add(45, previous, arc)
		shape, wording, previous = mix(shape, arc), mix(wording, arc, reached), mix(arc, reached)
	}
	f.add(46, kinds, shape)
	f.add(47, wording)

	order := flag(l[0].start < l[1].start)
	if from := min(l[0].end, l[1].end); l.gap() <= maxGap {
		between := order
		for i := from; i < from+l.gap(); i++ {
			if w := &r.words[i]; w.entity < 0 || w.opens {
				between = mix(between, w.symbol)
				f.add(48, order, w.symbol)
				context = append(context, i)
			}
		}
		f.add(49, between)
		f.add(50, kinds, between)
	}
	return context
}

// rootFeatures describes a mention by its first steps towards its sentence's root.
func (r *reading) rootFeatures(f *features, context []int, m mention, kinds, topic uint64) []int {
	t, at := r.tree(m), r.starts[m.sentence]
	f.add(60, kinds, topic, bucket(t.Depth(m.head-at)))
	i := firstConjunct(t, m.head-at)
	for steps := uint64(0); steps < 2 && t.Heads[i] >= 0; steps, i = steps+1, t.Heads[i] {
		f.add(61, kinds, steps, r.role(m.sentence, i), r.words[at+t.Heads[i]].symbol)
		context = append(context, at+t.Heads[i])
	}
	return context
}
