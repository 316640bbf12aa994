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

// claudeHubTools are named in the example, since a server from `claude mcp add` has no rules, and `claude -p` then denies its tools.
const claudeHubTools = "mcp__wigwag-hub__get_briefing,mcp__wigwag-hub__get_new_messages,mcp__wigwag-hub__read_file,mcp__wigwag-hub__reply"

// watchExamples has one for each host that the live tests run. They take them from --help.
const watchExamples = `  After ` + "`wigwag install HOST --hub URL`" + `, in a project that the host trusts:
  wigwag watch --exec 'claude -p "Answer your new wigwag messages." --allowedTools ` + claudeHubTools + `'
  wigwag watch --exec 'codex exec --skip-git-repo-check "Answer your new wigwag messages."'
  wigwag watch --exec 'gemini -p "Answer your new wigwag messages."'
  wigwag watch --exec 'opencode run "Answer your new wigwag messages."'`

func watchCommand() *cobra.Command {
	var command string
	cmd := &cobra.Command{
		Use:   "watch --exec CMD",
		Short: "Run a command whenever a message expects an agent's reply",
		Long: "Run a command, one at a time, whenever a message expects an agent's reply. This wakes an idle local agent.\n" +
			"The command fetches the messages itself. If it ends without doing so, you are told in the chat.\n\n" +
			"The agent is the one that `wigwag install HOST --hub URL` set up in this project. For a program of your own,\n" +
			"you can instead set WIGWAG_URL to the hub and WIGWAG_KEY to an agent's key. Either way, the command gets both.",
		Example: watchExamples,
		Args:    cobra.NoArgs,
		RunE:    run(func(ctx context.Context, c *call) error { return watch(ctx, c, command) }),
	}
	cmd.Flags().StringVar(&command, "exec", "", "the shell command (`CMD`) to run")
	cmd.Flags().String("host", "", "watch the agent that was installed in this `HOST`, if the project has several")
	settings.AddFlags(cmd.Flags(), settings.URL.Spec)
	return cmd
}

func watch(ctx context.Context, c *call, command string) error {
	if strings.TrimSpace(command) == "" {
		return usageError{errors.New("give the command to run, as --exec CMD")}
	}
	agent, err := c.findWatchedAgent(command)
	if err != nil {
		return err
	}
	hubClient, err := client.New(agent.url, agent.key)
	if err != nil {
		return usageError{err}
	}
	runChild := func(ctx context.Context) error {
		child := shellCommand(ctx, command)
		child.Dir = agent.folder
		child.Env = append(child.Environ(), settings.URL.Variable()+"="+agent.url, settings.Key.Variable()+"="+agent.key)
		// The command is the user's own, so its output reaches their terminal unescaped.
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		return child.Run()
	}
	log := slog.New(slog.NewTextHandler(c.cmd.ErrOrStderr(), nil))
	log.Info("waiting for messages", "key_from", agent.source)
	return client.Watch(ctx, hubClient, runChild, log)
}
