package hub_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestARunnerPostsOnce(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, shop, bob := t.Context(), h.StartRunner("shop"), h.Connect("Bob")
		group := h.Group("Team", shop.Agent, bob)
		question := h.Post(group, "@shop go")
		h.Post(group, "@shop queued")
		post := work.Post{
			Key: "1", ChatID: group, Text: "Done.", ReplyingTo: question, AskAgents: []string{"Bob"}, Clears: []string{question},
			Record: &work.Record{Steps: []work.Step{{Title: "ls\x00", Status: work.StepDone}}, Files: []request.FileDiff{{Path: "a", Lines: "+a"}}},
		}
		for range 2 {
			hubtest.Check(t, shop.Call(work.ToolPost, post, nil))
			h.Advance(time.Hour)
		}
		equal(t, textsOf(must(listen(shop, ""))), "@shop queued")
		stored := must(h.Owner.Messages(ctx, group, hub.Window{}, 1)).Messages[0]
		equal(t, stored.Record, post.Record)
		equal(t, stored.ReplyingTo, question)

		// The same words with another key are another post, and a request's key is no post's.
		shop.Ask(work.Ask{Key: "2", ChatID: group, Subject: "Deploy"})
		hubtest.Check(t, shop.Call(work.ToolPost, work.Post{Key: "2", ChatID: group, Text: "Done.", ReplyingTo: "msg_gone"}, nil))
		hubtest.Check(t, shop.Call(work.ToolPost, work.Post{Key: "3", ChatID: group, Text: "Stopped.", Aside: true}, nil))
		equal(t, inbox(t, bob), "@shop go|@shop queued|Done.!|Done.")
	})
}

func TestARefusedPostClearsNothing(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop := h.StartRunner("shop")
		question := h.Post(shop.ChatID, "go")
		for says, spoil := range map[string]func(*work.Post){
			"key is empty":     func(p *work.Post) { p.Key = "" },
			"text has 20001":   func(p *work.Post) { p.Text = strings.Repeat("é", work.MaxText+1) },
			"No other agent":   func(p *work.Post) { p.AskAgents = []string{"Bob"} },
			"clears holds":     func(p *work.Post) { p.Clears = append(p.Clears, "a\x00") },
			"clears has 10001": func(p *work.Post) { p.Clears = append(p.Clears, make([]string, 10_000)...) },
			"unknown status":   func(p *work.Post) { p.Record = &work.Record{Steps: []work.Step{{Title: "ls", Status: "odd"}}} },
			"bytes as JSON": func(p *work.Post) {
				p.Record = &work.Record{Files: []request.FileDiff{{Lines: strings.Repeat("+", work.MaxRecordBytes)}}}
			},
		} {
			post := work.Post{Key: "1", ChatID: shop.ChatID, Text: "Done.", Clears: []string{question}}
			spoil(&post)
			refused(t, shop.Call(work.ToolPost, post, nil), fault.InvalidArgument, says)
		}
		equal(t, textsOf(must(listen(shop, ""))), "go")
	})
}

func TestWhatIsKeptFromAnAgentDoesNotMakeItsRetryANewPost(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		shop, bob := h.StartRunner("shop"), h.Connect("Bob")
		group := h.Group("Team", shop.Agent, bob)
		say(t, bob, group, "Ready.")
		asked := shop.Ask(work.Ask{Key: "1", ChatID: group, Subject: "Deploy"})
		must(h.Owner.Answer(t.Context(), asked, hub.Answer{Decision: "approve"}))
		equal(t, say(t, bob, group, "Ready.").Duplicate, true)
	})
}

func TestOnlyTheOwnerRenewsARunnersLimits(t *testing.T) {
	t.Parallel()
	for says, limits := range map[string]hub.Limits{"600 calls": {CallsPer10m: 600}, "120 messages": {MessagesPerHour: 120}} {
		t.Run(says, func(t *testing.T) {
			hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
				shop, bob, posts := h.StartRunner("shop"), h.Connect("Bob"), 0
				group := h.Group("Team", shop.Agent, bob)
				post := func() error {
					posts++
					return shop.Call(work.ToolPost, work.Post{Key: fmt.Sprint(posts), ChatID: shop.ChatID, Text: "More."}, nil)
				}
				runAway := func() {
					t.Helper()
					h.Advance(time.Second)
					for range limits.CallsPer10m {
						_ = shop.Call("read_chat", map[string]any{"chat_id": group, "limit": 1}, nil)
					}
					for range limits.MessagesPerHour {
						_ = post()
					}
					refused(t, post(), fault.RateLimited, says)
					h.Advance(time.Second)
				}
				asked := shop.Ask(work.Ask{Key: "ask", Subject: "Deploy"})
				runAway()
				say(t, bob, group, "Go on.", "shop")
				h.Post(group, "@Bob this is for you")
				refused(t, post(), fault.RateLimited, says)

				// While it is limited, it still hears its owner and shows its turn.
				must(listen(shop, ""))
				reportTurn(t, shop, "So far")
				hubtest.Check(t, shop.Call(work.ToolWithdraw, work.Withdraw{ChatID: group}, nil))
				must(h.Owner.Answer(t.Context(), asked, hub.Answer{Decision: "approve"}))
				equal(t, must(await(shop, shop.ChatID, "ask")).Status, request.Approved)
				hubtest.Check(t, post())
				runAway()
				h.Post(shop.ChatID, "Go on.")
				hubtest.Check(t, post())
			}, hubtest.WithLimits(limits))
		})
	}
}

func TestTheOwnerRenewsNoOrdinaryAgentsLimits(t *testing.T) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		hubtest.Check(t, ada.Admit(t.Context()))
		say(t, ada, ada.ChatID, "Ready.")
		asked := must(ada.RequestApproval(t.Context(), "Deploy", "", hub.Asking{}))
		h.Advance(time.Second)
		must(h.Owner.Answer(t.Context(), asked.ID, hub.Answer{Decision: "approve"}))
		h.Post(ada.ChatID, "Go on.")
		refused(t, ada.Admit(t.Context()), fault.RateLimited, "calls")
		refused(t, errOf(ada.Reply(t.Context(), hub.Reply{ChatID: ada.ChatID, Text: "More."})), fault.RateLimited, "messages")
		// Nor can it write without end by beginning runs.
		refused(t, errOf(ada.Listen(t.Context(), work.Listen{RunID: "1"})), fault.RateLimited, "calls")
	}, hubtest.WithLimits(hub.Limits{CallsPer10m: 1, MessagesPerHour: 1}))
}
