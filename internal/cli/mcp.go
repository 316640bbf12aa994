package cli

import (
	"context"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/wigwag-mcp/wigwag/internal/settings"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// receiveAfter leaves the processor to a host's first requests. A call that needs replies does not wait for it.
const receiveAfter = 200 * time.Millisecond

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Give an agent the Signal tools, over MCP on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: run(func(ctx context.Context, c *call) error {
			provider, err := c.toolProvider()
			if err != nil {
				return err
			}
			provider.AskOwnerOnly, _ = c.cmd.Flags().GetBool("ask-owner-only")
			provider.GuardAsk = newAskGuard(provider).check
			standIn, err := c.lendReceiver(provider)
			if err != nil {
				return err
			}
			defer standIn.stop()
			if provider.Home.HasExistingDaemon() {
				defer time.AfterFunc(receiveAfter, func() {
					if provider.NeedsReplies(standIn.label) {
						provider.Receive(ctx, standIn.label)
					}
				}).Stop()
			}
			stdio := &mcp.IOTransport{Reader: os.Stdin, Writer: leftOpen{c.cmd.OutOrStdout()}}
			if err := provider.Server(version(), c.toolLog()).Run(ctx, stdio); ctx.Err() == nil {
				return err
			}
			return nil
		}),
	}
	settings.AddFlags(cmd.Flags(), selectionSpecs...)
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	cmd.Flags().Bool("ask-owner-only", false, "refuse an ask tool's recipient, for a host that runs those tools unasked; always on after an install")
	cmd.Flags().Bool("stdio", true, "accepted; there is no other transport")
	return cmd
}

// leftOpen is a writer that its user must not close.
type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

// toolLog is where a tool's internal errors go. Stdout belongs to the protocol.
func (c *call) toolLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(c.cmd.ErrOrStderr(), &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if err, ok := a.Value.Any().(error); ok {
				return slog.String(a.Key, text.RedactPhones(err.Error()))
			}
			return a
		},
	}))
}
