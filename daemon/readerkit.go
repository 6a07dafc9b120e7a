package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"nell/extractor"
	"nell/internal/atomicfile"
	"nell/kb"
	"nell/ontology"
	"nell/reader"
)

// The reader's files in a data folder. Only the first can be made again without the user.
const (
	readerFolder     = "reader"
	ownModelName     = "own.model"
	trainedModelName = "trained.model"
	extractorName    = "extractor.model"
)

// usersModels are the other two, as a backup names them.
var usersModels = []string{readerFolder + "/" + trainedModelName, readerFolder + "/" + extractorName}

// maxWitnesses bounds the training from the knowledge base to about a second.
const maxWitnesses = 600

// readerKit is what reading needs besides the store. It is never changed.
type readerKit struct {
	reader.Options
	ontology     *ontology.Ontology
	ontologyText []byte
	seeds        *reader.Memory
	// verdicts identifies those that were in force.
	verdicts uint64
}

// readers keeps the kit, and the parts of it that are slow to make.
type readers struct {
	mu  sync.Mutex
	kit *readerKit
	// basis names the pass that patterns and own were learned from.
	basis        string
	patterns     []kb.Pattern
	own, trained *reader.Model
	extractor    extractor.Extractor
	loaded       bool
}

func (d *Daemon) readerFile(name string) string { return filepath.Join(d.Dir, readerFolder, name) }

// readerKit returns a kit that is up to date with the last full pass, the
// ontology and the verdicts.
func (d *Daemon) readerKit(ctx context.Context) (*readerKit, error) {
	r := &d.readers
	r.mu.Lock()
	defer r.mu.Unlock()
	state, err := d.KB.State()
	if err != nil {
		return nil, err
	}
	rulings, err := d.Rulings()
	if err != nil {
		return nil, err
	}
	current := d.ontology.current.Load()
	kit := &readerKit{ontology: current.Ontology, ontologyText: current.Text}
	for _, v := range rulings {
		kit.verdicts += v.ID * v.ID
	}
	basis := fmt.Sprint(build, " ", state.Fingerprint, " ", state.Rounds)
	if state.Fingerprint == 0 { // a quick pass learns no pattern
		basis = cmp.Or(r.basis, basis)
	}
	if r.kit != nil && r.basis == basis && r.kit.ontology == kit.ontology && r.kit.verdicts == kit.verdicts {
		return r.kit, nil
	}
	if err := d.loadReader(basis); err != nil {
		return nil, err
	}
	rejected := func(c Claim) bool { v, judged := rulings[c]; return judged && !v.True }
	kit.seeds = reader.Seeds(kit.ontology, func(f reader.Fact) bool {
		return rejected(Claim{Subject: f.Subject, Predicate: f.Predicate, Object: f.Object})
	})
	patterns := slices.DeleteFunc(slices.Clone(r.patterns), func(p kb.Pattern) bool { return rejected(PatternClaim(p)) })
	kit.Options = reader.Options{Graph: kit.seeds, Vocabulary: reader.NewVocabulary(kit.ontology, patterns, nil), Extractor: r.extractor}
	if r.trained == nil && (r.own == nil || r.own.Basis != basis) {
		if r.own, err = d.trainOwnReader(ctx, kit, basis); err != nil {
			return nil, fmt.Errorf("train the reader: %w", err)
		}
	}
	kit.Options = kit.With(cmp.Or(r.trained, r.own))
	r.kit = kit
	return kit, nil
}

// loadReader reads the files once, and the patterns of each pass.
func (d *Daemon) loadReader(basis string) (err error) {
	r := &d.readers
	if !r.loaded {
		r.own, _ = loadIfThere(d.readerFile(ownModelName), reader.Load) // if it is unreadable, it is trained again
		if r.trained, err = loadIfThere(d.readerFile(trainedModelName), reader.Load); err == nil {
			r.extractor, err = loadIfThere(d.readerFile(extractorName), extractor.Decode)
		}
		if r.loaded = err == nil; err != nil {
			return fmt.Errorf("%w; `nell reader reset` removes it", err)
		}
	}
	if r.basis == basis {
		return nil
	}
	counts, err := d.KB.Counts()
	r.kit, r.patterns = nil, nil
	for _, predicate := range slices.Sorted(maps.Keys(counts)) {
		patterns, failure := d.KB.Patterns(predicate)
		r.patterns, err = append(r.patterns, slices.DeleteFunc(patterns, func(p kb.Pattern) bool { return !reader.Reliable(p) })...), cmp.Or(err, failure)
	}
	if err == nil {
		r.basis = basis
	}
	return err
}

func loadIfThere[T any](path string, load func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	defer file.Close()
	if value, err = load(file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

func (d *Daemon) saveReaderFile(name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(d.readerFile(""), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(d.readerFile(name), write)
}

// trainOwnReader trains on the sentences that witness the surest relation beliefs.
func (d *Daemon) trainOwnReader(ctx context.Context, kit *readerKit, basis string) (*reader.Model, error) {
	stored := &reader.Stored{KB: d.KB.Reader}
	in := reader.Training{Options: kit.Options, Partial: true}
	in.Graph = reader.Union{stored, kit.seeds}
	byQuote := map[string]int{}
	for _, r := range kit.ontology.Relations {
		share := max(1, maxWitnesses/len(kit.ontology.Relations))
		page, err := d.KB.Find(kb.Query{Predicate: r.Name, Evidence: true, Limit: 2 * share})
		if err != nil {
			return nil, err
		}
		for _, b := range page.Beliefs {
			if quote := firstSentence(b); quote != "" && share > 0 {
				if share--; byQuote[quote] == 0 {
					in.Examples = append(in.Examples, reader.Example{Text: quote})
					byQuote[quote] = len(in.Examples)
				}
				e := &in.Examples[byQuote[quote]-1]
				e.Facts = append(e.Facts, reader.Fact{Subject: b.Subject.Name, Predicate: b.Predicate, Object: b.Object.Name})
			}
		}
	}
	if len(in.Examples) == 0 {
		return &reader.Model{Basis: basis}, nil
	}
	model, err := reader.Train(ctx, in)
	if err = cmp.Or(err, stored.Err); err != nil {
		return nil, err
	}
	model.Basis = basis
	if err := d.saveReaderFile(ownModelName, model.Save); err != nil {
		d.Log.Warn().Err(err).Msg("the reader's model was not saved, and will be trained again")
	}
	return model, nil
}

// firstSentence returns the first witness of a belief that is prose and names its subject, or "".
func firstSentence(b kb.Belief) string {
	for _, view := range b.Evidence {
		for _, w := range view.Witnesses {
			if len(w.Spans) == 2 && w.Spans[0] != w.Spans[1] && strings.HasSuffix(w.Quote, ".") && !strings.Contains(w.Quote, " | ") &&
				strings.Contains(w.Quote, b.Subject.Name) {
				return w.Quote
			}
		}
	}
	return ""
}
