//go:build !unix

package daemon

// identity is not needed on Windows, where an absent drive leaves no empty folder.
func identity(string) (device, inode uint64) { return 0, 0 }
