package hub_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// The hub saves the count of a large inbox. Whatever then happens to the inbox, the count must be that of its rows.
func TestCountsOfALargeInboxStayExact(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		group := h.Group("Ops", ada, bob)
		db := hubtest.RawDB(t, h.Location)
		var leftGroupAt int64 // The group's earlier rows are hidden until they are erased.
		rowsWaiting := func(chatID string) (count int) {
			const q = `SELECT count(*) FROM inbox WHERE agent_id = $1 AND NOT cleared AND (chat_id = $2 OR $2 = '') AND (chat_id <> $3 OR seq > $4)`
			hubtest.Check(t, db.QueryRow(q, ada.ID(), chatID, group, leftGroupAt).Scan(&count))
			return count
		}
		addBacklog := func(chatID string, size int) {
			h.AddBacklog(hubtest.Backlog{AgentID: ada.ID(), ChatID: chatID, Size: size, Shown: random.IntN(2) == 0, ExpectsReply: random.IntN(2) == 0})
		}
		steps := []func(chatID string){
			func(chatID string) { addBacklog(chatID, 210) },
			func(chatID string) { h.Post(chatID, "new") },
			func(chatID string) { must(ada.NewMessages(ctx, chatID, 30)) },
			func(chatID string) { must(ada.MarkRead(ctx, chatID)) },
			func(chatID string) { say(t, ada, chatID, fmt.Sprint(random.Int())) },
			func(chatID string) {
				for _, message := range must(ada.NewMessages(ctx, chatID, 2)).Messages {
					must(ada.Post(ctx, work.Post{ChatID: chatID, Key: "clear", Clears: []string{message.ID}}))
				}
			},
			func(string) { hubtest.Check(t, h.Tidy(ctx)) }, // Retention takes what was shown and expects no reply.
			func(string) {
				must(h.Owner.UpdateChat(ctx, group, hub.ChatChange{Remove: []string{"Ada"}}))
				must(h.Owner.UpdateChat(ctx, group, hub.ChatChange{Add: []string{"Ada"}}))
				hubtest.Check(t, db.QueryRow(`SELECT seq FROM owners`).Scan(&leftGroupAt))
			},
		}

		// More than one commit counts, and the first tidying finds counted rows to take.
		h.AddBacklog(hubtest.Backlog{AgentID: ada.ID(), ChatID: group, Size: 2100, ExpectsReply: true})
		h.AddBacklog(hubtest.Backlog{AgentID: ada.ID(), ChatID: ada.ChatID, Size: 250, Shown: true})
		equal(t, must(ada.Check(ctx, "")).Count, 2350)
		hubtest.Check(t, h.Tidy(ctx))
		equal(t, must(ada.Check(ctx, "")).Count, 2100)

		for range 40 {
			chatID := []string{ada.ChatID, group}[random.IntN(2)]
			steps[random.IntN(len(steps))](chatID)
			for _, chat := range must(ada.Chats(ctx, "")).Chats {
				equal(t, chat.Waiting, rowsWaiting(chat.ID))
			}
			equal(t, must(ada.Check(ctx, "")).Count, rowsWaiting(""))
		}
	}, keepADay)
}
