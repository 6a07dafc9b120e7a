package learners

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"nell/corpus"
	"nell/text"
)

// Task is one predicate, with what is known of it at the start of a round.
type Task struct {
	Predicate string
	Corpus    *corpus.Snapshot
	// Pairs is nil for a category.
	Pairs *corpus.Pairs

	// Nouns name a category in text. Compatible are the nouns of the categories
	// that may share its members, and Taken holds those of every category.
	Nouns      []string
	Compatible []corpus.Name
	Taken      Set
	// Functional marks a relation that allows a subject one value.
	Functional   bool
	SeedPatterns []string
	// Verdicts says which patterns a person has accepted or rejected.
	Verdicts map[PatternID]bool

	// Members are the believed items, in order; Believed holds the same items.
	Members  []Member
	Believed Set
	// Negative holds the members of exclusive categories, and what
	// a person has rejected.
	Negative Set
	// Otherwise holds the stated members of categories that merely overlap with it.
	Otherwise Set
	// Plausible holds the candidates that came close in the previous round.
	Plausible Set
	// Aligned says, by the corpus.Key of a wrapper, how many known pairs of some
	// relation have their argument of this category in it.
	Aligned map[uint64]int
	// Earlier has the previous round's models of a relation, by view.
	Earlier map[string]Model
	// Rivals are probably not members, by what the text says they are.
	Rivals []int32
	// Usage measures any name against the members. It may be nil.
	Usage Measurer
}

// PatternID identifies a pattern of one predicate.
type PatternID struct{ View, Key string }

// Member is a believed item.
type Member struct {
	Item int32
	// Trusted marks a seed, an import or a verdict, and Confirmed the last.
	Trusted, Confirmed bool
	// Odds is its log odds by the evidence.
	Odds float64
	// Support is each family's evidence for it.
	Support [Families]float32
}

// Besides returns the member's evidence from all the other families.
func (m *Member) Besides(f Family) (sum float64) {
	for other, support := range m.Support {
		if Family(other) != f {
			sum += float64(support)
		}
	}
	return sum
}

// minOutsideSupport is the evidence that a member needs from other families
// before a view may train on it.
const minOutsideSupport = 2.5

// Positives returns the members that a family may train on. A view that
// trained on its own conclusions would drift.
func (t *Task) Positives(f Family) []int32 {
	var items []int32
	for i := range t.Members {
		if m := &t.Members[i]; m.Trusted || m.Besides(f) >= minOutsideSupport {
			items = append(items, m.Item)
		}
	}
	return items
}

// Judged returns the verdicts on one view's patterns, by corpus.Key.
func (t *Task) Judged(view string) map[uint64]bool {
	judged := map[uint64]bool{}
	for id, accepted := range t.Verdicts {
		if id.View == view {
			judged[corpus.Key(id.Key)] = accepted
		}
	}
	return judged
}

// Hash spreads names evenly, the same way in every snapshot.
func (t *Task) Hash(name corpus.Name) uint64 { return xxhash.Sum64String(t.Corpus.Text(name)) }

// Set is a set of items.
type Set []uint64

// NewSet returns a set that can hold the items below size.
func NewSet(size int, items ...int32) Set {
	s := make(Set, size/64+1)
	s.AddAll(items)
	return s
}

// Add puts an item in the set.
func (s Set) Add(item int32) { s[item>>6] |= 1 << (item & 63) }

// AddAll puts several in it.
func (s Set) AddAll(items []int32) {
	for _, item := range items {
		s.Add(item)
	}
}

// Has reports whether an item is in the set.
func (s Set) Has(item int32) bool { return s[item>>6]>>(item&63)&1 != 0 }

// With returns a copy of the set with more items.
func (s Set) With(items []int32) Set {
	s = slices.Clone(s)
	s.AddAll(items)
	return s
}

// Items lists the set in order.
func (s Set) Items() (items []int32) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			items = append(items, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	return items
}

// MinSeeds is how many seeds show what a typical member is like.
const MinSeeds = 5

// Seeds returns the members that people gave as typical. What a trainer has
// confirmed was asked about for being doubtful, and as a yardstick would lower
// the bar, so it serves only where seeds are too few.
func (t *Task) Seeds() (items []int32) {
	for _, withConfirmed := range []bool{false, true} {
		items = items[:0]
		for _, m := range t.Members {
			if m.Trusted && (withConfirmed || !m.Confirmed) {
				items = append(items, m.Item)
			}
		}
		if len(items) >= MinSeeds {
			break
		}
	}
	return items
}

// Kind says whether most of a category's seeds are proper names or common nouns.
func (t *Task) Kind() text.Kind {
	seeds, common := t.Seeds(), 0
	for _, name := range seeds {
		if t.Corpus.Kind(name) == text.Common {
			common++
		}
	}
	if 2*common > len(seeds) {
		return text.Common
	}
	return text.Proper
}

// Sure reports whether other beliefs may rest on the member alone, as all
// breeds of dog do on "dog".
func (m *Member) Sure() bool { return m.Trusted || m.Odds >= sureOdds }

const sureOdds = 3
