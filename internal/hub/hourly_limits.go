package hub

// An agent may post so many messages in an hour, and open as many requests. The two are counted
// apart, so that notices never crowd out a request. The counts are read from the store, so they
// hold across restarts and replicas.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// A limitReached is a refusal that the owner should hear of, since the agent can no longer tell them.
type limitReached struct {
	refusal *fault.Error
	kind    store.PostKind
	lasts   time.Duration
}

func (l limitReached) Error() string { return l.refusal.Error() }
func (l limitReached) Unwrap() error { return l.refusal }

// admitMessage refuses a message that is over the hourly limit.
func (a *Agent) admitMessage(ctx context.Context, tx *store.Tx, sentAt time.Time) error {
	renewedAt := func() (time.Time, error) { return a.limitsRenewedAt(ctx, tx.Reader) }
	lasts, isOver, err := a.overHourlyLimit(ctx, tx, store.PlainPosts, sentAt, renewedAt)
	if err != nil {
		return err
	}
	if !isOver {
		return nil
	}
	refusal := fault.TryLater(lasts, "You have posted %d messages in an hour, which is the limit, so this one was not posted.", a.hub.limits.MessagesPerHour)
	return limitReached{refusal, store.PlainPosts, lasts}
}

// admitRequest refuses a request that is over the hourly limit. An agent whose owner
// keeps answering it has not run away, so the count starts afresh whenever they do.
func (a *Agent) admitRequest(ctx context.Context, tx *store.Tx) error {
	renewedAt := func() (time.Time, error) { return a.ownerLastAddressed(ctx, tx.Reader) }
	lasts, isOver, err := a.overHourlyLimit(ctx, tx, store.Requests, a.hub.now(), renewedAt)
	if err != nil {
		return err
	}
	if !isOver {
		return nil
	}
	refusal := fault.TryLater(lasts, "You have opened %d requests in an hour with no word from your owner, which is the limit, so this one was not opened.", a.hub.limits.MessagesPerHour)
	return limitReached{refusal, store.Requests, lasts}
}

// overHourlyLimit reports whether one more post of a kind would be too many, and for how long that lasts.
// renewedAt says when the count last started afresh. It is asked only once the hour is full.
func (a *Agent) overHourlyLimit(ctx context.Context, tx *store.Tx, kind store.PostKind, now time.Time, renewedAt func() (time.Time, error)) (lasts time.Duration, isOver bool, err error) {
	limit := a.hub.limits.MessagesPerHour
	if limit == 0 {
		return 0, false, nil
	}
	hourAgo := now.Add(-time.Hour)
	sentAt, err := tx.NthLatestPost(ctx, a.ID(), kind, limit, hourAgo.UnixMilli(), now.Add(store.ClockSlack).UnixMilli())
	if err != nil {
		return 0, false, store.IgnoreNotFound(err) // The hour holds fewer posts than the limit.
	}
	renewed, err := renewedAt()
	if err != nil {
		return 0, false, err
	}
	oldest := store.TimeOf(sentAt)
	return oldest.Sub(hourAgo), oldest.After(renewed), nil
}

// tellOfLimit tells the owner if refusal is that of an hourly limit. It does so once an hour for each limit.
func (a *Agent) tellOfLimit(ctx context.Context, refusal error) {
	reached, isLimit := errors.AsType[limitReached](refusal)
	if !isLimit {
		return
	}
	// The refused write was rolled back, so this needs one of its own.
	err := a.hub.store.Update(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		told := &draft{Message: notice(a.describeLimit(reached))}
		told.setAside()
		told.repeatKey = repeatKey(Name, a.self.ChatID, "limit of "+string(reached.kind))
		last, err := tx.LastRepeat(ctx, told.repeatKey)
		if store.IgnoreNotFound(err) != nil {
			return err
		}
		if isWithin(store.TimeOf(last.SentAt), time.Hour, a.hub.now()) {
			return nil
		}
		chat, err := a.loadChat(ctx, tx.Reader, a.self.ChatID)
		if err != nil {
			return err
		}
		return a.hub.post(ctx, tx, chat, told)
	})
	if err != nil && ctx.Err() == nil {
		a.hub.log.Warn("could not tell the owner of a limit", "agent", a.ID(), "error", err)
	}
}

func (a *Agent) describeLimit(reached limitReached) string {
	limit := a.hub.limits.MessagesPerHour
	minutes := int(reached.lasts/time.Minute) + 1
	const raise = "The hub's --messages-per-hour sets that limit."
	if reached.kind == store.Requests {
		return fmt.Sprintf("This agent has opened %d requests in an hour with no word from you, so more are refused for up to %d min. Answer one to lift that. %s",
			limit, minutes, raise)
	}
	return fmt.Sprintf("This agent has posted %d messages in an hour, so more are refused for up to %d min. Its requests still reach you. %s", limit, minutes, raise)
}
