package browsertest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func TestTheAppOutlastsRetentionAndPrunedEvents(t *testing.T) {
	b, h := start(t, "Failed to load resource")
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, "Old news")
	b.signIn(h)
	b.openChat("Scout")
	b.see(".message", "Old news")

	file := filepath.Join(h.install.Home, ".local/state/wigwag/hub.db")
	s, err := store.Open(t.Context(), file)
	check(t, err)
	defer s.Close()
	db := hubtest.RawDB(t, file)
	_, err = db.Exec(`UPDATE messages SET sent_at = 1`)
	check(t, err)

	// The page is away while more happens than the hub keeps events of.
	b.cutOff(h)
	_, err = db.Exec(`UPDATE owners SET seq = seq + 1 + $1`, hub.KeptEvents)
	check(t, err)
	scout.call("get_new_messages", args{})
	check(t, channels.NewHub(s, hub.Options{Retention: time.Hour}, channels.Config{}).Tidy(t.Context()))
	h.mend()
	b.see(".timeline h2", "No messages")
	b.until(`document.querySelector("#connection").hidden && !document.body.textContent.includes("Old news")`)
	b.look("after-retention")

	scout.say(scout.chatID, "Fresh news")
	b.see(".message", "Fresh news")
}
