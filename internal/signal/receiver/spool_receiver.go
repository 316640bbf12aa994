package receiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// idleCheckEvery is how often the free space and the daemon's log are checked while no message arrives.
	idleCheckEvery = time.Second
	// subscribeGrace is how long a stop waits for the reply to a subscribe call.
	subscribeGrace = 5 * time.Second
)

// spoolReceiver receives through a signal-cli daemon that wigwag runs itself.
//
// The daemon appends each message to a file, the spool, and every message is
// taken from there, so killing this process loses none. The connection to the
// daemon only switches receiving on and off, by subscribing and unsubscribing.
type spoolReceiver struct {
	*receiver
	address string
	client  *signalcli.Client
	daemon  *daemon.Daemon // nil while none runs

	connection connectionWatch

	spool *daemon.Spool
	// offset is how many bytes of the spool are in the mirror.
	offset    int64
	emptiedAt time.Time

	stream         *signalcli.Stream // nil while not connected
	subscriptionID int
	subscribed     bool
	// mayHoldMessage says that the last subscription ended without the daemon's
	// confirmation, so the daemon may have a message that is not in the spool yet.
	mayHoldMessage bool
}

// receiveFromSpool receives until ctx ends or a failure cannot be mended, and then stops the daemon.
func (r *receiver) receiveFromSpool(ctx context.Context, address string) error {
	socket, err := r.label.Socket()
	if err != nil {
		return err
	}
	s := &spoolReceiver{receiver: r, address: address, client: signalcli.OverSocket(socket, "").Observed(r.mirror.NoteCall)}
	if err := s.openSpool(ctx); err != nil {
		return err
	}
	defer s.spool.Close()
	if err := s.adoptDaemon(ctx); err != nil {
		return err
	}

	stopSettling := startBackground(ctx, r.keepSettling(s.client, address))
	stopProbing := startBackground(ctx, func(ctx context.Context) { r.keepProbing(ctx, s.client, address) })
	receiveErr := s.keepReceiving(ctx)
	stopProbing()
	stopSettling() // It sends the last notices, so the daemon must still run.
	shutDownErr := s.shutDown(ctx)
	if receiveErr != nil {
		return receiveErr
	}
	return shutDownErr
}

// keepReceiving reconnects after each retryable failure, until ctx ends.
func (s *spoolReceiver) keepReceiving(ctx context.Context) error {
	var backoff reconnectBackoff
	for {
		if err := s.connect(ctx); err != nil {
			return err
		}
		if s.stream == nil {
			return nil // ctx ended before the daemon answered.
		}
		connectedAt := time.Now()
		err := s.serve(ctx)
		if !isRetryable(err) {
			return err
		}
		if ctx.Err() != nil {
			return nil
		}
		if err := s.prepareToReconnect(ctx, err); err != nil {
			return err
		}
		if !loop.Sleep(ctx, backoff.next(time.Since(connectedAt))) {
			return nil
		}
	}
}

// prepareToReconnect reports a failed connection, closes it, and stores what reached the spool before it failed.
func (s *spoolReceiver) prepareToReconnect(ctx context.Context, failure error) error {
	if err := s.reportDown(ctx, fmt.Sprintf("%v; reconnecting", failure), ""); err != nil {
		return err
	}
	s.disconnect()
	if errors.Is(failure, context.DeadlineExceeded) {
		if err := s.stopDaemon(ctx, gapDaemonHung); err != nil {
			return err
		}
	}
	return s.ingestAll(ctx)
}

// serve receives on one connection, until the connection fails or ctx ends.
func (s *spoolReceiver) serve(ctx context.Context) error {
	stopRefreshing := startBackground(ctx, func(ctx context.Context) {
		s.checkVersion(ctx, s.client)
		s.keepRefreshed(ctx, s.client)
	})
	defer stopRefreshing()
	idleCheck := time.NewTicker(idleCheckEvery)
	defer idleCheck.Stop()
	ping := time.NewTicker(s.pingEvery())
	defer ping.Stop()
	s.connection = connectionWatch{log: s.daemon.TailLog()}
	s.status.DisconnectedSince = 0

	for ctx.Err() == nil {
		if err := s.subscribeWhileDiskHasRoom(ctx); err != nil {
			return err
		}
		if err := s.emptySpoolIfDue(ctx); err != nil {
			return err
		}
		// The disk is checked between any two batches, so that a flood cannot fill it unseen.
		ingested, err := s.ingestBatch(ctx)
		if err != nil {
			return err
		}
		if ingested {
			if err := s.reportConnected(ctx); err != nil {
				return err
			}
			continue
		}
		select {
		case <-ctx.Done():
		case <-s.spool.Grown():
		case <-s.stream.Done():
			return retryableError{s.stream.Err()}
		case <-idleCheck.C:
			if err := s.checkConnection(ctx); err != nil {
				return err
			}
			if err := s.daemon.TrimLog(); err != nil {
				return s.storageFailure(err)
			}
		case <-ping.C:
			if err := s.ping(ctx, s.stream); err != nil {
				return retryableError{err}
			}
		}
	}
	return nil
}

func (s *spoolReceiver) pingEvery() time.Duration {
	return cmp.Or(s.options.PingEvery, defaultPingEvery)
}

// ping fails with [context.DeadlineExceeded] if the daemon hangs.
func (s *spoolReceiver) ping(ctx context.Context, stream *signalcli.Stream) error {
	ctx, cancel := context.WithTimeout(ctx, s.pingEvery())
	defer cancel()
	return stream.Ping(ctx)
}

// subscribe makes the daemon fetch messages from Signal's server.
func (s *spoolReceiver) subscribe(ctx context.Context) error {
	// A stop waits for the reply, since unsubscribing takes the id in it.
	ctx, cancel := withGracePeriod(ctx, subscribeGrace)
	defer cancel()
	id, err := s.stream.Subscribe(ctx)
	if err != nil {
		return retryableError{err}
	}
	s.subscriptionID = id
	s.subscribed = true
	s.mayHoldMessage = false
	return nil
}

// unsubscribe returns once all that the daemon took from the server is in the spool.
func (s *spoolReceiver) unsubscribe(ctx context.Context) error {
	if !s.subscribed {
		return nil
	}
	s.subscribed = false
	if err := s.stream.Unsubscribe(context.WithoutCancel(ctx), s.subscriptionID); err != nil {
		s.mayHoldMessage = true
		return retryableError{err}
	}
	return nil
}

// disconnect closes the connection, which ends any subscription without a confirmation.
func (s *spoolReceiver) disconnect() {
	if s.stream != nil {
		s.stream.Close()
		s.stream = nil
	}
	if s.subscribed {
		s.subscribed = false
		s.mayHoldMessage = true
	}
}

// shutDown stops the daemon and stores the rest of the spool. It unsubscribes
// first, because a SIGTERM makes signal-cli lose the message that it is handling.
func (s *spoolReceiver) shutDown(ctx context.Context) error {
	gapReason := noGap
	diskIsFull := s.diskIsFull()
	if s.subscribed && diskIsFull {
		gapReason = gapDiskFull
	}
	_ = s.unsubscribe(ctx) // A failure sets mayHoldMessage.
	if s.mayHoldMessage {
		gapReason = gapStoppedWhileReceiving
	}
	s.disconnect()
	if err := s.stopDaemon(ctx, gapReason); err != nil {
		return err
	}
	return s.emptySpool(ctx)
}
