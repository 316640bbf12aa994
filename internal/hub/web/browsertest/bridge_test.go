package browsertest

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func TestTheAppSaysWhenTheBridgeIsDown(t *testing.T) {
	b, h := start(t)
	h.addAgent("Scout")
	b.signIn(h)
	s, err := store.Open(t.Context(), h.install.Home+"/.local/state/wigwag/hub.db")
	check(t, err)
	defer s.Close()
	owner, err := channels.NewHub(s, hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "")
	check(t, err)
	bridge, err := owner.OpenBridge(t.Context(), "signal", "test")
	check(t, err)

	check(t, bridge.Report(t.Context(), hub.BridgeStatus{Running: true, ReceivingError: "Nothing is receiving. You can run `wigwag sync`."}))
	b.see("#away", "Answers on Signal are not arriving.")
	b.look("bridge-down")
	b.click("#bridge-details", "Details")
	b.see(".item", "Nothing is receiving.")
	b.look("bridge-settings")

	check(t, bridge.Report(t.Context(), hub.BridgeStatus{Running: true}))
	b.see(".item", "Your answers on Signal arrive here.")
	if b.count("#bridge-details") != 0 {
		t.Error("the notice outlasts the outage")
	}
}
