package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

func TestTheUsualToolsCostAModelUnder10KB(t *testing.T) {
	size := 0
	for _, offered := range new(tools.Provider).Offered() {
		size += len(offered.Name) + len(offered.Description) + page.Size(offered.InputSchema())
	}
	if t.Logf("%d bytes", size); size >= 10_000 {
		t.Errorf("%d bytes", size)
	}
}

func TestTheFieldsOfSignalMCP(t *testing.T) {
	f := newFixture(t)
	const sent = `"ok":true,"recipient":"me","sender":"-","sent_at":"~+00:00","session_id":"ci"`
	f.call("send_message", `{"text":%q,"session_id":" ci ","recipient":null}`, strings.Repeat("é", 200)).
		has(`{%s,"preview":%q}`, sent, "[ci] "+strings.Repeat("é", 115))
	for _, options := range []string{`["A", 2]`, `"['A', '2']"`, `"A\r\n\r\n2"`, `" A, 2,"`} {
		f.call("send_question", `{"question":"Which?","options":%s,"session_id":"ci"}`, options).
			has(`{%s,"preview":"~QUESTION [ci]","question_sent_at":"~T","options_parsed":["A","2"],"expected_reply_via":"signal_check_replies",
				"status":"pending","answer":"-","comments":[],"next_step":"~No reply can arrive"}`, sent)
	}
	f.call("send_permission_request", `{"action":"Deploy","context":"It is green","session_id":"ci"}`).
		has(`{%s,"preview":"~PERMISSION [ci]","permission_requested_at":"~T","expected_reply_via":"signal_check_replies"}`, sent)
	f.call("check_replies", `{"since":"2026-11-07T14:03:12.123456+00:00","from_recipient":"Me"}`).
		has(`{"ok":true,"count":0,"messages":[],"receive_channel_ok":false,"subscriber_running":false,"next":"-"}`)
	f.call("health", `{}`).has(`{"ok":false,"send_path":{"daemon_ok":true,"daemon_error":null},"default_recipient":"me","next_step":"~Nothing is receiving",
		"receive_path":{"receive_channel_ok":false,"subscriber_running":false,"tcp_endpoint":null},"inbox":{"exists":true,"last_message_at":null}}`)
	f.daemon.Stop()
	f.call("health", `{}`).has(`{"ok":false,"send_path":{"daemon_ok":false,"daemon_version":null,"daemon_error":"~"}}`)
	f.call("send_message", `{"text":"hi"}`).fails(fault.Upstream)
}

func TestBadAsksSendNothing(t *testing.T) {
	f := newFixture(t)
	for _, tt := range [][3]string{
		{"send_message", `{"text":" \n"}`, "text is blank"},
		{"send_message", `{"text":"hi","recipient":"555 0101"}`, ""},
		{"send_message", fmt.Sprintf(`{"text":%q}`, strings.Repeat("x", 20_000)), ""},
		{"send_question", `{"question":""}`, "question is blank"},
		{"send_question", `{"question":"Which?","options":{"a":1}}`, "options"},
		{"send_question", `{"question":"Which?","wait_seconds":-1}`, "wait_seconds"},
		{"send_question", `{"question":"Which?","expires_in_seconds":9007199254740991}`, "expires_in_seconds"},
		{"send_permission_request", `{"action":"Deploy","context":" "}`, "context is blank"},
		{"check_replies", `{"since":"yesterday"}`, "since"},
		{"check_replies", `{"cursor":"x"}`, "cursor"},
	} {
		f.call(tt[0], "%s", tt[1]).fails(fault.InvalidArgument, tt[2])
	}
	f.call("request_read", `{"request_id":"x"}`).fails(fault.NotFound)
	f.call("request_cancel", `{"request_id":"x"}`).fails(fault.NotFound)
	f.wantWrites(0)
}

func TestEveryWriteToSomebodyElseIsHeld(t *testing.T) {
	f := newFixture(t, func(p *tools.Provider) { p.ConfirmOwner, p.HoldWait = true, time.Millisecond })
	id := f.receive(fake.SentTo(fake.Alice).Text("helo"))
	calls := [][2]string{
		{"message_send", `{"chat":"$alice","text":"hi\u202e"}`},
		{"message_send", `{"chat":"$crew","text":"hi"}`},
		{"message_edit", `{"chat":"$alice","id":"ID","text":"hello"}`},
		{"message_delete", `{"chat":"$alice","id":"ID"}`},
		{"message_react", `{"chat":"$alice","id":"ID","emoji":"👍"}`},
		{"send_message", `{"recipient":"$alice","text":"hi"}`},
		{"send_question", `{"recipient":"$alice","question":"hi","options":["A"]}`},
		{"send_question", `{"recipient":"$alice","question":"hi","options":["B"]}`},
		{"send_permission_request", `{"recipient":"$alice","action":"hi","context":"x"}`},
	}
	for i, call := range calls {
		for range 2 {
			f.call(call[0], "%s", strings.Replace(call[1], "ID", id, 1)).fails(fault.Pending, "nothing was sent")
			f.wantWrites(i + 1)
		}
		f.wrote("send", `{"message":"~PERMISSION [test-","notifySelf":true,"groupId":"-"}`)
	}
	if shown := f.Calls("send")[0].Text("message"); !strings.Contains(shown, "hi<U+202E>") {
		t.Errorf("the owner sees %q", shown)
	}
	f.call("message_send", `{"chat":"$me","text":"for the owner"}`).has(`{"chat":"$me"}`)
}

func TestAsksCanBeKeptToTheOwner(t *testing.T) {
	f := newFixture(t, func(p *tools.Provider) { p.AskOwnerOnly = true })
	f.call("send_message", `{"recipient":"$alice","text":"hi"}`).fails(fault.Forbidden, "only the owner")
	f.call("send_question", `{"recipient":"$alice","question":"hi"}`).fails(fault.Forbidden, "only the owner")
	f.call("send_permission_request", `{"recipient":"$alice","action":"hi","context":"x"}`).fails(fault.Forbidden, "only the owner")
	f.wantWrites(0)
	f.call("send_message", `{"text":"hi"}`).has(`{"ok":true}`)
	f.call("message_send", `{"chat":"$alice","text":"hi"}`).has(`{"chat":"$alice"}`)
}

func TestOptionsAreShownAsAListOfStrings(t *testing.T) {
	for _, offered := range new(tools.Provider).Offered() {
		for name, property := range offered.InputSchema().Properties {
			if property.Type == "" || name == "options" && (property.Type != "array" || property.Items.Type != "string") {
				t.Errorf("%s of %s has the type %q", name, offered.Name, property.Type)
			}
		}
	}
}
