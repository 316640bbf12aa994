// Package process finds the command line behind a pid file. Pids are reused, so the pid alone does not say which program runs.
package process

import (
	"os"
	"strconv"
	"strings"
)

// FromFile returns the pid in a file and that process's command line, its
// words joined by spaces. The line is empty if no such process lives.
func FromFile(path string) (pid int, commandLine string) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, ""
	}
	pid, err = strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return 0, ""
	}
	if pid < 1 {
		return 0, ""
	}
	return pid, CommandLine(pid)
}
