//go:build unix

package durable

import "syscall"

// FreeSpace is how many bytes a user can still write in dir.
func FreeSpace(dir string) (uint64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(dir, &disk)
	return disk.Bavail * uint64(disk.Bsize), err
}
