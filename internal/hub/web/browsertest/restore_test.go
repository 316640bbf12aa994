package browsertest

import (
	"path/filepath"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestTheAppGoesOnAfterARestore(t *testing.T) {
	b, h := start(t, "Failed to load resource")
	scout := h.addAgent("Scout")
	scout.say(scout.chatID, "Kept news")
	b.signIn(h)
	b.openChat("Scout")
	scout.say(scout.chatID, "Lost news")
	b.see(".message", "Lost news")

	// While the page is away, the database becomes a backup without that message, and a command restores it.
	b.cutOff(h)
	db := hubtest.RawDB(t, filepath.Join(h.install.Home, ".local/state/wigwag/hub.db"))
	_, err := db.Exec(`DELETE FROM inbox; DELETE FROM messages WHERE text = 'Lost news';
		UPDATE settings SET value = 'yes' WHERE name = 'is_backup'`)
	check(t, err)
	h.install.Run("owner", "token")
	scout.say(scout.chatID, "Fresh news")
	h.mend()

	b.see(".message", "Fresh news")
	b.until(`document.body.textContent.includes("Kept news") && !document.body.textContent.includes("Lost news")`)
}
