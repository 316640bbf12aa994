package hosts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
)

// queryTimeout bounds a question to a host's program. OpenCode takes 2 s on an idle machine.
const queryTimeout = 30 * time.Second

// Place says where and how a host runs.
type Place struct {
	// Program is the user's own host, never an adapter.
	Program string
	// Folder is the project's folder.
	Folder string
	// Env is the host's whole environment.
	Env []string
}

// variable returns the value that the host sees. Of two entries, the later counts.
func (p Place) variable(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func (p Place) home() string {
	return cmp.Or(p.variable("HOME"), p.variable("USERPROFILE"))
}

// run runs the host's program, and returns what it prints on each of its two outputs.
func (p Place) run(ctx context.Context, args ...string) (output []byte, remarks string, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.Program, args...)
	cmd.Dir = p.Folder
	cmd.Env = append([]string{}, p.Env...) // A nil one would stand for wigwag's own.
	cmd.WaitDelay = time.Second
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err = cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // It succeeded, and left a background process that holds its output open.
	}
	return output, strings.TrimSpace(stderr.String()), err
}

// query runs the host's program, and reads the JSON that it prints into answer.
func (p Place) query(ctx context.Context, answer any, args ...string) error {
	line := filepath.Base(p.Program) + " " + strings.Join(args, " ")
	output, _, err := p.run(ctx, args...)
	if err != nil {
		return fmt.Errorf("`%s` failed: %w", line, err)
	}
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("read what `%s` printed: %w", line, err)
	}
	return nil
}

// readSetting returns one setting of a host's file. It returns nil if the
// file is missing or broken, since the host then takes nothing from it either.
func readSetting(file string, path ...string) any {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil
	}
	settings, err := config.Parse(file, content)
	if err != nil {
		return nil
	}
	return settings.Get(path...)
}

// stringsIn returns the strings of a setting that is one string or a list.
func stringsIn(setting any) []string {
	items, isList := setting.([]any)
	if !isList {
		items = []any{setting}
	}
	var found []string
	for _, item := range items {
		if word, isString := item.(string); isString {
			found = append(found, word)
		}
	}
	return found
}
