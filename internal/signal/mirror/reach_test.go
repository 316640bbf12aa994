package mirror

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func TestAnOutageLastsFromItsFirstFailureToAnySuccess(t *testing.T) {
	f := newFixture(t, Options{})
	note := func(seen signalcli.Reach) int64 {
		f.clock = f.clock.Add(time.Second)
		f.ok(f.NoteReach(t.Context(), seen))
		return f.clock.UnixMilli()
	}
	expect := func(when string, want Reach) {
		t.Helper()
		status, err := f.Status(t.Context())
		f.ok(err)
		f.equal(when, status.Reach, want)
	}

	reached := note(signalcli.Reached)
	note(signalcli.Reached)
	expect("after a burst of sends", Reach{ReachedAt: reached})
	began := note(signalcli.Unreachable)
	note(signalcli.Unreachable)
	expect("after two failures", Reach{UnreachableSince: began, ReachedAt: reached})
	back := note(signalcli.Reached)
	expect("after a success", Reach{ReachedAt: back, BackAt: back})

	note(signalcli.Unreachable)
	_, err := f.Ingest(t.Context(), [][]byte{textLine(bo, 9, "hello")}, 0)
	f.ok(err)
	expect("after a message", Reach{ReachedAt: back})
	again := note(signalcli.Unreachable)
	expect("after a later failure", Reach{UnreachableSince: again, ReachedAt: back})
}
