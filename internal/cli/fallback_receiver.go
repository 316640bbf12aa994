package cli

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const (
	// receiveTimeout bounds the wait for a receiver to connect. A call then goes ahead without one.
	receiveTimeout      = 10 * time.Second
	receivePollInterval = 20 * time.Millisecond
)

// A fallbackReceiver receives from an existing daemon inside a command other
// than `wigwag sync`, whenever no other process is receiving. Such a daemon
// keeps nothing for later, so a reply that arrives while nobody listens is lost.
//
// It does nothing where the settings name no existing daemon.
type fallbackReceiver struct {
	label label.Label
	// receive blocks until its context ends or it fails. It is nil without an existing daemon.
	receive func(context.Context) error

	mu      sync.Mutex
	stopped bool
	latest  *receiverRun
}

// A receiverRun is one background call of receive. err is set once done is closed.
type receiverRun struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// newFallbackReceiver reads the settings and starts nothing. Call stop on the result.
func (c *call) newFallbackReceiver() (*fallbackReceiver, error) {
	home, err := c.signalHome()
	if err != nil {
		return nil, err
	}
	if !home.HasExistingDaemon() {
		return &fallbackReceiver{}, nil
	}
	l, err := home.Find(label.DaemonName)
	if err != nil {
		return nil, err
	}
	runReceiver, err := c.embeddedReceiver(l)
	if err != nil {
		return nil, err
	}
	receive := func(ctx context.Context) error { return receiver.RunAsFallback(ctx, l, runReceiver) }
	return &fallbackReceiver{label: l, receive: receive}, nil
}

// embeddedReceiver returns the receiver of l for a command other than `wigwag sync`.
func (c *call) embeddedReceiver(l label.Label) (func(context.Context) error, error) {
	options, err := c.receiverOptions(l)
	if err != nil {
		return nil, err
	}
	options.WaitForLock = true
	options.Log = nil // Standard error belongs to the command that the user ran.
	runReceiver, err := c.receiverFor(l)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return runReceiver(ctx, leaveCleanupToService(l, options)) }, nil
}

// leaveCleanupToService turns off the removal of old and expired messages if
// the account has a service. That may have settings that keep them, which this process lacks.
func leaveCleanupToService(l label.Label, options receiver.Options) receiver.Options {
	services, err := autostart.Find(l)
	if err != nil {
		return options // This system has no services.
	}
	if services.Installed() {
		options.Retention = 0
		options.KeepExpired = true
		options.Asks.KeepExpired = true
	}
	return options
}

// start returns the run that is under way, and begins one if there is none or the last has failed.
func (f *fallbackReceiver) start(ctx context.Context) (*receiverRun, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.receive == nil || f.stopped {
		return nil, errNothingToStart
	}
	if f.latest != nil && !f.latest.ended() {
		return f.latest, nil
	}

	// Opening the account creates its mirror, so that a status check never finds one that is half made.
	opened, err := account.OpenForAsking(ctx, f.label, account.Options{})
	if err != nil {
		return nil, err
	}
	_ = opened.Close()

	// The run outlives the call that started it.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started := &receiverRun{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(started.done)
		defer func() {
			// A host reads a hook's exit code as a decision, so a panic must not end the process.
			if recover() != nil {
				started.err = fault.Hidden
			}
		}()
		started.err = f.receive(ctx)
	}()
	f.latest = started
	return started, nil
}

var errNothingToStart = errors.New("there is no existing daemon, or the command is ending")

func (r *receiverRun) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// awaitReceiving starts the receiver if l needs one, and returns once some
// process is receiving for l or receiveTimeout has passed. Call it before
// sending anything that expects a reply, or a quick reply could be lost.
func (f *fallbackReceiver) awaitReceiving(ctx context.Context, l label.Label) error {
	if l.Has(label.MessageBacklog) {
		return nil
	}
	started, err := f.start(ctx)
	if errors.Is(err, errNothingToStart) {
		return nil
	}
	if err != nil {
		return err
	}

	timeout := time.After(receiveTimeout)
	for {
		status, err := receiver.Inspect(ctx, l)
		if err != nil {
			return err
		}
		if status.Service == receiver.Running {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return nil
		case <-started.done:
			return fault.New(fault.Upstream, "Replies cannot be received: %v. %s can run `wigwag doctor`.", started.err, fault.TheUser)
		case <-time.After(receivePollInterval):
		}
	}
}

// stop ends the receiver for good, and waits for it.
func (f *fallbackReceiver) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = true
	if f.latest != nil {
		f.latest.cancel()
		<-f.latest.done
	}
}
