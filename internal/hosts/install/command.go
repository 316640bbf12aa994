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

// command runs the host's own command, which may rewrite c's file.
func (r *run) command(c change, argv []string) error {
	r.report.step(ran, shell(argv), "")
	if !r.real {
		return nil
	}
	var old []byte
	var err error
	if c.File != "" {
		if old, err = r.read(c.File); old == nil {
			r.report.step(wrote, c.File, "")
			err = errors.Join(err, r.makeDir(filepath.Dir(c.File)))
		} else {
			err = r.backUp(r.report.step(changed, c.File, ""), c.File, old)
		}
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = r.data, time.Second // away from any project's settings
	if output, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("`%s` failed (%w): %.1000s", shell(argv), err, bytes.TrimSpace(output))
	}
	if old == nil {
		return nil
	}
	content, err := r.read(c.File)
	if restyled := config.SavedLike(old, content); content != nil && !bytes.Equal(restyled, content) {
		return r.write(c, restyled, "")
	}
	return err
}

// shell is a command as one line that a shell takes.
func shell(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		words[i] = text.ShellQuote(word)
	}
	return strings.Join(words, " ")
}
