package loop

import (
	"cmp"
	"time"
)

// These space out the tries to get a message to a phone, for the bridge and for Signal's own requests.
var (
	// QuickRetries are for when trying again does no harm, as with a probe or a send that surely did not leave.
	QuickRetries = Backoff{First: time.Second, Longest: 15 * time.Second}
	// SlowRetries are for when it does: it prolongs a rate limit, or may put another copy on the phone.
	SlowRetries = Backoff{First: 10 * time.Minute, Longest: time.Hour}
	// NetworkWaits bound each wait for the network. After one the send itself is tried, since the probe may be all that is down.
	NetworkWaits = Backoff{First: 15 * time.Second, Longest: time.Hour}
)

// quickCopies is how many sends that may have arrived can each be followed by a short pause.
const quickCopies = 2

// PauseAfterCopy is the time to wait after a send that may have arrived. short is the pause that its
// failure calls for, and earlierCopies counts such sends before it. From the third on, the pause is long.
func PauseAfterCopy(short time.Duration, earlierCopies int) time.Duration {
	if earlierCopies < quickCopies {
		return short
	}
	return max(short, SlowRetries.Wait(earlierCopies-quickCopies))
}

// RateLimitPause is the time to wait after a rate limit. asked is what the channel named, or 0.
func RateLimitPause(asked time.Duration) time.Duration { return cmp.Or(asked, SlowRetries.First) }
