package classnoun

import (
	"cmp"
	"math"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
)

// usage is a head in one form, or a whole noun in any. A good noun can mislead
// in either way: "the Texas city" is no city, nor a "guitar player" an athlete.
type usage struct {
	noun corpus.Name
	form corpus.Form
}

const anyForm = corpus.Forms

// record counts the things of one usage that other evidence confirms or refutes.
type record struct {
	confirmed, refuted, open int
	rejected, accepted       bool
}

// A usage is trusted fully until it is refuted more often than soundShare
// allows, which takes some examples.
const (
	soundShare    = 0.7
	priorExamples = 3
)

func (r *record) trust() float64 {
	switch {
	case r == nil || r.accepted:
		return 1
	case r.rejected:
		return 0
	}
	share := (float64(r.confirmed) + soundShare*priorExamples) / float64(r.confirmed+r.refuted+priorExamples)
	return min(1, share*share/(soundShare*soundShare))
}

func (m *model) checkUsages(task *learners.Task) {
	usages := map[usage]*record{}
	m.eachSupport(func(st *corpus.Statement) {
		var pro, con float64
		about := m.statements.About(st.Name)
		for i := range about {
			if n := m.meaning(&about[i]); &about[i] != st {
				pro, con = pro+n.meaning*weight(&about[i]), con+n.rivalry*weight(&about[i])
			}
		}
		believed := task.Believed.Has(st.Name)
		for _, u := range []usage{{st.Head, st.Form}, {st.Noun, anyForm}} {
			if u.form == anyForm && st.Noun == st.Head && m.meaning(st).named {
				continue
			}
			r := usages[u]
			if r == nil {
				r = &record{}
				usages[u] = r
			}
			switch {
			case task.Negative.Has(st.Name), !believed && con > 0.5 && con > 4*pro:
				r.refuted++
			case pro > 0.2 && con < 4*pro, believed && (pro > 0 || con > 0):
				r.confirmed++
			default:
				r.open++
			}
		}
	})
	m.usages = usages
	for u, r := range usages {
		if accepted, ok := task.Verdicts[learners.PatternID{View: view, Key: m.key(u)}]; ok {
			r.accepted, r.rejected = accepted, !accepted
		}
	}
}

func (m *model) key(u usage) string {
	if u.form == anyForm {
		return m.corpus.Text(u.noun)
	}
	return u.form.Pattern(m.corpus.Text(u.noun))
}

// Patterns reports each noun by itself, and in its forms.
func (m *model) Patterns() []kb.Pattern {
	byKey := map[string]kb.Pattern{}
	for u, r := range m.usages {
		meaning := m.meaning(&corpus.Statement{Noun: u.noun, Head: m.corpus.Head(u.noun)}).meaning
		key := m.key(u)
		p := byKey[key]
		byKey[key] = kb.Pattern{
			Predicate: m.predicate, View: view, Key: key, Precision: max(p.Precision, math.Round(95*meaning*r.trust())/100),
			Positive: p.Positive + r.confirmed, Negative: p.Negative + r.refuted, Unlabelled: p.Unlabelled + r.open,
		}
	}
	var patterns []kb.Pattern
	for _, p := range byKey {
		if p.Precision >= 0.2 {
			patterns = append(patterns, p)
		}
	}
	worth := func(p kb.Pattern) float64 { return p.Precision * float64(p.Positive+p.Unlabelled) }
	slices.SortFunc(patterns, func(a, b kb.Pattern) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.Key, b.Key)) })
	return patterns[:min(len(patterns), learners.MaxPatterns)]
}
