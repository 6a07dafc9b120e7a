package daemon

import (
	"runtime/metrics"
	"testing"
)

func TestOverlappingWorkLeavesTheCollectorAsItWas(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	usual := percent()
	endFirst, endSecond := saveMemory(), saveMemory()
	if endFirst(); percent() != thriftyGCPercent {
		t.Errorf("it is at %d while work goes on", percent())
	}
	if endSecond(); percent() != usual {
		t.Errorf("it is left at %d", percent())
	}
}
