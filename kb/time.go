package kb

import (
	"cmp"
	"fmt"
	"strings"

	bolt "go.etcd.io/bbolt"

	"nell/ontology"
	"nell/text"
)

// Interval is when a fact held, as ISO 8601 dates cut to their precision. An
// empty end is unknown.
type Interval struct {
	From  string `json:"from,omitempty"`
	Until string `json:"until,omitempty"`
	// Past means that it holds no longer. No clock decides that, but the text.
	Past bool `json:"past,omitempty"`
}

// String is "from 1949 until 1990", "since 1990" or "formerly"; or empty.
func (i Interval) String() string {
	switch {
	case i.From != "" && i.Until != "":
		return "from " + i.From + " until " + i.Until
	case i.Until != "":
		return "until " + i.Until
	case i.From != "" && i.Past:
		return "formerly, from " + i.From
	case i.From != "":
		return "since " + i.From
	case i.Past:
		return "formerly"
	}
	return ""
}

// Current reports whether it is believed, and of the present.
func (b *Belief) Current() bool { return b.Promoted && !b.Held.Past }

// Covers reports whether the fact held at a date, as far as is known. What has
// ended, nobody knows when, is known to have held only at its start.
func (i Interval) Covers(date string) bool {
	until := i.Until
	if i.Past && until == "" {
		if until = i.From; until == "" {
			return false
		}
	}
	return (i.From == "" || text.CompareDates(i.From, date) <= 0) && (until == "" || text.CompareDates(date, until) <= 0)
}

// Overlap returns when both facts held, and false if they are known never to have.
func (i Interval) Overlap(other Interval) (both Interval, ok bool) {
	both = Interval{cmp.Or(i.From, other.From), cmp.Or(i.Until, other.Until), i.Past || other.Past}
	if other.From != "" && text.CompareDates(other.From, both.From) > 0 {
		both.From = other.From
	}
	if other.Until != "" && text.CompareDates(other.Until, both.Until) < 0 {
		both.Until = other.Until
	}
	return both, both.From == "" || both.Until == "" || text.CompareDates(both.From, both.Until) <= 0
}

// yieldsTo reports whether, of two values that cover a date, the other is known
// to have held then while this one only reaches it by an open end.
func (i Interval) yieldsTo(other Interval) bool {
	if other.Until == "" {
		return false
	}
	return i.From == "" && (i.Until == "" || text.CompareDates(other.Until, i.Until) < 0) ||
		i.Until == "" && other.From != "" && text.CompareDates(other.From, i.From) > 0
}

// Moment selects beliefs by when they held. The zero value is the present.
type Moment struct {
	date   string
	always bool
	// ontology says which relations have one value at a time.
	ontology *ontology.Ontology
}

// Always selects the beliefs of the past with those of the present.
var Always = Moment{always: true}

// ParseMoment reads a date as people write one, "all", or "now" or nothing for the present.
func ParseMoment(typed string, o *ontology.Ontology) (Moment, error) {
	switch strings.ToLower(strings.TrimSpace(typed)) {
	case "", "now", "today":
		return Moment{}, nil
	case "all", "any":
		return Always, nil
	}
	date, ok := text.ParseDate(typed)
	if !ok {
		return Moment{}, fmt.Errorf("%.60q is not a clear date: write it like 1985 or 1985-10-03, or write all for every time", typed)
	}
	return Moment{date: date, ontology: o}, nil
}

// Mixed reports whether the moment takes in both past and present.
func (m Moment) Mixed() bool { return m.always }

// admits reports whether a belief held at the moment.
func (m Moment) admits(tx *bolt.Tx, b *Belief) (bool, error) {
	if m.date == "" {
		return m.always || !b.Held.Past, nil
	}
	r := m.ontology.Relation(b.Predicate)
	if covers := b.Held.Covers(m.date); !covers || r == nil || b.Held.From != "" && b.Held.Until != "" {
		return covers, nil
	}
	var rivals []Query
	if r.Functional {
		rivals = append(rivals, Query{Subject: b.Subject.Name, Predicate: b.Predicate, At: Always})
	}
	if r.InverseFunctional {
		rivals = append(rivals, Query{Object: b.Object.Name, Predicate: b.Predicate, At: Always})
	}
	for _, q := range rivals {
		for rival, err := range readerIn(tx).All(q) {
			if err != nil || rival.Held.Covers(m.date) && b.Held.yieldsTo(rival.Held) {
				return false, err
			}
		}
	}
	return true, nil
}
