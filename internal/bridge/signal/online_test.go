package signal

import (
	"context"
	"testing"
	"time"
)

func TestAnySuccessSinceTheLastNoIsBeingOnline(t *testing.T) {
	lastSuccess := time.Now().Add(-time.Second)
	phone := NewPhone(Account{
		Online:      func(context.Context) bool { return false },
		LastSuccess: func(context.Context) int64 { return lastSuccess.UnixMilli() },
	})
	for range 2 {
		if phone.Online(t.Context()) {
			t.Fatal("a success from before the outage counted")
		}
	}
	lastSuccess = time.Now().Add(time.Second)
	if !phone.Online(t.Context()) {
		t.Error("a success during the outage did not count")
	}
}
