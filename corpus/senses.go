package corpus

import (
	"math"
	"slices"

	"nell/internal/linear"
)

// Sense is one meaning of a name, as the categories of that meaning describe it.
type Sense struct {
	// Nouns are class nouns for it, and Peer holds for other things of its kind.
	Nouns []Name
	Peer  func(Name) bool
}

// Usage says which sense each mention of one name has. It is found as by
// Yarowsky (1995): a few mentions show their sense, by a class noun or by the
// list that they are in, and the names around those mark the others.
type Usage struct {
	sites  []int32
	shares [][]float64 // by site and sense
}

const (
	senseRounds = 4
	// sureSense is the share at which a mention becomes an example of a sense.
	sureSense = 0.85
	// senseClues is how many of the names around a mention count for each sense.
	senseClues = 3
)

// Usage tells the senses of a name apart. It returns nil if the text gives no
// example of one of them.
func (s *Snapshot) Usage(name Name, senses []Sense) *Usage {
	u := &Usage{sites: s.uses.of(name)}
	shown := s.shownSenses(name, u.sites, senses)
	for sense := range senses {
		if !slices.Contains(shown, sense) {
			return nil
		}
	}
	clues := make([][]Name, len(u.sites))
	for i, site := range u.sites {
		clues[i] = s.cluesAround(site)
	}
	u.shares = make([][]float64, len(u.sites))
	labels := slices.Clone(shown)
	for range senseRounds {
		counts, sizes := s.countClues(u.sites, clues, labels, len(senses))
		for i := range u.sites {
			if u.shares[i] = senseShares(clues[i], counts, sizes); shown[i] >= 0 {
				clear(u.shares[i])
				u.shares[i][shown[i]] = 1
			}
			labels[i] = slices.IndexFunc(u.shares[i], func(share float64) bool { return share >= sureSense })
		}
	}
	return u
}

// shownSenses returns the sense that each mention shows by itself, or -1. The
// sense that opens a document about the name holds throughout it.
func (s *Snapshot) shownSenses(name Name, sites []int32, senses []Sense) []int {
	shown, defined, sense := make([]int, len(sites)), int32(-1), -1
	for i, site := range sites {
		t := s.sentence(s.mentions[site].sentence)
		k := int(site - t.first)
		if shown[i] = sense; t.doc == defined && t.mentions[k].flags&subject != 0 {
			continue
		}
		r := statementReader{sentence: &t, snapshot: s}
		r.read()
		shown[i] = onlySense(senses, func(one Sense) bool {
			return slices.ContainsFunc(r.found, func(st Statement) bool { return st.site == site && slices.Contains(one.Nouns, s.Head(st.Noun)) })
		})
		if shown[i] >= 0 && t.rank == 0 && t.mentions[k].flags&subject != 0 {
			defined, sense = t.doc, shown[i]
		}
		if shown[i] < 0 && t.next[k] != 0 {
			shown[i] = onlySense(senses, func(one Sense) bool {
				peers := 0
				for j := k + int(t.next[k]); j != k; j += int(t.next[j]) {
					if other := t.mentions[j].name; other != name && one.Peer(other) {
						peers++
					}
				}
				return peers >= 2
			})
		}
	}
	return shown
}

// onlySense returns the one sense that fits, or -1.
func onlySense(senses []Sense, fits func(Sense) bool) int {
	i := slices.IndexFunc(senses, fits)
	if i >= 0 && slices.ContainsFunc(senses[i+1:], fits) {
		return -1
	}
	return i
}

// cluesAround returns the other proper names of a mention's sentence, of the
// next, and of the one that opens its document.
func (s *Snapshot) cluesAround(site int32) (clues []Name) {
	at, doc := s.mentions[site].sentence, s.docOf(site)
	for _, k := range []int32{s.docs[doc].sentence, at, at + 1} {
		if s.sentences[k].doc != doc {
			continue
		}
		for _, m := range s.mentions[s.sentences[k].mention:s.sentences[k+1].mention] {
			if m.flags&(common|literal) == 0 && m.name != s.mentions[site].name {
				clues = append(clues, m.name)
			}
		}
	}
	slices.Sort(clues)
	return slices.Compact(clues)
}

// countClues counts, for each sense, the documents in which an example has each
// clue, and those that have an example at all.
func (s *Snapshot) countClues(sites []int32, clues [][]Name, labels []int, senses int) (counts map[Name][]float64, sizes []float64) {
	counts, sizes = map[Name][]float64{}, make([]float64, senses)
	last := map[Pair]int32{} // by clue and sense: the document, plus one
	for i, sense := range labels {
		fresh := func(clue Name) bool {
			key, doc := Pair{clue, Name(sense)}, s.docOf(sites[i])+1
			seen := last[key] == doc
			last[key] = doc
			return !seen
		}
		if sense < 0 {
			continue
		}
		if fresh(NoName) {
			sizes[sense]++
		}
		for _, clue := range clues[i] {
			if counts[clue] == nil {
				counts[clue] = make([]float64, senses)
			}
			if fresh(clue) {
				counts[clue][sense]++
			}
		}
	}
	return counts, sizes
}

// senseShares weighs the best clues for each sense against those for the others.
func senseShares(clues []Name, counts map[Name][]float64, sizes []float64) []float64 {
	const smoothing = 0.5
	shares, total, all := make([]float64, len(sizes)), 0.0, 0.0
	for _, size := range sizes {
		all += size
	}
	var weights []float64
	for sense, size := range sizes {
		weights = weights[:0]
		// The square root lets neither a rare sense nor a common one take every clue.
		scale := math.Sqrt(size / (all - size))
		for _, clue := range clues {
			if n := counts[clue]; n != nil {
				others := -n[sense]
				for _, count := range n {
					others += count
				}
				weights = append(weights, math.Log((n[sense]/scale+smoothing)/(others*scale+smoothing)))
			}
		}
		slices.Sort(weights)
		odds := 0.0
		for i, w := range weights {
			if w < 0 && i < senseClues || w > 0 && i >= len(weights)-senseClues {
				odds += w
			}
		}
		shares[sense] = linear.Sigmoid(odds)
		total += shares[sense]
	}
	for sense := range shares {
		shares[sense] /= total
	}
	return shares
}

// Share returns how far the name has a sense where a pair of it meets in prose.
// ok is false if it never does.
func (u *Usage) Share(p *Pairs, row int32, sense int) (share float64, ok bool) {
	n := 0
	for _, m := range p.meetings[p.starts[row]:p.starts[row+1]] {
		for _, site := range []int32{m.subject, m.object} {
			if i, found := slices.BinarySearch(u.sites, site); found {
				share, n = share+u.shares[i][sense], n+1
			}
		}
	}
	return share / float64(max(n, 1)), n > 0
}
