package hub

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
	if limit = in.limit(limit, DefaultAgentPage, MaxAgentPage); in.err != nil {
		return Page{}, in.err
	}
	chatID, err := a.chatFilter(ctx, chatID)
	if err != nil {
		return Page{}, err
	}
	waiting, err := a.afterAskers(ctx, func() ([]store.Seen, error) {
		// What expects a reply is chosen first, so that chatter cannot starve it.
		urgent, err := a.hub.store.Waiting(ctx, a.self, chatID, true, limit+1)
		if err != nil {
			return nil, err
		}
		others, err := a.hub.store.Waiting(ctx, a.self, chatID, false, limit+1-len(urgent))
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
	var after int64
	var tally store.Tally
	var err error
	if since == "" {
		tally, err = a.hub.store.CountWaiting(ctx, a.ID())
	} else if after, err = parseCursor(a.ID(), since); err == nil {
		tally, err = a.hub.store.CountArrived(ctx, a.ID(), after)
	}
	if err != nil {
		return Count{}, err
	}
	// A cursor at the inbox's head is a good one, which spares most polls a query.
	if since != "" && after != tally.Head {
		if _, err := a.hub.readCursor(ctx, a.self.OwnerID, a.ID(), since); err != nil {
			return Count{}, err
		}
	}
	if err := a.admitCheck(); err != nil {
		return Count{}, err
	}
	return Count{Count: tally.Count, Cursor: newCursor(a.ID(), max(after, tally.Head))}, nil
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
	a.hub.receipts.add(a.self.OwnerID, cleared...)
	return len(cleared), err
}

// markShown lets a later reply clear these messages. It does nothing once ctx
// has ended, because the caller will then never see them.
func (a *Agent) markShown(ctx context.Context, messages []store.Seen) error {
	if !slices.ContainsFunc(messages, func(m store.Seen) bool { return m.Unshown }) {
		return nil
	}
	return a.hub.store.UpdateUnsynced(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		for _, m := range messages {
			if m.Unshown {
				if err := tx.MarkShown(ctx, a.ID(), m.Seq); err != nil {
					return err
				}
				if m.Role == store.RoleOwner {
					a.hub.receipts.add(a.self.OwnerID, m.Seq)
				}
			}
		}
		return ctx.Err()
	})
}

func (a *Agent) page(messages []store.Seen, more bool) Page {
	return Page{Messages: convert(messages, a.view), More: more}
}

func (a *Agent) view(m store.Seen) Message {
	view := Message{
		ChatID: m.ChatID, Chat: m.ChatName, ChatType: m.ChatKind, ID: m.ID, From: m.Author,
		ExpectsYourReply: m.ExpectsReply, Text: m.Text, SentAt: store.TimeOf(m.SentAt), ReplyingTo: m.ReplyingTo,
	}
	switch {
	case m.Role == store.RoleOwner:
		view.FromRole = RoleOwner
	case m.AgentID == a.ID():
		view.FromRole = RoleYou
	default: // the hub's notices too, which must not carry the owner's authority
		view.FromRole = RoleAgent
	}
	if m.Outcome != "" {
		view.Request = &RequestRef{ID: m.RequestID, Status: m.Outcome}
	}
	if m.Restored {
		view.Text = restoredApproval + view.Text
	}
	return view
}
