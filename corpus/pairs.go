package corpus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nell/internal/parallel"
	"nell/text"
)

// Pair is the two arguments of a relation.
type Pair struct{ Subject, Object Name }

// Compare orders pairs by subject, then object.
func (p Pair) Compare(q Pair) int {
	return cmp.Or(cmp.Compare(p.Subject, q.Subject), cmp.Compare(p.Object, q.Object))
}

// Pairs holds the pairs of given types that the corpus puts together. The rows
// of its matrices are places in All.
type Pairs struct {
	// All is sorted.
	All []Pair
	// Patterns has text patterns: "arg1 flows through arg2". Wrappers has pairs
	// of columns, and fields. Shapes has what the two spellings share. Company
	// says how the object ranks among those named with the subject.
	Patterns, Wrappers, Shapes, Company *Matrix

	snapshot *Snapshot
	meetings []meeting
	starts   []int32 // meetings by pair

	recollections lazy[[]recollection]
}

// meeting is one place where a pair occurs.
type meeting struct {
	Pair
	subject, object int32 // sites
	how             manner
}

type manner uint8

const (
	inSentence manner = iota
	asModifier        // the object modifies a noun: "a football club"
	asDemonym         // an adjective stands for it: "a Dutch town"
	onPage            // in the opening of the subject's own document
	inTitle           // "Paris, Texas"
	inRow
	inName // "Chicago Bulls"
)

// openingSentences is how far into a document its subject is still the topic.
const openingSentences = 3

// Pairs finds where the subjects meet a name for which isObject holds. Those of
// the patterns that match become features, beside the ones that text suggests.
func (s *Snapshot) Pairs(ctx context.Context, subjects []Name, isObject func(Name) bool, patterns []string) (*Pairs, error) {
	return s.SampledPairs(ctx, subjects, isObject, patterns, MaxPairUses)
}

// MaxPairUses is how many of a frequent subject's mentions are enough to find its pairs.
const MaxPairUses = 10 * maxMentions

// SampledPairs is Pairs by at most so many mentions of each subject, beside those
// in the documents about it.
func (s *Snapshot) SampledPairs(ctx context.Context, subjects []Name, isObject func(Name) bool, patterns []string, uses int) (*Pairs, error) {
	modifiers, err := s.modifiers.get(ctx, s.findModifiers)
	if err != nil {
		return nil, err
	}
	const size = 256
	chunks := make([][]meeting, parallel.Count(len(subjects), size))
	err = parallel.Chunks(ctx, len(subjects), size, func(chunk, lo, hi int) {
		f := meetingFinder{Snapshot: s, isObject: isObject, modifiers: modifiers, maxUses: uses}
		for _, subject := range subjects[lo:hi] {
			f.inProse(subject)
			f.inGrids(subject)
			f.inName(subject)
		}
		chunks[chunk] = f.found
	})
	if err != nil {
		return nil, err
	}
	p := &Pairs{snapshot: s, meetings: s.resolveDemonyms(slices.Concat(chunks...))}
	slices.SortStableFunc(p.meetings, func(a, b meeting) int { return a.Compare(b.Pair) })
	for i, m := range p.meetings {
		if i == 0 || m.Pair != p.meetings[i-1].Pair {
			p.All, p.starts = append(p.All, m.Pair), append(p.starts, int32(i))
		}
	}
	p.starts = append(p.starts, int32(len(p.meetings)))
	return p, p.describe(ctx, patterns)
}

// Find returns a pair's place in All.
func (p *Pairs) Find(pair Pair) (int32, bool) {
	i, ok := slices.BinarySearchFunc(p.All, pair, Pair.Compare)
	return int32(i), ok
}

// WithSubject returns the places [from, to) of the pairs that have a subject.
func (p *Pairs) WithSubject(subject Name) (from, to int32) {
	from, _ = p.Find(Pair{subject, NoName})
	to, _ = p.Find(Pair{subject + 1, NoName})
	return from, to
}

func (p *Pairs) quote(site int32) Quote {
	m := p.meetings[site]
	q := p.snapshot.quoteSites(m.subject, m.object)
	if m.how == inTitle {
		q.Text, q.Spans = q.Title, nil
	}
	return q
}

// findModifiers returns two slots for each mention, with the names that modify
// its noun: "Dutch" and "ice hockey" in "Dutch ice hockey club".
func (s *Snapshot) findModifiers(ctx context.Context) ([]Name, error) {
	found := slices.Repeat([]Name{NoName}, 2*len(s.mentions))
	return found, s.eachSentence(ctx, func(_ int, t *sentence) {
		for k, m := range t.mentions {
			if m.flags&(common|anaphor) != common {
				continue
			}
			slots := found[2*(int(t.first)+k):][:2]
			for end := int(m.end) - 1; end > int(m.start) && len(slots) > 0; end-- {
				for start := max(int(m.start), end-3); start < end; start++ {
					if start == end-1 && t.tag(start) != text.NOUN && startsSmall(t.spelling(start, end)) {
						break
					}
					if name := s.Exact(t.spelling(start, end)); name != NoName && (start == end-1 || s.Titled(name)) {
						slots[0], slots, end = name, slots[1:], start+1
						break
					}
				}
			}
		}
	})
}

type meetingFinder struct {
	*Snapshot
	isObject  func(Name) bool
	modifiers []Name
	maxUses   int
	found     []meeting
}

func (f *meetingFinder) add(pair Pair, subject, object int32, how manner) {
	if pair.Object != NoName && pair.Object != pair.Subject && (how == asDemonym || f.isObject(pair.Object)) {
		f.found = append(f.found, meeting{pair, subject, object, how})
	}
}

