package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"

	"nell/corpus"
	"nell/engine"
	"nell/internal/atomicfile"
	"nell/taxonomy"
)

// promptTaxonomy is how many bytes of text give a taxonomy within a second or two.
// That of more text is kept in the data folder, and no page waits for it.
const promptTaxonomy = 4 << 20

// keptTaxonomyVersion is that of the file. One of any other version is built again.
const keptTaxonomyVersion = 1

// taxonomyBasis is what a taxonomy is a function of.
type taxonomyBasis struct {
	// Hash covers the documents, the verdicts on names and the build.
	Hash      uint64 `json:"hash,string"`
	Terms     int    `json:"terms"`
	Documents int    `json:"documents"`
	Large     bool   `json:"large"`
}

// builtTaxonomy has a tree, or else the error that its building ended with.
type builtTaxonomy struct {
	Version int                `json:"version"`
	Basis   taxonomyBasis      `json:"basis"`
	Tree    *taxonomy.Taxonomy `json:"tree"`
	err     error
}

// taxonomies keeps the last taxonomy. One is built at a time, and outlasts the
// request that asked for it.
type taxonomies struct {
	mu   sync.Mutex
	last *builtTaxonomy
	job  *taxonomyJob
}

type taxonomyJob struct {
	builtTaxonomy
	cancel context.CancelFunc
	done   chan struct{}
}

// Taxonomy arranges at most that many of the corpus's most frequent terms in a
// tree. Callers share it, and must not change it.
func (d *Daemon) Taxonomy(ctx context.Context, terms int) (*taxonomy.Taxonomy, error) {
	for {
		basis, err := d.taxonomyBasis(terms)
		if err != nil {
			return nil, err
		}
		last, job := d.seekTaxonomy(basis, func(last *builtTaxonomy) bool { return last.Basis == basis && last.err == nil })
		if job == nil {
			return last.Tree, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-job.done:
		}
		if job.Basis == basis && !errors.Is(job.err, context.Canceled) {
			return job.Tree, job.err
		}
	}
}

// TaxonomyView is what can be shown at once.
type TaxonomyView struct {
	// Taxonomy is nil while the first is being built.
	*taxonomy.Taxonomy
	// Outdated means that it is of other documents or terms, and Building that another is under way.
	Outdated, Building bool
}

// ViewTaxonomy is Taxonomy for a small corpus. For a large one it returns the last
// tree, and has it built again if the documents have grown or shrunk by a tenth, or
// if they have changed at all and exact is set.
func (d *Daemon) ViewTaxonomy(ctx context.Context, terms int, exact bool) (view TaxonomyView, err error) {
	basis, err := d.taxonomyBasis(terms)
	if err != nil {
		return view, err
	}
	if !basis.Large {
		view.Taxonomy, err = d.Taxonomy(ctx, terms)
		return view, err
	}
	last, job := d.seekTaxonomy(basis, func(last *builtTaxonomy) bool {
		change := max(basis.Documents-last.Basis.Documents, last.Basis.Documents-basis.Documents)
		return last.Basis == basis || !exact && last.err == nil && last.Basis.Terms == terms && muchChanged*change < last.Basis.Documents
	})
	if job == nil {
		err = d.taxonomies.failure(last)
	}
	return TaxonomyView{last.Tree, last.Basis != basis, job != nil}, err
}

// failure returns the error that a building ended with. One that may pass, as a
// full disk's does, is told once, and the next visit tries again.
func (c *taxonomies) failure(built *builtTaxonomy) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == built && built.err != nil && !errors.Is(built.err, taxonomy.ErrTooLittle) {
		c.last = nil
	}
	return built.err
}

func (d *Daemon) taxonomyBasis(terms int) (taxonomyBasis, error) {
	in, err := d.KB.BriefInputs()
	if err != nil {
		return taxonomyBasis{}, err
	}
	hash, size := xxhash.Sum64(fmt.Append(nil, engine.Naming(in.Verdicts), build)), 0
	for _, id := range in.Documents {
		hash += id // each is a hash itself
	}
	for _, segment := range in.Segments {
		size += segment.Bytes
	}
	return taxonomyBasis{hash, terms, len(in.Documents), size > promptTaxonomy}, nil
}

// seekTaxonomy returns the last one built. Unless that will do, it also returns the
// job under way, which is one for basis if there was none.
func (d *Daemon) seekTaxonomy(basis taxonomyBasis, willDo func(*builtTaxonomy) bool) (*builtTaxonomy, *taxonomyJob) {
	c := &d.taxonomies
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil {
		c.last = d.keptTaxonomy()
	}
	if willDo(c.last) {
		return c.last, nil
	}
	if c.job == nil {
		ctx, cancel := context.WithCancel(context.Background())
		c.job = &taxonomyJob{builtTaxonomy{Version: keptTaxonomyVersion, Basis: basis}, cancel, make(chan struct{})}
		go d.buildTaxonomy(ctx, c.job)
	}
	return c.last, c.job
}

func (d *Daemon) buildTaxonomy(ctx context.Context, job *taxonomyJob) {
	defer close(job.done)
	defer job.cancel()
	progress := d.begin("building the taxonomy", "", 0)
	job.err = d.withCurrentCorpus(ctx, func(snapshot *corpus.Snapshot) (err error) {
		job.Tree, err = taxonomy.Build(ctx, snapshot, job.Basis.Terms)
		return err
	})
	progress.end()
	c := &d.taxonomies
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.job = nil; ctx.Err() != nil {
		return
	}
	if c.last = &job.builtTaxonomy; job.err == nil && job.Basis.Large {
		err := atomicfile.Write(filepath.Join(d.Dir, taxonomyName), func(w io.Writer) error { return json.NewEncoder(w).Encode(c.last) })
		if err != nil {
			d.Log.Warn().Err(err).Msg("the taxonomy was not saved, and will be built again")
		}
	}
}

// keptTaxonomy has no tree if the file is missing or cannot be used.
func (d *Daemon) keptTaxonomy() *builtTaxonomy {
	var kept builtTaxonomy
	data, _ := os.ReadFile(filepath.Join(d.Dir, taxonomyName))
	if json.Unmarshal(data, &kept) != nil || kept.Version != keptTaxonomyVersion || kept.Tree == nil || kept.Tree.Root == nil {
		return &builtTaxonomy{}
	}
	return &kept
}

// stop ends the job under way, and waits for it.
func (c *taxonomies) stop() {
	c.mu.Lock()
	job := c.job
	c.mu.Unlock()
	if job != nil {
		job.cancel()
		<-job.done
	}
}

// forgetTaxonomy leaves nothing to be shown of documents that have been withdrawn.
func (d *Daemon) forgetTaxonomy() error {
	c := &d.taxonomies
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last = nil; c.job != nil {
		c.job.cancel()
	}
	if err := os.Remove(filepath.Join(d.Dir, taxonomyName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
