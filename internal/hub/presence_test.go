package hub_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestOnlyTheOwnerSetsPresence(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, scout := t.Context(), h.Connect("Scout")
		stranger := h.ConnectFor(must(h.AddOwner(ctx, "Sam")), "Other")
		presence := func() request.Presence {
			told := must(scout.Briefing(ctx, "")).Presence
			equal(t, must(h.Owner.Profile(ctx)).Presence, told)
			return told
		}
		say(t, scout, scout.ChatID, "/away")
		h.Post(scout.ChatID, "/away from the keyboard")
		equal(t, presence(), request.Presence{})

		post := hub.Post{Text: " /Away\n", IdempotencyKey: "once"}
		must(h.Owner.Post(ctx, scout.ChatID, post))
		left := presence()
		equal(t, left.Away, true)
		equal(t, must(stranger.Briefing(ctx, "")).Presence, request.Presence{})
		must(h.Owner.UpdateProfile(ctx, hub.ProfileChange{Name: new("Rob")}))
		equal(t, presence(), left)

		h.Advance(time.Minute)
		h.Post(scout.ChatID, "/back")
		must(h.Owner.Post(ctx, scout.ChatID, post)) // a retry is no new word
		equal(t, presence(), request.Presence{Since: left.Since.Add(time.Minute)})
		equal(t, inbox(t, scout), "/away from the keyboard!")
	})
}

func TestBackEndsAWaitOnARequest(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, scout, other := t.Context(), h.Connect("Scout"), h.Connect("Other")
		id := must(scout.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
		ended := make(chan hub.RequestState, 1)
		go func() {
			state, _ := scout.Request(ctx, id, 300)
			ended <- state
		}()
		h.AwaitOpenWaits(1)
		// The wait may not have taken its first look yet, so the word is repeated.
		for range 60 {
			h.Advance(time.Second)
			h.Post(other.ChatID, "/back")
			select {
			case state := <-ended:
				equal(t, state.Status, request.Pending)
				return
			case <-time.After(500 * time.Millisecond):
			}
		}
		t.Fatal("the wait went on")
	})
}

func TestANotificationClearsNothing(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		scout := h.Connect("Scout")
		h.Post(scout.ChatID, "status?")
		equal(t, inbox(t, scout), "status?!")
		must(scout.Reply(t.Context(), hub.Reply{ChatID: scout.ChatID, Text: "backup done", KeepWaiting: true}))
		equal(t, inbox(t, scout), "status?!")
	})
}
