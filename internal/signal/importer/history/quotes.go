package history

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// writeLateQuotes gives their text to the quotes of replies that stand before what they quote.
// It reads the export again, and only if there are any, so that no quote waits in memory or is lost in a kill.
func (w *writer) writeLateQuotes(ctx context.Context) error {
	awaiting, err := w.mirror.RepliesAwaitingQuote(ctx)
	if err != nil {
		return err
	}
	if len(awaiting) == 0 {
		return nil
	}
	var replies []mirror.Event
	commit := func() error {
		if err := w.yield(ctx); err != nil {
			return err
		}
		err := w.mirror.ImportQuotes(ctx, replies)
		w.noteCommit(false)
		replies = nil
		return err
	}
	err = w.export.EachReply(ctx, w.directory, w.account.UUID, func(reply mirror.Event) error {
		if !awaiting[reply.Sent] {
			return nil
		}
		replies = append(replies, reply)
		if len(replies) < quotesPerCommit {
			return nil
		}
		return commit()
	})
	if err != nil {
		return err
	}
	return commit()
}
