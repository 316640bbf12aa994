package cli

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/server"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/settings"
)

func serveCommand() *cobra.Command {
	cmd := hubCommand("serve", "Run the hub: the web app, its API and the agents' endpoints", cobra.NoArgs, serve)
	settings.AddFlags(cmd.Flags(), settings.Serve...)
	addBridgeFlags(cmd)
	return cmd
}

func serve(ctx context.Context, c *call) error {
	log := slog.New(slog.NewTextHandler(c.cmd.ErrOrStderr(), nil))
	slog.SetDefault(log)
	config := server.Config{
		Listen:        settings.Listen.Get(c.values),
		AgentListen:   settings.AgentListen.Get(c.values),
		MetricsListen: settings.MetricsListen.Get(c.values),
		PublicURL:     settings.PublicURL.Get(c.values),
		Version:       version(),
		Log:           log,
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
		if err := mail.Of(h).SaveAddress(ctx); err != nil {
			return err
		}
		return c.withBridge(ctx, h, log, func() error {
			if err := announce(ctx, c, h, srv); err != nil {
				return err
			}
			return srv.Serve(ctx)
		})
	})
}

// announce prints where the hub listens, and how to sign in.
func announce(ctx context.Context, c *call, h *hub.Hub, srv *server.Server) error {
	link, err := h.FirstSignInLink(ctx, settings.Owner.Get(c.values))
	if err != nil {
		return err
	}
	result := struct {
		Listening  string `json:"listening"`
		URL        string `json:"url"`
		AgentURL   string `json:"agent_url"`
		SignInURL  string `json:"sign_in_url,omitempty"`
		MetricsURL string `json:"metrics_url,omitempty"`
	}{Listening: srv.Local, URL: srv.Addresses.Owner, AgentURL: srv.Addresses.Agent + "/mcp", SignInURL: link.URL, MetricsURL: srv.MetricsURL}

	text := fmt.Sprintf("wigwag is listening on %s\n  Web app: %s\n  Agents:  %s\n", result.Listening, result.URL, result.AgentURL)
	if result.MetricsURL != "" {
		text += "  Metrics: " + result.MetricsURL + "\n"
	}
	text += "\n"
	if link.URL == "" {
		return c.print(result, text+"To sign in on a browser, run `"+h.SignInCommand(hub.WithLocalCaller(ctx))+"`.")
	}
	return c.print(result, text+describeLink(link))
}
