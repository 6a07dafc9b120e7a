package recall

import (
	"slices"
	"strings"
)

// The groups over which scores are averaged. The gold facts of the tekgen
// domains are scored more leniently than the others, so they have their own mean.
const (
	tekgenRelations = "tekgen_relations"
	otherRelations  = "other_relations"
	categories      = "categories"
)

// GroupMean is the unweighted mean of the scores of a group's domains.
type GroupMean struct {
	Group string
	Score
}

// Summary aggregates the results of several domains.
type Summary struct {
	// Means omits the groups that have no domain.
	Means      []GroupMean
	CPUSeconds float64
	// IsWarm means that some domain's run was warm.
	IsWarm bool
	// Peer is the sum over the domains, or zero unless it was timed on all of them.
	Peer    PeerCost
	results []Result
}

func selectGroup(domain, kind string) string {
	switch {
	case kind == "category":
		return categories
	case strings.HasPrefix(domain, "tekgen"):
		return tekgenRelations
	default:
		return otherRelations
	}
}

// Summarize computes the group means and the total costs.
func Summarize(results []Result) Summary {
	summary := Summary{results: results}
	hasAllPeerCosts := !slices.ContainsFunc(results, func(r Result) bool { return r.Peer.CPUSeconds == 0 })
	scoresByGroup := map[string][]Score{}
	for _, result := range results {
		for kind, score := range result.Scores {
			group := selectGroup(result.Domain, kind)
			scoresByGroup[group] = append(scoresByGroup[group], score)
		}
		summary.CPUSeconds += result.CPUSeconds
		summary.IsWarm = summary.IsWarm || result.IsWarm
		if hasAllPeerCosts {
			summary.Peer.CPUSeconds += result.Peer.CPUSeconds
			summary.Peer.TokenCount += result.Peer.TokenCount
			summary.Peer.SampleTokenCount += result.Peer.SampleTokenCount
		}
	}
	for _, group := range []string{tekgenRelations, otherRelations, categories} {
		if scores := scoresByGroup[group]; len(scores) > 0 {
			summary.Means = append(summary.Means, GroupMean{group, computeMean(scores)})
		}
	}
	return summary
}

func computeMean(scores []Score) Score {
	var sum Score
	for _, score := range scores {
		sum.F1 += score.F1
		sum.Recall += score.Recall
		sum.Precision += score.Precision
	}
	count := float64(len(scores))
	return Score{F1: sum.F1 / count, Recall: sum.Recall / count, Precision: sum.Precision / count}
}

// Flatten returns the summary and each domain's results as one map. The key
// ratio_to_peer is the peer's CPU time divided by ours, so higher is faster. If
// a run was warm, that key and cpu_seconds get the prefix "warm_".
func (s Summary) Flatten() map[string]float64 {
	figures := map[string]float64{}
	addScore := func(prefix string, score Score) {
		figures[prefix+"_f1"], figures[prefix+"_precision"], figures[prefix+"_recall"] = score.F1, score.Precision, score.Recall
	}
	addCost := func(prefix string, cpuSeconds float64, isWarm bool, peerCost PeerCost) {
		ourPrefix := prefix
		if isWarm {
			ourPrefix += "warm_"
		}
		figures[ourPrefix+"cpu_seconds"] = cpuSeconds
		if peerCost.CPUSeconds > 0 {
			figures[prefix+"peer_cpu_seconds"], figures[ourPrefix+"ratio_to_peer"] = peerCost.CPUSeconds, peerCost.CPUSeconds/cpuSeconds
		}
	}
	for _, mean := range s.Means {
		addScore(mean.Group, mean.Score)
	}
	addCost("", s.CPUSeconds, s.IsWarm, s.Peer)
	for _, result := range s.results {
		for kind, score := range result.Scores {
			addScore(result.Domain+"_"+kind, score)
		}
		addCost(result.Domain+"_", result.CPUSeconds, result.IsWarm, result.Peer)
	}
	return figures
}
