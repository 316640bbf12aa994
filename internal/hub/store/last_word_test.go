package store_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

func TestTheOwnersLastWordIsFoundBehindAnyAmountOfTalk(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		group := h.Group("Ops", ada)
		agent, err := h.Store.KeyHolder(t.Context(), secret.Digest(ada.Key))
		check(t, err)
		db := hubtest.RawDB(t, h.Location)

		h.AddBacklog(hubtest.Backlog{AgentID: ada.ID(), ChatID: group, Size: 700})
		h.Post(ada.ChatID, "go on")
		var wordSeq, wordAt int64
		check(t, db.QueryRow(`SELECT seq, sent_at FROM messages WHERE text = 'go on'`).Scan(&wordSeq, &wordAt))
		h.AddBacklog(hubtest.Backlog{AgentID: ada.ID(), ChatID: group, Size: 2300})
		_, err = db.Exec(`UPDATE messages SET role = 'agent', sent_at = $2 WHERE seq > $1`, wordSeq, wordAt+1)
		check(t, err)

		// The first is later than the old talk, and the second before everything.
		for _, since := range []int64{wordAt, 0} {
			addressedAt, err := h.Store.OwnerLastAddressed(t.Context(), agent, since)
			check(t, err)
			if addressedAt != wordAt {
				t.Errorf("since %d, the last word was at %d, want %d", since, addressedAt, wordAt)
			}
		}
	})
}
