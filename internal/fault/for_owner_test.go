package fault

import (
	"errors"
	"fmt"
	"testing"
)

func TestEveryFaultInAnErrorIsWordedForTheOwner(t *testing.T) {
	wait, link := New(RateLimited, "%s can wait.", TheUser), New(NotFound, "%s can link it.", TheUser)
	err := errors.Join(fmt.Errorf("send: %w", wait), errors.New("no fault"), link)
	if got, want := ForOwner(err), "send: You can wait.\nno fault\nYou can link it."; got != want {
		t.Errorf("got %q", got)
	}
}
