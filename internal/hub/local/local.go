// Package local lets a process find the hub that another serves on the same state folder.
//
// A serving process holds a lock and writes its address beside that. So an address
// counts only while its hub runs, whichever port that has, and however it ended.
package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// Hub names a hub by its state folder and its database, since one folder can serve several databases.
type Hub struct{ StateDir, Database string }

func (h Hub) file(extension string) string {
	return filepath.Join(h.StateDir, ".serving", secret.Digest(h.Database)[:16]+extension)
}

// Announce says that this process serves the hub at url, until stop is called. Replicas may all do so.
func (h Hub) Announce(url string) (stop func(), err error) {
	if err := os.MkdirAll(filepath.Dir(h.file("")), 0o700); err != nil {
		return nil, err
	}
	if err := durable.WriteFile(h.file(".url"), []byte(url), 0o600); err != nil {
		return nil, err
	}
	lock := flock.New(h.file(".lock"))
	if err := lock.RLock(); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Find returns the hub's address, if a process serves it.
func (h Hub) Find() (url string, served bool) {
	address, err := os.ReadFile(h.file(".url"))
	if err != nil {
		return "", false
	}
	// Two who look at once would each take the other for the hub.
	looking := flock.New(h.file(".look"))
	if err := looking.Lock(); err != nil {
		return "", false
	}
	defer looking.Close()
	lock := flock.New(h.file(".lock"))
	defer lock.Close()
	free, err := lock.TryLock()
	return string(address), err == nil && !free
}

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
