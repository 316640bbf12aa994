//go:build unix

package released

import (
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// useSignal fills the mirror, and returns the probes of what it then holds.
func (m machine) useSignal() []probe {
	awaitRow(m.t, m.mirrorPath, `people WHERE contact`)
	m.DeliverLines(fake.RecordedEnvelopes()...)
	m.DeliverLines([]byte(`{"jsonrpc":"2.0","method":"receive","params":{"envelope":{"timestamp":"broken"}}}`))
	draft := m.Deliver(fake.From(fake.Alice).Text("The Café budget is 40"))
	m.Deliver(fake.From(fake.Alice).Editing(draft).Text("The Café budget is fifty, 预算"))
	m.Deliver(fake.From(fake.Alice).Expiring(time.Hour).Text("gone in an hour"))
	file := m.Deliver(fake.From(fake.Bo).Attaching("route.txt", "text/plain", []byte("north, then east")))
	awaitRow(m.t, m.mirrorPath, fmt.Sprint(`messages WHERE ts = `, file))

	session := connect(m.t, &mcp.CommandTransport{Command: m.Command("mcp", "--toolsets=all")})
	defer session.Close()
	call := func(tool string, with object) object {
		answer := fields(callTool(m.t, session, probe{Call: "signal_" + tool, With: with}))
		if answer["error"] != nil {
			m.t.Fatalf("%s: %v", tool, answer)
		}
		return answer
	}
	sent := object{"chat": fake.Alice.UUID, "text": "Fifty is fine.", "idempotency_key": "budget"}
	call("message_send", sent)
	lost := object{"chat": fake.Bo.UUID, "text": "Did this arrive?", "idempotency_key": "lost"}
	m.HangUpNext("send")
	callTool(m.t, session, probe{Call: "signal_message_send", With: lost})

	asked := func(tool string, with object, answers ...string) object {
		with["session_id"] = "build"
		request := call(tool, with)
		for _, answer := range answers {
			written := m.Deliver(fake.NoteToSelf().Quoting(fake.Robin, int64(request["signal_timestamp"].(float64)), "").Text(answer))
			awaitRow(m.t, m.mirrorPath, fmt.Sprint(`ask_replies WHERE ts = `, written))
		}
		return object{"request_id": request["request_id"]}
	}
	asked("send_message", object{"text": "Tests pass."}, "thanks")
	answered := asked("send_question", object{"question": "Which colour?", "options": []string{"red", "green"}}, "2")
	approved := asked("send_permission_request", object{"action": "Deploy", "context": "It is ready."}, "where to?", "yes")
	declined := asked("send_permission_request", object{"action": "DROP TABLE old", "context": "It is unused."}, "no")
	pending := asked("send_permission_request", object{"action": "Force push", "context": "To tidy up."})
	m.Deliver(fake.NoteToSelf().Text("/away"))
	awaitRow(m.t, m.mirrorPath, `ask_away`)

	view := func(chat string) object { return object{"method": "view", "chat": chat} }
	search := func(query string) object { return object{"method": "search", "query": query} }
	page := object{"method": "view", "chat": fake.Alice.UUID, "limit": 2}
	page["cursor"] = call("chat_read", page)["next"]
	replies := object{"limit": 2, "session_id": "build"}
	replies["cursor"] = call("check_replies", replies)["next"]
	return []probe{
		{Call: "signal_contact_read", With: object{"method": "list"}, says: fake.Chen.Name},
		{Call: "signal_chat_read", With: object{"method": "list"}, says: "Trail Crew"},
		{Call: "signal_chat_read", With: view(fake.Alice.UUID), says: "gone in an hour"},
		{Call: "signal_chat_read", With: view(fake.Bo.UUID), says: "route.txt"},
		{Call: "signal_chat_read", With: view("group:" + fake.TrailCrew.ID), says: `"members"`},
		{Call: "signal_chat_read", With: page, says: "budget is fifty"},
		{Call: "signal_chat_read", With: search("CAFE budget"), says: "budget is fifty"},
		{Call: "signal_chat_read", With: search("预算"), says: "budget is fifty"},
		{Call: "signal_file_save", With: object{"chat": fake.Bo.UUID, "id": fmt.Sprint(fake.Bo.UUID, ":", file)}, says: `:16`},
		{Call: "signal_message_send", With: sent, says: `"repeated":true`},
		{Call: "signal_message_send", With: lost, says: `"uncertain"`},
		{Call: "signal_request_read", With: answered, says: `"green"`},
		{Call: "signal_request_read", With: approved, says: `"approved"`},
		{Call: "signal_request_read", With: declined, says: `"declined"`},
		{Call: "signal_request_read", With: pending, says: `"pending"`},
		{Call: "signal_check_replies", With: object{"session_id": "build"}, says: "where to?"},
		{Call: "signal_check_replies", With: replies, says: "where to?"},
		{Call: "signal_request_cancel", With: pending, says: `"cancelled"`},
	}
}
