package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

// channelHelp ends the help of a [channelCommand].
const channelHelp = "It goes through a hub when WIGWAG_URL and WIGWAG_KEY are set, else through Signal."

// channelCommand is a command that reaches the owner through a hub or Signal.
// Neither a closed pipe nor a closed terminal ends it before it has withdrawn its request.
func channelCommand(use, short string, fn func(context.Context, *call) error) *cobra.Command {
	cmd := labelCommand(use, short, cobra.ArbitraryArgs, func(ctx context.Context, c *call) error {
		// Once SIGPIPE is caught, a write to a closed pipe returns an error instead of ending the process.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		// SIGHUP cancels the command, except under nohup, where it must keep waiting.
		if !signal.Ignored(syscall.SIGHUP) {
			var stop func()
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
			defer stop()
		}
		return fn(ctx, c)
	})
	settings.AddFlags(cmd.Flags(), settings.URL.Spec)
	return cmd
}

// scriptCommand is a [channelCommand] with the flags that `notify`, `ask` and `permit` share.
func scriptCommand(use, short string, fn func(context.Context, *call) error) *cobra.Command {
	cmd := channelCommand(use, short, fn)
	cmd.Flags().String("session", "", "on Signal, say that it is from this `NAME` (default the folder's name)")
	addJSONFlag(cmd)
	return cmd
}

// session is whom a message on Signal says it is from: --session, or else the working folder's name.
func (c *call) session() string {
	if name := strings.TrimSpace(c.stringFlag("session")); name != "" {
		return name
	}
	folder, _ := os.Getwd() // A message can be sent without the name.
	return hosts.ProjectName(folder)
}
