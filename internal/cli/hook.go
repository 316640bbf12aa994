package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func hookCommand() *cobra.Command {
	// Hosts end a hook after 10 minutes, and the request has to be withdrawn before that.
	timeout := timeoutFlag(9 * time.Minute)
	names := strings.Join(hosts.Names(hosts.WithHooks()), ", ")
	cmd := channelCommand("hook HOST", "Send an agent host's permission prompts to your phone while you are away", func(ctx context.Context, c *call) error {
		if len(c.args) != 1 {
			return usageError{errors.New("name one host: " + names)}
		}
		return handleHookEvent(ctx, c, c.args[0], time.Duration(timeout))
	})
	cmd.Long = "For a host's settings to run, with the host's event on standard input. HOST is one of: " + names + ".\n" +
		"While you are away (see `wigwag away`), a permission prompt goes to your phone, and \"finished\" and \"needs input\" notify you.\n" +
		"Otherwise, and on time-out or any error, the host's own prompt decides. " + channelHelp
	cmd.ValidArgs = hosts.Names(hosts.WithHooks())
	cmd.Flags().Var(&timeout, "timeout", "wait this long (`TIME`) for the answer; keep it under the host's limit for hooks")
	return cmd
}

// handleHookEvent reads one event of the host from standard input, and prints the reply that the host expects.
func handleHookEvent(ctx context.Context, c *call, hostName string, timeout time.Duration) error {
	host, err := hosts.FindWithHooks(hostName)
	if err != nil {
		return err
	}
	if os.Getenv(hosts.RunnerVariable) != "" {
		// Some hosts report a hook that leaves its input unread.
		_, err := io.Copy(io.Discard, c.stdin(ctx))
		return err
	}
	awayFile, err := c.awayFile()
	if err != nil {
		return err
	}

	// The hook connects only for an event that may concern the owner.
	var opened channel
	connect := func(session string) (request.Asker, error) {
		var err error
		opened, err = c.openChannel(ctx, session)
		return opened, err
	}
	defer func() {
		if opened != nil {
			_ = opened.Close()
		}
	}()
	hook := hosts.Hook{Host: host, Away: awayFile, Timeout: timeout, Connect: connect}
	return hook.Run(ctx, c.stdin(ctx), c.cmd.OutOrStdout())
}

// runHook calls run, and returns exit code 0 whatever happens. A host takes 2 as
// an order to block the tool or to go on working, and 2 is also Go's code for a panic.
func runHook(run func()) int {
	// A fatal error or another goroutine's panic cannot be recovered. This makes them end in SIGABRT instead.
	debug.SetTraceback("crash")
	defer func() {
		if recover() != nil {
			fmt.Fprintf(os.Stderr, "wigwag: the hook failed, so the host's own prompt decides. Please report this:\n%s", debug.Stack())
		}
	}()
	run()
	return 0
}
