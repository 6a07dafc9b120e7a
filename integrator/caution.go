package integrator

import (
	"math"
	"slices"
)

const (
	// maxCaution bounds what verdicts can take from a predicate's odds.
	maxCaution = 6
	// cautionSpread is the standard deviation of the prior on it.
	cautionSpread = 1
	// cautionStep is the precision to which it is found.
	cautionStep = 0.125
)

// Caution returns what must be taken from one predicate's odds for them to fit a
// trainer's verdicts on the candidates that it would have promoted. So a
// rejection teaches more than its own fact. It is never negative: confirming
// some beliefs does not let others in.
func Caution(candidates []Candidate, judged func(*Candidate) bool) float64 {
	var verdicts []*Candidate
	atStake := 0
	for i := range candidates {
		c := &candidates[i]
		if c.Odds >= promoteAt {
			atStake++
		}
		if (c.Status == Trusted || c.Status == Rejected) && c.Odds >= 0 && judged(c) {
			verdicts = append(verdicts, c)
		}
	}
	if !slices.ContainsFunc(verdicts, func(c *Candidate) bool { return c.Status == Rejected }) {
		return 0
	}
	best, bestFit := 0.0, logFit(verdicts, 0)+benefitOfDoubt(atStake)
	for caution := cautionStep; caution <= maxCaution; caution += cautionStep {
		if fit := logFit(verdicts, caution); fit > bestFit {
			best, bestFit = caution, fit
		}
	}
	return best
}

// benefitOfDoubt is how much better than none a caution must fit. Some rejections
// are expected of any predicate, and the more beliefs a run of bad luck would
// cost, the plainer the verdicts must be.
func benefitOfDoubt(beliefs int) float64 { return 0.5 * math.Log1p(float64(beliefs)/100) }

// logFit is the log posterior of a caution, but for a constant.
func logFit(verdicts []*Candidate, caution float64) float64 {
	fit := -caution * caution / (2 * cautionSpread * cautionSpread)
	for _, c := range verdicts {
		p := c.probability(c.Odds - caution)
		if c.Status == Rejected {
			p = 1 - p
		}
		fit += math.Log(p)
	}
	return fit
}
