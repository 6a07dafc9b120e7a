package parse

import (
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	m := English()
	tokens := m.tagger.Tokens(strings.Fields("The river , which rises in the hills north of Zlorbia and was first mapped in 1821 , flows through three towns ."))
	for b.Loop() {
		m.Parse(tokens)
	}
	b.ReportMetric(float64(b.N*len(tokens))/b.Elapsed().Seconds(), "tokens/s")
}
