package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"nell/daemon"
	"nell/engine"
	"nell/internal/bench/peer"
	"nell/internal/bench/recall"
)

type recallCommand struct {
	Domains    []string `help:"Run only these directories of bench/domains." placeholder:"NAME"`
	Uncoupled  bool     `help:"Learn each predicate alone."`
	Without    []string `help:"Leave out these views, such as seal or horn." placeholder:"VIEW"`
	Rounds     uint8    `help:"Stop after exactly N rounds, rather than when the beliefs converge." placeholder:"N"`
	Keep       string   `help:"Keep each domain's export and data directory here. A later run reuses the annotations, so its CPU time is marked warm." type:"path" placeholder:"DIR"`
	Weights    string   `help:"Use the statement weights that train statement fitted without each domain, from this directory." type:"existingdir" placeholder:"DIR"`
	PeerTokens uint32   `help:"Time the peer on a random sample of N tokens of each domain; 0 skips the peer (default ${default})." default:"10000" placeholder:"N"`
	peer.Python
	daemon.Settings `group:"Settings of nell learn:"`
}

func (shared sharedDir) listDomains(names []string) ([]recall.Domain, error) {
	return recall.ListDomains(filepath.Join(string(shared), "bench", "domains"), names)
}

func (c *recallCommand) Run(shared sharedDir) error {
	ctx := context.Background()
	domains, err := shared.listDomains(c.Domains)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	config := recall.Config{
		LearnOptions: recall.LearnOptions{
			Settings: c.Settings, Ablation: engine.Options{Uncoupled: c.Uncoupled, Without: c.Without}, RoundCount: int(c.Rounds),
			WeightDirectory: c.Weights,
		},
		LearnCommand: []string{executable, "recall-job"}, KeepDirectory: c.Keep,
		ScorerPath: filepath.Join(string(shared), "bench", "score-domain"),
	}
	fmt.Printf("%-22s %-8s %6s %9s %6s %6s %7s %12s %10s %6s\n", "domain", "kind", "F1", "precision", "recall", "rounds", "wall s", "CPU s", "peer CPU s", "ratio")
	var results []recall.Result
	usePeer := c.PeerTokens > 0
	for _, domain := range domains {
		result, err := recall.RunDomain(ctx, config, domain)
		if err != nil {
			return err
		}
		if usePeer {
			if result.Peer, err = domain.TimePeer(ctx, c.Python, int(c.PeerTokens)); err != nil {
				fmt.Fprintf(os.Stderr, "Continuing without the peer: %v\n", err)
				usePeer = false
			}
		}
		printRecallResult(result)
		results = append(results, result)
	}
	summary := recall.Summarize(results)
	printRecallSummary(summary)
	return printFigures(summary.Flatten())
}

func formatScore(name, kind string, score recall.Score) string {
	return fmt.Sprintf("%-22s %-8s %6.3f %9.3f %6.3f", name, kind, score.F1, score.Precision, score.Recall)
}

func formatCPUSeconds(cpuSeconds float64, isWarm bool, peerCost recall.PeerCost) string {
	ours := fmt.Sprintf("%.1f", cpuSeconds)
	if isWarm {
		ours = "warm " + ours
	}
	if peerCost.CPUSeconds == 0 {
		return fmt.Sprintf("%12s", ours)
	}
	return fmt.Sprintf("%12s %10.1f %6.1f", ours, peerCost.CPUSeconds, peerCost.CPUSeconds/cpuSeconds)
}

func printRecallResult(result recall.Result) {
	costs := fmt.Sprintf(" %6d %7.1f %s", result.RoundCount, result.WallSeconds, formatCPUSeconds(result.CPUSeconds, result.IsWarm, result.Peer))
	if annotation := result.Annotation; annotation.FallbackReason != "" {
		fmt.Fprintf(os.Stderr, "%s uses the %s encoder, because %s.\n", result.Domain, annotation.Model, annotation.FallbackReason)
	}
	if annotation := result.Annotation; annotation.ReadWords < annotation.TotalWords {
		fmt.Fprintf(os.Stderr, "%s had only %s of its words encoded.\n", result.Domain, annotation.FormatShare())
	}
	for _, kind := range slices.Sorted(maps.Keys(result.Scores)) {
		fmt.Println(formatScore(result.Domain, kind, result.Scores[kind]) + costs)
		costs = ""
	}
}

func printRecallSummary(summary recall.Summary) {
	fmt.Printf("%-70s %s\n\n", "total", formatCPUSeconds(summary.CPUSeconds, summary.IsWarm, summary.Peer))
	for _, mean := range summary.Means {
		fmt.Println(formatScore(mean.Group, "mean", mean.Score))
	}
	if summary.Peer.CPUSeconds > 0 {
		fmt.Printf("\nThe peer is dslim/bert-base-NER under ONNX Runtime, in fp32 on one thread. Its time is an estimate:\n"+
			"it ran on a random sample of %d of the %d tokens, and each domain is scaled by token count.\n",
			summary.Peer.SampleTokenCount, summary.Peer.TokenCount)
	}
}

// recallJobCommand is the child process in which recallCommand learns one domain.
type recallJobCommand struct{}

func (recallJobCommand) Run() error {
	return recall.ServeLearnJob(context.Background(), os.Stdin, os.Stdout)
}
