package engine

import (
	"cmp"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/text"
)

// history is all that is told of one claim.
type history struct {
	integrator.Claim
	tellings []corpus.Telling
	// listed means that a table gives it, and trusted that a person does.
	listed, trusted, believed bool

	held kb.Interval
	// reasons are the tellings behind held.
	reasons []corpus.Telling
}

func (h *history) count(tenses ...corpus.Tense) (n int) {
	for _, t := range h.tellings {
		if slices.Contains(tenses, t.Tense) {
			n++
		}
	}
	return n
}

func precision(tellings []corpus.Telling) (best float64) {
	for _, t := range tellings {
		best = max(best, t.Precision)
	}
	return best
}

// before orders two dates, and is false if either is unknown.
func before(a, b string) bool { return a != "" && b != "" && text.CompareDates(a, b) < 0 }

// untensedPerEnd is how many mentions in passing ("Lyon, France") it takes to
// outweigh a sentence which says that the relation has ended.
const untensedPerEnd = 4

// readDates takes what the claim's own tellings say. It has ended if one says so
// and none, unless written before that end, says that it holds or began again.
func (h *history) readDates() {
	var ends []corpus.Telling
	for _, t := range h.tellings {
		if t.Tense == corpus.Ended {
			ends = append(ends, t)
		}
	}
	if len(ends) > 0 {
		end := slices.MaxFunc(ends, byLastDates)
		current, untensed := h.listed || h.trusted && end.Until == "", 0
		for _, t := range h.tellings {
			switch {
			case t.Tense == corpus.Ended, before(t.Written, cmp.Or(end.Until, end.Written)):
			case t.Tense == corpus.Present, t.From != "" && end.Until != "" && !before(t.From, end.Until):
				current = true
			case t.Tense == corpus.Untensed:
				untensed++
			}
		}
		if !current && untensed < untensedPerEnd*len(ends) {
			h.end(end)
			return
		}
	}
	for _, t := range h.tellings {
		if t.Tense != corpus.Ended && (t.From != "" && !before(t.From, h.held.From) || t.Until != "" && h.reasons == nil) &&
			(len(ends) == 0 || t.Tense == corpus.Present || !before(t.From, slices.MaxFunc(ends, byLastDates).Until)) {
			h.held, h.reasons = kb.Interval{From: t.From, Until: t.Until}, []corpus.Telling{t}
		}
	}
}

// byLastDates orders tellings by their ends, and then by how much they say.
func byLastDates(a, b corpus.Telling) int {
	order := 0
	if a.Until != "" && b.Until != "" {
		order = text.CompareDates(a.Until, b.Until)
	}
	return cmp.Or(order, cmp.Compare(min(len(a.Until), 1), min(len(b.Until), 1)), cmp.Compare(len(a.From), len(b.From)), cmp.Compare(a.Precision, b.Precision))
}

// end makes the claim past, with a start from another telling if this has none.
func (h *history) end(t corpus.Telling) {
	h.held, h.reasons = kb.Interval{From: t.From, Until: t.Until, Past: true}, []corpus.Telling{t}
	if i := slices.IndexFunc(h.tellings, func(o corpus.Telling) bool {
		return o.From != "" && o.Until == "" && (t.Until == "" || before(o.From, t.Until))
	}); t.From == "" && i >= 0 {
		h.held.From, h.reasons = h.tellings[i].From, append(h.reasons, h.tellings[i])
	}
}

// written returns the first and last tellings in the present, if all have dates.
func (h *history) written() (first, last corpus.Telling, ok bool) {
	for _, t := range h.tellings {
		switch {
		case t.Tense > corpus.Present || t.From != "" && t.Written == "":
		case t.Written == "":
			return first, last, false
		case !ok:
			first, last, ok = t, t, true
		case before(t.Written, first.Written):
			first = t
		case before(last.Written, t.Written):
			last = t
		}
	}
	return first, last, ok && !h.listed
}

// findSuccessions ends the values of one key that another has followed.
func (p *Pass) findSuccessions(all []*history, of func(*history) (key, value corpus.Name)) {
	byKey := map[corpus.Name][]*history{}
	for _, h := range all {
		key, _ := of(h)
		byKey[key] = append(byKey[key], h)
	}
	for _, values := range byKey {
		told := make([]history, len(values)) // as they were before any succession
		for i, h := range values {
			told[i] = *h
		}
		for i, h := range values {
			for j := range told {
				_, old := of(h)
				if _, value := of(&told[j]); !p.names.alike(old, value) && (told[j].believed || precision(told[j].tellings) >= credibleTelling) {
					h.succeed(&told[i], values[j], &told[j])
				}
			}
		}
	}
}

// laterPerEarlier is how many earlier documents one later document outweighs. A
// second later one outweighs any number.
const laterPerEarlier = 3

// succeed ends a claim if a rival followed it. was and next are the two as their
// own tellings have them.
func (h *history) succeed(was, rival, next *history) {
	start, startedBy := next.held.From, next.reasons
	first, _, dated := next.written()
	if n := next.count(corpus.Present); start == "" && dated && n > 0 && (n > 1 || len(was.tellings) <= laterPerEarlier) {
		start, startedBy = first.Written, []corpus.Telling{first}
	}
	_, last, lastDated := was.written()
	holds := !next.held.Past && (next.trusted || next.listed || next.count(corpus.Present) > 0)
	ends := slices.DeleteFunc(slices.Clone(was.tellings), func(t corpus.Telling) bool { return t.Tense != corpus.Ended || t.Until == "" })
	switch {
	case was.held.Past:
		start = next.held.From // a document's date would be a poor guess at an end long past
	case was.trusted || was.listed:
		return
	case len(ends) > 0 && holds && next.held.From != "" && !before(next.held.From, slices.MaxFunc(ends, byLastDates).Until) && was.held.From == "":
		// It is told in the present too, but by a text that is out of date.
		h.end(slices.MaxFunc(ends, byLastDates))
	case lastDated && before(last.Written, start) && was.count(corpus.Present) > 0:
		if h.reasons = append(slices.Clone(was.reasons), last); rival.held.From == "" && (!h.held.Past || before(start, h.held.Until)) {
			rival.held.From, rival.reasons = start, append(slices.Clone(rival.reasons), startedBy...)
		}
	case !lastDated && before(was.held.From, next.held.From) && !was.toldAsCurrent():
		start = next.held.From
	case holds && was.count(corpus.Present) == 0 && was.count(corpus.Begun, corpus.Preterite) > was.count(corpus.Untensed) && !before(next.held.From, was.held.From):
		if start = next.held.From; h.reasons == nil {
			i := slices.IndexFunc(was.tellings, func(t corpus.Telling) bool { return t.Tense >= corpus.Begun })
			h.reasons = was.tellings[i : i+1]
		}
	default:
		return
	}
	h.held.Past = true
	if stated := was.held.Until != "" || len(ends) > 0; !stated && start != "" && !before(start, h.held.From) && !before(h.held.Until, start) && (!was.held.Past || h.held.From != "" || holds) {
		h.held.Until = start
	}
}

// toldAsCurrent reports whether a telling in the present gives no start.
func (h *history) toldAsCurrent() bool {
	return slices.ContainsFunc(h.tellings, func(t corpus.Telling) bool { return t.Tense == corpus.Present && t.From == "" })
}
