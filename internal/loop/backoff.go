package loop

import "time"

// Backoff spaces out attempts that keep failing. The first wait is First, and
// each later one is twice the one before, up to Longest.
type Backoff struct {
	First, Longest time.Duration
}

// Wait is the pause before the next attempt. earlierPauses counts those since the last success.
func (b Backoff) Wait(earlierPauses int) time.Duration {
	wait := b.First
	for range earlierPauses {
		if wait >= b.Longest {
			break
		}
		wait *= 2
	}
	return min(wait, b.Longest)
}
