package service

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// runManager runs systemctl or launchctl, and returns what it printed. An error holds its standard error, on one line.
func runManager(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		said := text.OneLine(stderr.String())
		return "", fmt.Errorf("`%s %s` failed: %s", program, strings.Join(args, " "), cmp.Or(said, err.Error()))
	}
	return string(out), nil
}

// parseProperties reads lines of name=value. If a name is repeated, its first value counts.
func parseProperties(text string) map[string]string {
	found := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if found[name] == "" {
			found[name] = strings.TrimSpace(value)
		}
	}
	return found
}
