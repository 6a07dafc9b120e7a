//go:build unix

package daemon

import "syscall"

// identity returns a file's device and inode, or zeros.
func identity(path string) (device, inode uint64) {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return 0, 0
	}
	return uint64(stat.Dev), stat.Ino //nolint:unconvert // Dev is narrower on macOS
}
