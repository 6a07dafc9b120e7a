package daemon

import (
	"maps"
	"slices"
	"strings"
	"time"

	"nell/internal/service/annotate"
	"nell/kb"
	"nell/workers"
)

// Status is the state of a data folder and of the work on it.
type Status struct {
	Version string `json:"version"`
	Dir     string `json:"dir"`
	// Running means that the loop is running, and Activities what it is doing.
	Running    bool       `json:"running"`
	Activities []Activity `json:"activities"`
	// Ontology is the path of the user's file, or empty for one that the data folder holds.
	Ontology string `json:"ontology"`
	// BuiltIn means that it is the built-in one, which no import or edit has changed.
	BuiltIn bool `json:"built_in"`
	// Sample means that all was learned from the embedded sample.
	Sample    bool      `json:"sample"`
	Iteration int       `json:"iteration"`
	Learned   time.Time `json:"learned,omitzero"`
	// Settled means that the beliefs follow from the documents, ontology and
	// verdicts as they are now, so that learning would change nothing.
	Settled bool `json:"settled"`
	kb.Counts
	Documents  int               `json:"documents"`
	DiskBytes  uint64            `json:"disk_bytes"`
	Sources    []kb.Source       `json:"sources"`
	Predicates []PredicateStatus `json:"predicates"`
	// Annotation says which model encodes sentences, and how much it has read.
	Annotation annotate.Status `json:"annotation"`
	// Problems are the failures of recurring jobs that have not recovered.
	Problems []string `json:"problems"`
	// Workers are those that are alive, if a NATS server is named.
	Workers []workers.Member `json:"workers,omitempty"`
}

// PredicateStatus is one category or relation. A category's counts leave out
// its subcategories.
type PredicateStatus struct {
	kb.PredicateState
	kb.Counts
}

// Status reports on the data folder.
func (d *Daemon) Status() (*Status, error) {
	s := &Status{
		Version: Version(), Dir: d.Dir, Running: d.running.Load(), Activities: d.Activities(),
		Ontology: d.OntologyFile().Path, BuiltIn: d.hasBuiltInOntology(), DiskBytes: uint64(d.diskUse()), Problems: append([]string{}, d.problems()...),
	}
	d.describeWorkers(s)
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	if err := d.describeLearning(view, s); err != nil {
		return nil, err
	}
	if err := describePredicates(view, s); err != nil {
		return nil, err
	}
	sources, err := view.Sources()
	s.Sources, s.Sample = append([]kb.Source{}, sources...), isSample(sources)
	return s, err
}

func isSample(sources []kb.Source) bool {
	return len(sources) > 0 && sources[0].Kind == kb.SourceSample
}

func (d *Daemon) describeLearning(view *kb.Snapshot, s *Status) error {
	state, err := view.State()
	if err != nil {
		return err
	}
	now, err := d.digestOf(view)
	if err != nil {
		return err
	}
	s.Iteration, s.Learned, s.Documents = state.Iteration, state.When, now.documents
	s.Annotation = d.annotator.GetStatus()
	s.Settled = state.Settled && !now.estimated && !s.Annotation.HasDueWork() &&
		state.Fingerprint == computeFingerprint(now.fingerprint, d.annotator.ComputeVersion())
	return nil
}

func describePredicates(view *kb.Snapshot, s *Status) error {
	counts, err := view.Counts()
	if err != nil {
		return err
	}
	states, err := view.Predicates()
	if err != nil {
		return err
	}
	s.Counts, s.Predicates = kb.Total(counts), []PredicateStatus{}
	for _, state := range states {
		s.Predicates = append(s.Predicates, PredicateStatus{state, counts[state.Predicate]})
		delete(counts, state.Predicate)
	}
	for name := range maps.Keys(counts) {
		s.Predicates = append(s.Predicates, PredicateStatus{kb.PredicateState{Predicate: name}, counts[name]})
	}
	slices.SortFunc(s.Predicates, func(x, y PredicateStatus) int { return strings.Compare(x.Predicate, y.Predicate) })
	return nil
}
