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
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

var errAccountWithoutBridge = usageError{errors.New("--account is for the bridge to Signal; add --signal, or leave it out")}

func addBridgeFlags(cmd *cobra.Command) {
	settings.AddFlags(cmd.Flags(), settings.Bridge.Spec)
	cmd.Flags().String("account", "", "with --signal, the account's `LABEL`, where there are several")
}

// withBridge calls serve, and runs the bridges that are turned on beside it.
func (c *call) withBridge(ctx context.Context, h *hub.Hub, log *slog.Logger, serve func() error) error {
	return c.withTelegram(ctx, h, log, func() error { return c.withSignal(ctx, h, log, serve) })
}

func (c *call) withSignal(ctx context.Context, h *hub.Hub, log *slog.Logger, serve func() error) error {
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

	phone, closePhone, err := c.openSignalPhone(ctx, log)
	if err != nil {
		return err
	}
	defer closePhone()
	stop, err := c.startBridge(ctx, h, phone, log)
	if err != nil {
		return err
	}
	defer stop()
	return serve()
}

// openSignalPhone opens the account for the bridge. The phone receives by itself whenever no `wigwag sync` does.
func (c *call) openSignalPhone(ctx context.Context, log *slog.Logger) (phone bridge.Phone, closePhone func(), err error) {
	l, err := c.label()
	if err != nil {
		return nil, nil, err
	}
	standIn, err := c.newStandIn(l, log)
	if err != nil {
		return nil, nil, err
	}
	isLinkedDevice := l.Has(label.DaemonControl)
	if isLinkedDevice {
		if err := receiver.CreateMirror(ctx, l); err != nil {
			return nil, nil, err
		}
	}
	opened, err := c.openAskingAccount(ctx, c.labelName())
	if err != nil {
		return nil, nil, err
	}
	account := signal.Account{
		Label: l, Queue: opened.account.HubQueue(), Sender: opened.account.HubSender(),
		Receive: opened.startReceiving, Watch: opened.account.Watch, Online: opened.account.Online,
		LastSuccess: opened.account.LastSuccess, CopyAttachment: opened.account.CopyAttachment,
	}
	if isLinkedDevice {
		account.Receive = standIn.startReceiving
	}
	return signal.NewPhone(account), func() {
		standIn.stop()
		_ = opened.Close() // All that it wrote is committed.
	}, nil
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
