//go:build linux || darwin

package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// mayBeHardLinked is true if file has another name, or if that cannot be told.
func mayBeHardLinked(file *os.File) bool {
	var stat unix.Stat_t
	if err := unix.Fstat(int(file.Fd()), &stat); err != nil {
		return true
	}
	return stat.Nlink > 1
}
