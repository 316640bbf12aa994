package cli

import (
	"context"
	"errors"
	"fmt"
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
		host, err := hosts.FindWithHooks(c.args[0])
		if err != nil {
			return err
		}
		file, err := c.awayFile()
		if err != nil {
			return err
		}
		var asker channel
		defer func() {
			if asker != nil {
				_ = asker.Close()
			}
		}()
		hook := hosts.Hook{Host: host, Away: file, Timeout: time.Duration(timeout), Connect: func(session string) (_ request.Asker, err error) {
			asker, err = c.asker(ctx, session)
			return asker, err
		}}
		return hook.Run(ctx, c.stdin(ctx), c.cmd.OutOrStdout())
	})
	cmd.Long = "For a host's settings to run, with the host's event on standard input. HOST is one of: " + names + ".\n" +
		"While you are away (see `wigwag away`), a permission prompt goes to your phone, and \"finished\" and \"needs input\" notify you.\n" +
		"Otherwise, and on time-out or any error, the host's own prompt decides. " + whichWay
	cmd.ValidArgs = hosts.Names(hosts.WithHooks())
	cmd.Flags().Var(&timeout, "timeout", "wait this long (`TIME`) for the answer; keep it under the host's limit for hooks")
	return cmd
}

// runHook gives exit code 0 whatever happens, since a host takes 2 as an order to block the tool or to go on working.
func runHook(run func()) int {
	// No recover reaches a fatal error or another goroutine's panic. With this they end in SIGABRT, and not in 2.
	debug.SetTraceback("crash")
	defer func() {
		if recover() != nil {
			fmt.Fprintf(os.Stderr, "wigwag: the hook failed, so the host's own prompt decides. Please report this:\n%s", debug.Stack())
		}
	}()
	run()
	return 0
}
