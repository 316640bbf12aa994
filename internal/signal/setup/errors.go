package setup

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// explain adds the next step to a failed call. refused is the one for a refusal by signal-cli.
func explain(l label.Label, err error, refused string) error {
	switch {
	case errors.Is(err, signalcli.ErrNotSent) && l.Has(label.DaemonControl):
		return fmt.Errorf("signal-cli is not running for account %s; start it with `wigwag service install --account %[1]s`, then try again", l.Name)
	case errors.Is(err, signalcli.ErrNotSent), errors.Is(err, signalcli.ErrNoReply):
		return fmt.Errorf("%w; run `wigwag doctor`, then try again", err)
	}
	return fmt.Errorf("%w\n%s", err, refused)
}
