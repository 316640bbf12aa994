package ask

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	noticeRetry = 30 * time.Second
	// rateLimitedRetry is longer, since trying again and again prolongs a rate limit.
	rateLimitedRetry = 10 * time.Minute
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
		if err := service.dispatchNotice(ctx, notice, connection); err != nil {
			s.noNoticesBefore = s.options.now() + retryDelay(err).Milliseconds()
			return err
		}
	}
	return nil
}

func retryDelay(err error) time.Duration {
	if fault.Is(err, fault.RateLimited) {
		return rateLimitedRetry
	}
	return noticeRetry
}

// dispatchNotice sends a notice unless it is stale, and removes it from the queue unless it returns an error.
func (s *Service) dispatchNotice(ctx context.Context, notice store.QueuedNotice, connection Connection) error {
	if s.options.now() < notice.QueuedAt+noticeLifetime.Milliseconds() {
		err := s.sendNotice(ctx, notice)
		if isWorthRetrying(err) || connection.isDownAfter(ctx, err) {
			return err
		}
	}
	return s.update(context.WithoutCancel(ctx), func(tx store.Tx) error { return tx.DeleteNotice(notice.ID) })
}

// isWorthRetrying is false for a notice that left, one that may well have, and one that signal-cli will never take.
func isWorthRetrying(err error) bool {
	if err == nil || fault.Is(err, fault.Uncertain) {
		return false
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
