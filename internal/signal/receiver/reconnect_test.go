package receiver

import (
	"testing"
	"time"
)

func TestBackoffStopsAtAMinuteAndStartsAnewAfterASteadyStream(t *testing.T) {
	var retry reconnectBackoff
	var wait time.Duration
	for range 100 {
		last := wait
		if wait = retry.next(time.Second); wait < last || wait > time.Minute {
			t.Fatalf("%v after %v", wait, last)
		}
	}
	if anew := retry.next(time.Hour); wait != time.Minute || anew >= time.Second {
		t.Errorf("longest wait %v, then %v", wait, anew)
	}
}
