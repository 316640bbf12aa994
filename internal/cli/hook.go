package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/hook"
	"github.com/wigwag-mcp/wigwag/internal/runner/desk"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// watchFromFlag is how a hook starts its watcher. It is no part of the manual.
const watchFromFlag = "watch-from"

func hookCommand() *cobra.Command {
	timeout := timeoutFlag(hook.UsualTimeout)
	var after timeoutFlag
	names := strings.Join(hosts.Names(hosts.WithHooks()), ", ")
	cmd := channelCommand("hook HOST", "Send a host's prompts and answers to your phone while you are away", func(ctx context.Context, c *call) error {
		if len(c.args) != 1 {
			return usageError{errors.New("name one host: " + names)}
		}
		host, err := hosts.FindWithHooks(c.args[0])
		if err != nil {
			return err
		}
		return handleHookEvent(ctx, c, hook.Hook{Host: host, Timeout: time.Duration(timeout), After: time.Duration(after)})
	})
	cmd.Long = "For a host's settings to run, with the host's event on standard input. HOST is one of: " + names + ".\n" +
		"While you are away (see `wigwag away`), prompts and questions go to your phone, and so does the end of each turn.\n" +
		"Otherwise, and on time-out or any error, the host's own prompt decides. " + channelHelp
	cmd.ValidArgs = hosts.Names(hosts.WithHooks())
	cmd.Flags().Var(&timeout, "timeout", "stay with a prompt this long (`TIME`); keep it under the host's limit for hooks")
	cmd.Flags().Var(&after, "after", "send a prompt that is unanswered after this `TIME` even if you are not away")
	cmd.Flags().Int64(watchFromFlag, 0, "")
	_ = cmd.Flags().MarkHidden(watchFromFlag) // This fails only for a flag that does not exist.
	return cmd
}

// handleHookEvent completes h, reads one event of the host from standard input, and prints the reply that the host expects.
func handleHookEvent(ctx context.Context, c *call, h hook.Hook) error {
	if os.Getenv(hosts.RunnerVariable) != "" {
		// Some hosts report a hook that leaves its input unread.
		_, err := io.Copy(io.Discard, c.stdin(ctx))
		return err
	}
	h.StateDir, h.Getenv, h.LeaveWatcher = settings.StateDir.Get(c.values), os.Getenv, leaveWatcher
	wanted := c.chosenChannel()
	h.Sessions = hookSessions{stateDir: h.StateDir, channel: wanted}
	if err := c.checkSettings(); err != nil {
		return err
	}

	// The hook connects only for an event that may concern the owner.
	var opened desk.Channel
	h.Connect = func(session string) (work.Line, error) {
		const forRunner = false
		channel, err := c.openDeskChannel(ctx, wanted, forRunner)
		if err != nil {
			return nil, err
		}
		opened = channel
		return opened.Session(session), nil
	}
	defer func() {
		if opened != nil {
			_ = opened.Close()
		}
	}()
	if c.cmd.Flags().Changed(watchFromFlag) {
		from, _ := c.cmd.Flags().GetInt64(watchFromFlag) // It was declared as one.
		return h.Watch(ctx, c.stdin(ctx), from)
	}
	return h.Run(ctx, c.stdin(ctx), c.cmd.OutOrStdout())
}

// leaveWatcher runs this same command again, apart from the host. It shares no output with the hook, or the host would wait for it too.
func leaveWatcher(event []byte, transcriptEnd int64) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	watcher := exec.Command(program, append(slices.Clone(os.Args[1:]), fmt.Sprint("--", watchFromFlag, "=", transcriptEnd))...)
	watcher.SysProcAttr = detached()
	stdin, err := watcher.StdinPipe()
	if err != nil {
		return err
	}
	if err := watcher.Start(); err != nil {
		return err
	}
	_, err = stdin.Write(event)
	return errors.Join(err, stdin.Close(), watcher.Process.Release())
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
