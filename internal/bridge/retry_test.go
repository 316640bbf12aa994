package bridge

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

func TestSendsThatAreNeverConfirmedCannotFloodThePhone(t *testing.T) {
	limited := fault.TryLater(2*time.Second, "limited").WithMayHaveArrived()
	for _, failure := range []*fault.Error{fault.New(fault.Uncertain, "unsure"), fault.New(fault.Internal, "unsure"), limited} {
		var tries failures
		sends := 0
		for elapsed := time.Duration(0); elapsed < 24*time.Hour; sends++ {
			pause, _ := tries.record(failure)
			elapsed += pause
		}
		if sends > 28 {
			t.Errorf("%s: %d sends in a day", failure.Code, sends)
		}
	}
}

func TestFilesThatFailLikeAnOutageMayBePassedOver(t *testing.T) {
	tries := failures{hasFiles: true}
	for try := 1; try <= maxRefused; try++ {
		if _, skipReason := tries.record(fault.New(fault.Upstream, "HTTP 413")); (skipReason != "") != (try == maxRefused) {
			t.Errorf("try %d says %q", try, skipReason)
		}
	}
}

func TestAFailureOfTheWholeAccountPassesNothingOver(t *testing.T) {
	for code, want := range map[fault.Code]time.Duration{
		fault.Upstream: 15 * time.Second, fault.Forbidden: 15 * time.Second, fault.NotFound: 15 * time.Second, fault.RateLimited: 10 * time.Minute,
	} {
		tries := failures{total: 4}
		for range 100 {
			if pause, skipReason := tries.record(fault.New(code, "down")); pause != want || skipReason != "" {
				t.Fatalf("%s: waits %s, and says %q", code, pause, skipReason)
			}
		}
	}
}
