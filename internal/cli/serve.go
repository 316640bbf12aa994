package cli

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/local"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func serveCommand() *cobra.Command {
	cmd := hubCommand("serve", "Run the hub alone: the chat for you and any agent", cobra.MatchAll(refuseLoosePublic, cobra.NoArgs), serve)
	settings.AddFlags(cmd.Flags(), settings.Serve...)
	addBridgeFlags(cmd)
	return cmd
}

func serve(ctx context.Context, c *call) error {
	return c.withServer(ctx, c.serverLog(), func(h *hub.Hub, srv *server.Server) error {
		result, text, err := c.describeHub(ctx, h, srv)
		if err != nil {
			return err
		}
		if err := c.print(result, text); err != nil {
			return err
		}
		c.showPhoneCode(ctx, h, srv.Addresses)
		return srv.Serve(ctx)
	})
}

// serverLog is the log of a command that keeps running. It becomes the default one.
func (c *call) serverLog() *slog.Logger {
	log := slog.New(slog.NewTextHandler(c.cmd.ErrOrStderr(), nil))
	slog.SetDefault(log)
	return log
}

// withServer opens the hub, its listeners and its bridge, and calls run, which is to serve.
func (c *call) withServer(ctx context.Context, log *slog.Logger, run func(*hub.Hub, *server.Server) error) error {
	config := server.Config{
		Listen:        settings.Listen.Get(c.values),
		AgentListen:   settings.AgentListen.Get(c.values),
		MetricsListen: settings.MetricsListen.Get(c.values),
		PublicURL:     settings.PublicURL.Get(c.values),
		Version:       version(),
		Log:           log,
	}
	if err := c.addHTTPS(&config); err != nil {
		return err
	}
	allow := settings.WakeAllow.Get(c.values)
	mailConfig, err := c.mailConfig()
	if err != nil {
		return err
	}
	served := hubConfig{
		options:  hub.Options{Retention: settings.MessageDays.Get(c.values), Log: log},
		channels: channels.Config{Waker: wake.NewCaller(allow), Pusher: push.NewSender(allow), Mail: mailConfig},
	}
	return c.withConfiguredHub(ctx, store.Create, served, func(h *hub.Hub, s *store.Store) error {
		// Changes by other processes are followed until the server has stopped, which is later than ctx ends.
		listening, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		if err := s.Listen(listening); err != nil {
			return err
		}
		srv, err := server.Listen(ctx, h, config)
		if err != nil {
			return err
		}
		defer srv.Close()
		if err := mail.Of(h).SaveAddress(ctx); err != nil {
			return err
		}
		defer c.announceLocally(srv, log)()
		return c.withBridge(ctx, h, log, func() error { return run(h, srv) })
	})
}

func (c *call) localHub() local.Hub {
	return local.Hub{StateDir: c.hubStateDir(), Database: c.hubLocation()}
}

// announceLocally lets `wigwag up` find the hub. A hub with no state folder to write in is served all the same.
func (c *call) announceLocally(srv *server.Server, log *slog.Logger) (stop func()) {
	if c.hubStateDir() == "" {
		return func() {}
	}
	stop, err := c.localHub().Announce(srv.Local)
	if err != nil {
		log.Debug("wigwag up will not find this hub", "error", err)
		return func() {}
	}
	return stop
}

// servingResult says where a hub listens, for --json.
type servingResult struct {
	Listening  string `json:"listening,omitempty"`
	URL        string `json:"url"`
	AgentURL   string `json:"agent_url,omitempty"`
	SignInURL  string `json:"sign_in_url,omitempty"`
	MetricsURL string `json:"metrics_url,omitempty"`
}

// describeHub says where the hub listens, and how to sign in. srv is nil if another process serves it.
func (c *call) describeHub(ctx context.Context, h *hub.Hub, srv *server.Server) (servingResult, string, error) {
	link, err := h.FirstSignInLink(ctx, settings.Owner.Get(c.values))
	if err != nil {
		return servingResult{}, "", err
	}
	var addresses hub.Addresses
	result := servingResult{SignInURL: link.URL}
	if srv != nil {
		addresses, result.Listening, result.MetricsURL = srv.Addresses, srv.Local, srv.MetricsURL
	} else {
		result.Listening, _ = c.localHub().Find()
		addresses, err = h.Addresses(ctx)
	}
	result.URL, result.AgentURL = addresses.Owner, addresses.Agent+"/mcp"

	text := fmt.Sprintf("wigwag is listening on %s\n  Web app: %s\n  Agents:  %s\n", result.Listening, result.URL, result.AgentURL)
	if result.MetricsURL != "" {
		text += "  Metrics: " + result.MetricsURL + "\n"
	}
	text += describeFront(addresses) + "\n"
	if link.URL == "" {
		return result, text + "To sign in on a browser, run `" + h.SignInCommand(hub.WithLocalCaller(ctx)) + "`.", err
	}
	return result, text + describeLink(link), err
}
