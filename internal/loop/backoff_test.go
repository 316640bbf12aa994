package loop

import (
	"math"
	"testing"
	"time"
)

func TestBackoffDoublesUpToItsLongestWait(t *testing.T) {
	backoff := Backoff{First: time.Second, Longest: 5 * time.Second}
	for earlier, want := range map[int]time.Duration{0: time.Second, 1: 2 * time.Second, 2: 4 * time.Second, 3: 5 * time.Second, math.MaxInt: 5 * time.Second} {
		if got := backoff.Wait(earlier); got != want {
			t.Errorf("after %d pauses: got %v, want %v", earlier, got, want)
		}
	}
}
