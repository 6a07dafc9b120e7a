package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"nell/inference"
	"nell/kb"
	"nell/ontology"
)

// MaxJudgements limits one bulk verdict, at many pages of ticked boxes.
const MaxJudgements = 10_000

// Claim is something to judge, by its names as people type them: a fact, or
// else, if Pattern is set, what View has learned for Predicate.
type Claim struct {
	Subject   string `json:"subject,omitempty"`
	Predicate string `json:"predicate"`
	Object    string `json:"object,omitempty"`
	View      string `json:"view,omitempty"`
	Pattern   string `json:"pattern,omitempty"`
}

// FactClaim returns the claim that names a fact.
func FactClaim(f kb.Fact) Claim {
	return Claim{Subject: f.Subject.Name, Predicate: f.Predicate, Object: f.Object.Name}
}

// PatternClaim returns the claim that names a pattern.
func PatternClaim(p kb.Pattern) Claim {
	return Claim{Predicate: p.Predicate, View: p.View, Pattern: p.Key}
}

// witnessClaim returns the pattern that a witness cites. Paths cite the rules.
func witnessClaim(b *kb.Belief, view string, w *kb.Witness) Claim {
	if view == inference.ViewPRA {
		view = inference.ViewHorn
	}
	return Claim{Predicate: b.Group(), View: view, Pattern: w.Pattern}
}

// verdictClaim returns what a verdict is on.
func verdictClaim(v kb.Verdict) Claim {
	if v.Fact != nil {
		return FactClaim(*v.Fact)
	}
	return PatternClaim(*v.Pattern)
}

// Judgement is a trainer's answer to a claim.
type Judgement struct {
	Claim
	True bool `json:"true"`
	// Instead is the right object of a rejected fact: "no, it is a river".
	Instead string `json:"instead,omitempty"`
	// Audit marks a label on the audit's sample, which is never trained on.
	Audit bool `json:"audit,omitempty"`
	// Quote is the sentence that a fact is accepted from, and Source its document.
	Quote  string `json:"quote,omitempty" maxLength:"8000"`
	Source string `json:"source,omitempty" maxLength:"2000"`
}

// Judge records the judgements, all or none, and returns the verdicts that they
// became. Each judged fact changes at once; the rest follows with the next pass.
func (d *Daemon) Judge(who string, judgements ...Judgement) ([]kb.Verdict, error) {
	verdicts, err := d.verdictsOf(judgements)
	if err != nil {
		return nil, err
	}
	for i := range verdicts {
		verdicts[i].Who = trainerName(who)
	}
	defer d.Wake()
	return d.KB.Judge(verdicts...)
}

// Undo takes verdicts back, all or none.
func (d *Daemon) Undo(who string, ids ...uint64) error {
	if len(ids) == 0 || len(ids) > 2*MaxJudgements {
		return fmt.Errorf("give from 1 to %d verdicts to undo", 2*MaxJudgements)
	}
	defer d.Wake()
	defer d.surveys.forget()
	return d.KB.Undo(trainerName(who), ids...)
}

func trainerName(who string) string { return cmp.Or(ontology.CleanName(who), "trainer") }

