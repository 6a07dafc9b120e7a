package daemon

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nell/kb"
	"nell/text"
)

// Dating is a trainer's word on when a fact held, as people type it.
type Dating struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	From      string `json:"from,omitempty"`
	Until     string `json:"until,omitempty"`
	// State is "past" or "current". If it is empty, a fact that has an end is past.
	State string `json:"state,omitempty"`
}

// Date records that a fact is right, and when it held. It outranks the text.
func (d *Daemon) Date(who string, dating Dating) (kb.Verdict, error) {
	fact, err := d.Fact(dating.Subject, dating.Predicate, dating.Object)
	if err != nil {
		return kb.Verdict{}, err
	}
	held, err := dating.interval()
	if err != nil {
		return kb.Verdict{}, err
	}
	if fact.Predicate == kb.IsA {
		return kb.Verdict{}, errors.New("only a relation has a time: membership of a category is right or wrong")
	}
	defer d.Wake()
	verdicts, err := d.KB.Judge(kb.Verdict{Fact: &fact, True: true, Held: &held, Who: trainerName(who)})
	if err != nil {
		return kb.Verdict{}, err
	}
	return verdicts[0], nil
}

func (t Dating) interval() (kb.Interval, error) {
	held := kb.Interval{From: strings.TrimSpace(t.From), Until: strings.TrimSpace(t.Until)}
	for _, end := range []*string{&held.From, &held.Until} {
		date, ok := text.ParseDate(*end)
		if *end != "" && !ok {
			return held, fmt.Errorf("%.60q is not a clear date: write it like 1985 or 1985-10-03", *end)
		}
		if *end != "" {
			*end = date
		}
	}
	if held.From != "" && held.Until != "" && text.CompareDates(held.From, held.Until) > 0 {
		return held, fmt.Errorf("it cannot end in %s if it starts in %s", held.Until, held.From)
	}
	if !slices.Contains([]string{"", "past", "current"}, t.State) {
		return held, fmt.Errorf("the state is %.60q: give past or current", t.State)
	}
	held.Past = t.State == "past" || t.State == "" && held.Until != ""
	return held, nil
}

// keepTime makes a confirmation mean the fact as the trainer saw it: what is shown
// as past is confirmed of the past, and a trainer's earlier dates stand.
func (d *Daemon) keepTime(v *kb.Verdict) error {
	if !v.True || v.Audit {
		return nil
	}
	stored, err := d.KB.Senses(*v.Fact)
	if err != nil || len(stored) == 0 {
		return err
	}
	earlier, err := d.verdictOn(*v.Fact)
	if stored[0].Held.Past || earlier != nil && earlier.Held != nil {
		v.Held = &stored[0].Held
	}
	return err
}

// Moment reads the date of a query or an export.
func (d *Daemon) Moment(typed string) (kb.Moment, error) { return kb.ParseMoment(typed, d.Ontology()) }
