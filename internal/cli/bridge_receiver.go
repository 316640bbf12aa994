package cli

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

// A standIn receives for a linked device inside the process that runs the bridge, whenever no `wigwag sync` does.
type standIn struct {
	label   label.Label
	receive func(context.Context) error
	log     *slog.Logger

	started sync.Once
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// newStandIn reads the settings and starts nothing. Call stop on the result.
func (c *call) newStandIn(l label.Label, log *slog.Logger) (*standIn, error) {
	receive, err := c.embeddedReceiver(l)
	if err != nil {
		return nil, err
	}
	return &standIn{label: l, receive: receive, log: log, cancel: func() {}}, nil
}

// startReceiving says how receiving is going. Its first call starts the stand-in,
// so a replica that only stands by for the bridge leaves the account alone.
func (s *standIn) startReceiving(ctx context.Context) (receiver.Status, error) {
	s.started.Do(func() {
		startedAt := time.Now()
		var receiving context.Context
		receiving, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
		s.running.Go(func() {
			receiver.StandIn(receiving, s.label, s.receive, func(err error) {
				s.log.Warn("cannot receive from Signal, and will try again", "error", err)
			})
		})
		s.awaitStart(ctx, startedAt)
	})
	return receiver.Inspect(ctx, s.label)
}

// awaitStart gives signal-cli up to receiveTimeout to start, so that the bridge does not begin by reporting that it is down.
func (s *standIn) awaitStart(ctx context.Context, startedAt time.Time) {
	ctx, cancel := context.WithTimeout(ctx, receiveTimeout)
	defer cancel()
	for {
		status, err := receiver.Inspect(ctx, s.label)
		if err != nil {
			return
		}
		hasFailed := status.Service == receiver.Failed && status.StartedAt.After(startedAt)
		if status.Service == receiver.Running || status.Linked != label.Linked || hasFailed {
			return
		}
		if !loop.Sleep(ctx, receivePollInterval) {
			return
		}
	}
}

// stop ends the receiver and its signal-cli, and waits for that. Call it once the bridge has stopped.
func (s *standIn) stop() {
	s.cancel()
	s.running.Wait()
}
