package daemon

import (
	"runtime/debug"
	"sync"
)

// thriftyGCPercent makes the collector run often. The large arrays of a pass hold no
// pointers, so that costs little time, and saves a third of the memory.
const thriftyGCPercent = 15

var thrift struct {
	sync.Mutex
	users, usual int
}

// saveMemory trades time for memory in the whole process, until all who have
// called it have ended.
func saveMemory() (end func()) {
	thrift.Lock()
	defer thrift.Unlock()
	if thrift.users++; thrift.users == 1 {
		thrift.usual = debug.SetGCPercent(thriftyGCPercent)
	}
	return func() {
		thrift.Lock()
		defer thrift.Unlock()
		if thrift.users--; thrift.users == 0 {
			debug.SetGCPercent(thrift.usual)
		}
	}
}
