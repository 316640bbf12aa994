package account

import (
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Connect returns a client of a label's daemon. It is for the owner's own commands, to which no chat filter applies.
func Connect(l label.Label) (*signalcli.Client, error) {
	link, err := l.Link()
	if err != nil {
		return nil, err
	}
	return clientFor(l, link)
}

func (a *Account) client() (*signalcli.Client, error) { return clientFor(a.Label, a.link) }

// clientFor fails for a label that can have no daemon. It does not check that the daemon runs.
func clientFor(l label.Label, link label.Link) (*signalcli.Client, error) {
	if existing, ok := l.ExistingDaemon(); ok {
		return signalcli.OverHTTP(existing.RPCURL, existing.Number), nil
	}
	if link.State != label.Linked {
		return nil, fault.New(fault.Upstream, "The account %s is %s, so nothing was sent. The user can link it with `wigwag link --account %[1]s`.",
			l.Name, link.State)
	}
	socket, err := l.Socket()
	if err != nil {
		return nil, err
	}
	return signalcli.OverSocket(socket, ""), nil
}
