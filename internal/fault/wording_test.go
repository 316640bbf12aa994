package fault

import "testing"

func TestOnlyTheWordingDiffersForTheOwner(t *testing.T) {
	quoted := "The user can do no wrong"
	err := New(Upstream, "It said %q. %s", quoted, Wordf("%s can wait %d s.", TheUser, 5))
	if want := `It said "The user can do no wrong". The user can wait 5 s.`; err.Message != want {
		t.Errorf("an agent reads %q", err.Message)
	}
	if want := `It said "The user can do no wrong". You can wait 5 s.`; err.OwnerMessage() != want {
		t.Errorf("the owner reads %q", err.OwnerMessage())
	}
}
