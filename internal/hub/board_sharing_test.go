package hub_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// twoReplicas have one clock, which the first one's Advance moves.
func twoReplicas(t *testing.T) (one, two *hubtest.Hub) {
	var now func() time.Time
	one = hubtest.Start(t, hubtest.Postgres(t), func(c *hubtest.Config) { now = c.Now })
	return one, hubtest.Start(t, one.Location, func(c *hubtest.Config) { c.Now = now })
}

func awaitPresence(t *testing.T, h *hubtest.Hub, agentID, want string) {
	t.Helper()
	eventually(t, "the agent to be "+want, func() bool { return presenceOf(t, h, agentID) == want })
}

// awaitNotes returns once to has all that from has shared so far, since notes arrive in order.
func awaitNotes(t *testing.T, from, to *hubtest.Hub, name string) {
	marker := from.Connect(name)
	report(t, marker, marker.ChatID, "Here")
	awaitPresence(t, to, marker.ID(), "working+")
}

func TestReplicasShareProgressAndListening(t *testing.T) {
	t.Parallel()
	one, two := twoReplicas(t)
	screen, shop := openScreen(t, two.Owner), one.StartRunner("shop")
	open := keepListening(t, one, shop)
	screen.awaitPresence(shop.ID(), "idle+")
	// A notification holds 8,000 bytes, and PostgreSQL folds equal ones.
	for _, text := range []string{"Short", strings.Repeat("a", work.MaxText), "x" + strings.Repeat("🦆", work.MaxText-1)} {
		reportTurn(t, shop, text)
		screen.awaitText(shop.ID(), text)
	}
	reportTurn(t, shop.At(two), "From the other side")
	openScreen(t, one.Owner).awaitText(shop.ID(), "From the other side")
	refused(t, shop.At(two).Call(work.ToolListen, work.Listen{RunID: "second"}, nil), fault.Conflict, "Another wigwag up")

	late := hubtest.Start(t, one.Location)
	awaitPresence(t, late, shop.ID(), "working+")
	open.hangUp()
	screen.awaitPresence(shop.ID(), "offline")
	screen.awaitText(shop.ID(), "")
}

func TestACallThatEndsAtOneReplicaLeavesTheOneThatIsOpenAtAnother(t *testing.T) {
	t.Parallel()
	one, two := twoReplicas(t)
	shop := one.StartRunner("shop")
	asked := shop.Ask(work.Ask{Key: "1", Subject: "Deploy"})
	stale, open := keepListening(t, one, shop), keepListening(t, two, shop)
	awaitNotes(t, two, one, "before")
	stale.hangUp()
	awaitNotes(t, one, two, "there")
	awaitNotes(t, two, one, "and back")
	one.Advance(work.LongestWait)
	equal(t, statusAfterSweep(t, one, asked), request.Pending)
	equal(t, presenceOf(t, one, shop.ID()), "waiting+")

	open.hangUp()
	awaitPresence(t, one, shop.ID(), "offline")
	one.Advance(hub.RunnerGoneAfter)
	equal(t, statusAfterSweep(t, one, asked), request.Cancelled)
}

func TestAReplicaThatWasCutOffCatchesUp(t *testing.T) {
	t.Parallel()
	one, two := twoReplicas(t)
	ada := one.Connect("Ada")
	report(t, ada, ada.ChatID, "Meanwhile")
	awaitPresence(t, two, ada.ID(), "working+")
	awaitNotes(t, two, one, "there")
	awaitNotes(t, one, two, "and back")
	two.ForgetBoard()

	conn := must(pgx.Connect(t.Context(), one.Location))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`))
	eventually(t, "the progress to come again", func() bool { return len(two.Owner.Progress()) == 3 })
}
