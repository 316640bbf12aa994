package daemon

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// wigwag runs no daemon on Windows, so there is none to start, find or stop.

func detach(*exec.Cmd, string) error  { return signalcli.ErrWindows }
func markWriter(*os.File) error       { return signalcli.ErrWindows }
func hasWriter(string) (bool, error)  { return false, nil }
func signalGroup(int, syscall.Signal) {}
