package tools_test

import (
	"encoding/json"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestASearchDoesNotGiveAwayTheOwnNumberOnACard(t *testing.T) {
	f := newFixture(t)
	id := f.receive(fake.From(fake.Alice).With(func(data *signalcli.DataMessage) {
		data.Contacts = []json.RawMessage{json.RawMessage(`{"phone":[{"value":"` + fake.Robin.Number + `"},{"value":"+4930123456"}]}`)}
	}))
	f.call("chat_read", `{"method":"search","query":"4930123"}`).has(`{"messages":[{"id":%q}]}`, id)
	if found := f.call("chat_read", `{"method":"search","query":%q}`, fake.Robin.Number[:8]).column("messages", "id"); len(found) > 0 {
		t.Errorf("found %q", found)
	}
}
