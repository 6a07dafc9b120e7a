//go:build unix

package text

import (
	"flag"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

var benchmarkFile = flag.String("text", "", "plain text file for BenchmarkSentences")

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkSentences reads a file as the corpus does, with a new Analyzer for every 8 MB.
func BenchmarkSentences(b *testing.B) {
	if *benchmarkFile == "" {
		b.Skip("needs -text FILE")
	}
	data, err := os.ReadFile(*benchmarkFile)
	if err != nil {
		b.Fatal(err)
	}
	text, words := string(data), 0
	for range strings.FieldsSeq(text) {
		words++
	}
	start := cpuTime(b)
	for b.Loop() {
		for rest := text; rest != ""; {
			size := min(len(rest), 8<<20)
			for s := range NewAnalyzer().Sentences(rest[:size]) {
				_ = s
			}
			rest = rest[size:]
		}
	}
	b.ReportMetric(float64(words*b.N)/(cpuTime(b)-start).Seconds(), "words/CPU-s")
}
