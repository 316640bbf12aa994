package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

func targetCommand() *cobra.Command {
	cmd := toolCommand("target TOOL --cwd DIR", "Say what a Signal tool would do with the JSON arguments on stdin", describeCall)
	settings.AddFlags(cmd.Flags(), settings.Language.Spec)
	cmd.Flags().String("harness-language", "", "the host's language (`TAG`), used unless --language or its variable is set")
	return cmd
}

// describeCall lets a host show a call to the user before it runs. It changes nothing.
func describeCall(ctx context.Context, c *call, provider *tools.Provider) (any, error) {
	language := tools.ParseLanguage(cmp.Or(settings.Language.Get(c.values), c.stringFlag("harness-language")))
	t, err := tools.Find(provider.All(), c.args[0])
	if err != nil {
		return nil, err
	}
	args, err := c.toolArguments(ctx)
	if err != nil {
		return nil, err
	}
	target, err := provider.Target(ctx, t, args, language)
	if reason, ok := fault.As(err); ok {
		// That the call would be refused is an answer to the question, and no failure.
		return map[string]any{"refused": reason}, nil
	}
	return target, err
}
