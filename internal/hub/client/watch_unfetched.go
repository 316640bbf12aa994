package client

// A host that may not use the hub's tools still ends with success. So after each run,
// the watcher asks the hub whether the messages were fetched, and tells the owner if not.

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// reportAttempts outlast a restart of the hub, and are few because no command runs meanwhile.
const reportAttempts = 6

const unfetchedAdvice = "Look at the output of `wigwag watch`. Check that the command starts, that its host is signed in and " +
	"trusts the folder, and that it may use this agent's hub tools without asking. `wigwag install HOST --hub URL` sets those up."

// reportUnfetched tells the owner of the messages among due that a run has left unfetched. failure is how the run ended.
func (w *watcher) reportUnfetched(ctx context.Context, due map[string]bool, failure error) {
	for attempt := range reportAttempts {
		err := w.tellOwner(ctx, due, failure)
		if err == nil || ctx.Err() != nil {
			return
		}
		_, refused := fault.As(err)
		if refused || attempt == reportAttempts-1 {
			w.log.Warn("cannot tell the owner whether the command fetched its messages", "error", err)
			return
		}
		loop.Sleep(ctx, reconnectBackoff.Wait(attempt))
	}
}

// tellOwner posts one notice in each chat. It is safe to repeat.
func (w *watcher) tellOwner(ctx context.Context, due map[string]bool, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	unfetched, err := w.newestUnfetched(ctx, due)
	if err != nil {
		return err
	}
	status, next := "exit status 0", "It runs again for the next message."
	if failure != nil {
		status, next = failure.Error(), "It is tried again, ever more slowly."
	}
	for _, chatID := range slices.Sorted(maps.Keys(unfetched)) {
		messageID := unfetched[chatID]
		w.log.Warn("the command ended without fetching a message", "status", status, "message", messageID, "advice", unfetchedAdvice)
		notice := work.Post{
			// The hub posts once for each key, so neither a rerun nor a new watcher repeats the notice.
			Key:        "unfetched " + messageID,
			ChatID:     chatID,
			ReplyingTo: messageID,
			Text:       fmt.Sprintf("This message is unread: my command ended (%s) without fetching it. %s\n\n%s", status, next, unfetchedAdvice),
			Aside:      true, // It must wake no other agent.
		}
		if err := w.client.ForRunner().Call(ctx, work.ToolPost, notice, nil); err != nil {
			return err
		}
	}
	return nil
}

// newestUnfetched returns, by chat, the id of the newest message among due that the agent was never shown.
func (w *watcher) newestUnfetched(ctx context.Context, due map[string]bool) (map[string]string, error) {
	newest := map[string]string{}
	for cursor, more := "", true; more; {
		arrivals, err := w.client.peek(ctx, cursor, 0)
		if err != nil {
			return nil, err
		}
		for _, message := range arrivals.Messages {
			if due[message.ID] && isUnfetched(message, arrivals) {
				newest[message.ChatID] = message.ID
			}
		}
		cursor, more = arrivals.Cursor, arrivals.More
	}
	return newest, nil
}

func isUnfetched(message hub.Message, arrivals hub.Arrivals) bool {
	return message.ExpectsYourReply && slices.Contains(arrivals.Unshown, message.ID)
}
