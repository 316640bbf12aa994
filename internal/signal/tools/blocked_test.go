package tools_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestSignalCLISaysWhoIsBlockedOnceTheStoredListsAreOld(t *testing.T) {
	f := newFixture(t)
	storedBo := contactOf(fake.Bo)
	storedBo.Blocked = true
	f.ok(f.mirror.Refresh(t.Context(), []mirror.Contact{storedBo}, nil))
	alice, group := fake.Alice.Contact(), fake.TrailCrew
	alice.IsBlocked, group.IsBlocked = true, true
	f.SetContacts(alice, fake.Bo.Contact())
	f.SetGroups(group)
	f.ahead.Store(int64(2 * time.Hour))

	const send = `{"chat":%q,"text":"hi"}`
	f.call("message_send", send, fake.Alice.UUID).fails(fault.Forbidden, "blocked this person")
	f.call("message_send", send, crew).fails(fault.Forbidden, "blocked this group")
	f.HangUpNext("listContacts")
	f.call("message_send", send, fake.Bo.UUID).fails(fault.Forbidden, "blocked this person")
	f.wantWrites(0)
	f.call("message_send", send, fake.Bo.UUID).has(`{"chat":%q}`, fake.Bo.UUID)
}
