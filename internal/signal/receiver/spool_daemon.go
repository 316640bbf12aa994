package receiver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

const (
	// socketWait is how long a daemon may take to open its socket, and dialEvery is how often the socket is tried.
	socketWait = 180 * time.Second
	dialEvery  = 20 * time.Millisecond
)

// adoptDaemon takes over the daemon that outlived an earlier receiver.
// If there is none, and the last one was not stopped in order, it records a gap.
func (s *spoolReceiver) adoptDaemon(ctx context.Context) error {
	running, found, err := daemon.Find(s.label)
	if err != nil {
		return err
	}
	if !found {
		if daemon.Crashed(s.label) || s.previous.Receiving {
			s.openGapSinceLastActivity(ctx, gapDaemonDied)
			return s.report(ctx)
		}
		return nil
	}

	s.daemon = running
	s.mayHoldMessage = s.previous.Receiving
	if !running.Spooled {
		s.logf("replacing a signal-cli that has no spool (pid %d)", running.PID)
		return s.stopDaemon(ctx, gapDaemonHadNoSpool)
	}
	s.logf("adopted the running signal-cli (pid %d)", running.PID)
	return nil
}

// stopDaemon stops the daemon, if there is one. Unless gapReason is noGap, it records that this may have cost a message.
func (s *spoolReceiver) stopDaemon(ctx context.Context, gapReason string) error {
	if s.daemon == nil {
		return nil
	}
	s.status.Receiving = false
	if gapReason != noGap {
		s.openGapSinceLastActivity(ctx, gapReason)
	}
	// The gap is stored first, since stopping removes the pid file that tells the next receiver of a crash.
	// The daemon is stopped even if the gap cannot be stored.
	reportErr := s.report(ctx)
	if err := s.daemon.Stop(); err != nil {
		return err
	}
	s.daemon = nil
	s.mayHoldMessage = false
	return reportErr
}

// connect opens the stream, and starts a daemon if none answers. If ctx ends first, there is no stream and no error.
func (s *spoolReceiver) connect(ctx context.Context) error {
	if s.daemon != nil {
		if err := s.dialDaemon(ctx); err == nil {
			return nil
		}
		// The log of a daemon that has been receiving may say "not registered" of somebody
		// else's account, so only the log of a fresh start is searched for an unlinking.
		if err := s.stopDaemon(ctx, s.gapForDeadDaemon()); err != nil {
			return err
		}
	}
	if err := s.startDaemon(ctx); err != nil {
		return err
	}
	err := s.dialDaemon(ctx)
	if err == nil {
		return nil
	}
	if errors.Is(err, errDaemonEnded) && s.daemon.LogSaysUnlinked() {
		return errUnlinked
	}
	return fmt.Errorf("%w, and last said %q. Check the network and `wigwag doctor`; its log is %s",
		err, s.daemon.LastLogLine(), daemon.LogPath(s.label))
}

// gapForDeadDaemon is noGap if the device was unlinked, since signal-cli then exits by itself.
func (s *spoolReceiver) gapForDeadDaemon() string {
	link, _ := s.label.Link() // A link that cannot be read does not count as unlinked.
	if link.State == label.Unlinked {
		return noGap
	}
	return gapDaemonDied
}

// startDaemon stores what the last daemon left in the spool, and starts a new one.
func (s *spoolReceiver) startDaemon(ctx context.Context) error {
	if err := s.emptySpool(ctx); err != nil {
		return err
	}
	link, err := s.label.Link()
	if err != nil {
		return err
	}
	if link.State != label.Linked {
		return errUnlinked
	}
	if err := s.checkRoomToStart(); err != nil {
		return err
	}
	started, err := daemon.Start(s.label, s.number)
	if err != nil {
		return err
	}
	s.daemon = started
	s.logf("started signal-cli (pid %d)", started.PID)
	return nil
}

var errDaemonEnded = errors.New("signal-cli ended")

// dialDaemon opens the stream as soon as the daemon's socket accepts it. If ctx ends first, there is no stream and no error.
func (s *spoolReceiver) dialDaemon(ctx context.Context) error {
	deadline := time.Now().Add(socketWait)
	for s.daemon.Alive() {
		stream, err := s.client.Listen(ctx, nil) // It needs no handler, since messages are read from the spool.
		if err == nil {
			s.stream = stream
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("signal-cli did not open its socket within %.0f s", socketWait.Seconds())
		}
		if !loop.Sleep(ctx, dialEvery) {
			return nil
		}
	}
	return errDaemonEnded
}
