package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// fits fails unless result is within a page, or is a single message that is too long for one.
func fits(t *testing.T, result any, messages ...hub.Message) {
	t.Helper()
	if len(messages) == 1 && page.Size(messages[0]) > page.MaxBytes-1000 {
		return
	}
	if size := page.Size(result); size > page.MaxBytes {
		t.Fatalf("a page of %d messages has %d bytes", len(messages), size)
	}
}

func texts(messages []hub.Message) (all []string) {
	for _, m := range messages {
		all = append(all, m.Text)
	}
	return all
}

func TestMessagesComeInPagesOfBytes(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, ada := t.Context(), h.Connect("Ada")
		chat := h.Group("ops", ada)
		start := must(ada.Check(ctx, "")).Cursor
		var posted []string
		for i, filler := range slices.Concat(
			slices.Repeat([]string{strings.Repeat("a", 19_000)}, 4),
			slices.Repeat([]string{strings.Repeat("я", 1_500)}, 15),
			[]string{strings.Repeat("字", 19_000), "short", strings.Repeat("\"\n", 3_000), strings.Repeat("\"\n", 3_000)},
		) {
			posted = append(posted, fmt.Sprint("word ", filler, i))
			h.Post(chat, posted[i])
		}

		var got []string
		for more := true; more; {
			result := must(ada.NewMessages(ctx, "", 100))
			fits(t, result, result.Messages...)
			got, more = append(got, texts(result.Messages)...), result.More
			equal(t, must(ada.MarkRead(ctx, chat)), len(result.Messages))
		}
		equal(t, slices.Equal(got, posted), true)

		got = nil
		for result := (hub.Arrivals{Page: hub.Page{More: true}, Cursor: start}); result.More; {
			result = must(ada.Wait(ctx, hub.Wait{Since: result.Cursor, Limit: 100}))
			fits(t, result, result.Messages...)
			got = append(got, texts(result.Messages)...)
		}
		equal(t, slices.Equal(got, posted), true)

		got = nil
		for result := (hub.History{Page: hub.Page{More: true}}); result.More; {
			result = must(ada.ReadChat(ctx, chat, result.Before, 100))
			fits(t, result, result.Messages...)
			got = append(texts(result.Messages), got...)
		}
		equal(t, slices.Equal(got, posted), true)

		got = nil
		for result := (hub.Hits{Page: hub.Page{More: true}}); result.More; {
			result = must(ada.Search(ctx, "word", "", result.Before, 100))
			fits(t, result, result.Messages...)
			got = append(got, texts(result.Messages)...)
		}
		slices.Reverse(got)
		equal(t, slices.Equal(got, posted), true)

		elsewhere := h.Post(h.Connect("Bob").ChatID, "word")
		refused(t, errOf(ada.Search(ctx, "word", "", elsewhere, 0)), fault.NotFound, "before")
	})
}

func TestOnlyWhatWasReturnedCountsAsShown(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		for name, read := range map[string]func(hubtest.Agent) hub.Page{
			"new":  func(a hubtest.Agent) hub.Page { return must(a.NewMessages(ctx, "", 0)) },
			"wait": func(a hubtest.Agent) hub.Page { return must(a.Wait(ctx, hub.Wait{})).Page },
			"read": func(a hubtest.Agent) hub.Page { return must(a.ReadChat(ctx, a.ChatID, "", 0)).Page },
		} {
			agent := h.Connect(name)
			for range 4 {
				h.Post(agent.ChatID, strings.Repeat("a", 19_000))
			}
			first := read(agent)
			equal(t, []any{len(first.Messages), first.More}, []any{1, true})
			say(t, agent, agent.ChatID, "done")
			equal(t, must(agent.Check(ctx, "")).Count, 3)
		}
	})
}

func TestChatsAndMembersComeInPages(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, ada := t.Context(), h.Connect("Ada")
		members := []string{"Ada"}
		for i := range 45 {
			added := must(h.Owner.AddAgent(ctx, hub.NewAgent{Name: fmt.Sprint("agent ", i), Description: strings.Repeat("я", hub.MaxLine)}))
			members = append(members, added.Name)
		}
		want := map[string][]string{ada.ChatID: {"Robin", "Ada"}}
		var groups []string
		for i, size := range []int{46, 8, 8, 8, 8, 1} {
			groups = append(groups, must(h.Owner.AddGroup(ctx, fmt.Sprint("group ", i), members[:size])))
			want[groups[i]] = append([]string{"Robin"}, members[:size]...)
		}

		got := map[string][]string{}
		for i, list := 0, (hub.ChatList{More: true}); list.More; i++ {
			list = must(ada.Chats(ctx, list.Cursor))
			fits(t, list)
			for _, chat := range list.Chats {
				for _, member := range chat.Members {
					got[chat.ID] = append(got[chat.ID], member.Name)
				}
			}
			h.Post(groups[i%len(groups)], "this changes the order of activity")
		}
		equal(t, got, want)
		refused(t, errOf(ada.Chats(ctx, "next")), fault.InvalidArgument, "cursor")

		h.Post(groups[0], strings.Repeat("a", 18_000))
		history := must(ada.ReadChat(ctx, groups[0], "", 0))
		fits(t, history)
		equal(t, history.MoreMembers, true)
		briefing := must(ada.Briefing(ctx, ""))
		fits(t, briefing)
		equal(t, []any{briefing.Chats[0].ID, briefing.MoreChats}, []any{ada.ChatID, true})
	})
}

func TestLongInstructionsComeInParts(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	ctx, ada := t.Context(), h.Connect("Ada")
	instructions := strings.Repeat("я字\"", 6_000)
	must(h.Owner.UpdateAgent(ctx, "Ada", hub.AgentChange{Instructions: &instructions}))

	got := ""
	for part := (hub.Briefing{More: true}); part.More; {
		part = must(ada.Briefing(ctx, part.Cursor))
		fits(t, part)
		got += part.Instructions
	}
	equal(t, got == instructions, true)

	cursor := must(ada.Briefing(ctx, "")).Cursor
	must(h.Owner.UpdateAgent(ctx, "Ada", hub.AgentChange{Instructions: new("Be brief. " + instructions)}))
	refused(t, errOf(ada.Briefing(ctx, cursor)), fault.InvalidArgument, "without a cursor")
}
