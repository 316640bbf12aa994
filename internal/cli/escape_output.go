package cli

import (
	"log"
	"os"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// escapeOutput keeps other people's text from controlling the terminal, in all that
// root's commands print or log. Call the result once they have ended.
//
// Commands therefore write to cmd.OutOrStdout and cmd.ErrOrStderr. The few
// that need os.Stdout or os.Stderr say why.
func escapeOutput(root *cobra.Command) (flush func()) {
	stdout, stderr := text.NewTerminalWriter(os.Stdout), text.NewTerminalWriter(os.Stderr)
	root.SetOut(stdout)
	root.SetErr(stderr)
	log.SetOutput(stderr) // slog's default logger writes through this one.
	return func() {
		_ = stdout.Close()
		_ = stderr.Close()
	}
}