func (f *meetingFinder) inProse(name Name) {
	lastDoc := int32(-1)
	for _, site := range f.chosenUses(name) {
		m := f.mentions[site]
		from, to := f.sentences[m.sentence].mention, f.sentences[m.sentence+1].mention
		for other := from; other < to; other++ {
			if other == site {
				continue
			}
			f.add(Pair{name, f.mentions[other].name}, site, other, inSentence)
			if max(other-site, site-other) > 3 {
				continue
			}
			for _, modifier := range f.modifiers[2*other:][:2] {
				if modifier != NoName && f.isObject(modifier) {
					f.add(Pair{name, modifier}, site, other, asModifier)
				} else if modifier != NoName && f.Kind(modifier) == text.Proper {
					f.add(Pair{name, modifier}, site, other, asDemonym)
				}
			}
		}
		if doc := f.docOf(site); m.flags&subject != 0 && doc != lastDoc {
			lastDoc = doc
			f.add(Pair{name, f.docs[doc].qualifier}, site, site, inTitle)
			f.onPage(name, site)
		}
	}
}

// chosenUses samples a frequent name's mentions, but keeps all those in the
// documents that are about it.
func (f *meetingFinder) chosenUses(name Name) []int32 {
	uses := f.uses.of(name)
	some := Spread(uses, f.maxUses)
	if len(some) == len(uses) {
		return uses
	}
	for _, site := range uses {
		if f.mentions[site].flags&subject != 0 {
			some = append(some, site)
		}
	}
	slices.Sort(some)
	return slices.Compact(some)
}

// onPage adds the opening sentences that do not repeat their document's subject.
func (f *meetingFinder) onPage(name Name, site int32) {
	first := f.mentions[site].sentence
	for k := first + 1; k < first+openingSentences && int(k) < len(f.sentences) && f.sentences[k].doc == f.sentences[first].doc; k++ {
		t := f.sentence(k)
		if !slices.ContainsFunc(t.mentions, func(m mention) bool { return m.name == name }) {
			for i, m := range t.mentions {
				f.add(Pair{name, m.name}, site, t.first+int32(i), onPage)
			}
		}
	}
}

func (f *meetingFinder) inGrids(name Name) {
	for _, i := range f.grids.byName.of(name) {
		for other := range f.beside(i) {
			f.add(Pair{name, f.grids.cells[other].name}, cellSite(i), cellSite(other), inRow)
		}
	}
}

// inName adds the longest runs of a name's words that are objects.
func (f *meetingFinder) inName(name Name) {
	if f.Count(name) == 0 || strings.Contains(f.Text(name), ", ") {
		return
	}
	words := strings.Fields(f.Text(name))
	for start := 0; start < len(words); start++ {
		for end := len(words); end > start; end-- {
			if object := f.Exact(strings.Join(words[start:end], " ")); object != NoName && object != name && f.isObject(object) {
				f.add(Pair{name, object}, f.firstSite(name), f.firstSite(name), inName)
				start = end - 1
				break
			}
		}
	}
}

// An adjective stands for an object if, of the subjects that it describes, this
// many and this share are also named with that object.
const (
	minDemonymSubjects = 3
	minDemonymShare    = 0.5
)

// resolveDemonyms gives each adjective its object, or drops its meetings. The
// meetings of one subject are adjacent.
func (s *Snapshot) resolveDemonyms(meetings []meeting) []meeting {
	votes, voters, silent := map[Pair]float64{}, map[Name]float64{}, map[Name]float64{}
	for from, to := 0, 0; from < len(meetings); from = to {
		var adjectives, objects []Name
		for ; to < len(meetings) && meetings[to].Subject == meetings[from].Subject; to++ {
			if m := meetings[to]; m.how == asDemonym {
				adjectives = append(adjectives, m.Object)
			} else if s.Kind(m.Object) == text.Proper { // "Romanian" does not stand for football
				objects = append(objects, m.Object)
			}
		}
		slices.Sort(adjectives)
		slices.Sort(objects)
		// A subject that is named with everything tells nothing.
		if adjectives, objects = slices.Compact(adjectives), slices.Compact(objects); len(objects) > 4 || len(adjectives) > 4 {
			continue
		}
		for _, adjective := range adjectives {
			if voters[adjective]++; len(objects) == 0 {
				silent[adjective]++
			}
			for _, object := range objects {
				votes[Pair{adjective, object}]++
			}
		}
	}
	meaning := map[Name]Name{}
	for pair, n := range votes {
		best, ok := meaning[pair.Subject]
		// Unless the spellings agree, as in "Belgian", subjects that are named with
		// no object count too: few Canadian towns are named with any state but one.
		among := voters[pair.Subject] - silent[pair.Subject]
		if adjective := s.Text(pair.Subject); len(adjective) < 2 || !strings.Contains(s.Text(pair.Object), adjective[:2]) {
			among += silent[pair.Subject] * 0.6
		}
		if n >= minDemonymSubjects && n > minDemonymShare*among &&
			(!ok || cmp.Or(cmp.Compare(n, votes[Pair{pair.Subject, best}]), cmp.Compare(best, pair.Object)) > 0) {
			meaning[pair.Subject] = pair.Object
		}
	}
	kept := meetings[:0]
	for _, m := range meetings {
		if object, ok := meaning[m.Object]; m.how != asDemonym {
			kept = append(kept, m)
		} else if m.Object = object; ok && object != m.Subject {
			kept = append(kept, m)
		}
	}
	return kept
}

// Meetings returns in how many places the pair at row occurs.
func (p *Pairs) Meetings(row int32) int32 { return p.starts[row+1] - p.starts[row] }
