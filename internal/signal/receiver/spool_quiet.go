package receiver

// This file keeps a subscription from overlapping the last one. Package daemon says why that does harm.

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// defaultQuietWait is how long a daemon may take over the message in hand, which includes downloading its files.
	defaultQuietWait = 5 * time.Minute
	// quietGrace is how much of that a stop waits for, since stopping the daemon sooner loses the message.
	quietGrace = time.Minute
	// A wait is logged once it has lasted this long.
	quietLoggedAfter = time.Second
	// identifyTries is how many connections are opened to find one that the log tells from other clients'.
	identifyTries = 10
)

var errNeverQuiet = errors.New("signal-cli does not finish with its last subscriber")

// awaitQuiet returns once the daemon has stopped receiving for its last subscriber, or has ended, or a stop can wait no longer.
func (s *spoolReceiver) awaitQuiet(ctx context.Context) error {
	ctx, cancel := withGracePeriod(ctx, quietGrace)
	defer cancel()
	began := time.Now()
	logged := false
	for !s.daemon.Quiet() {
		waited := time.Since(began)
		if waited > cmp.Or(s.options.QuietWait, defaultQuietWait) {
			return errNeverQuiet
		}
		if waited > quietLoggedAfter && !logged {
			s.logf("waiting for signal-cli to finish the message in hand")
			logged = true
		}
		if !s.daemon.Alive() {
			return errDaemonEnded
		}
		if !loop.Sleep(ctx, max(dialEvery, min(waited/10, time.Second))) {
			return nil
		}
	}
	if s.daemon.KnowsSubscriber() {
		s.mayHoldMessage = false // The log has confirmed the end of the subscription.
	}
	return s.daemon.ForgetSubscriber()
}

// listen opens a connection to subscribe on, and notes its number for whoever subscribes next.
func (s *spoolReceiver) listen(ctx context.Context) (*signalcli.Stream, error) {
	for try := 1; ; try++ {
		log := s.daemon.TailLog()
		stream, err := s.client.Listen(ctx, nil) // It needs no handler, since messages are read from the spool.
		if err != nil {
			return nil, err
		}
		// Once the daemon has answered on the connection, it has logged it.
		if err := s.ping(ctx, stream); err != nil {
			stream.Close()
			return nil, err
		}
		accepted := log.Accepted()
		if len(accepted) > 1 && try < identifyTries {
			stream.Close()
			continue
		}
		if len(accepted) == 1 {
			// This fails on a full disk, which must not keep the receiver from reporting that.
			_ = s.daemon.NoteSubscriber(accepted[0])
		}
		return stream, nil
	}
}
