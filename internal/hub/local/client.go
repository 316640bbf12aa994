package local

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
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
	return c.use(func(hub *client.Client) error { return hub.Call(ctx, tool, args, result) })
}

// Upload is [client.Client.Upload].
func (c *RunnerClient) Upload(ctx context.Context, upload attachment.Upload) (file attachment.File, err error) {
	err = c.use(func(hub *client.Client) error {
		file, err = hub.Upload(ctx, upload)
		return err
	})
	return file, err
}

// Download is [client.Client.Download].
func (c *RunnerClient) Download(ctx context.Context, fileID string) (body io.ReadCloser, err error) {
	err = c.use(func(hub *client.Client) error {
		body, err = hub.Download(ctx, fileID)
		return err
	})
	return body, err
}

// use runs act on a client of the hub, wherever that is served now.
func (c *RunnerClient) use(act func(*client.Client) error) error {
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
	err := act(current)
	_, refused := fault.As(err)
	if err != nil && !refused {
		c.current.Store(nil) // The hub may have moved, so the next call looks for it again.
	}
	return err
}
