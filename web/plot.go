package web

import (
	"fmt"
	"math"
	"strings"

	"nell/daemon"
	"nell/kb"
)

// The edges of a plot's drawing area, in a view box of 480 by 190.
const plotLeft, plotRight, plotTop, plotBottom = 62.0, 466.0, 12.0, 162.0

// plot is a line with a shaded band, laid out for templates/shared/plot.html.
type plot struct {
	// Label describes it to those who cannot see it.
	Label      string
	Line, Band string
	Last       mark
	Rows, Ends []mark
}

type mark struct {
	X, Y float64
	Text string
}

// sample is a value at x, with the band around it.
type sample struct{ x, y, low, high float64 }

// newPlot draws from 0 to top, with four rules. It returns nil for no samples.
func newPlot(samples []sample, top float64, xText, yText func(float64) string) *plot {
	if len(samples) == 0 {
		return nil
	}
	first, last := samples[0], samples[len(samples)-1]
	at := func(x, y float64) mark {
		across := 1 - (last.x-x)/max(last.x-first.x, 1)
		return mark{X: math.Round(plotLeft + across*(plotRight-plotLeft)), Y: math.Round(plotBottom - y/top*(plotBottom-plotTop))}
	}
	var line, upper, lower []string
	point := func(m mark) string { return fmt.Sprint(m.X, ",", m.Y) }
	for i, s := range samples {
		back := samples[len(samples)-1-i]
		line, upper = append(line, point(at(s.x, s.y))), append(upper, point(at(s.x, s.high)))
		lower = append(lower, point(at(back.x, back.low)))
	}
	p := &plot{
		Label: fmt.Sprintf("From %s at %s to %s at %s", yText(first.y), xText(first.x), yText(last.y), xText(last.x)),
		Line:  strings.Join(line, " "), Band: strings.Join(append(upper, lower...), " "), Last: at(last.x, last.y),
		Ends: []mark{{X: plotLeft, Text: xText(first.x)}, {X: plotRight, Text: xText(last.x)}},
	}
	for i := range 5 {
		y := top * float64(i) / 4
		p.Rows = append(p.Rows, mark{Y: at(first.x, y).Y, Text: yText(y)})
	}
	return p
}

func growthPlot(sizes []kb.Size) *plot {
	var samples []sample
	if len(sizes) > 0 && sizes[0].Iteration == 1 {
		samples = append(samples, sample{})
	}
	most := 0.0
	for _, size := range sizes {
		y := float64(size.Beliefs)
		samples, most = append(samples, sample{x: float64(size.Iteration), y: y, high: y}), max(most, y)
	}
	return newPlot(samples, 4*roundUp(most/4),
		func(x float64) string { return fmt.Sprint("iteration ", x) },
		func(y float64) string {
			if y >= 100_000 {
				return comma(int(y/1000)) + "k"
			}
			return comma(int(y))
		})
}

// roundUp returns the next whole number that makes a tidy step of an axis.
func roundUp(x float64) float64 {
	for scale := 1.0; ; scale *= 10 {
		for _, step := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
			if step*scale >= x {
				return math.Ceil(step * scale)
			}
		}
	}
}

func precisionPlot(history []daemon.Precision) *plot {
	samples := make([]sample, len(history))
	for i, p := range history {
		samples[i] = sample{float64(p.Labels), p.Estimate, p.Low, p.High}
	}
	return newPlot(samples, 1,
		func(x float64) string { return count(int(x), "label") },
		func(y float64) string { return fmt.Sprintf("%.0f%%", 100*y) })
}
