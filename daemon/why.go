package daemon

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/ontology"
)

// Stage is how far a fact has come on its way from text to belief.
type Stage string

// The stages, from the last to the first.
const (
	StageBelieved       Stage = "believed"
	StagePast           Stage = "held in the past"
	StageRejected       Stage = "rejected by a verdict"
	StageBlocked        Stage = "blocked by a constraint"
	StageTooLittle      Stage = "too little evidence"
	StageNotLearnedYet  Stage = "not learned yet"
	StageWrongType      Stage = "argument of unknown type"
	StageNeverTogether  Stage = "never read together"
	StageNotANounPhrase Stage = "not a noun phrase"
	StageNeverRead      Stage = "never read"
)

// ViewTitles say what each view looks at, where its name does not.
var ViewTitles = map[string]string{
	"cpl": "Text patterns", "seal": "Lists and tables", "cmc": "Word shape",
	"class_noun": "Class nouns", "embedding": "Similar contexts", "neighbours": "List neighbours", "company": "Named together",
	"statement": "Stated in a sentence", "time": "When it held", "horn": "Learned rules", "pra": "Paths in the graph",
}

// Explanation says why a fact is believed, or which stage lost it.
type Explanation struct {
	Fact  kb.Fact `json:"fact"`
	Stage Stage   `json:"stage"`
	// Reason is a sentence. Remedy is another, unless the fact is believed.
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
	// Beliefs state or imply the fact, or are candidates to, with their evidence.
	Beliefs []kb.Belief `json:"beliefs,omitempty"`
	// Rivals are the beliefs in its way, or that have taken its place.
	Rivals  []kb.Belief `json:"rivals,omitempty"`
	Verdict *kb.Verdict `json:"verdict,omitempty"`
}

// Why explains a statement as a person types it.
func (d *Daemon) Why(ctx context.Context, subject, predicate, object string) (*Explanation, error) {
	fact, err := d.Fact(subject, predicate, object)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Fact: fact}
	if e.Beliefs, err = d.support(fact); err != nil {
		return nil, err
	}
	if e.Verdict, err = d.verdictOn(fact); err != nil {
		return nil, err
	}
	rejected := e.Verdict != nil && !e.Verdict.True
	if believed := slices.DeleteFunc(slices.Clone(e.Beliefs), func(b kb.Belief) bool { return !b.Promoted }); len(believed) > 0 && !rejected {
		e.Beliefs, e.Stage, e.Reason = believed, StageBelieved, believed[0].Reason
		if !slices.ContainsFunc(believed, func(b kb.Belief) bool { return b.Current() }) {
			e.Stage, e.Remedy = StagePast, "if it holds today, say so with `nell date --current`, or on this fact's page"
			e.Rivals, err = d.rivals(d.Ontology(), fact)
			return e, err
		}
		if believed[0].Group() != fact.Group() {
			e.Reason = fmt.Sprintf("the ontology says that it follows from %s", believed[0].Fact)
		}
		return e, nil
	}
	return e, d.whyNot(ctx, e)
}

// support returns what states the fact, and then the beliefs that imply it.
func (d *Daemon) support(fact kb.Fact) ([]kb.Belief, error) {
	found, err := d.KB.Senses(fact)
	if err != nil {
		return nil, err
	}
	o, queries := d.Ontology(), []kb.Query{{Subject: fact.Subject.Name, Predicate: kb.IsA, Evidence: true}}
	if fact.Predicate != kb.IsA {
		queries = []kb.Query{
			{Subject: fact.Subject.Name, Object: fact.Object.Name, Evidence: true},
			{Subject: fact.Object.Name, Object: fact.Subject.Name, Evidence: true},
		}
	}
	for i, q := range queries {
		for b, err := range d.KB.All(q) {
			if err != nil {
				return nil, err
			}
			if b.Group() != fact.Group() && implies(o, b.Group(), fact.Group(), i == 1) {
				found = append(found, b)
			}
		}
	}
	return found, nil
}

// implies compares two categories, or two relations whose arguments may be flipped.
func implies(o *ontology.Ontology, child, ancestor string, flipped bool) bool {
	if c, a := o.Category(child), o.Category(ancestor); c != nil && a != nil {
		return o.IsA(c.Index, a.Index)
	}
	c, a := o.Relation(child), o.Relation(ancestor)
	if c == nil || a == nil {
		return false
	}
	if flipped {
		return o.ImpliesFlipped(c.Index, a.Index)
	}
	return o.Implies(c.Index, a.Index)
}

func (d *Daemon) verdictOn(fact kb.Fact) (*kb.Verdict, error) {
	rulings, err := d.Rulings()
	if v, judged := rulings[FactClaim(fact)]; judged {
		return &v, err
	}
	return nil, err
}

// sightings says how far a name got in reading.
func (d *Daemon) sightings(ctx context.Context, name, other string) (seen corpus.Sightings, err error) {
	err = d.withIndexes(ctx, func(contents *kb.Contents) (err error) {
		seen, err = d.segments.Sightings(segmentIDs(contents.Segments), liveIn(contents), name, other)
		return err
	})
	return seen, err
}
