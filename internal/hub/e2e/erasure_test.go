package e2e

import (
	"database/sql"
	"net/http"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// addHistory puts 5,000 messages in an agent's chat and inbox.
func addHistory(t *testing.T, db *sql.DB, agent hub.Setup) {
	_, err := db.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
		INSERT INTO messages (id, owner_id, seq, chat_id, role, agent_id, author, sent_at, replying_to, request_id, repeat_key, text, folded)
		SELECT 'old' || i, o.id, o.seq + i, $1, 'owner', '', o.name, 1, '', '', '', 'old', 'old' FROM n, owners o`, agent.ChatID)
	check(t, err)
	_, err = db.Exec(`INSERT INTO inbox (agent_id, seq, chat_id, expects_reply) SELECT $1, seq, chat_id, TRUE FROM messages WHERE text = 'old'`, agent.AgentID)
	check(t, err)
	_, err = db.Exec(`UPDATE owners SET seq = (SELECT max(seq) FROM messages)`)
	check(t, err)
}

func TestErasureGoesOnAfterSIGKILL(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install := hubtest.NewInstall(t, location)
		token, ada, db := newToken(install), addAgent(install, "Ada"), hubtest.RawDB(t, location)
		count := func(rows string) (n int) {
			check(t, db.QueryRow(`SELECT count(*) FROM `+rows).Scan(&n))
			return n
		}
		addHistory(t, db, ada)

		// With no hub running, the command erases what it has removed.
		exits(t, install, 0, "agent remove Ada", "Removed Ada")
		if left := count("inbox") + count("agents") + count("departures"); left != 0 {
			t.Errorf("the command left %d rows of the agent", left)
		}

		// A row that refers to a message stops the erasure there, so the kill comes in the middle of it.
		_, err := db.Exec(`CREATE TABLE obstacle (id TEXT REFERENCES messages (id)); INSERT INTO obstacle VALUES ('old2500')`)
		check(t, err)
		serving := install.Serve()
		wantStatus(t, caller{base: serving.Listening, secret: token}, "DELETE", "/api/v1/chats/"+ada.ChatID, nil, http.StatusOK)
		testenv.Eventually(t, time.Minute, "the erasure has begun", func() bool { return count("messages") < 5000 })
		serving.Kill()
		if left := count("messages"); left < 2500 {
			t.Fatalf("only %d messages were left at the kill", left)
		}
		if exported, err := install.Command("export").Output(); len(exported) > 0 {
			t.Errorf("the export has %.200s, %v", exported, err)
		}

		_, err = db.Exec(`DROP TABLE obstacle`)
		check(t, err)
		serving = install.Serve()
		wantStatus(t, caller{base: serving.Listening, secret: token}, "GET", "/api/v1/chats/"+ada.ChatID+"/messages", nil, http.StatusNotFound)
		testenv.Eventually(t, time.Minute, "the chat is erased", func() bool { return count("messages")+count("chats") == 0 })
	})
}

func TestACommandExplainsALockedDatabase(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install, db := hubtest.NewInstall(t, location), hubtest.RawDB(t, location)
		addAgent(install, "Ada")
		if store.IsPostgres(location) {
			_, err := db.Exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET lock_timeout = 200', current_database()); END $$`)
			check(t, err)
		}
		holder, err := db.Begin()
		check(t, err)
		_, err = holder.Exec(`UPDATE owners SET seq = seq`)
		check(t, err)
		exits(t, install, 1, "agent add Bob", fault.Locked.Message)
		check(t, holder.Rollback())
		addAgent(install, "Bob")
	})
}