func (d *Daemon) verdictsOf(judgements []Judgement) (verdicts []kb.Verdict, err error) {
	if len(judgements) == 0 || len(judgements) > MaxJudgements {
		return nil, fmt.Errorf("give from 1 to %d judgements", MaxJudgements)
	}
	patterns := map[string][]kb.Pattern{}
	for i, j := range judgements {
		var more []kb.Verdict
		if j.Instead = ontology.CleanName(j.Instead); j.Pattern != "" {
			more, err = d.patternVerdict(j, patterns)
		} else {
			more, err = d.factVerdicts(j)
		}
		if err != nil && len(judgements) > 1 {
			err = fmt.Errorf("judgement %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, more...)
	}
	return verdicts, nil
}

func (d *Daemon) factVerdicts(j Judgement) ([]kb.Verdict, error) {
	fact, err := d.Fact(j.Subject, j.Predicate, j.Object)
	if err != nil {
		return nil, err
	}
	verdicts := []kb.Verdict{{Fact: &fact, True: j.True, Audit: j.Audit, Quote: j.Quote, Source: j.Source}}
	if j.Audit && j.Instead == "" {
		return verdicts, d.auditable(fact)
	}
	if j.Instead == "" {
		return verdicts, d.keepTime(&verdicts[0])
	}
	if j.True || j.Audit {
		return nil, errors.New("only a rejection outside the audit can say what is right instead")
	}
	if fact.Predicate == kb.IsA {
		j.Subject = fact.Subject.Name // as it is stored, whatever was typed
	}
	right, err := d.Fact(j.Subject, j.Predicate, j.Instead)
	if err != nil {
		return nil, err
	}
	if o := d.Ontology(); right == fact || fact.Predicate == kb.IsA && isWithin(o, right.Object.Name, fact.Object.Name) {
		return nil, fmt.Errorf("%s cannot be right if %s is wrong: accept it without the rejection", right, fact)
	}
	correction := kb.Verdict{Fact: &right, True: true}
	if err = d.keepTime(&correction); correction.Held != nil && correction.Held.Past {
		correction.Held = &kb.Interval{} // it is the right answer now
	}
	return append(verdicts, correction), err
}

// isWithin reports whether a category is another, or one of its descendants.
func isWithin(o *ontology.Ontology, category, ancestor string) bool {
	c, a := o.Category(category), o.Category(ancestor)
	return c != nil && a != nil && o.IsA(c.Index, a.Index)
}

// patternVerdict keeps each predicate's patterns in learned, for the next call.
func (d *Daemon) patternVerdict(j Judgement, learned map[string][]kb.Pattern) ([]kb.Verdict, error) {
	if j.Audit || j.Instead != "" || j.Subject != "" || j.Object != "" {
		return nil, errors.New("a judgement of a pattern has only a predicate, a view, the pattern and true")
	}
	if _, known := learned[j.Predicate]; !known {
		name, err := d.PredicateName(j.Predicate)
		if err == nil {
			learned[j.Predicate], err = d.KB.Patterns(name)
		}
		if err != nil {
			return nil, err
		}
	}
	patterns := learned[j.Predicate]
	i := slices.IndexFunc(patterns, func(p kb.Pattern) bool { return p.Key == j.Pattern && (j.View == "" || p.View == j.View) })
	if i < 0 {
		return nil, fmt.Errorf("the pattern %.200q: %w among those learned for %s", j.Pattern, kb.ErrNotFound, j.Predicate)
	}
	return []kb.Verdict{{Pattern: &patterns[i], True: j.True}}, nil
}

// Rulings returns the verdicts in force, by what they are on. The map is shared,
// and must not be changed.
func (d *Daemon) Rulings() (map[Claim]kb.Verdict, error) {
	return d.memos.rulings.get(d, d.readRulings)
}

func (d *Daemon) readRulings() (map[Claim]kb.Verdict, error) {
	verdicts, err := d.KB.Verdicts()
	rulings := make(map[Claim]kb.Verdict, len(verdicts))
	for _, v := range verdicts {
		rulings[verdictClaim(v)] = v
	}
	return rulings, err
}

// LoggedVerdict is a verdict, and what has become of it.
type LoggedVerdict struct {
	kb.Verdict
	// Standing is "replaced" once a later verdict on the same claim is in force.
	Standing string `json:"standing" enum:"in force,replaced,undone"`
	UndoneBy string `json:"undone_by,omitempty"`
}

// VerdictHistory lists every verdict, the latest first.
func (d *Daemon) VerdictHistory() ([]LoggedVerdict, error) {
	log, err := d.KB.VerdictLog()
	if err != nil {
		return nil, err
	}
	rulings, err := d.Rulings()
	inForce := map[uint64]bool{}
	for _, v := range rulings {
		inForce[v.ID] = true
	}
	history, undoneBy := []LoggedVerdict{}, map[uint64]string{}
	for _, entry := range slices.Backward(log) {
		if entry.Undoes != 0 {
			undoneBy[entry.Undoes] = entry.Who
			continue
		}
		v := LoggedVerdict{entry.Verdict, "replaced", undoneBy[entry.ID]}
		if v.UndoneBy != "" {
			v.Standing = "undone"
		} else if inForce[entry.ID] {
			v.Standing = "in force"
		}
		history = append(history, v)
	}
	return history, err
}
