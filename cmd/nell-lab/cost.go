package main

import (
	"runtime"
	"syscall"
	"time"

	"nell/internal/bench/peer"
)

// cost is the time that some work took, in seconds.
type cost struct{ cpu, wall float64 }

// startCost returns a function that gives the cost of this process's work since.
func startCost() func() cost {
	cpu, start := peer.GetCPUSeconds(), time.Now()
	return func() cost { return cost{cpu: peer.GetCPUSeconds() - cpu, wall: time.Since(start).Seconds()} }
}

// peakGigabytes returns the most memory that this process has held, mapped files included.
func peakGigabytes() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return gigabytesOf(&usage)
}

func gigabytesOf(usage *syscall.Rusage) float64 {
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e9
	}
	return float64(usage.Maxrss) * 1024 / 1e9
}
