package mirror

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func (f *fixture) statusAfter(seen ...signalcli.Observation) Status {
	for _, observation := range seen {
		f.ok(f.NoteCall(f.t.Context(), observation))
	}
	status, err := f.Status(f.t.Context())
	f.ok(err)
	return status
}

func TestALimitStandsUntilItsTimeOrAConfirmedSend(t *testing.T) {
	f := newFixture(t, Options{})
	captcha := signalcli.Observation{Reach: signalcli.Reached, Limit: &signalcli.RateLimit{Wait: time.Hour, Challenge: "abc"}}
	unexplained := signalcli.Observation{Reach: signalcli.Reached, Limit: &signalcli.RateLimit{}}
	want := SendLimit{Since: f.clock.UnixMilli(), Until: f.clock.Add(time.Hour).UnixMilli(), Challenge: "abc"}
	f.equal("at first", f.statusAfter(captcha).SendLimit, want)

	f.clock = f.clock.Add(30 * time.Minute)
	f.ingest(textLine(bo, 9, "hello"))
	f.equal("after a message, a probe and a bare 429", f.statusAfter(signalcli.Observation{Reach: signalcli.Reached}, unexplained).SendLimit, want)
	f.clock = f.clock.Add(30 * time.Minute)
	f.equal("after its time", f.statusAfter().SendLimit, SendLimit{})
	f.equal("after a confirmed send", f.statusAfter(captcha, signalcli.Observation{LiftsLimit: true}).SendLimit, SendLimit{})

	f.equal("with no wait named", f.statusAfter(unexplained).SendLimit.Until, f.clock.Add(time.Minute).UnixMilli())
	f.clock = f.clock.Add(-time.Hour)
	f.equal("after the clock was set back", f.statusAfter().SendLimit, SendLimit{})
}

func TestALockoutLastsUntilSomethingContradictsIt(t *testing.T) {
	f := newFixture(t, Options{})
	lockout := signalcli.Observation{Reach: signalcli.Unreachable, Lockout: signalcli.Outdated}
	failedSend := signalcli.Observation{Reach: signalcli.Unreachable}
	f.equal("after a failed send", f.statusAfter(lockout, failedSend).Lockout, signalcli.Outdated)

	var none signalcli.Lockout
	f.equal("after a probe that fails on the network", f.statusAfter(signalcli.Observation{Reach: signalcli.Unreachable, IsProbe: true}).Lockout, none)
	f.equal("after a success", f.statusAfter(lockout, signalcli.Observation{Reach: signalcli.Reached}).Lockout, none)
	f.statusAfter(lockout)
	f.ingest(textLine(bo, 9, "hello"))
	f.equal("after a message", f.statusAfter().Lockout, none)
}
