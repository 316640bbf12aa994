package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestListenSkipsNothingAndGivesNothingCleared(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		const count = hub.MaxAgentPage + 30
		shop := h.StartRunner("shop")
		posting := meanwhile(func() (hub.Posted, error) {
			for i := range count {
				must(h.Owner.Post(t.Context(), shop.ChatID, hub.Post{Text: fmt.Sprint(i)}))
			}
			return hub.Posted{}, nil
		})
		var ids []string
		for cursor := shop.Cursor; len(ids) < count; {
			page := must(listen(shop, cursor))
			for _, message := range page.Messages {
				equal(t, message.Text, fmt.Sprint(len(ids)))
				ids = append(ids, message.ID)
			}
			cursor = page.Cursor
		}
		must(posting())

		// A lost answer is asked for again, and so is all that is left after a restart.
		hubtest.Check(t, shop.Call(work.ToolPost, work.Post{Key: "1", ChatID: shop.ChatID, Clears: []string{ids[0], ids[2], ids[2], "msg_none"}}, nil))
		again := must(listen(shop, shop.Cursor))
		equal(t, strings.HasPrefix(textsOf(again), "1|3|4|"), true)
		equal(t, []any{len(again.Messages), again.More}, []any{hub.MaxAgentPage, true})
		shop = nextRun(t, shop, "second")
		equal(t, must(listen(shop, "")), again)
		rest := must(listen(shop, again.Cursor))
		equal(t, []any{len(rest.Messages), rest.More}, []any{28, false})
		refused(t, errOf(listen(shop, "garbage")), fault.InvalidArgument, "cursor")
	})
}

func TestListenSaysWhoWrote(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop, bob := h.StartRunner("shop"), h.Connect("Bob")
		group := h.Group("Team", shop.Agent, bob)
		open := keepListening(t, h, shop)
		must(h.Owner.UpdateAgent(t.Context(), "shop", hub.AgentChange{Name: new("store")}))
		fromOwner := h.Post(shop.ChatID, "/stop")
		equal(t, must(open.result()).Name, "store")
		fromBob := say(t, bob, group, "/stop", "store").MessageID
		h.Advance(request.DefaultExpiry)
		equal(t, must(listen(shop, "")).Messages, []work.Message{
			{ID: fromOwner, ChatID: shop.ChatID, From: "Robin", FromOwner: true, ExpectsReply: true, Text: "/stop", AgeSeconds: 86_400},
			{ID: fromBob, ChatID: group, InGroup: true, From: "Bob", FromAgentID: bob.ID(), ExpectsReply: true, Text: "/stop", AgeSeconds: 86_400},
		})
	})
}

func TestOnlyOneRunListens(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		first := h.StartRunner("shop")
		open := keepListening(t, h, first)
		reportTurn(t, first, "So far")
		asked := first.Ask(work.Ask{Key: "1", Subject: "Deploy"})
		refused(t, first.Call(work.ToolListen, work.Listen{RunID: "second"}, nil), fault.Conflict, "Another wigwag up")
		nextRun(t, first, first.RunID) // A repeat of its own first call ends nothing.
		equal(t, statusAfterSweep(t, h, asked), request.Pending)
		equal(t, len(h.Owner.Progress()), 1)

		second := nextRun(t, first, "second")
		refused(t, errOf(open.result()), fault.Conflict, "Another wigwag up")
		equal(t, must(await(first, first.ChatID, "1")).Status, request.Cancelled)
		equal(t, presenceOf(t, h, first.ID()), "idle+")
		refused(t, errOf(listen(first, "")), fault.Conflict, "Another wigwag up")
		late := work.Ask{Key: "2", RunID: first.RunID, ChatID: first.ChatID, Kind: request.Approval, Subject: "Deploy"}
		refused(t, first.Call(work.ToolAsk, late, nil), fault.Conflict, "Another wigwag up")

		keepListening(t, h, second).hangUp()
		must(listen(first, ""))
	})
}

func TestWorkplaceLastsAsLongAsTheKey(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop := t.Context(), h.StartRunner("shop")
		workplace := work.Workplace{Host: "Codex", Folder: "/api", Modes: []work.ChatMode{{ChatID: shop.ChatID, Mode: "yolo", Unattended: true}}}
		equal(t, must(shop.SetWorkplace(ctx, workplace)), work.Identity{AgentID: shop.ID(), Name: "shop"})
		stream := must(h.Owner.Follow(ctx, ""))
		defer stream.Close()
		must(shop.SetWorkplace(ctx, workplace))
		for _, event := range must(stream.Next(ctx, 0)) {
			equal(t, event.Type, "receipt") // That of its welcome may still come.
		}
		refused(t, errOf(shop.SetWorkplace(ctx, work.Workplace{Folder: strings.Repeat("a", work.MaxWorkplaceBytes)})), fault.InvalidArgument, "limit")
		refused(t, errOf(shop.SetWorkplace(ctx, work.Workplace{Folder: "a\n" + shop.Key})), fault.InvalidArgument, "wigwag key")
		equal(t, must(h.Owner.Agent(ctx, "shop")).Workplace, &workplace)

		open := keepListening(t, h, shop)
		must(h.Owner.RotateKey(ctx, "shop"))
		refused(t, errOf(open.result()), fault.Unauthenticated, "key")
		equal(t, must(h.Owner.Agent(ctx, "shop")).Workplace == nil, true)
		equal(t, presenceOf(t, h, shop.ID()), "offline")
	})
}
