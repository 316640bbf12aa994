package source

import (
	"os"
	"syscall"
)

// mayBeHardLinked is true if file has another name, or if that cannot be told.
func mayBeHardLinked(file *os.File) bool {
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info); err != nil {
		return true
	}
	return info.NumberOfLinks > 1
}
