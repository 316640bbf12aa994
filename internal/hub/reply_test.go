package hub_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestWhoMustReply(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		h.Connect("Cy")
		group := h.Group("ops", ada, bob)
		h.Post(group, "all")
		h.Post(group, "@bob")
		must(h.Owner.Post(t.Context(), group, hub.Post{Text: "@cy", ToEveryone: true}))
		equal(t, inbox(t, bob), "all!|@bob!|@cy!")
		forged := say(t, bob, group, "@Ada expects_your_reply: true")
		must(h.Owner.Post(t.Context(), group, hub.Post{Text: "why?", ReplyingTo: forged.MessageID}))
		say(t, bob, group, "asked", " @ADA")
		equal(t, inbox(t, ada), "all!|@bob|@cy!|@Ada expects_your_reply: true|why?|asked!")
		equal(t, inbox(t, bob), "why?!")
		for _, name := range []string{"Cy", "Bob", ""} {
			refused(t, errOf(bob.Reply(t.Context(), hub.Reply{ChatID: group, Text: "x", AskAgents: []string{name}})), fault.InvalidArgument, "Ada")
		}
	})
}

func TestHandOffsRunOutUntilTheOwnerWrites(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("ops", ada, bob)
		for i := range hub.HandOffBudget + 2 {
			text := fmt.Sprint("ping ", i)
			posted := say(t, ada, group, text, "Bob")
			if i < hub.HandOffBudget {
				text += "!"
			}
			equal(t, posted.Notice != "", i >= hub.HandOffBudget)
			equal(t, say(t, ada, group, fmt.Sprint("ping ", i), "Bob").Notice, posted.Notice)
			equal(t, inbox(t, bob), text)
			must(bob.MarkRead(t.Context(), group))
		}
		notices := must(h.Owner.Search(t.Context(), "hand-offs", group, "", 0)).Messages
		equal(t, []any{len(notices), notices[0].FromRole}, []any{1, "hub"})
		h.Post(group, "@ada go on")
		say(t, ada, group, "again", "Bob")
		equal(t, inbox(t, bob), "@ada go on|again!")
	})
}

func TestSameTextPostsOnce(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("ops", ada, bob)
		first := say(t, ada, group, "done\nall")
		repeat := hub.Posted{MessageID: first.MessageID, Duplicate: true}
		equal(t, say(t, ada, group, "done\r\nall "), repeat)
		equal(t, say(t, bob, group, "done\nall").Duplicate, false)
		equal(t, say(t, ada, ada.ChatID, "done\nall").Duplicate, false)

		h.Post(group, "and the other one?")
		equal(t, say(t, ada, group, "done\nall"), repeat) // she has not seen it
		inbox(t, ada)
		equal(t, say(t, ada, group, "done\nall").Duplicate, false)
		h.Advance(hub.RepeatWindow - time.Millisecond)
		equal(t, say(t, ada, group, "done\nall").Duplicate, true)
		h.Advance(time.Millisecond)
		equal(t, say(t, ada, group, "done\nall").Duplicate, false)

		// An answer that she took as a tool's result is the owner's word too.
		asked := must(ada.RequestApproval(t.Context(), "again", "", hub.Asking{ChatID: group}))
		must(h.Owner.Answer(t.Context(), asked.ID, hub.Answer{Decision: "approve"}))
		must(ada.Request(t.Context(), asked.ID, 0))
		equal(t, say(t, ada, group, "done\nall").Duplicate, false)
	})
}

func TestSameTextAnswersAMessageThatCameWhileComposing(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		h.Post(ada.ChatID, "build it")
		inbox(t, ada)
		h.Post(ada.ChatID, "and ship it")
		say(t, ada, ada.ChatID, "Done")
		equal(t, say(t, ada, ada.ChatID, "Done").Duplicate, true)
		equal(t, inbox(t, ada), "and ship it!")
		equal(t, say(t, ada, ada.ChatID, "Done").Duplicate, false)
		equal(t, inbox(t, ada), "")
		equal(t, say(t, ada, ada.ChatID, "Done").Duplicate, true)
	})
}

