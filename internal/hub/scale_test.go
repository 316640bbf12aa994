package hub_test

import (
	"fmt"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// BenchmarkLongHistory shows whether a call's cost grows with what is stored.
// On SQLite it leaves three of them to `go run ./bench`.
func BenchmarkLongHistory(b *testing.B) {
	for database, location := range map[string]func(testing.TB) string{"sqlite": hubtest.SQLite, "postgres": hubtest.Postgres} {
		for _, size := range []int{100, 100_000} {
			b.Run(fmt.Sprint(database, "/", size), func(b *testing.B) {
				h := hubtest.Start(b, location(b))
				ada := h.Connect("Ada")
				fillHistory(b, h, ada, store.RoleOwner, size)
				ctx, replies := b.Context(), 0
				hubtest.Check(b, h.Owner.MarkRead(ctx, ada.ChatID, ""))
				h.Post(ada.ChatID, "hello")
				cursor := must(ada.Check(ctx, "")).Cursor
				calls := map[string]func(){
					"check_messages":   func() { must(ada.Check(ctx, "")); must(ada.Check(ctx, cursor)) },
					"wait":             func() { must(ada.Wait(ctx, hub.Wait{TimeoutSeconds: new(0)})) },
					"owner_chats":      func() { must(h.Owner.Chats(ctx)) },
					"owner_opens_chat": func() { must(h.Owner.Chats(ctx)); must(h.Owner.Messages(ctx, ada.ChatID, hub.Window{}, 0)) },
					"reply": func() {
						replies++
						must(ada.Reply(ctx, hub.Reply{ChatID: ada.ChatID, Text: fmt.Sprint(replies)}))
					},
				}
				if database == "postgres" {
					calls["get_new_messages"] = func() { must(ada.NewMessages(ctx, "", 0)) }
					calls["list_chats"] = func() { must(ada.Chats(ctx, "")) }
					calls["read_chat"] = func() { must(ada.ReadChat(ctx, ada.ChatID, "", 0)) }
				}
				for name, call := range calls {
					b.Run(name, func(b *testing.B) {
						for b.Loop() {
							call()
						}
					})
				}
			})
		}
	}
}

// BenchmarkUnreadHistory opens a chat that its owner has never marked as read.
func BenchmarkUnreadHistory(b *testing.B) {
	for database, location := range map[string]func(testing.TB) string{"sqlite": hubtest.SQLite, "postgres": hubtest.Postgres} {
		for _, role := range []string{store.RoleAgent, store.RoleOwner} {
			for _, size := range []int{100, 100_000} {
				b.Run(fmt.Sprint(database, "/from_", role, "/", size), func(b *testing.B) {
					h, ctx := hubtest.Start(b, location(b)), b.Context()
					ada := h.Connect("Ada")
					fillHistory(b, h, ada, role, size)
					chat := must(h.Owner.Chat(ctx, ada.ChatID))
					if (chat.Unread == 100) != (role == store.RoleAgent) {
						b.Fatalf("%d are unread", chat.Unread)
					}
					for name, call := range map[string]func(){
						"chat_list":       func() { must(h.Owner.Chats(ctx)) },
						"open_at_the_end": func() { must(h.Owner.Messages(ctx, ada.ChatID, hub.Window{}, 0)) },
						"open_at_unread":  func() { must(h.Owner.Messages(ctx, ada.ChatID, hub.Window{Around: chat.FirstUnread}, 0)) },
					} {
						b.Run(name, func(b *testing.B) {
							for b.Loop() {
								call()
							}
						})
					}
				})
			}
		}
	}
}

// fillHistory stores messages that the agent has dealt with, and the owner has not read.
func fillHistory(b *testing.B, h *hubtest.Hub, a hubtest.Agent, role string, size int) {
	authorID := map[string]string{store.RoleAgent: a.ID()}[role]
	db := hubtest.RawDB(b, h.Location)
	must(db.Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO messages (id, owner_id, seq, chat_id, role, agent_id, author, sent_at, replying_to, request_id, repeat_key, text, folded)
		SELECT 'old' || i, o.id, o.seq + i, $1, $2, $3, o.name, 1, '', '', '', 'old', 'old' FROM n, owners o`, size), a.ChatID, role, authorID))
	must(db.Exec(`INSERT INTO inbox (agent_id, seq, chat_id, expects_reply, shown, cleared)
		SELECT $1, seq, chat_id, TRUE, TRUE, TRUE FROM messages WHERE text = 'old' AND role = 'owner'`, a.ID()))
	must(db.Exec(`UPDATE owners SET seq = (SELECT max(seq) FROM messages)`))
	must(db.Exec(`UPDATE chats SET active_seq = (SELECT max(seq) FROM messages)`))
	if store.IsPostgres(h.Location) { // PostgreSQL would soon do this by itself
		must(db.Exec(`ANALYZE`))
	}
}
