package hub

// A message that reaches an agent "waits" in its inbox. It is "shown" once a tool has
// returned it, and is "cleared" when the agent then replies in that chat or marks it read.

import (
	"cmp"
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// NewMessages returns what waits for the agent, in one chat or, with an empty
// chatID, in all. It clears nothing.
func (a *Agent) NewMessages(ctx context.Context, chatID string, limit int) (Page, error) {
	var in input
	limit = in.limit(limit, DefaultAgentPage, MaxAgentPage)
	if in.err != nil {
		return Page{}, in.err
	}
	chatID, err := a.chatFilter(ctx, chatID)
	if err != nil {
		return Page{}, err
	}
	waiting, err := a.readUnawaited(ctx, func() ([]store.Seen, error) {
		// What expects a reply is chosen first, so that chatter cannot starve it.
		urgent, err := a.hub.store.WaitingForReply(ctx, a.self, chatID, limit+1)
		if err != nil {
			return nil, err
		}
		others, err := a.hub.store.WaitingToBeRead(ctx, a.self, chatID, limit+1-len(urgent))
		return append(urgent, others...), err
	})
	if err != nil {
		return Page{}, err
	}
	waiting, more := a.fit(waiting, limit, func(p Page) any { return p })
	slices.SortFunc(waiting, func(x, y store.Seen) int { return cmp.Compare(x.Seq, y.Seq) })
	return a.page(waiting, more), a.markShown(ctx, waiting)
}

// Check counts what arrived after the cursor since or, without one, what waits.
func (a *Agent) Check(ctx context.Context, since string) (Count, error) {
	tally, err := a.countSince(ctx, since)
	if err != nil {
		return Count{}, err
	}
	if err := a.admitCheck(); err != nil {
		return Count{}, err
	}
	return Count{Count: tally.Count, Cursor: newCursor(a.ID(), tally.Head)}, nil
}

// countSince does the counting for [Agent.Check]. The Head that it returns is never behind the cursor.
func (a *Agent) countSince(ctx context.Context, cursor string) (store.Tally, error) {
	if cursor == "" {
		return a.hub.store.CountWaiting(ctx, a.self)
	}
	afterSeq, err := parseCursor(a.ID(), cursor)
	if err != nil {
		return store.Tally{}, err
	}
	tally, err := a.hub.store.CountArrived(ctx, a.ID(), afterSeq)
	if err != nil {
		return store.Tally{}, err
	}
	if tally.Head == afterSeq {
		return tally, nil // No restore has undone a cursor at the inbox's head, so most polls need no more queries.
	}
	if _, err := a.hub.readCursor(ctx, a.self.OwnerID, a.ID(), cursor); err != nil {
		return store.Tally{}, err
	}
	tally.Head = max(tally.Head, afterSeq)
	return tally, nil
}

// MarkRead clears what the agent has been shown in a chat, and says how much that was.
func (a *Agent) MarkRead(ctx context.Context, chatID string) (cleared int, err error) {
	err = a.update(ctx, func(tx *store.Tx) error {
		chat, err := a.chat(ctx, tx.Reader, chatID)
		if err != nil {
			return err
		}
		cleared, err = a.clearShown(ctx, tx, chat.ID)
		return err
	})
	return cleared, err
}

func (a *Agent) clearShown(ctx context.Context, tx *store.Tx, chatID string) (int, error) {
	cleared, err := tx.ClearShown(ctx, a.ID(), chatID)
	a.hub.receipts.add(a.self, cleared...)
	return len(cleared), err
}

// markShown lets a later reply clear these messages. It does nothing once ctx
// has ended, because the caller will then never see them.
func (a *Agent) markShown(ctx context.Context, messages []store.Seen) error {
	unshown := filter(messages, func(message store.Seen) bool { return message.Unshown })
	if len(unshown) == 0 {
		return nil
	}
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		for _, message := range unshown {
			if err := tx.MarkShown(ctx, a.ID(), message.Seq); err != nil {
				return err
			}
			if message.Role == store.RoleOwner {
				a.hub.receipts.add(a.self, message.Seq)
			}
		}
		return ctx.Err()
	})
}

func (a *Agent) page(messages []store.Seen, more bool) Page {
	return Page{Messages: convert(messages, a.view), More: more}
}

// view returns a message as the agent gets it from a tool.
func (a *Agent) view(message store.Seen) Message {
	view := Message{
		ChatID: message.ChatID, Chat: message.ChatName, ChatType: message.ChatKind, ID: message.ID, From: message.Author,
		ExpectsYourReply: message.ExpectsReply, Text: message.Text, Files: message.Files, SentAt: store.TimeOf(message.SentAt), ReplyingTo: message.ReplyingTo,
	}
	switch {
	case message.Role == store.RoleOwner:
		view.FromRole = RoleOwner
	case message.AgentID == a.ID():
		view.FromRole = RoleYou
	default: // The hub's notices come here too, since they must not carry the owner's authority.
		view.FromRole = RoleAgent
	}
	if message.Outcome != "" {
		view.Request = &RequestRef{ID: message.RequestID, Status: message.Outcome}
	}
	if message.Restored {
		view.Text = restoredApproval + view.Text
	}
	return view
}
