package store

import "time"

// ClockSlack is how far a stored time may be ahead of now, as by another replica's
// clock. One that is further ahead is from before the clock was set back.
const ClockSlack = time.Minute

// TimeOf reads a stored time, which is in Unix milliseconds. 0 means never, and gives the zero time.
func TimeOf(milli int64) time.Time {
	if milli == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milli).UTC()
}
