package receiver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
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
		err := s.rejoinDaemon(ctx)
		if err == nil {
			return nil
		}
		// The log of a daemon that has been receiving may say "not registered" of somebody
		// else's account, so only the log of a fresh start is searched for an unlinking.
		if err := s.stopDaemon(ctx, s.gapForLostDaemon(err)); err != nil {
			return err
		}
	}
	if err := s.startDaemon(ctx); err != nil {
		return err
	}
	if err := s.dialDaemon(ctx); err != nil {
		return s.explainFailedStart(ctx, err)
	}
	if s.stream == nil {
		return nil
	}
	// A daemon opens its socket only after it has checked the account with Signal's server.
	return s.mirror.NoteReach(context.WithoutCancel(ctx), signalcli.Reached)
}

// rejoinDaemon is [spoolReceiver.dialDaemon] for a daemon that has had a subscriber.
func (s *spoolReceiver) rejoinDaemon(ctx context.Context) error {
	if err := s.awaitQuiet(ctx); err != nil {
		return err
	}
	return s.dialDaemon(ctx)
}

// explainFailedStart says why a daemon that was just started gave no stream.
func (s *spoolReceiver) explainFailedStart(ctx context.Context, err error) error {
	if errors.Is(err, errDaemonEnded) && s.daemon.LogSaysUnlinked() {
		return errUnlinked
	}
	known := s.daemon.StartFailure()
	if known == nil {
		return fmt.Errorf("%w, and last said %q. Run `wigwag doctor`, and read its log in %s", err, s.daemon.LastLogLine(), daemon.LogPath(s.label))
	}
	if errors.Is(known, signalcli.ErrNoNetwork) {
		_ = s.mirror.NoteReach(context.WithoutCancel(ctx), signalcli.Unreachable) // The last report fails too, if this does.
	}
	return known
}

// gapForLostDaemon is the gap for a daemon that could not be joined again.
// It is noGap if the device was unlinked, since signal-cli then exits by itself.
func (s *spoolReceiver) gapForLostDaemon(cause error) string {
	if errors.Is(cause, errNeverQuiet) || errors.Is(cause, context.DeadlineExceeded) {
		return gapDaemonHung
	}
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
	started, err := daemon.Start(s.label, s.address)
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
		stream, err := s.listen(ctx)
		if err == nil {
			s.stream = stream
			return nil
		}
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return err // It takes connections, but does not answer.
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
