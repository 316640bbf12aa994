package local

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestOnlyAReplicaThatStillServesIsFound(t *testing.T) {
	hub := Hub{StateDir: t.TempDir(), Database: "one"}
	wantFound := func(h Hub, want string) {
		t.Helper()
		if url, served := h.Find(); url != want || served != (want != "") {
			t.Errorf("found %q, %v; want %q", url, served, want)
		}
	}
	wantFound(hub, "")
	stopFirst := testenv.Must(hub.Announce("http://first"))
	testenv.Must(hub.Announce("http://second"))()
	wantFound(hub, "http://first")
	wantFound(Hub{StateDir: hub.StateDir, Database: "another"}, "")
	stopFirst()
	wantFound(hub, "")
}
