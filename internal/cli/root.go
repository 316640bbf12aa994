// Package cli is wigwag's command line, with a file for each command and a few for what they share.
//
// A command reads flags and settings, calls the package that holds the rules,
// and prints the result. Its error decides the exit code; see [Main].
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The exit codes of most commands.
const (
	exitFailed = 1
	exitUsage  = 2
)

// The exit codes of `ask` and `permit`. They keep 1 for the owner's no, so any error of theirs is 2.
const (
	exitDeclined = 1
	exitNotAsked = 2
	exitTimedOut = 3
)

// Main runs wigwag and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	var approved bool // Only `permit` sets it, after the owner's yes.
	root := newRoot(&approved)
	flush := escapeOutput(root)
	defer flush()

	command := intendedCommand(root, args)
	if command == "hook" {
		return runHook(func() { _ = execute(ctx, root, args) })
	}
	err := execute(ctx, root, args)
	return exitCode(command, err, approved)
}

// exitCode is the code for a command that ended with err, which may be nil.
func exitCode(command string, err error, approved bool) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.exitCode
	}
	switch {
	case command == "permit" && !approved:
		// Scripts act on 0, so not even `permit --help` may give it.
		return exitNotAsked
	case err == nil:
		return 0
	case command == "ask":
		return exitNotAsked
	case isFailure(err):
		return exitFailed
	}
	return exitUsage
}

// execute runs the command line, and prints its error.
func execute(ctx context.Context, root *cobra.Command, args []string) error {
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return nil
	}
	if isFailure(err) {
		fmt.Fprintln(root.ErrOrStderr(), "wigwag:", wordFor(cmd, err))
		return err
	}
	// Cobra spreads its suggestions over several lines.
	oneLine := text.OneLine(err.Error())
	fmt.Fprintf(root.ErrOrStderr(), "wigwag: %s (see `%s --help`)\n", oneLine, cmd.CommandPath())
	return err
}

// wordFor words a command's failure for whoever reads it: an agent for a command about a tool, and otherwise the owner.
func wordFor(cmd *cobra.Command, failure error) string {
	if cmd.Annotations[readerAnnotation] == agentReader {
		return failure.Error()
	}
	return fault.ForOwner(failure)
}

// intendedCommand names the command whose exit codes apply, or is empty.
func intendedCommand(root *cobra.Command, args []string) string {
	// An error means that no command was found, and cmd is then the root.
	if cmd, _, _ := root.Find(args); cmd != root {
		return strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
	}
	// In `wigwag --typo permit`, cobra takes permit for the flag's value.
	// Programs act on the exit codes of these two, so they apply even then.
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		for _, arg := range args {
			if arg == "permit" || arg == "hook" {
				return arg
			}
		}
	}
	return ""
}

const rootHelp = `wigwag is the line between you and your AI agents. For a first answer, run this
in a project, and open the link that it prints:

  wigwag up claude      (or codex, gemini, opencode)

A setting such as --state-dir is also a variable (WIGWAG_STATE_DIR), and a line
of the settings file.`

// The help lists commands as they were added, so that the most needed come first.
func init() { cobra.EnableCommandSorting = false }

func newRoot(approved *bool) *cobra.Command {
	root := &cobra.Command{
		Use:           "wigwag",
		Short:         "The line between you and your AI agents",
		Long:          rootHelp,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("wigwag {{.Version}}\n")
	settings.AddFlags(root.PersistentFlags(), settings.EnvFile.Spec)
	addHelpSection(root, "Start here", upCommand(), serveCommand(), linkCommand(), installCommand(), doctorCommand())
	addHelpSection(root, "Asking from scripts", notifyCommand(), askCommand(), permitCommand(approved), awayCommand())
	addHelpSection(root, "The hub", agentCommand(), groupCommand(), ownerCommand(), telegramCommand(), watchCommand())
	addHelpSection(root, "Signal", syncCommand(), importCommand(), trustCommand(), captchaCommand(), removeCommand())
	addHelpSection(root, "Upkeep", serviceCommand(), backupCommand(), exportCommand(), migrateCommand(), healthCommand(), uninstallCommand())
	addHelpSection(root, "For agent hosts to call", mcpCommand(), hookCommand(), listCommand(), runCommand(), targetCommand())
	return root
}

// addHelpSection adds commands that the help lists together, under a title.
func addHelpSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// parentCommand only holds subcommands. Alone it prints its help, and it refuses an unknown word.
func parentCommand(use, short string, subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(subcommands...)
	return cmd
}