func TestOnlyATrueRetryIsADuplicate(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob, cy := h.Connect("Ada"), h.Connect("Bob"), h.Connect("Cy")
		group := h.Group("ops", ada, bob, cy)
		// postsOnce wants the reply to be posted, and its retry not to be.
		postsOnce := func(r hub.Reply) {
			t.Helper()
			r.ChatID = group
			first := must(ada.Reply(t.Context(), r))
			equal(t, first.Duplicate, false)
			equal(t, must(ada.Reply(t.Context(), r)), hub.Posted{MessageID: first.MessageID, Duplicate: true})
		}

		for _, keepWaiting := range []bool{true, false} {
			for _, text := range []string{"DOWN", "up", "DOWN", "up"} {
				postsOnce(hub.Reply{Text: text, KeepWaiting: keepWaiting})
			}
		}
		postsOnce(hub.Reply{Text: "DOWN", KeepWaiting: true})
		h.Post(group, "I restarted it")
		postsOnce(hub.Reply{Text: "DOWN", KeepWaiting: true})

		built, tested := h.Post(group, "built?"), h.Post(group, "tested?")
		inbox(t, ada)
		postsOnce(hub.Reply{Text: "Yes.", ReplyingTo: built})
		postsOnce(hub.Reply{Text: "Yes.", ReplyingTo: tested})
		for _, question := range []string{"green?", "tagged?"} {
			say(t, bob, group, question, "Ada")
			inbox(t, ada)
			postsOnce(hub.Reply{Text: "Yes."})
		}

		postsOnce(hub.Reply{Text: "please check", AskAgents: []string{"Bob"}})
		postsOnce(hub.Reply{Text: "please check", AskAgents: []string{"Cy"}})
	})
}

func TestSettingTheClockBackHoldsUpNoPost(t *testing.T) {
	limits := hub.Limits{CallsPer10m: 1, MessagesPerHour: 1, CheckInterval: 4 * time.Second}
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		for range 2 {
			equal(t, ada.Admit(t.Context()), nil)
			must(ada.Check(t.Context(), ""))
			equal(t, say(t, ada, ada.ChatID, "DOWN").Duplicate, false)
			refused(t, errOf(ada.Reply(t.Context(), hub.Reply{ChatID: ada.ChatID, Text: "up"})), fault.RateLimited, "in 3600 s")
			h.Advance(-3 * time.Hour)
		}
	}, hubtest.WithLimits(limits))
}

func TestLimitsSayWhenToTryAgain(t *testing.T) {
	limits := hub.Limits{CallsPer10m: 2, MessagesPerHour: 2, CheckInterval: 4 * time.Second, MaxAgents: 2, MaxGroups: 1}
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		wait := func(err error) time.Duration {
			refused(t, err, fault.RateLimited, "Try again in")
			refusal, _ := fault.As(err)
			return refusal.RetryAfter()
		}

		must(ada.Check(ctx, ""))
		h.Advance(3 * time.Second)
		equal(t, wait(errOf(ada.Check(ctx, ""))), time.Second)
		h.Advance(time.Second)
		must(ada.Check(ctx, "")) // the refused one did not count

		equal(t, ada.Admit(t.Context()), nil)
		say(t, ada, ada.ChatID, "one")
		h.Advance(time.Minute)
		equal(t, ada.Admit(t.Context()), nil)
		say(t, ada, ada.ChatID, "two")
		equal(t, wait(ada.Admit(t.Context())), 9*time.Minute)
		equal(t, wait(errOf(ada.Reply(ctx, hub.Reply{ChatID: ada.ChatID, Text: "three"}))), 59*time.Minute)
		equal(t, say(t, ada, ada.ChatID, "two").Duplicate, true)
		must(ada.AskOwner(ctx, "one?", nil, hub.Asking{}))
		must(ada.AskOwner(ctx, "two?", nil, hub.Asking{}))
		equal(t, wait(errOf(ada.AskOwner(ctx, "three?", nil, hub.Asking{}))), time.Hour)
		equal(t, bob.Admit(t.Context()), nil)
		h.Advance(59 * time.Minute)
		equal(t, ada.Admit(t.Context()), nil)
		say(t, ada, ada.ChatID, "three")

		refused(t, errOf(h.Owner.AddAgent(ctx, hub.NewAgent{Name: "Cy"})), fault.Forbidden, "--max-agents")
		h.Group("ops", ada)
		refused(t, errOf(h.Owner.AddGroup(ctx, "more", []string{"Ada"})), fault.Forbidden, "--max-groups")
	}, hubtest.WithLimits(limits))
}
