// Package cli is the command line: flags, wiring and printing, a file per command.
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

	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// Exit codes. `ask` and `permit` keep 1 for the owner's no, so any error of theirs is 2.
const (
	exitFailed = 1
	exitUsage  = 2

	exitDeclined = 1
	exitNotAsked = 2
	exitTimedOut = 3
)

// Main runs wigwag and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	var approved bool
	root := newRoot(&approved)
	flush := escapeOutput(root)
	defer flush()
	meant := commandMeant(root, args)
	if meant == "hook" {
		return runHook(func() { _ = execute(ctx, root, args) })
	}
	err := execute(ctx, root, args)
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.exit
	}
	_, ran := errors.AsType[failure](err)
	switch {
	case meant == "permit" && !approved, meant == "ask" && err != nil:
		return exitNotAsked
	case err == nil:
		return 0
	case ran:
		return exitFailed
	}
	return exitUsage
}

// execute runs the command line, and prints its error.
func execute(ctx context.Context, root *cobra.Command, args []string) error {
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if _, ran := errors.AsType[failure](err); ran {
		fmt.Fprintln(root.ErrOrStderr(), "wigwag:", err)
	} else if err != nil {
		fmt.Fprintf(root.ErrOrStderr(), "wigwag: %s (see `%s --help`)\n", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
	}
	return err
}

// commandMeant names the command whose exit codes apply, also where a bad flag before it has swallowed its name.
func commandMeant(root *cobra.Command, args []string) string {
	if cmd, _, err := root.Find(args); err == nil && cmd != root {
		return strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
	}
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		for _, arg := range args {
			if arg == "permit" || arg == "hook" {
				return arg
			}
		}
	}
	return ""
}

func newRoot(approved *bool) *cobra.Command {
	root := &cobra.Command{
		Use:   "wigwag",
		Short: "The line between you and your AI agents",
		Long: "wigwag is the line between you and your AI agents. Start with `wigwag serve` for the hub, or `wigwag link` for Signal.\n\n" +
			"A setting such as --state-dir is also a variable (WIGWAG_STATE_DIR), and a line of the settings file.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("wigwag {{.Version}}\n")
	settings.AddFlags(root.PersistentFlags(), settings.EnvFile.Spec)
	addJob(root, "The hub", serveCommand(), agentCommand(), groupCommand(), ownerCommand(), watchCommand(),
		healthCommand(), backupCommand(), migrateCommand(), exportCommand())
	addJob(root, "Signal", linkCommand(), syncCommand(), trustCommand(), captchaCommand(), removeCommand(),
		mcpCommand(), listCommand(), runCommand(), targetCommand())
	addJob(root, "Asking from scripts", notifyCommand(), askCommand(), permitCommand(approved), awayCommand())
	addJob(root, "Agent hosts", installCommand(), uninstallCommand(), hookCommand())
	addJob(root, "Keeping the hub and Signal running", serviceCommand(), doctorCommand())
	return root
}

// addJob adds commands that the help lists together, under a title.
func addJob(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// family is a command that only holds others, and refuses a word that is none of them.
func family(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(members...)
	return cmd
}
