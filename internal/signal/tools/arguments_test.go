package tools_test

import (
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool/tooltest"
)

func TestEveryToolLeavesOutEmptyArguments(t *testing.T) {
	for _, declared := range new(tools.Provider).All() {
		tooltest.WantEmptiesLeftOut(t, declared.Tool, "before_count", "after_count")
	}
}

func TestEmptyArgumentsOfAnotherMethodPass(t *testing.T) {
	f := newFixture(t)
	f.receive(fake.From(fake.Alice).Text("The build is red"))
	const empties = `"unread":false,"last":false,"from":"","after":"","before":"","id":"","before_count":0,"after_count":0,"limit":0,"cursor":"","account":""`
	f.call("chat_read", `{"method":"view","chat":"$alice","query":"",%s}`, empties).has(`{"messages":[{"text":"The build is red"}]}`)
	for _, query := range []string{`“build is”`, `'build is'`, `«build is»`, `「build is」`} {
		f.call("chat_read", `{"method":"search","chat":"","query":%q,%s}`, query, empties).has(`{"messages":[{"text":"The build is red"}]}`)
	}
	f.call("chat_read", `{"method":"list","unread":"true","limit":"1"}`).has(`{"chats":[{}]}`)
	f.call("contact_read", `{"method":"list","numbers":[],"limit":0}`).has(`{}`)
}

func TestAMisspeltRecipientSendsNothing(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"recipent", "Recipient", "to", "dry_run"} {
		f.call("send_message", `{"text":"hi",%q:"$alice","toolCallId":"call_1"}`, name).fails(fault.InvalidArgument, name)
	}
	f.wantWrites(0)
}

func TestARangeIsADayOrIsRefused(t *testing.T) {
	f := newFixture(t)
	midnight := time.Date(2025, 3, 4, 0, 0, 0, 0, time.Local)
	nextMidnight := midnight.AddDate(0, 0, 1)
	for text, at := range map[string]time.Time{
		"x eve": midnight.Add(-time.Millisecond), "x first": midnight, "x last": nextMidnight.Add(-time.Millisecond), "x next": nextMidnight,
	} {
		f.receive(fake.From(fake.Alice).At(at.UnixMilli()).Text(text))
	}
	f.call("chat_read", `{"method":"view","chat":"$alice","after":"2025-03-04","before":"2025-03-04"}`).
		has(`{"messages":[{"text":"x first"},{"text":"x last"}]}`)
	f.call("chat_read", `{"method":"search","query":"x","after":" 2025-03-04","before":"２０２５-03-04"}`).
		has(`{"messages":[{"text":"x last"},{"text":"x first"}]}`)
	for _, ends := range [][2]string{
		{"2025-03-05", "2025-03-04"},
		{"2025-03-04T09:00", "2025-03-04"},
		{"2025-03-04", "2025-03-04T00:00"},
		{"2025-03-04T09:00", "2025-03-04T09:00"},
		{"2025-03-04T09:00Z", "2025-03-04T10:00+09:00"},
	} {
		f.call("chat_read", `{"method":"view","chat":"$alice","after":%q,"before":%q}`, ends[0], ends[1]).fails(fault.InvalidArgument, "earlier than before")
	}
}
