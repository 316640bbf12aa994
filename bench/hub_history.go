package main

import (
	"context"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

const (
	largeHub, smallHub = 1_000_000, 10_000
	// historyAgents is low, so that each one's chat and inbox are long.
	historyAgents = 4
)

// serveHistory serves a hub with past messages, and a page of new ones for its first agent.
func (b *bench) serveHistory(ctx context.Context, size int) (*servedHub, error) {
	dir, seed, err := seeded(b, "hub", size, func(dir string) (hubSeed, error) { return fillHub(ctx, dir, historyAgents, size) })
	if err != nil {
		return nil, err
	}
	h, err := b.serveHub(ctx, dir, seed)
	if err != nil {
		return nil, err
	}
	if err := h.fillInbox(ctx, h.Agents[0]); err != nil {
		h.stop()
		return nil, err
	}
	return h, nil
}

// fillInbox posts until a page of messages waits for an agent. A seed that was kept from an earlier run has them already.
func (h *servedHub) fillInbox(ctx context.Context, a agent) error {
	waiting, err := call(h.as(ctx, a), "check_messages", object{}, func(c hub.Count) bool { return c.Count <= page })
	if err != nil {
		return err
	}
	for n := waiting.Count; n < page; n++ {
		if err := h.post(ctx, a, fmt.Sprint("How is build ", n, " going?")); err != nil {
			return err
		}
	}
	return nil
}

// hubGrowth times the same reads in a large hub and a small one.
func (b *bench) hubGrowth(ctx context.Context) error {
	largeSize, smallSize := b.shrunk(largeHub, 200), b.shrunk(smallHub, 100)
	large, err := b.serveHistory(ctx, largeSize)
	if err != nil {
		return err
	}
	defer large.stop()
	small, err := b.serveHistory(ctx, smallSize)
	if err != nil {
		return err
	}
	defer small.stop()

	type result struct {
		hub.Page
		Chats []hub.Chat
	}
	for _, read := range []struct {
		tool string
		args func(agent) object
		good func(result) bool
	}{
		{"get_new_messages", func(agent) object { return object{"limit": page} },
			func(r result) bool { return len(r.Messages) == page && !r.More }},
		{"list_chats", func(agent) object { return object{} },
			func(r result) bool { return len(r.Chats) == 1 && r.Chats[0].Waiting == page }},
		{"read_chat", func(a agent) object { return object{"chat_id": a.ChatID, "limit": page} },
			func(r result) bool { return len(r.Messages) == page && r.More }},
	} {
		in := func(h *servedHub) func(int) error {
			return func(int) error {
				_, err := call(h.as(ctx, h.Agents[0]), read.tool, read.args(h.Agents[0]), read.good)
				return err
			}
		}
		inLarge, inSmall, err := inTurns(b.shrunk(1000, 2), timed(in(large)), timed(in(small)))
		if err != nil {
			return err
		}
		b.print(atMost(maxGrowth, fmt.Sprintf("`%s`, %s messages", read.tool, count(largeSize)), inLarge, "with "+count(smallSize), inSmall))
	}
	return nil
}
