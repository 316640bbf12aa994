package cli

import (
	"context"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

const (
	// receivePatience bounds the wait for a stream. A call then goes ahead without one.
	receivePatience = 10 * time.Second
	receiveRecheck  = 20 * time.Millisecond
)

// standIn receives from an existing daemon for as long as this process lives, whenever no other does.
type standIn struct {
	label label.Label
	// run is nil where there is no existing daemon.
	run func(context.Context) error

	mu      sync.Mutex
	stopped bool
	current *turn
}

// turn is one run of the receiver. err is set once done is closed.
type turn struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

func (c *call) standIn() (*standIn, error) {
	home, err := c.signalHome()
	if err != nil {
		return &standIn{}, err
	}
	if !home.HasExistingDaemon() {
		return &standIn{}, nil
	}
	s := &standIn{}
	if s.label, err = home.Find(label.DaemonName); err != nil {
		return nil, err
	}
	options, err := c.receiverOptions(s.label)
	if err != nil {
		return nil, err
	}
	options.WaitForLock, options.Log = true, nil // stderr is another command's
	receive, err := c.receiverFor(s.label)
	s.run = func(ctx context.Context) error {
		options := options
		// A service may have settings that this process lacks, so what they could keep is left for it to remove.
		if services, err := autostart.Find(s.label); err == nil && services.Installed() {
			options.Retention, options.KeepExpired, options.Asks.KeepExpired = 0, true, true
		}
		return receiver.RunAsFallback(ctx, s.label, func(ctx context.Context) error { return receive(ctx, options) })
	}
	return s, err
}

// start returns the turn under way, and begins one if the last has failed. It is nil where none can run.
func (s *standIn) start(ctx context.Context) (*turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == nil || s.stopped {
		return nil, nil //nolint:nilnil // Having nothing to start is no failure.
	}
	if s.current != nil {
		select {
		case <-s.current.done:
		default:
			return s.current, nil
		}
	}
	// The mirror is made first, so that no look at the status meets half of it.
	a, err := account.OpenForAsking(ctx, s.label, account.Options{})
	if err != nil {
		return nil, err
	}
	_ = a.Close()
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	t := &turn{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer func() {
			if recover() != nil { // a hook's exit code is a verdict, so no panic may choose it
				t.err = fault.Hidden
			}
		}()
		t.err = s.run(ctx)
	}()
	s.current = t
	return t, nil
}

// receive returns once some process has l's stream, or is known to be without one.
// That daemon keeps nothing for later, so a quick reply would be lost without the wait.
func (s *standIn) receive(ctx context.Context, l label.Label) error {
	if l.Has(label.MessageBacklog) {
		return nil
	}
	t, err := s.start(ctx)
	if t == nil {
		return err
	}
	for patience := time.After(receivePatience); ; {
		status, err := receiver.Inspect(ctx, l)
		if err != nil || status.Service == receiver.Running {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-patience:
			return nil
		case <-t.done:
			return fault.New(fault.Upstream, "Replies cannot be received: %v. The user can run `wigwag doctor`.", t.err)
		case <-time.After(receiveRecheck):
		}
	}
}

func (s *standIn) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped = true; s.current != nil {
		s.current.cancel()
		<-s.current.done
	}
}
