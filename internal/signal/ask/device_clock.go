package ask

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// unknownClockAllowance is how slow a device's clock may be before its messages have shown how it runs.
	unknownClockAllowance = 2 * time.Minute
	// clockDrift is how much a known clock may have lost since the device's last message.
	clockDrift = 10 * time.Second
	// lagJitter is how much the lags of messages that were sent at once may differ.
	lagJitter = 3 * time.Second
	// steadyFor is how long a lag must last to be the clock's. Messages that
	// waited on an offline phone arrive together, so they never last that long.
	steadyFor = 30 * time.Second
)

// deviceClock is what a device's messages have shown of its clock.
//
// A message's lag is its arrival by our clock minus its timestamp by the
// device's. That is the error of the clock plus the time that the message
// waited on the device, and one message cannot tell the two apart.
type deviceClock struct {
	// usualLag is the lag of a message that did not wait. It is only an allowance until known is set.
	usualLag int64
	known    bool
	// runLag is the lag that the latest messages have in common, and runSince is when the first of them arrived.
	runLag, runSince int64
}

// observe learns from a message, and returns the latest time, by our clock, at which it can have been written.
func (c *deviceClock) observe(sent, arrived int64) (written int64) {
	lag := arrived - sent
	jitter := max(lag-c.runLag, c.runLag-lag)
	if c.runSince == 0 || jitter > lagJitter.Milliseconds() {
		c.runLag, c.runSince = lag, arrived
	}
	steady := arrived-c.runSince >= steadyFor.Milliseconds()

	if lag <= c.usualLag {
		// No message arrives before it is written, so a shorter lag is always the clock's.
		c.usualLag, c.known = lag, true
	}
	if steady && !c.known {
		c.usualLag, c.known = lag, true
	}
	written = min(arrived, sent+c.usualLag+clockDrift.Milliseconds())
	if steady {
		// A known clock seems to have been set back. This message is not its own proof, so that holds from the next.
		c.usualLag = lag
	}
	return written
}

// whenWritten is [deviceClock.observe] on the stored clock of the device that h came from.
func whenWritten(tx mirror.Tx, h heard) (int64, error) {
	fields := func(c *deviceClock) []any { return []any{&c.usualLag, &c.known, &c.runLag, &c.runSince} }
	stored, err := all(tx.Context(), tx, fields,
		`SELECT usual_lag, known, run_lag, run_since FROM ask_clocks WHERE chat = $1 AND device = $2`, h.Chat, h.Device)
	if err != nil {
		return 0, err
	}
	clock := deviceClock{usualLag: unknownClockAllowance.Milliseconds()}
	if len(stored) > 0 {
		clock = stored[0]
	}
	written := clock.observe(h.Sent, h.At)
	err = tx.Exec(`INSERT OR REPLACE INTO ask_clocks VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		h.Chat, h.Device, clock.usualLag, clock.known, clock.runLag, clock.runSince, tx.Now())
	return written, err
}
