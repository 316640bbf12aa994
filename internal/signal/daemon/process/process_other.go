//go:build !linux

package process

import (
	"os/exec"
	"strconv"
	"strings"
)

// CommandLine returns a process's arguments, joined by spaces. It is empty for a process that has ended, reaped or not.
func CommandLine(pid int) string {
	ps := exec.Command("/bin/ps", "-ww", "-o", "state=", "-o", "command=", "-p", strconv.Itoa(pid))
	ps.Env = []string{"LC_ALL=en_US.UTF-8"} // In other locales, ps escapes non-ASCII paths.
	out, _ := ps.Output()
	state, line, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	if strings.HasPrefix(state, "Z") {
		return "" // It is a zombie.
	}
	return strings.TrimSpace(line)
}
