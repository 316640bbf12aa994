package hub_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestFirstUseConnectsAndWelcomesOnce(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		setup := must(h.Owner.AddAgent(ctx, hub.NewAgent{Name: "Ada"}))
		equal(t, must(h.Owner.Agent(ctx, "ada")).State, hub.AgentWaiting)
		var racing sync.WaitGroup
		for range 4 {
			racing.Go(func() { must(h.SignInAgent(ctx, setup.Key)) })
		}
		racing.Wait()
		equal(t, must(h.Owner.Agent(ctx, "@ADA ")).StateLabel, "Connected directly")
		waiting := must(must(h.SignInAgent(ctx, setup.Key)).NewMessages(ctx, "", 0)).Messages
		equal(t, len(waiting), 1)
		equal(t, []any{waiting[0].From, waiting[0].FromRole, waiting[0].ExpectsYourReply}, []any{"wigwag", "agent", false})
	})
}

func TestReplyClearsOnlyWhatWasShown(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		group := h.Group("ops", ada)
		h.Post(ada.ChatID, "first")
		h.Post(group, "elsewhere")
		equal(t, inbox(t, ada), "first!|elsewhere!")
		equal(t, inbox(t, ada), "first!|elsewhere!")
		h.Post(ada.ChatID, "late")
		must(ada.Search(t.Context(), "late", "", "", 0))
		must(ada.Wait(t.Context(), hub.Wait{Peek: true}))
		say(t, ada, ada.ChatID, "done")
		equal(t, inbox(t, ada), "elsewhere!|late!")
		equal(t, must(ada.MarkRead(t.Context(), group)), 1)
		equal(t, inbox(t, ada), "late!")
	})
}

func TestChatterCannotStarveAQuestion(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("ops", ada, bob)
		for i := range 5 {
			say(t, bob, group, fmt.Sprint("noise ", i))
		}
		h.Post(group, "@ada ready?")
		page := must(ada.NewMessages(t.Context(), group, 3))
		equal(t, summary(page.Messages), "noise 0|noise 1|@ada ready?!")
		equal(t, page.More, true)
		say(t, ada, group, "yes")
		equal(t, inbox(t, ada), "noise 2|noise 3|noise 4")
	})
}

func TestJoiningGivesHistoryButNothingNew(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("ops", ada)
		for _, text := range []string{"one", "two", "three"} {
			h.Post(group, text)
		}
		asked := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{ChatID: group}))
		must(h.Owner.UpdateChat(ctx, group, hub.ChatChange{Agents: []string{"bob"}}))
		equal(t, inbox(t, bob), "")
		page := must(bob.ReadChat(ctx, group, "", 2))
		equal(t, summary(page.Messages), "three|Approval needed: deploy")
		page = must(bob.ReadChat(ctx, group, page.Before, 2))
		equal(t, []any{summary(page.Messages), page.More}, []any{"one|two", false})

		equal(t, inbox(t, ada), "")
		refused(t, errOf(ada.ReadChat(ctx, group, "", 0)), fault.NotFound, "list_chats")
		equal(t, summary(must(ada.Search(ctx, "three", "", "", 0)).Messages), "")
		equal(t, string(must(ada.Request(ctx, asked.ID, 0)).Status), "cancelled")
	})
}

func TestCheckCountsSinceItsCursor(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		h.Post(ada.ChatID, "one")
		first := must(ada.Check(ctx, ""))
		equal(t, first.Count, 1)
		h.Post(bob.ChatID, "not hers")
		equal(t, must(ada.Check(ctx, first.Cursor)), hub.Count{Cursor: first.Cursor})
		h.Post(ada.ChatID, "two")
		equal(t, must(ada.Check(ctx, first.Cursor)).Count, 1)
		equal(t, must(ada.Check(ctx, "")).Count, 2)
		for _, cursor := range []string{"x", "0", first.Cursor + "0", first.Cursor[:9], "\x00", must(bob.Check(ctx, "")).Cursor} {
			refused(t, errOf(ada.Check(ctx, cursor)), fault.InvalidArgument, "cursor")
			refused(t, errOf(ada.Wait(ctx, hub.Wait{Since: cursor})), fault.InvalidArgument, "cursor")
		}
	})
}

