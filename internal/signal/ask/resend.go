package ask

// This file is the receiver's part in getting a request or a notification to the phone: it sends what is queued until a copy is confirmed.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// maxCopies is the most tries that the receiver makes of one message, apart from those that an outage explains.
	maxCopies = 10
	// resendGap keeps what waited out an outage from running into Signal's rate limit.
	resendGap = time.Second
)

// resendPace is when the queue may next be tried, whatever is in it.
type resendPace struct {
	notBefore int64
	// failedAt is when a try last showed an outage. It is 0 outside of one.
	failedAt int64
	// During an outage the next try waits for a probe to succeed, but no later than sendAnywayAt.
	nextProbeAt, sendAnywayAt int64
	probes, sends             int
}

func (p *resendPace) noteOutage(now int64) {
	p.failedAt = now
	p.nextProbeAt = now + loop.QuickRetries.Wait(p.probes).Milliseconds()
	p.sendAnywayAt = now + loop.NetworkWaits.Wait(p.sends).Milliseconds()
	p.sends++
}

// resendDue sends the oldest queued message that is due, if Signal may take it.
func (s *Settler) resendDue(ctx context.Context, m *mirror.Mirror, connection Connection, status mirror.Status, current *round) error {
	queued, err := store.Read(ctx, m).NextResend(current.now)
	if err != nil {
		return err
	}
	if queued.Post == 0 {
		s.resends = resendPace{notBefore: s.resends.notBefore}
		return nil
	}
	if !current.reached(max(queued.Due, s.resends.notBefore)) {
		return nil
	}
	if !s.mayBeOnline(ctx, connection, status, current) {
		return nil
	}
	err = s.resend(ctx, New(m, connection.Sender, s.options), queued, connection)
	current.wakeAt(s.options.now() + resendGap.Milliseconds())
	return err
}

// mayBeOnline is false while an outage is thought to last. It probes if one is due.
func (s *Settler) mayBeOnline(ctx context.Context, connection Connection, status mirror.Status, current *round) bool {
	pace := &s.resends
	switch {
	case pace.failedAt == 0, status.ReachedAt > pace.failedAt, current.reached(pace.sendAnywayAt):
		return true
	case !current.reached(pace.nextProbeAt):
		return false
	case !connection.isDown(ctx):
		return true
	}
	pace.probes++
	pace.nextProbeAt = s.options.now() + loop.QuickRetries.Wait(pace.probes).Milliseconds()
	current.wakeAt(pace.nextProbeAt)
	return false
}

// resend makes one try. If that fails, it stores when the next is due.
func (s *Settler) resend(ctx context.Context, service *Service, queued store.QueuedResend, connection Connection) error {
	to, err := service.person(service.committed(ctx), queued.Chat)
	if err != nil {
		return err
	}
	// It names no caller, so that an asker which has ended does not seem to be at work still.
	first := post{to: to, text: queued.Text, session: queued.Session, request: queued.Request, caller: Caller{atDesk: queued.AtDesk}, resendID: queued.Post}
	_, err = service.insertAndSend(ctx, first.repeated())
	if err == nil {
		s.resends = resendPace{notBefore: s.options.now() + resendGap.Milliseconds()}
		return nil
	}
	failure, isFault := fault.As(err)
	if !isFault {
		return err
	}

	next := s.planNextTry(ctx, queued.Resend, failure, connection)
	return service.update(context.WithoutCancel(ctx), func(tx store.Tx) error {
		if next.Copies >= maxCopies {
			return tx.EraseResend(next.Post)
		}
		return tx.UpdateResend(next)
	})
}

// planNextTry returns a resend as it stands after a failure, and slows the whole queue if the failure is not its own.
func (s *Settler) planNextTry(ctx context.Context, resend store.Resend, failure *fault.Error, connection Connection) store.Resend {
	resend.Cause = causeOf(failure)
	mayBeOutage := failure.Code == fault.Uncertain || failure.Code == fault.Upstream
	if mayBeOutage && connection.isDown(ctx) {
		s.resends.noteOutage(s.options.now())
		if failure.Code == fault.Uncertain && !errors.Is(failure, errOffline) {
			resend.Copies++ // signal-cli gave no answer, so it may have sent this one whatever a probe says.
		}
		return resend
	}

	now := s.options.now()
	resend.Copies++
	resend.Due = now + pauseAfter(failure, resend.Copies).Milliseconds()
	s.resends = resendPace{notBefore: now + pauseAfter(failure, 0).Milliseconds()}
	return resend
}

// pauseAfter is the time until the next try of a message, after one that no outage explains.
func pauseAfter(failure *fault.Error, earlierCopies int) time.Duration {
	short := resendGap
	if failure.Code == fault.RateLimited {
		// Signal can name a whole day, but a solved captcha ends that early.
		short = min(loop.RateLimitPause(failure.RetryAfter()), loop.SlowRetries.Longest)
	}
	return loop.PauseAfterCopy(short, earlierCopies)
}

// isDown reports whether a probe shows that Signal cannot be reached.
func (c Connection) isDown(ctx context.Context) bool { return c.Online != nil && !c.Online(ctx) }
