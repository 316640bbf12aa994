package setup

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// withNextStep tells the user what to do about a failed call to signal-cli.
// ifRefused is the advice for a call that signal-cli received and refused.
func withNextStep(l label.Label, err error, ifRefused string) error {
	switch {
	case errors.Is(err, signalcli.ErrNotSent) && l.Has(label.DaemonControl):
		return fmt.Errorf("signal-cli is not running for account %s; start it with `wigwag service install --account %[1]s`, then try again", l.Name)
	case errors.Is(err, signalcli.ErrNotSent), errors.Is(err, signalcli.ErrNoReply):
		return fmt.Errorf("%w; run `wigwag doctor`, then try again", err)
	}
	return fmt.Errorf("%w\n%s", err, ifRefused)
}
