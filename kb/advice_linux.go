package kb

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// allowReadAhead takes back bbolt's advice that pages are read at random. With it,
// a scan of a file that is not in the system's cache waits for each page in turn.
func allowReadAhead(db *bolt.DB, mapped int) { advise(db, int64(mapped), syscall.MADV_NORMAL) }

// releasePages hands the file's mapped pages back to the system's cache. A commit
// touches them all over, and they would count as this process's memory for good.
func releasePages(tx *bolt.Tx) { advise(tx.DB(), tx.Size(), syscall.MADV_DONTNEED) }

// advise must be given no more bytes than are mapped.
func advise(db *bolt.DB, size int64, advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, db.Info().Data, uintptr(size), advice) // it is only advice
}
