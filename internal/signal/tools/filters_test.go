package tools_test

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

// callsOnAChat take a chat and a message in it.
var callsOnAChat = []struct{ tool, args string }{
	{"message_send", `{"chat":%q,"reply_to":%q,"text":"x"}`},
	{"message_edit", `{"chat":%q,"id":%q,"text":"x"}`},
	{"message_delete", `{"chat":%q,"id":%q}`},
	{"message_react", `{"chat":%q,"id":%q,"emoji":"👍"}`},
	{"chat_read", `{"method":"around","chat":%q,"id":%q}`},
	{"chat_read", `{"method":"view","chat":%q%.0s}`},
	{"chat_read", `{"method":"search","chat":%q,"query":%q}`},
}

func TestAHiddenChatIsLikeAnUnknownOne(t *testing.T) {
	for name, filters := range map[string]account.Filters{
		"exclude":      {Exclude: []string{strings.ToUpper(fake.Alice.UUID)}},
		"only":         {Only: []string{fake.Bo.UUID, strings.TrimSuffix(crew, "=")}},
		"exclude wins": {Only: []string{fake.Alice.UUID, fake.Bo.UUID, crew}, Exclude: []string{fake.Alice.UUID}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, func(p *tools.Provider) { p.Account.Filters = filters })
			f.ok(f.mirror.Refresh(t.Context(), []mirror.Contact{{ID: fake.Alice.UUID, Number: fake.Alice.Number, Name: "My Lawyer"}}, nil))
			id := f.receive(fake.SentTo(fake.Alice).Text("word private"), fake.From(fake.Alice).In(fake.TrailCrew).Text("word public"))
			for _, c := range callsOnAChat {
				if hidden, unknown := f.call(c.tool, c.args, "$alice", id).fails(fault.NotFound), f.call(c.tool, c.args, "$unknown", id); hidden.json != unknown.json {
					t.Errorf("%s tells them apart: %s, %s", c.tool, hidden.json, unknown.json)
				}
			}
			f.wantWrites(0)
			f.call("chat_read", `{"method":"search","query":"word"}`).has(`{"messages":[{"text":"word public","from":"Alice Marsh"}]}`)
			f.call("contact_read", `{"method":"check","numbers":[%q,%q]}`, fake.Alice.Number, fake.Bo.Number).
				has(`{"numbers":[{"on_signal":false,"chat":"-"},{"on_signal":true}]}`)
			for _, a := range []answer{
				f.call("chat_read", `{"method":"list","last":true}`), f.call("contact_read", `{"method":"list"}`), f.call("chat_read", `{"method":"view","chat":"$crew"}`),
			} {
				if a.has(`{}`); strings.Contains(a.json, "Lawyer") || strings.Contains(a.json, "private") || strings.Contains(a.json, fake.Alice.Number) {
					t.Errorf("%s: %s", a.call, a.json)
				}
			}
		})
	}
}

func TestSendChatsLimitsWritesAlone(t *testing.T) {
	f := newFixture(t, func(p *tools.Provider) { p.Account.Filters.Send = []string{fake.Robin.UUID} })
	id := f.receive(fake.SentTo(fake.Alice).Text("hi"))
	for _, c := range callsOnAChat {
		if a := f.call(c.tool, c.args, "$alice", id); c.tool == "chat_read" {
			a.has(`{}`)
		} else {
			a.fails(fault.Forbidden, "send_chats")
		}
	}
	f.call("message_send", `{"chat":"$me","text":"note"}`).has(`{"chat":"$me"}`)
	f.wantWrites(1)
}

func TestAMalformedFilterClosesEveryChat(t *testing.T) {
	f := newFixture(t)
	bad := []string{fake.Bo.UUID, "My Lawyer"}
	for _, filters := range []account.Filters{{Exclude: bad}, {Only: bad}, {Send: bad}} {
		f.provider.Account.Filters = filters
		for _, a := range []answer{f.call("account_read", `{}`), f.call("chat_read", `{"method":"list"}`), f.call("message_send", `{"chat":"$bo","text":"x"}`)} {
			if a.fails(fault.InvalidArgument, "Entry 2"); strings.Contains(a.json, "Lawyer") {
				t.Error(a.json)
			}
		}
	}
	f.wantWrites(0)
}
