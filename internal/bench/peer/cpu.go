package peer

import (
	"syscall"
	"time"
)

// GetCPUSeconds returns the user and system time of all of this process's threads since it started.
func GetCPUSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
