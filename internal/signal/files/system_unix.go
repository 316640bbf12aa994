//go:build linux || darwin

package files

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// checkSystem fails where files cannot be sent and saved safely.
func checkSystem() error { return nil }

// quarantineAttribute is the attribute that makes Gatekeeper check a download. Only macOS has one.
func quarantineAttribute() string {
	if runtime.GOOS == "darwin" {
		return "com.apple.quarantine"
	}
	return ""
}

func setQuarantine(file *os.File, attribute string) error {
	// The fields are macOS's flags for a download, its time in hex, and the program that made it.
	value := fmt.Appendf(nil, "0081;%x;wigwag;", time.Now().Unix())
	return unix.Fsetxattr(int(file.Fd()), attribute, value, 0)
}
