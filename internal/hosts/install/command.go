package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts/config"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const commandTimeout = 2 * time.Minute

// runCommand runs the host's own command for c. That may rewrite c's
// file, so the file is backed up first, and gets its BOM and line ends back after.
func (r *run) runCommand(c change, argv []string) error {
	r.report.step(ran, shellLine(argv), "")
	if r.rehearsal {
		return nil
	}
	if !c.hasPlace() {
		return r.execute(argv)
	}

	before, err := r.read(c.File)
	if err != nil {
		return err
	}
	if before == nil {
		r.report.step(wrote, c.File, "")
		if err := r.makeDir(filepath.Dir(c.File)); err != nil {
			return err
		}
		return r.execute(argv)
	}

	if err := r.backUp(r.report.step(changed, c.File, ""), c.File, before); err != nil {
		return err
	}
	if err := r.execute(argv); err != nil {
		return err
	}
	return r.restoreFileStyle(c, before)
}

func (r *run) execute(argv []string) error {
	ctx, cancel := context.WithTimeout(r.ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = r.dataDir // In a project, the host would read that project's settings.
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // It succeeded, and left a background process that holds its output open.
	}
	if err != nil {
		return fmt.Errorf("`%s` failed (%w): %.1000s", shellLine(argv), err, bytes.TrimSpace(output))
	}
	return nil
}

// restoreFileStyle gives c's file the BOM and line ends that it had before.
func (r *run) restoreFileStyle(c change, before []byte) error {
	after, err := r.read(c.File)
	if err != nil {
		return err
	}
	if after == nil {
		return nil // The command has deleted it.
	}
	restyled := config.SavedLike(before, after)
	if bytes.Equal(restyled, after) {
		return nil
	}
	return r.write(c, restyled, "")
}

// shellLine quotes a command as one line that a shell takes.
func shellLine(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		words[i] = text.ShellQuote(word)
	}
	return strings.Join(words, " ")
}
