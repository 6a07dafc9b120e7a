//go:build unix

package export

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"syscall"
	"testing"
	"time"

	"nell/kb"
)

// meter counts the bytes written, and watches the live heap meanwhile.
type meter struct{ bytes, heap uint64 }

func (m *meter) Write(p []byte) (int, error) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	m.bytes, m.heap = m.bytes+uint64(len(p)), max(m.heap, sample[0].Value.Uint64())
	return len(p), nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// manyBeliefs are half members and half random links, each with one quotation.
func manyBeliefs(n int) []kb.Belief {
	random := rand.New(rand.NewPCG(1, 2))
	beliefs := make([]kb.Belief, n)
	for i := range beliefs {
		name := fmt.Sprint("Place ", i/2)
		if beliefs[i] = member(name, "city"); i%2 == 1 {
			beliefs[i] = relate(name, "inside", kb.KindEntity, fmt.Sprint("Place ", random.IntN(n/2)))
		}
		beliefs[i].Evidence = []kb.Evidence{{View: "cpl", Score: 0.9, Share: 1, Witnesses: []kb.Witness{{
			Pattern: "cities such as _", Quote: "Many people live in cities such as " + name + ".", URL: fmt.Sprint("https://example.org/", i)}}}}
	}
	return beliefs
}

func BenchmarkFormats(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			store := storeOf(b, manyBeliefs(n)...)
			for _, f := range Formats {
				b.Run(f.Name, func(b *testing.B) {
					runtime.GC()
					m, start := meter{}, cpuTime()
					for b.Loop() {
						if err := write(b.Context(), &m, store, f.Name, Options{}); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric((cpuTime()-start).Seconds()/float64(b.N), "cpu-s")
					b.ReportMetric(float64(m.bytes)/1e6/float64(b.N), "file-MB")
					b.ReportMetric(float64(m.heap)/1e6, "heap-MB")
				})
			}
		})
	}
}
