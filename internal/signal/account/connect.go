package account

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Connect returns a client of a label's daemon. It is for the owner's own commands, to which no chat filter applies.
func Connect(l label.Label) (*signalcli.Client, error) {
	link, err := l.Link()
	if err != nil {
		return nil, err
	}
	client, err := clientFor(l, link)
	if err != nil {
		return nil, err
	}
	return client.Observed(func(ctx context.Context, seen signalcli.Observation) error { return noteCall(ctx, l, seen) }), nil
}

// noteCall stores what a call has shown in a label's mirror. It fails if there is none.
func noteCall(ctx context.Context, l label.Label, seen signalcli.Observation) error {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if err != nil {
		return err
	}
	defer m.Close()
	return m.NoteCall(ctx, seen)
}

// client notes in the mirror whether its calls reach Signal's server, so that every process learns of an outage.
func (a *Account) client() (*signalcli.Client, error) {
	client, err := clientFor(a.Label, a.link)
	if err != nil {
		return nil, err
	}
	return client.Observed(a.mirror.NoteCall), nil
}

// LastSuccess is when the account last reached Signal's server, by any process's call or with a received message.
// It is in Unix milliseconds, and 0 during an outage or if that cannot be read. It asks nobody.
func (a *Account) LastSuccess(ctx context.Context) int64 {
	status, err := a.mirror.Status(ctx)
	if err != nil {
		return 0
	}
	if status.UnreachableSince != 0 {
		return 0
	}
	return max(status.ReachedAt, status.LastReceivedAt)
}

// Probe has a label's daemon try Signal's server, and returns what that showed, if anything.
// It also notes that in the mirror, if there is one. It sends nothing to anybody.
func Probe(ctx context.Context, l label.Label) (found signalcli.Observation) {
	link, err := l.Link()
	if err != nil {
		return found
	}
	client, err := clientFor(l, link)
	if err != nil {
		return found
	}
	client.Observed(func(ctx context.Context, seen signalcli.Observation) error {
		found = seen
		return noteCall(ctx, l, seen)
	}).Online(ctx, link.Address)
	return found
}

// clientFor fails for a label that can have no daemon. It does not check that the daemon runs.
func clientFor(l label.Label, link label.Link) (*signalcli.Client, error) {
	if existing, ok := l.ExistingDaemon(); ok {
		return signalcli.OverHTTP(existing.RPCURL, existing.Number), nil
	}
	if link.State != label.Linked {
		return nil, fault.New(fault.Upstream, "The account %s is %s, so nothing was sent. %s can link it with `wigwag link --account %[1]s`.",
			l.Name, link.State, fault.TheUser)
	}
	socket, err := l.Socket()
	if err != nil {
		return nil, err
	}
	return signalcli.OverSocket(socket, ""), nil
}
