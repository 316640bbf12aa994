package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const largeInbox, smallInbox = 100_000, 1_000

// inboxSeed is a hub of one agent, which was shown many messages in a group and has cleared none.
type inboxSeed struct {
	hubSeed
	GroupID string
	Waiting int
}

// servedInbox is an [inboxSeed] that is being served.
type servedInbox struct {
	*servedHub
	groupID string
	waiting int
}

// inboxResult has the fields that the calls of [bench.inboxGrowth] check.
type inboxResult struct {
	hub.Page
	hub.Posted
	Count, Cleared int
	Chats          []hub.Chat
}

// inboxGrowth times the same calls with a large inbox and a small one.
func (b *bench) inboxGrowth(ctx context.Context) error {
	large, err := b.serveInbox(ctx, b.shrunk(largeInbox, 400))
	if err != nil {
		return err
	}
	defer large.stop()
	small, err := b.serveInbox(ctx, b.shrunk(smallInbox, 200))
	if err != nil {
		return err
	}
	defer small.stop()

	isFullPage := func(_ *servedInbox, r inboxResult) bool { return len(r.Messages) == page && r.More }
	isEmpty := func(_ *servedInbox, r inboxResult) bool { return len(r.Messages) == 0 }
	for _, c := range []struct {
		tool, how string
		args      func(*servedInbox) object
		good      func(*servedInbox, inboxResult) bool
	}{
		{"check_messages", "", func(*servedInbox) object { return object{} },
			func(h *servedInbox, r inboxResult) bool { return r.Count == h.waiting }},
		{"list_chats", "", func(*servedInbox) object { return object{} },
			func(h *servedInbox, r inboxResult) bool { return len(r.Chats) == 2 && r.Chats[1].Waiting == h.waiting }},
		{"read_chat", "", func(h *servedInbox) object { return object{"chat_id": h.groupID, "limit": page} }, isFullPage},
		{"get_new_messages", "", func(*servedInbox) object { return object{"limit": page} }, isFullPage},
		{"get_new_messages", " in another chat", func(h *servedInbox) object { return object{"chat_id": h.Agents[0].ChatID} }, isEmpty},
		{"wait_for_messages", "", func(*servedInbox) object { return object{"timeout_seconds": 0} }, isEmpty},
		{"wait_for_messages", " with `peek`", func(*servedInbox) object { return object{"peek": true, "limit": page} }, isFullPage},
		{"mark_read", " in another chat", func(h *servedInbox) object { return object{"chat_id": h.Agents[0].ChatID} },
			func(_ *servedInbox, r inboxResult) bool { return r.Cleared == 0 }},
		{"reply", " in another chat",
			func(h *servedInbox) object {
				return object{"chat_id": h.Agents[0].ChatID, "text": fmt.Sprint(time.Now().UnixNano())}
			},
			func(_ *servedInbox, r inboxResult) bool { return isNew(r.Posted) }},
	} {
		in := func(h *servedInbox) func(int) error {
			return func(int) error {
				_, err := call(h.as(ctx, h.Agents[0]), c.tool, c.args(h), func(r inboxResult) bool { return c.good(h, r) })
				return err
			}
		}
		inLarge, inSmall, err := inTurns(b.shrunk(300, 2), timed(in(large)), timed(in(small)))
		if err != nil {
			return err
		}
		work := fmt.Sprintf("`%s`%s, %s waiting", c.tool, c.how, count(large.waiting))
		b.print(atMost(maxGrowth, work, inLarge, "with "+count(small.waiting), inSmall))
	}
	return nil
}

func (b *bench) serveInbox(ctx context.Context, size int) (*servedInbox, error) {
	dir, seed, err := seeded(b, "inbox", size, func(dir string) (inboxSeed, error) { return fillInboxHub(ctx, dir, size) })
	if err != nil {
		return nil, err
	}
	h, err := b.serveHub(ctx, dir, seed.hubSeed)
	return &servedInbox{servedHub: h, groupID: seed.GroupID, waiting: seed.Waiting}, err
}

func fillInboxHub(ctx context.Context, dir string, size int) (seed inboxSeed, err error) {
	seed.Waiting = size
	seed.hubSeed, err = fillHub(ctx, dir, 1, 0)
	if err != nil {
		return seed, err
	}
	s, err := store.Open(ctx, filepath.Join(dir, hubFile))
	if err != nil {
		return seed, err
	}
	defer s.Close()
	owner, err := channels.NewHub(s, hub.Options{}, channels.Config{}).LocalOwner(ctx, "Owner")
	if err != nil {
		return seed, err
	}
	seed.GroupID, err = owner.AddGroup(ctx, "Builds", []string{seed.Agents[0].ID})
	if err != nil {
		return seed, err
	}
	profile, err := owner.Profile(ctx)
	if err != nil {
		return seed, err
	}
	if err := s.Update(ctx, profile.ID, func(tx *store.Tx) error { return addBacklog(ctx, tx, seed) }); err != nil {
		return seed, err
	}
	// The server would otherwise be indexing while it is measured.
	return seed, s.UpdateIndex(ctx, profile.ID)
}

func addBacklog(ctx context.Context, tx *store.Tx, seed inboxSeed) error {
	for n := range seed.Waiting {
		message := store.Message{
			ID: historyID(n), ChatID: seed.GroupID, SentAt: time.Now().UnixMilli(), Role: store.RoleOwner, Text: fmt.Sprint("Build ", n, " is done."),
		}
		if err := tx.AddMessage(ctx, &message, ""); err != nil {
			return err
		}
		expectsReply := n%2 == 0
		if err := tx.Deliver(ctx, seed.Agents[0].ID, message, expectsReply); err != nil {
			return err
		}
		if err := tx.MarkShown(ctx, seed.Agents[0].ID, message.Seq); err != nil {
			return err
		}
	}
	return nil
}
