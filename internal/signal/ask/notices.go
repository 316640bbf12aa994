package ask

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	noticeRetry = 30 * time.Second
	// maxNoticeCopies is the most tries of one notice that may each have arrived.
	maxNoticeCopies = 3
	// noticeLifetime is how long a notice or a notification that could not be sent is still worth sending.
	noticeLifetime = 24 * time.Hour
)

// SendNotices sends the queued notices, which tell the owner what became of their replies, in order.
// It stops at one that has to be tried again, and leaves that to a later [Settler.RunDue].
// Only the goroutine that calls RunDue may call it.
func (s *Settler) SendNotices(ctx context.Context, m *mirror.Mirror, sender Sender) error {
	return s.sendNotices(ctx, m, Connection{Sender: sender})
}

func (s *Settler) sendNotices(ctx context.Context, m *mirror.Mirror, connection Connection) error {
	service := New(m, connection.Sender, s.options)
	for ctx.Err() == nil {
		notice, err := store.Read(ctx, m).NextNotice()
		if err != nil {
			return err
		}
		if notice.ID == 0 {
			return nil
		}
		err = s.dispatchNotice(ctx, service, notice, connection)
		if err == nil {
			continue
		}
		s.noNoticesBefore = s.options.now() + retryDelay(err).Milliseconds()
		if errors.Is(err, errOffline) {
			return nil // An outage is reported once, and not for each try.
		}
		return err
	}
	return nil
}

func retryDelay(err error) time.Duration {
	if fault.Is(err, fault.RateLimited) {
		return loop.SlowRetries.First
	}
	return noticeRetry
}

// dispatchNotice sends a notice unless it is stale, and removes it from the queue unless it returns an error.
func (s *Settler) dispatchNotice(ctx context.Context, service *Service, notice store.QueuedNotice, connection Connection) error {
	if s.options.now() < notice.QueuedAt+noticeLifetime.Milliseconds() {
		if err := service.sendNotice(ctx, notice); s.isWorthRetrying(ctx, err, connection) {
			return err
		}
	}
	s.noticeCopies = 0
	return service.update(context.WithoutCancel(ctx), func(tx store.Tx) error { return tx.DeleteNotice(notice.ID) })
}

// isWorthRetrying is false for a notice that left, one that may well have, and one that signal-cli will never take.
func (s *Settler) isWorthRetrying(ctx context.Context, err error, connection Connection) bool {
	switch {
	case errors.Is(err, errOffline):
		return connection.isDown(ctx)
	case err == nil, fault.Is(err, fault.Uncertain):
		return false
	case fault.MayHaveArrived(err): // It met a rate limit, which more often means that it did not.
		s.noticeCopies++
		return s.noticeCopies < maxNoticeCopies
	}
	return !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.InvalidArgument)
}

func (s *Service) sendNotice(ctx context.Context, notice store.QueuedNotice) error {
	to, err := s.person(s.committed(ctx), notice.Chat)
	if err != nil {
		return err
	}
	if notice.Emoji == "" {
		_, err := s.insertAndSend(ctx, post{to: to, text: notice.Text})
		return err
	}
	sending, cancel := sendContext(ctx, sendTimeout)
	defer cancel()
	reaction := signalcli.React{Emoji: notice.Emoji, TargetAuthor: to.Chat, TargetTimestamp: notice.Target}
	sent, err := s.sender.SendReaction(sending, s.sendAddress(to), reaction)
	return s.sendFailure(to, sent, err)
}
