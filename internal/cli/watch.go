package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func watchCommand() *cobra.Command {
	var command string
	cmd := &cobra.Command{
		Use:   "watch --exec CMD",
		Short: "Run a command whenever a message expects an agent's reply",
		Long: "Run a command, one at a time, whenever a message expects an agent's reply. This wakes an idle local agent.\n" +
			"Set WIGWAG_URL to the hub and WIGWAG_KEY to the agent's key. The command gets both, and fetches the messages itself.",
		Example: `  wigwag watch --exec 'claude -p "Answer your new wigwag messages."'`,
		Args:    cobra.NoArgs,
		RunE:    run(func(ctx context.Context, c *call) error { return watch(ctx, c, command) }),
	}
	cmd.Flags().StringVar(&command, "exec", "", "the shell command (`CMD`) to run")
	settings.AddFlags(cmd.Flags(), settings.URL.Spec)
	return cmd
}

func watch(ctx context.Context, c *call, command string) error {
	url, key := settings.URL.Get(c.values), settings.Key.Get(c.values)
	if url == "" || key == "" || strings.TrimSpace(command) == "" {
		return usageError{errors.New("give --exec CMD, and set WIGWAG_URL to the hub's address and WIGWAG_KEY to the agent's key")}
	}
	hubClient, err := client.New(url, key)
	if err != nil {
		return usageError{err}
	}
	runChild := func(ctx context.Context) error {
		child := shellCommand(ctx, command)
		child.Env = append(os.Environ(), settings.URL.Variable()+"="+url, settings.Key.Variable()+"="+key)
		// The command is the user's own, so its output reaches their terminal unescaped.
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		return child.Run()
	}
	return client.Watch(ctx, hubClient, runChild, slog.New(slog.NewTextHandler(c.cmd.ErrOrStderr(), nil)))
}
