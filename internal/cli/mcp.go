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
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// receiverStartDelay leaves the processor to a host's first requests.
// A tool that needs replies sooner starts the receiver itself.
const receiverStartDelay = 200 * time.Millisecond

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Give an agent the Signal tools, over MCP on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE:  run(serveMCP),
	}
	settings.AddFlags(cmd.Flags(), selectionSpecs...)
	settings.AddFlags(cmd.Flags(), toolSpecs...)
	cmd.Flags().Bool("ask-owner-only", false, "refuse an ask tool's recipient, for a host that runs those tools unasked; always on after an install")
	cmd.Flags().Bool("stdio", true, "accepted; there is no other transport")
	return cmd
}

// serveMCP serves until the host closes standard input, or a signal arrives.
func serveMCP(ctx context.Context, c *call) error {
	provider, err := c.toolProvider()
	if err != nil {
		return err
	}
	provider.AskOwnerOnly = c.boolFlag("ask-owner-only")
	provider.GuardAsk = newAskGuard(provider).check
	provider.Keeper = new(mirror.Keeper)
	defer provider.Keeper.Close()

	fallback, err := c.attachFallbackReceiver(provider)
	if err != nil {
		return err
	}
	defer fallback.stop()
	if provider.Home.HasExistingDaemon() {
		// The owner may write before any tool is called, and that daemon would not keep the message.
		timer := time.AfterFunc(receiverStartDelay, func() {
			if provider.NeedsReplies(fallback.label) {
				provider.Receive(ctx, fallback.label)
			}
		})
		defer timer.Stop()
	}

	stdio := &mcp.IOTransport{Reader: os.Stdin, Writer: nopWriteCloser{c.cmd.OutOrStdout()}}
	err = provider.Server(version(), c.toolLog()).Run(ctx, stdio)
	if ctx.Err() != nil {
		return nil // A signal is a normal way to end the server.
	}
	return err
}

// nopWriteCloser keeps the transport from closing standard output.
type nopWriteCloser struct{ io.Writer }

func (nopWriteCloser) Close() error { return nil }

// toolLog writes a tool's internal errors to standard error, since standard
// output belongs to the protocol. It takes phone numbers out of them.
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
