package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nell/kb"
)

// MaxWork limits the lookups and beliefs that one run may go through: several
// seconds, and enough to join a million beliefs once.
const MaxWork = 4_000_000

// maxCells limits the values and facts of all rows, which are held in memory. It
// has room for a million rows of two clauses.
const maxCells = 6_000_000

// ErrTooBroad means that a run reached MaxWork or maxCells.
var ErrTooBroad = errors.New("the query is too broad: name an entity, or let its clauses share a variable")

// errEnough unwinds a run whose page is full.
var errEnough = errors.New("enough rows")

// Row is one answer.
type Row struct {
	// Values has one entry for each variable.
	Values []kb.Value `json:"values"`
	// Confidence is the lowest among the Facts.
	Confidence float64 `json:"confidence"`
	// Facts are the stored beliefs that give the answer, one for each clause.
	Facts []kb.Fact `json:"facts"`
	// Held is when all of them held, as far as is known.
	Held kb.Interval `json:"held,omitzero"`
}

// Answers is a run of rows. Their order is fixed while the beliefs are.
type Answers struct {
	Variables []string `json:"variables"`
	Rows      []Row    `json:"rows"`
	// Next is the offset of the next page, and absent on the last.
	Next int `json:"next,omitempty"`
	// Unknown lists the names in the query that no belief or candidate mentions.
	Unknown []string `json:"unknown,omitempty"`
}

// Options choose among the answers.
type Options struct {
	// MinConfidence is the floor for each belief that an answer uses.
	MinConfidence float64
	// At is a date that all of an answer's beliefs held at, or "all". By default they hold now.
	At string
	// A Limit of 0 means all.
	Offset, Limit int
}

// Run answers the query. Give it a snapshot's reader for a consistent result.
func (q *Query) Run(ctx context.Context, r kb.Reader, options Options) (Answers, error) {
	steps, unknown, err := q.resolve(r)
	if err != nil {
		return Answers{}, err
	}
	moment, err := kb.ParseMoment(options.At, q.ontology)
	if err != nil {
		return Answers{}, err
	}
	s := &search{
		moment: moment, Query: q, Options: options, ctx: ctx, reader: r, steps: order(steps, len(q.Variables)),
		values: make([]kb.Value, len(q.Variables)), used: make([]kb.Belief, len(steps)), seen: map[string]bool{},
		answers: Answers{Variables: append([]string{}, q.Variables...), Rows: []Row{}, Unknown: unknown},
	}
	if err := s.solve(0); err != nil && !errors.Is(err, errEnough) {
		return Answers{}, err
	}
	return s.answers, nil
}

// search is a backtracking join. A variable whose value has no name is free.
type search struct {
	*Query
	Options
	ctx     context.Context
	reader  kb.Reader
	moment  kb.Moment
	steps   []step
	values  []kb.Value
	used    []kb.Belief
	seen    map[string]bool
	work    int
	cells   int
	answers Answers
}

func (s *search) spend() error {
	if s.work++; s.work > MaxWork {
		return ErrTooBroad
	}
	return s.ctx.Err()
}

func (s *search) solve(depth int) error {
	if depth == len(s.steps) {
		return s.emit()
	}
	st := &s.steps[depth]
	subjects, objects := s.names(st.subject, st.subjects), s.names(st.object, st.objects)
	if st.predicate.name == kb.IsA {
		objects = []string{""} // the stored groups stand for the category
	}
	for _, from := range st.stored {
		for _, subject := range subjects {
			for _, object := range objects {
				find := kb.Query{Subject: subject, Predicate: from.group, Object: object, MinConfidence: s.MinConfidence, At: s.moment}
				if from.flipped {
					find.Subject, find.Object = object, subject
				}
				if err := s.scan(depth, find, from.flipped); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// names returns what to look a term up by. The empty name matches anything.
func (s *search) names(t term, spellings []string) []string {
	if t.isVariable() {
		return []string{s.values[t.variable].Name}
	}
	return spellings
}

func (s *search) scan(depth int, find kb.Query, flipped bool) error {
	if err := s.spend(); err != nil {
		return err
	}
	st, before := &s.steps[depth], slices.Clone(s.values)
	for b, err := range s.reader.All(find) {
		if err = errors.Join(err, s.spend()); err != nil {
			return err
		}
		s.used[depth] = b
		subject := kb.Value{Kind: kb.KindEntity, Name: b.Subject.Name, Sense: b.Subject.Sense}
		for _, object := range s.entailed(st, b.Object) {
			subject := subject
			if flipped {
				subject, object = object, subject
			}
			if s.bind(st.subject, subject) && s.bind(st.object, object) &&
				s.bind(st.predicate, kb.Value{Kind: KindRelation, Name: b.Predicate}) {
				if err := s.solve(depth + 1); err != nil {
					return err
				}
			}
			copy(s.values, before)
		}
	}
	return nil
}

// entailed returns the objects that a stored one stands for: under is_a, its
// category's ancestors too.
func (s *search) entailed(st *step, object kb.Value) []kb.Value {
	objects := []kb.Value{object}
	if st.predicate.name != kb.IsA || !st.object.isVariable() {
		return objects
	}
	if child := s.ontology.Category(object.Name); child != nil {
		for _, c := range s.ontology.Categories {
			if c != child && s.ontology.IsA(child.Index, c.Index) {
				objects = append(objects, kb.Value{Kind: kb.KindCategory, Name: c.Name})
			}
		}
	}
	return objects
}

// bind gives a free variable its value, or checks a bound one's, sense included.
func (s *search) bind(t term, value kb.Value) bool {
	if !t.isVariable() {
		return true
	}
	if s.values[t.variable].Name == "" {
		s.values[t.variable] = value
	}
	return s.values[t.variable] == value
}

func (s *search) emit() error {
	var held kb.Interval
	for _, b := range s.used {
		var together bool
		if held, together = held.Overlap(b.Held); !together {
			return nil
		}
	}
	var key strings.Builder
	if s.moment.Mixed() { // an answer of the past must not hide the same of the present
		key.WriteString(strconv.FormatBool(held.Past))
	}
	for _, v := range s.values {
		key.WriteString(strconv.Quote(v.Name) + string(v.Kind) + strconv.Quote(v.Sense))
	}
	if s.seen[key.String()] {
		return nil
	}
	if s.seen[key.String()] = true; len(s.seen) <= s.Offset {
		return nil
	}
	if s.Limit > 0 && len(s.answers.Rows) == s.Limit {
		s.answers.Next = len(s.seen) - 1
		return errEnough
	}
	if s.cells += len(s.values) + len(s.used); s.cells > maxCells {
		return fmt.Errorf("it has over %d rows, so %w", len(s.answers.Rows), ErrTooBroad)
	}
	row := Row{Values: slices.Clone(s.values), Confidence: 1, Held: held}
	for _, b := range s.used {
		row.Confidence, row.Facts = min(row.Confidence, b.Confidence), append(row.Facts, b.Fact)
	}
	s.answers.Rows = append(s.answers.Rows, row)
	return nil
}
