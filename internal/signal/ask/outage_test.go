package ask_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func (r *rig) sees(reach signalcli.Reach) { r.must(r.mirror.NoteReach(r.t.Context(), reach)) }

func TestASendThatGotThroughLetsARequestExpireThoughProbesFail(t *testing.T) {
	r := linked(t)
	r.offline = true
	q := r.brief()
	r.sees(signalcli.Reached) // Before the deadline, this shows nothing.
	r.run(10 * time.Minute)
	r.expect(q, request.Pending)
	r.sees(signalcli.Reached)
	r.runDue()
	r.expect(q, request.Expired)
}

func TestNothingExpiresUntilSignalCLICanHaveReconnected(t *testing.T) {
	r := linked(t)
	answered, ignored := r.brief(), r.brief()
	yes := r.tap(answered, "👍")
	r.offline = true
	r.sees(signalcli.Unreachable)
	r.run(10 * time.Minute)

	r.offline = false
	r.sees(signalcli.Reached)
	r.run(time.Minute)
	r.expect(answered, request.Pending)
	r.receive(yes)
	r.run(time.Minute)
	r.expect(answered, request.Approved)
	r.expect(ignored, request.Expired)
}

func TestNothingExpiresWhileOnlySendingWorks(t *testing.T) {
	r := linked(t)
	q := r.brief()
	r.report(func(s *mirror.Receiver) { s.DisconnectedSince = r.options.Now().UnixMilli() })
	r.run(10 * time.Minute)
	r.sees(signalcli.Reached)
	r.runDue()
	r.expect(q, request.Pending)
	r.report(func(s *mirror.Receiver) { s.DisconnectedSince = 0 })
	r.runDue()
	r.expect(q, request.Expired)
}
