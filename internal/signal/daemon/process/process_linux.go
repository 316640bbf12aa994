package process

import (
	"fmt"
	"os"
	"strings"
)

// CommandLine returns a process's arguments, joined by spaces. It is empty for a process that has ended, reaped or not.
func CommandLine(pid int) string {
	words, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.TrimSpace(strings.ReplaceAll(string(words), "\x00", " "))
}
