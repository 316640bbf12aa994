package cli

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/bridge/signal"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

var errAccountWithoutBridge = usageError{errors.New("--account is for the bridge to Signal; add --signal, or leave it out")}

func addBridgeFlags(cmd *cobra.Command) {
	settings.AddFlags(cmd.Flags(), settings.Bridge.Spec)
	cmd.Flags().String("account", "", "with --signal, the account's `LABEL`, where there are several")
}

// withBridge calls serve, and runs the bridge to Signal beside it if that is turned on.
func (c *call) withBridge(ctx context.Context, h *hub.Hub, log *slog.Logger, serve func() error) error {
	enabled := settings.Bridge.Get(c.values)
	if err := c.checkSettings(); err != nil {
		return err
	}
	if !enabled && c.labelName() != "" {
		return errAccountWithoutBridge
	}
	if !enabled {
		return serve()
	}

	opened, err := c.openAskingAccount(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	phone := signal.NewPhone(signal.Account{
		Label: opened.label, Queue: opened.account.HubQueue(), Sender: opened.account.HubSender(),
		Receive: opened.startReceiving, Watch: opened.account.Watch, Online: opened.account.Online,
	})
	stop, err := c.startBridge(ctx, h, phone, log)
	if err != nil {
		return err
	}
	defer stop()
	return serve()
}

// startBridge runs the owner's bridge to a phone in the background. stop ends it, and waits for that.
func (c *call) startBridge(ctx context.Context, h *hub.Hub, phone bridge.Phone, log *slog.Logger) (stop func(), err error) {
	owner, err := h.LocalOwner(ctx, settings.Owner.Get(c.values))
	if err != nil {
		return nil, err
	}
	opened, err := bridge.Open(ctx, owner, phone, log)
	// Replicas on PostgreSQL all have the same flags, so one that finds the bridge taken stands by.
	standsBy := fault.Is(err, fault.Conflict) && store.IsPostgres(c.hubLocation())
	if err != nil && !standsBy {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { bridge.Supervise(ctx, opened, owner, phone, log) })
	return func() {
		cancel()
		running.Wait()
	}, nil
}
