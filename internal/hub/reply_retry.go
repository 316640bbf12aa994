package hub

// An agent whose call timed out sends the same reply again. This file tells such
// a retry, which posts nothing, from a new reply that has the same words.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// RepeatWindow is how long after a post the same one can be a retry.
const RepeatWindow = 2 * time.Minute

// replyKey is equal for an agent's replies that have the same arguments.
func (a *Agent) replyKey(chatID string, message *draft) string {
	arguments := strings.TrimSpace(message.Text)
	if message.ReplyingTo != "" || len(message.expects) > 0 {
		askedIDs := slices.Compact(slices.Sorted(slices.Values(message.expects)))
		// No text holds a NUL, so none can pass for another with these arguments.
		arguments += "\x00" + message.ReplyingTo + " " + strings.Join(askedIDs, " ")
	}
	for _, digest := range message.fileDigests {
		arguments += "\x00file " + digest
	}
	return repeatKey(a.ID(), chatID, arguments)
}

// findRetried looks for the earlier post of which message is only a retry.
func (a *Agent) findRetried(ctx context.Context, tx *store.Tx, reply Reply, message *draft) (first store.Message, isRetry bool, err error) {
	first, err = tx.LastRepeat(ctx, message.repeatKey)
	if err != nil {
		return store.Message{}, false, store.IgnoreNotFound(err)
	}
	// The clock may have been set back, which puts the first post in the future.
	if store.TimeOf(message.SentAt).Sub(store.TimeOf(first.SentAt)).Abs() >= RepeatWindow {
		return store.Message{}, false, nil
	}
	movedOn, err := a.hasMovedOn(ctx, tx, reply, first)
	if err != nil {
		return store.Message{}, false, err
	}
	return first, !movedOn, nil
}

// hasMovedOn reports whether saying the same as first could now mean something
// new: the agent has posted something else in that chat since, or has been shown
// something there that the same words could answer.
func (a *Agent) hasMovedOn(ctx context.Context, tx *store.Tx, reply Reply, first store.Message) (bool, error) {
	if reply.KeepWaiting {
		// A script that notifies is never shown anything, so any later message makes it news again.
		return tx.PostedSince(ctx, first.ChatID, first.Seq)
	}
	postedOrShown, err := tx.PostedOrShownSince(ctx, a.ID(), first.ChatID, first.Seq)
	if err != nil {
		return false, err
	}
	if postedOrShown {
		return true, nil
	}
	// A second question may have come before the first answer, while the agent was composing it.
	return tx.ShownAndWaiting(ctx, a.self, first.ChatID)
}

// answerRetry gives a retry the first post's id, and warns again if that post's hand-off was over the budget.
func answerRetry(ctx context.Context, tx *store.Tx, first store.Message, askedIDs []string) (Posted, error) {
	posted := Posted{MessageID: first.ID, Duplicate: true}
	if len(askedIDs) == 0 {
		return posted, nil
	}
	// A hand-off asks all of them or none, so the first one tells.
	wasAsked, err := tx.WasAsked(ctx, askedIDs[0], first.Seq)
	if err != nil {
		return Posted{}, err
	}
	if !wasAsked {
		posted.Notice = handOffsUsedUp
	}
	return posted, nil
}
