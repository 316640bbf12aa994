package hub

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// replyKey is equal for an agent's replies that have the same arguments.
func (a *Agent) replyKey(chatID string, d *draft) string {
	sameness := strings.TrimSpace(d.Text)
	if d.ReplyingTo != "" || len(d.expects) > 0 {
		asked := slices.Compact(slices.Sorted(slices.Values(d.expects)))
		// No text holds a NUL, so none can pass for another with these arguments.
		sameness += "\x00" + d.ReplyingTo + " " + strings.Join(asked, " ")
	}
	return repeatKey(a.ID(), chatID, sameness)
}

// findRetried returns the post that d only retries. A retry has the same
// arguments, and follows at once: the agent has posted nothing else in that chat
// since, and has been shown nothing there that the same words could answer.
func (a *Agent) findRetried(ctx context.Context, tx *store.Tx, chat *chatWithMembers, d *draft, keepWaiting bool) (first store.Message, found bool, err error) {
	first, err = tx.LastRepeat(ctx, d.repeatKey)
	if errors.Is(err, store.ErrNotFound) {
		return first, false, nil
	}
	if err != nil {
		return first, false, err
	}
	// The clock may have been set back, which puts the first post in the future.
	if store.TimeOf(d.SentAt).Sub(store.TimeOf(first.SentAt)).Abs() >= RepeatWindow {
		return first, false, nil
	}
	if keepWaiting {
		// A script that notifies is never shown anything, so any later message makes it news again.
		followed, err := tx.PostedSince(ctx, chat.ID, first.Seq)
		return first, !followed, err
	}
	movedOn, err := tx.PostedOrShownSince(ctx, a.ID(), chat.ID, first.Seq)
	if err != nil {
		return first, false, err
	}
	if movedOn {
		return first, false, nil
	}
	// A second question may have come before the first answer, while the agent was composing it.
	askedMeanwhile, err := tx.ShownAndWaiting(ctx, a.self, chat.ID)
	return first, !askedMeanwhile, err
}

// answerRetry gives a retry the first post's id, and warns if that post's hand-off was over the budget.
func answerRetry(ctx context.Context, tx *store.Tx, first store.Message, askedIDs []string) (Posted, error) {
	posted := Posted{MessageID: first.ID, Duplicate: true}
	if len(askedIDs) == 0 {
		return posted, nil
	}
	asked, err := tx.WasAsked(ctx, askedIDs[0], first.Seq)
	if !asked {
		posted.Notice = handOffsUsedUp
	}
	return posted, err
}
