package local

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
)

var errNotServed = errors.New("no hub is being served on this state folder; start `wigwag serve`")

// RunnerClient calls the hub's /mcp/runner as one agent. It follows the hub to a new address.
type RunnerClient struct {
	Hub Hub
	Key string

	current atomic.Pointer[client.Client]
}

// Call is [client.Client.Call].
func (c *RunnerClient) Call(ctx context.Context, tool string, args, result any) error {
	current := c.current.Load()
	if current == nil {
		url, served := c.Hub.Find()
		if !served {
			return errNotServed
		}
		found, err := client.New(url, c.Key)
		if err != nil {
			return err
		}
		current = found.ForRunner()
		c.current.Store(current)
	}
	err := current.Call(ctx, tool, args, result)
	_, refused := fault.As(err)
	if err != nil && !refused {
		c.current.Store(nil) // The hub may have moved, so the next call looks for it again.
	}
	return err
}
