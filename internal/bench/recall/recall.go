// Package recall measures the precision, recall and CPU time of learning on
// small labelled corpora, called domains.
//
// Each domain is learned in a child process, so that its CPU time includes
// every start-up cost that `nell learn` pays. That process must call
// [ServeLearnJob]. The peer is dslim/bert-base-NER, timed by tools/peers/ner.py.
package recall

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"nell/internal/bench/peer"
)

// Config configures RunDomain.
type Config struct {
	LearnOptions
	// LearnCommand is the program and arguments of the child process.
	LearnCommand []string
	// ScorerPath is the score-domain program.
	ScorerPath string
	// KeepDirectory, if set, keeps NAME.tsv and the data directory NAME for each
	// domain. A later run learns from scratch, but reuses the annotations there.
	KeepDirectory string
}

// Score is score-domain's total over a domain's predicates of one kind.
type Score struct {
	F1        float64 `json:"f1"`
	Recall    float64 `json:"recall"`
	Precision float64 `json:"pooled_precision"`
}

// Result holds the measurements of one domain.
type Result struct {
	Domain string
	// Scores has an entry for each kind of predicate with gold facts: "category" or "relation".
	Scores map[string]Score
	LearnCost
	// Peer is zero unless the caller sets it from Domain.TimePeer.
	Peer PeerCost
}

// PeerCost is the estimated cost for the peer to tag a domain's whole text.
type PeerCost struct {
	// CPUSeconds is measured on SampleTokenCount tokens and scaled to TokenCount.
	CPUSeconds       float64 `json:"cpu_seconds"`
	TokenCount       int     `json:"token_count"`
	SampleTokenCount int     `json:"sample_token_count"`
}

// RunDomain learns domain, exports the beliefs and scores them.
func RunDomain(ctx context.Context, config Config, domain Domain) (Result, error) {
	result := Result{Domain: domain.Name}
	outputDirectory := config.KeepDirectory
	if outputDirectory == "" {
		var err error
		if outputDirectory, err = os.MkdirTemp("", "nell-lab-recall-"); err != nil {
			return result, err
		}
		defer os.RemoveAll(outputDirectory)
	}
	job := learnJob{
		LearnOptions: config.LearnOptions, Domain: domain,
		DataDirectory: filepath.Join(outputDirectory, domain.Name), ExportPath: filepath.Join(outputDirectory, domain.Name+".tsv"),
	}
	learner := exec.CommandContext(ctx, config.LearnCommand[0], config.LearnCommand[1:]...)
	if err := peer.RunJSON(learner, job, &result.LearnCost); err != nil {
		return result, fmt.Errorf("learn %s: %w", domain.Name, err)
	}
	scorer := exec.CommandContext(ctx, config.ScorerPath, domain.Directory, job.ExportPath, "--json")
	if err := peer.RunJSON(scorer, nil, &result.Scores); err != nil {
		return result, fmt.Errorf("score %s: %w", domain.Name, err)
	}
	return result, nil
}

// TimePeer runs the peer on a seeded random sample of at least sampleTokenCount tokens of the domain's text.
func (d Domain) TimePeer(ctx context.Context, python peer.Python, sampleTokenCount int) (cost PeerCost, err error) {
	sentences, err := peer.ReadSentences(ctx, d.SourcePaths)
	if err == nil {
		err = python.RunModule(ctx, "ner", []string{"--sample-tokens", strconv.Itoa(sampleTokenCount)}, sentences, &cost)
	}
	return cost, err
}
