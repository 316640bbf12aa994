//go:build unix

package e2e

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

func TestPermitsAnswerNeverReachesTheAgentThatSharesItsKey(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	var before hub.Count
	check(t, w.agent.tool("check_messages", nil, &before))
	approve := func() {
		check(t, w.owner.json("POST", "/api/v1/requests/"+w.awaitRequest().ID+"/answer", hub.Answer{Decision: "approve"}, new(hub.RequestInfo)))
	}

	permit := w.start("", "permit", "deploy")
	approve()
	permit.exits(0, "", "")

	// A killed permit cannot withdraw its request, and the yes must then reach nobody.
	killed := w.start("", "permit", "wipe")
	w.awaitRequest()
	check(t, killed.Process.Kill())
	_ = killed.Wait()
	approve()

	var arrivals hub.Arrivals
	check(t, w.agent.tool("wait_for_messages", map[string]any{"since": before.Cursor, "timeout_seconds": 0}, &arrivals))
	if len(arrivals.Messages) > 0 {
		t.Errorf("the agent got %+v", arrivals.Messages)
	}
}
