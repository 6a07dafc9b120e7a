package kb

import "time"

// IsA is the predicate of every category belief: Paris is_a city.
const IsA = "is_a"

// Entity is one sense of a name. Sense is empty for a name's first sense; a
// further sense has a discriminator that is frozen when the sense appears.
type Entity struct {
	Name  string `json:"name"`
	Sense string `json:"sense,omitempty"`
}

// Kind is the type of a Value.
type Kind string

// The kinds of value.
const (
	KindEntity   Kind = "entity"
	KindCategory Kind = "category"
	KindNumber   Kind = "number"
	KindDate     Kind = "date"
	KindText     Kind = "text"
)

// Value is the object of a fact. Name is its canonical spelling: an entity's
// or a category's name, a decimal number followed by its unit if it has one
// ("8848 m"), an ISO 8601 date cut to its precision ("1633", "1959-10-05"),
// or the text itself. Only an entity has a Sense.
type Value struct {
	Kind  Kind   `json:"kind"`
	Name  string `json:"name"`
	Sense string `json:"sense,omitempty"`
}

// Fact is a statement, in the canonical direction of its relation.
type Fact struct {
	Subject   Entity `json:"subject"`
	Predicate string `json:"predicate"`
	Object    Value  `json:"object"`
}

// Origin says on whose authority a belief stands.
type Origin string

// The origins of a belief.
const (
	OriginSeed     Origin = "seed"
	OriginImported Origin = "imported"
	OriginVerdict  Origin = "verdict"
	OriginRead     Origin = "read"
	OriginInferred Origin = "inferred"
	// OriginSelfAdded marks a belief of a predicate that is on trial.
	OriginSelfAdded Origin = "self-added"
)

// Belief is a fact with the integrator's judgement of it. One that is not
// Promoted is a candidate.
type Belief struct {
	Fact
	Promoted bool `json:"promoted"`
	// Confidence is rounded to two decimals, so that it seldom changes.
	Confidence float64 `json:"confidence"`
	Origin     Origin  `json:"origin"`
	// Reason says in words why it was promoted, or what holds it back.
	Reason string `json:"reason"`
	// Blocked marks a candidate that a constraint or a verdict holds back,
	// rather than a lack of evidence.
	Blocked bool `json:"blocked,omitempty"`
	// Iteration is when it was promoted (0 for a seed). The store sets it.
	Iteration int        `json:"iteration"`
	Held      Interval   `json:"held,omitzero"`
	Evidence  []Evidence `json:"evidence,omitempty"`
}

// Evidence is what one view says of a fact.
type Evidence struct {
	View string `json:"view"`
	// Score is the view's own estimate, from 0 to 1.
	Score float64 `json:"score"`
	// Share is this view's part of the support; a belief's shares sum to 1.
	Share     float64   `json:"share"`
	Witnesses []Witness `json:"witnesses,omitempty"`
}

// Witness is one checkable reason: a quoted sentence or row, or a rule with
// its premises.
type Witness struct {
	// Pattern is the key of the pattern, wrapper or rule that fired.
	Pattern string `json:"pattern,omitempty"`
	Quote   string `json:"quote,omitempty"`
	// Spans are the byte ranges of the fact's arguments in Quote.
	Spans [][2]int `json:"spans,omitempty"`
	// Document is the corpus.DocID of the quoted document.
	Document uint64    `json:"document,omitempty,string"`
	URL      string    `json:"url,omitempty"`
	Title    string    `json:"title,omitempty"`
	Date     time.Time `json:"date,omitzero"`
	Premises []Fact    `json:"premises,omitempty"`
}

// Pattern is something a view has learned that a person can read and judge: a
// text pattern, a class noun, a page wrapper, a word shape or a rule.
type Pattern struct {
	// Predicate is the category or relation that it extracts.
	Predicate string `json:"predicate"`
	View      string `json:"view"`
	// Key is canonical and readable: "rivers such as _".
	Key        string  `json:"key"`
	Precision  float64 `json:"precision"`
	Positive   int     `json:"positive"`
	Negative   int     `json:"negative"`
	Unlabelled int     `json:"unlabelled"`
}

// Verdict is a person's judgement of a fact or of a pattern. It is anchored to
// names, and outranks every learner.
type Verdict struct {
	// ID is the verdict's place in the log. The store sets it.
	ID uint64 `json:"id"`
	// Exactly one of Fact and Pattern is set. A Pattern is identified by its
	// Predicate, View and Key.
	Fact    *Fact    `json:"fact,omitempty"`
	Pattern *Pattern `json:"pattern,omitempty"`
	True    bool     `json:"true"`
	// Held, if set, is when a true fact held, whatever the text says.
	Held *Interval `json:"held,omitempty"`
	// Audit marks a label of the random audit, which is never trained on.
	Audit bool      `json:"audit,omitempty"`
	Who   string    `json:"who"`
	When  time.Time `json:"when"`
	// Quote is the sentence that a fact was accepted from, and Source its document.
	Quote  string `json:"quote,omitempty"`
	Source string `json:"source,omitempty"`
}

// Outcome is everything that one iteration concludes. It replaces the previous
// iteration's outcome whole.
type Outcome struct {
	// Beliefs holds the promoted beliefs and the best candidates. A category
	// belief names its most specific category; the parents follow from the
	// ontology.
	Beliefs    []Belief
	Patterns   []Pattern
	Predicates []PredicateState
	// Aliases are the other names of the things that the beliefs mention.
	Aliases []Alias
	// Keep, if set, tells the beliefs that CommitPart has stored for this outcome.
	Keep func(Fact) bool
}

// PredicateState is the learner's own account of one predicate.
type PredicateState struct {
	Predicate string `json:"predicate"`
	// State is one word, such as "growing", "complete" or "starved".
	State  string `json:"state"`
	Reason string `json:"reason"`
	// Precision is estimated without labels; 0 when nothing was learned.
	Precision float64 `json:"precision"`
	// MissingSeeds are not in the corpus; AmbiguousSeeds are used there for
	// something else too, which each entry names.
	MissingSeeds   []string `json:"missing_seeds,omitempty"`
	AmbiguousSeeds []string `json:"ambiguous_seeds,omitempty"`
}
