package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// Merge records that two names are one thing. The next pass pools their evidence
// under the fuller name. One of them may be new to the knowledge base.
func (d *Daemon) Merge(who, name, other string) (kb.Verdict, error) {
	return d.judgeNames(who, name, other, true)
}

// Split records that two names are different things. If other is empty, name is
// parted from the thing that it was merged into.
func (d *Daemon) Split(who, name, other string) (kb.Verdict, error) {
	if ontology.CleanName(other) == "" {
		found, err := d.knownName(name)
		if err != nil {
			return kb.Verdict{}, err
		}
		if found.Alias == "" {
			return kb.Verdict{}, fmt.Errorf("%.200q was merged into nothing: give the name to part it from, or one in whose company it means something else", name)
		}
		other = found.Name
	}
	return d.judgeNames(who, name, other, false)
}

// SplitBy records that a name means something else in the company of another. The
// next pass calls that thing by both: "Cambridge, Massachusetts".
func (d *Daemon) SplitBy(ctx context.Context, who, name, company string) (kb.Verdict, error) {
	found, err := d.knownName(name)
	if err != nil {
		return kb.Verdict{}, err
	}
	cue, err := d.knownName(company)
	if err != nil && !errors.Is(err, kb.ErrNotFound) {
		return kb.Verdict{}, err
	}
	if cue.Name == found.Name {
		return kb.Verdict{}, fmt.Errorf("%.200q cannot be split by itself: give a name that goes with one of its meanings", name)
	}
	seen, err := d.sightings(ctx, found.Spelling(), cue.Spelling())
	if err != nil {
		return kb.Verdict{}, err
	}
	if seen.Together == 0 {
		return kb.Verdict{}, fmt.Errorf("no sentence or table has both %.200q and %.200q: give a name that goes with one of its meanings", name, company)
	}
	return d.recordNames(who, found.Name, kb.SplitBy, cue.Name, true)
}

// knownName finds a typed name or alias in any letter case. With kb.ErrNotFound it
// returns the name as it was typed.
func (d *Daemon) knownName(typed string) (kb.Name, error) {
	if typed = ontology.CleanName(typed); typed == "" {
		return kb.Name{}, errors.New("a name is empty")
	}
	found, err := d.KB.Resolve(typed)
	if i := slices.IndexFunc(found, func(n kb.Name) bool { return text.Fold(n.Spelling()) == text.Fold(typed) }); i >= 0 {
		return found[i], err
	}
	if err == nil {
		err = fmt.Errorf("the name %.200q: %w in any belief or candidate", typed, kb.ErrNotFound)
	}
	return kb.Name{Name: typed}, err
}

// judgeNames anchors the verdict to the names as typed, not to the things that
// they name now, and puts them in order, so that a pair has one verdict in force.
func (d *Daemon) judgeNames(who, name, other string, same bool) (kb.Verdict, error) {
	a, errA := d.knownName(name)
	b, errB := d.knownName(other)
	for _, err := range []error{errA, errB} {
		if err != nil && (!errors.Is(err, kb.ErrNotFound) || !same || errA != nil && errB != nil) {
			return kb.Verdict{}, err
		}
	}
	if a.Spelling() == b.Spelling() {
		return kb.Verdict{}, fmt.Errorf("both names are %.200q: give two different ones", a.Spelling())
	}
	return d.recordNames(who, min(a.Spelling(), b.Spelling()), kb.SameAs, max(a.Spelling(), b.Spelling()), same)
}

func (d *Daemon) recordNames(who, name, predicate, other string, holds bool) (kb.Verdict, error) {
	fact := kb.Fact{Subject: kb.Entity{Name: name}, Predicate: predicate, Object: kb.Value{Kind: kb.KindEntity, Name: other}}
	defer d.Wake()
	verdicts, err := d.KB.Judge(kb.Verdict{Fact: &fact, True: holds, Who: trainerName(who)})
	if err != nil {
		return kb.Verdict{}, err
	}
	return verdicts[0], nil
}

// Names is what is known of the names of one thing.
type Names struct {
	// Name is the one that is shown.
	Name    string     `json:"name"`
	Aliases []kb.Alias `json:"aliases"`
	// Namesakes are other things of its name, which are told apart by a second one.
	Namesakes []string `json:"namesakes"`
	// NameVerdicts are the merges and splits in force on any of its names.
	NameVerdicts []NameVerdict `json:"name_verdicts"`
}

// NameVerdict is a trainer's merge or split.
type NameVerdict struct {
	kb.Verdict
	// Sentence says it in words.
	Sentence string `json:"sentence"`
	// Pending means that no pass has taken it in yet.
	Pending bool `json:"pending"`
}

// NameSentence words a verdict on names.
func NameSentence(v kb.Verdict) string {
	name, other := v.Fact.Subject.Name, v.Fact.Object.Name
	switch {
	case v.Fact.Predicate == kb.SplitBy:
		return fmt.Sprintf("“%s” beside “%s” is another thing, “%[1]s, %[2]s”", name, other)
	case v.True:
		return fmt.Sprintf("“%s” and “%s” are one thing", name, other)
	}
	return fmt.Sprintf("“%s” and “%s” are different things", name, other)
}

// maxNamesakes is more than any name has but a few such as Springfield.
const maxNamesakes = 50

// Names describes the names of a thing, given any of them.
func (d *Daemon) Names(typed string) (Names, error) {
	found, err := d.knownName(typed)
	if err != nil {
		return Names{}, err
	}
	verdicts, err := d.NameVerdicts()
	if err != nil {
		return Names{}, err
	}
	return namesOf(d.KB.Reader, found.Name, verdicts)
}

func namesOf(view kb.Reader, name string, verdicts []NameVerdict) (Names, error) {
	n := Names{Name: name, Aliases: []kb.Alias{}, Namesakes: []string{}, NameVerdicts: []NameVerdict{}}
	aliases, err := view.Aliases(name)
	if err != nil {
		return n, err
	}
	n.Aliases = append(n.Aliases, aliases...)
	bare, _, _ := strings.Cut(name, ", ")
	similar, err := view.Search(bare, 4*maxNamesakes)
	if err != nil {
		return n, err
	}
	for _, other := range similar {
		if start, _, _ := strings.Cut(other.Name, ", "); start == bare && other.Name != name && len(n.Namesakes) < maxNamesakes {
			n.Namesakes = append(n.Namesakes, other.Name)
		}
	}
	own := func(other string) bool {
		return other == name || slices.ContainsFunc(aliases, func(a kb.Alias) bool { return a.Name == other })
	}
	for _, v := range verdicts {
		f := v.Fact
		if own(f.Subject.Name) || f.Predicate == kb.SameAs && own(f.Object.Name) || f.Predicate == kb.SplitBy && own(f.Subject.Name+", "+f.Object.Name) {
			n.NameVerdicts = append(n.NameVerdicts, v)
		}
	}
	return n, nil
}

// NameVerdicts returns the merges and splits in force, oldest first. The list is
// shared, and must not be changed.
func (d *Daemon) NameVerdicts() ([]NameVerdict, error) {
	return d.memos.names.get(d, func() ([]NameVerdict, error) {
		state, err := d.KB.State()
		if err != nil {
			return nil, err
		}
		all, err := d.KB.Verdicts()
		verdicts := []NameVerdict{}
		for _, v := range all {
			if v.Fact != nil && v.Fact.OnNames() {
				verdicts = append(verdicts, NameVerdict{v, NameSentence(v), v.ID > state.LastVerdict})
			}
		}
		return verdicts, err
	})
}
