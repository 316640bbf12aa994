package daemon

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// wigwag runs no daemon on Windows, so there is none to start, find or stop.

func detach(*exec.Cmd, string) error  { return signalcli.ErrWindows }
func markWriter(*os.File) error       { return signalcli.ErrWindows }
func hasWriter(string) (bool, error)  { return false, nil }
func signalGroup(int, syscall.Signal) {}

// FreeSpace is how many bytes a user can still write in dir.
func FreeSpace(dir string) (uint64, error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return free, err
}
