package cli

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// A pin is the digest that `wigwag target` gives for what a call would do. A host
// shows the description, and passes the pin so that only that call can run.
var pinPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func runCommand() *cobra.Command {
	cmd := toolCommand("run TOOL --cwd DIR", "Call a Signal tool with the JSON arguments on stdin", runTool)
	cmd.Example = `  echo '{"method":"search","query":"budget"}' | wigwag run signal_chat_read --cwd .`
	settings.AddFlags(cmd.Flags(), selectionSpecs...)
	cmd.Flags().String("pin", "", "run only if target would still give this `PIN`")
	return cmd
}

func runTool(ctx context.Context, c *call, provider *tools.Provider) (any, error) {
	pin := strings.ToLower(strings.TrimSpace(c.stringFlag("pin")))
	pinned := c.cmd.Flags().Changed("pin")
	if pinned && !pinPattern.MatchString(pin) {
		return nil, usageError{errors.New("--pin takes the 64 hex digits that `wigwag target` gave")}
	}
	t, err := tools.Find(provider.Offered(), c.args[0])
	if err != nil {
		return nil, err
	}
	args, err := c.toolArguments(ctx)
	if err != nil {
		return nil, err
	}
	fallback, err := c.attachFallbackReceiver(provider)
	if err != nil {
		return nil, err
	}
	defer fallback.stop()
	var result json.RawMessage
	var failed *fault.Error
	if pinned {
		result, failed = provider.CallPinned(ctx, c.toolLog(), t, args, pin)
	} else {
		result, failed = t.Call(ctx, c.toolLog(), args)
	}
	if failed != nil {
		return nil, failed
	}
	return map[string]any{"result": result}, nil
}
