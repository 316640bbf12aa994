package receiver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// shortCallTimeout bounds the calls whose answer the receiver can do without.
const shortCallTimeout = 5 * time.Second

// streamReceiver receives from an existing daemon, which somebody else runs.
// Messages come straight off the connection, so any time without one is recorded as a gap.
type streamReceiver struct {
	*receiver
	daemon label.Daemon
	// client makes every call but those of the stream itself.
	client *signalcli.Client
	// singleAccount is set if the daemon was started for one account, and so ignores which one a call names.
	singleAccount bool
}

// receiveFromStream reconnects after each retryable failure, until ctx ends.
func (r *receiver) receiveFromStream(ctx context.Context, existing label.Daemon) error {
	client := signalcli.OverHTTP(existing.RPCURL, existing.Number).Observed(r.mirror.NoteCall)
	s := &streamReceiver{receiver: r, daemon: existing, client: client}
	stopSettling := startBackground(ctx, r.keepSettling(s.client, existing.Number))
	defer stopSettling()
	stopProbing := startBackground(ctx, func(ctx context.Context) { r.keepProbing(ctx, client, existing.Number) })
	defer stopProbing()

	var backoff reconnectBackoff
	for {
		uptime, err := s.serve(ctx)
		mayComeFromStop := isRetryable(err) || errors.Is(err, context.Canceled)
		if ctx.Err() != nil && mayComeFromStop {
			return nil
		}
		if !isRetryable(err) {
			return err
		}
		if err := s.reportStreamDown(ctx, err); err != nil {
			return err
		}
		if !loop.Sleep(ctx, backoff.next(uptime)) {
			return nil
		}
	}
}

func (s *streamReceiver) reportStreamDown(ctx context.Context, cause error) error {
	if errors.Is(cause, signalcli.ErrRestAPI) {
		return s.reportDown(ctx, signalcli.ErrRestAPI.Error(), signalcli.RestAPINextStep)
	}
	return s.reportDown(ctx, fmt.Sprintf("%v; reconnecting", cause), "")
}

// serve receives on one stream until the stream fails or ctx ends, and says how long it was up.
func (s *streamReceiver) serve(ctx context.Context) (uptime time.Duration, err error) {
	if err := s.claimMirror(ctx); err != nil {
		return 0, err
	}
	queue := s.startQueue(ctx)
	stream, err := s.openStream(ctx, queue.add)
	if err != nil {
		if queueErr := queue.finish(); queueErr != nil {
			return 0, queueErr
		}
		return 0, err
	}

	openedAt := time.Now()
	workedAt := openedAt
	err = s.reportUp(ctx, stream.description)
	if err == nil {
		workedAt, err = s.watch(ctx, stream.Stream, queue)
	}
	stream.end()
	// The queue's failure counts first, since reconnecting does not mend it.
	if queueErr := queue.finish(); queueErr != nil {
		err = queueErr
	}

	gapReason := gapNoReceiver
	if err != nil {
		gapReason = gapStreamDown
	}
	s.openGap(workedAt.UnixMilli(), gapReason)
	return time.Since(openedAt), err
}

// activeStream is a stream on which messages are arriving.
type activeStream struct {
	*signalcli.Stream
	// description follows "receiving" in the log.
	description string
	// end unsubscribes, if that is needed, and closes the stream.
	end func()
}

// openStream prefers TCP, and falls back on the HTTP event stream.
func (s *streamReceiver) openStream(ctx context.Context, handle signalcli.Handler) (activeStream, error) {
	account := s.daemon.Number
	if s.singleAccount {
		// A stream with no account drops nothing, so the queue notices if the daemon serves another number.
		account = ""
	}
	overTCP, tcpErr := subscribeOverTCP(ctx, signalcli.OverTCP(s.daemon.TCPAddress, account), handle)
	if tcpErr == nil {
		return overTCP, nil
	}
	events, httpErr := signalcli.OverHTTP(s.daemon.RPCURL, account).Listen(ctx, handle)
	if httpErr != nil {
		err := fmt.Errorf("no stream over TCP (%w) or HTTP (%w). Check that the daemon runs, and SIGNAL_RPC_URL", tcpErr, httpErr)
		return activeStream{}, retryableError{err}
	}
	return activeStream{Stream: events, description: "from the existing daemon's HTTP event stream", end: events.Close}, nil
}

// subscribeOverTCP always subscribes, since a daemon does not tell whether its receive mode needs that.
func subscribeOverTCP(ctx context.Context, client *signalcli.Client, handle signalcli.Handler) (activeStream, error) {
	stream, err := client.Listen(ctx, handle)
	if err != nil {
		return activeStream{}, err
	}
	id, err := stream.Subscribe(ctx)
	if err != nil {
		stream.Close()
		return activeStream{}, err
	}
	end := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shortCallTimeout)
		defer cancel()
		_ = stream.Unsubscribe(ctx, id) // A gap is recorded either way.
		stream.Close()
	}
	return activeStream{Stream: stream, description: "from the existing daemon over TCP", end: end}, nil
}

// watch waits until the stream or the queue fails, or ctx ends. It says when the stream was last known to work.
func (s *streamReceiver) watch(ctx context.Context, stream *signalcli.Stream, queue *ingestQueue) (workedAt time.Time, err error) {
	stopRefreshing := startBackground(ctx, func(ctx context.Context) {
		s.checkVersion(ctx, s.client)
		if s.options.StoreChats || s.options.StoreContacts {
			s.keepRefreshed(ctx, s.client)
		}
	})
	defer stopRefreshing()
	ping := time.NewTicker(defaultPingEvery)
	defer ping.Stop()

	for {
		workedAt = time.Now()
		select {
		case <-ctx.Done():
			return time.Now(), nil
		case <-queue.failed:
			return workedAt, queue.err
		case <-stream.Done():
			return workedAt, retryableError{stream.Err()}
		case <-ping.C:
			if err := stream.Ping(ctx); err != nil {
				return workedAt, retryableError{err}
			}
			if s.probeAccounts(ctx).lacksOurs {
				return workedAt, errNoSuchAccount
			}
		}
	}
}
