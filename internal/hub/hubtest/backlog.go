package hubtest

import (
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// A Backlog is a run of the first owner's messages that wait for one agent.
type Backlog struct {
	AgentID, ChatID     string
	Size                int
	Shown, ExpectsReply bool
}

// AddBacklog writes the rows itself, since so many posts would take too long. It adds no events.
func (h *Hub) AddBacklog(backlog Backlog) {
	h.t.Helper()
	db := RawDB(h.t, h.Location)
	defer db.Close()
	tx, err := db.Begin()
	Check(h.t, err)
	var last int
	Check(h.t, tx.QueryRow(`UPDATE owners SET seq = seq + $1 WHERE id = (SELECT owner_id FROM chats WHERE id = $2) RETURNING seq`,
		backlog.Size, backlog.ChatID).Scan(&last))
	first := last - backlog.Size + 1

	_, err = tx.Exec(fmt.Sprintf(`WITH RECURSIVE n (seq) AS (SELECT %d UNION ALL SELECT seq + 1 FROM n WHERE seq < %d)
		INSERT INTO messages (id, owner_id, seq, chat_id, role, agent_id, author, sent_at, replying_to, request_id, repeat_key, text, folded)
		SELECT 'msg_' || n.seq, c.owner_id, n.seq, c.id, 'owner', '', '', 1, '', '', '', 'old', 'old' FROM n, chats c WHERE c.id = $1`, first, last), backlog.ChatID)
	Check(h.t, err)
	_, err = tx.Exec(`INSERT INTO inbox (agent_id, seq, chat_id, expects_reply, shown)
		SELECT $1, seq, chat_id, $4, $5 FROM messages WHERE chat_id = $2 AND seq >= $3`,
		backlog.AgentID, backlog.ChatID, first, backlog.ExpectsReply, backlog.Shown)
	Check(h.t, err)
	_, err = tx.Exec(`UPDATE chats SET active_seq = $2 WHERE id = $1`, backlog.ChatID, last)
	Check(h.t, err)
	Check(h.t, tx.Commit())
	if store.IsPostgres(h.Location) { // PostgreSQL would soon do this by itself.
		_, err = db.Exec(`ANALYZE inbox, messages`)
		Check(h.t, err)
	}
}
