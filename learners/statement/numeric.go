package statement

import (
	"math"

	"nell/internal/linear"
)

func sqrt(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func log(x float32) float32     { return float32(math.Log(float64(x))) }
func abs(x float32) float32     { return max(x, -x) }
func exp(x float32) float32     { return float32(math.Exp(float64(x))) }
func sigmoid(x float32) float32 { return float32(linear.Sigmoid(float64(x))) }

func clamp(x, low, high float32) float32 { return min(max(x, low), high) }

func toFloat(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// maxHeadLogOdds keeps one confident head from outweighing every other feature.
const maxHeadLogOdds = 5

func clampLogOdds(x float32) float32 { return clamp(x, -maxHeadLogOdds, maxHeadLogOdds) }

// scaleSupport maps the other views' log odds to a feature that is 0 where they have no opinion.
func scaleSupport(logOdds float32) float32 { return clamp(logOdds-NoSupport, 0, 6) }