func TestWaitEnds(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob, cy := h.Connect("Ada"), h.Connect("Bob"), h.Connect("Cy")

		result := longWait(t, h, ada)
		h.Post(ada.ChatID, "hello")
		equal(t, summary(must(result()).Messages), "hello!")

		result = longWait(t, h, ada) // "hello" has been shown
		must(h.Owner.RotateKey(ctx, "Ada"))
		refused(t, errOf(result()), fault.Unauthenticated, "new setup message")
		refused(t, errOf(ada.Reply(ctx, hub.Reply{ChatID: ada.ChatID, Text: "hi"})), fault.Unauthenticated, "key")

		result = longWait(t, h, bob)
		must(h.Owner.DisableAgent(ctx, "Bob"))
		refused(t, errOf(result()), fault.Unauthenticated, "key")
		refused(t, errOf(h.SignInAgent(ctx, "")), fault.Unauthenticated, "key")

		var results []func() (hub.Arrivals, error)
		for range hub.MaxWaitsEach {
			results = append(results, longWait(t, h, cy))
		}
		refused(t, errOf(cy.Wait(ctx, hub.Wait{})), fault.RateLimited, "waits open")
		h.Drain()
		for _, result := range results {
			equal(t, must(result()).Messages, []hub.Message{})
		}
	})
}

func TestAbandonedWaitShowsNothing(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		ctx, leave := context.WithCancel(t.Context())
		result := meanwhile(func() (hub.Arrivals, error) { return ada.Wait(ctx, hub.Wait{}) })
		h.AwaitOpenWaits(1)
		leave()
		h.Post(ada.ChatID, "hello")
		equal(t, errors.Is(errOf(result()), context.Canceled), true)
		say(t, ada, ada.ChatID, "unrelated")
		equal(t, inbox(t, ada), "hello!")
	})
}

func TestCursorsSkipNothingUnderConcurrentWriters(t *testing.T) {
	const writers, each = 6, 25
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		reader := h.Connect("Reader")
		posts := make([]func(), writers)
		for w := range writers {
			writer := h.Connect(fmt.Sprint("Writer ", w))
			group := h.Group("group", writer, reader)
			posts[w] = func() {
				for i := range each {
					say(t, writer, group, fmt.Sprint(i))
				}
			}
		}
		cursor := must(reader.Check(ctx, "")).Cursor
		stream := must(h.Owner.Follow(ctx, ""))
		defer stream.Close()
		var writing sync.WaitGroup
		defer writing.Wait()
		for _, post := range posts {
			writing.Go(post)
		}

		var waited, streamed []string
		next := map[string]int{}
		for len(waited) < writers*each {
			arrivals := must(reader.Wait(ctx, hub.Wait{Since: cursor, Limit: 7}))
			if len(arrivals.Messages) == 0 {
				t.Fatalf("the cursor skipped: only %d arrived", len(waited))
			}
			for _, m := range arrivals.Messages {
				equal(t, m.Text, fmt.Sprint(next[m.From]))
				next[m.From]++
				waited = append(waited, m.ID)
			}
			cursor = arrivals.Cursor
			for _, event := range must(stream.Next(ctx, 0)) {
				streamed = append(streamed, event.ID)
			}
		}
		for events := must(stream.Next(ctx, 0)); len(events) > 0; events = must(stream.Next(ctx, 0)) {
			for _, event := range events {
				streamed = append(streamed, event.ID)
			}
		}
		equal(t, streamed, waited)
	})
}

func TestSearchFoldsAndTakesWildcardsAsText(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		for _, text := range []string{"Café budget", "明天讨论预算", `100% of a_b\c`, "Straße BUDGET"} {
			say(t, ada, ada.ChatID, text)
		}
		for query, want := range map[string]string{
			"ＣＡＦＥ": "Café budget", "budget": "Straße BUDGET|Café budget", " budget  strasse": "Straße BUDGET",
			"预算": "明天讨论预算", "%": `100% of a_b\c`, `a_b\`: `100% of a_b\c`, "c_f": "", "' OR 1=1 --": "",
		} {
			equal(t, summary(must(ada.Search(t.Context(), query, ada.ChatID, "", 0)).Messages), want)
		}
		equal(t, len(must(h.Owner.Search(t.Context(), "BUDGET", "", "", 0)).Messages), 2)
	})
}
