package tools_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var protocols = []string{"2025-06-18", "2025-11-25", "2026-07-28"}

func connect(t *testing.T, url, key, protocol string) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: testenv.Bearer(key)}},
		&mcp.ClientSessionOptions{ProtocolVersion: protocol})
	check(t, err)
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult(); got.ProtocolVersion != protocol || !strings.Contains(got.Instructions, "get_briefing") {
		t.Fatalf("asked for %s, got %+v", protocol, got)
	}
	return session
}

// The tool list is public interface: a change to the golden file may only add.
func TestToolList(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	url := serve(t, h).URL
	direct, err := connect(t, url+"/mcp", h.Connect("Scout").Key, protocols[0]).ListTools(t.Context(), nil)
	check(t, err)
	got, err := json.MarshalIndent(direct.Tools, "", "  ")
	check(t, err)
	const golden = "testdata/tools.json"
	if *update {
		check(t, os.WriteFile(golden, append(got, '\n'), 0o644))
	}
	want, err := os.ReadFile(golden)
	check(t, err)
	if !bytes.Equal(got, bytes.TrimSpace(want)) {
		t.Errorf("the tool list differs from %s; run with -update and read the diff", golden)
	}

	shared, err := connect(t, url+"/mcp/shared", "", protocols[0]).ListTools(t.Context(), nil)
	check(t, err)
	if len(shared.Tools) != len(direct.Tools) {
		t.Errorf("%d shared tools, want %d", len(shared.Tools), len(direct.Tools))
	}
	for _, tool := range shared.Tools {
		schema := tool.InputSchema.(map[string]any)
		if schema["properties"].(map[string]any)["agent_key"] == nil || !slices.Contains(schema["required"].([]any), any("agent_key")) {
			t.Errorf("%s does not require agent_key", tool.Name)
		}
	}
}

type object = map[string]any

// TestEveryTool calls each tool with each of its arguments, and holds every
// result to its output schema.
func TestEveryTool(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		url := serve(t, h).URL
		for _, protocol := range protocols {
			scout, tester := h.Connect("Scout "+protocol), h.Connect("Tester "+protocol)
			playEveryTool(t, h, scout, tester, connect(t, url+"/mcp", scout.Key, protocol), nil)
			scout = h.Connect("Shared " + protocol)
			playEveryTool(t, h, scout, tester, connect(t, url+"/mcp/shared", "", protocol), object{"agent_key": scout.Key})
		}
	})
}

func playEveryTool(t *testing.T, h *hubtest.Hub, scout, tester hubtest.Agent, session *mcp.ClientSession, pass object) {
	called := map[string]bool{}
	call := func(name string, args object, want ...string) object {
		t.Helper()
		called[name] = true
		maps.Copy(args, pass)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
		check(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		var parsed object
		check(t, json.Unmarshal([]byte(text), &parsed))
		structured, _ := json.Marshal(result.StructuredContent)
		sorted, _ := json.Marshal(parsed)
		if name == "read_file" {
			sorted = []byte("null")
		}
		if result.IsError || !bytes.Equal(structured, sorted) {
			t.Fatalf("%s gave %s beside %s", name, text, structured)
		}
		for _, tool := range tools.All() {
			if tool.Name == name {
				schema, err := tool.OutputSchema().Resolve(nil)
				check(t, err)
				check(t, schema.Validate(parsed))
			}
		}
		for _, part := range want {
			if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
				t.Errorf("%s gave %s, want %s", name, text, part)
			}
		}
		return parsed
	}
	group := h.Group("Team "+scout.Name, scout, tester)

	call("get_briefing", object{}, `"owner":"Robin"`, scout.Name)
	call("list_chats", object{}, group, scout.ChatID)
	call("report_setup", object{"method": "watcher", "check_every_seconds": 60}, `"saved":true`)
	if info, err := h.Owner.Agent(t.Context(), scout.ID()); err != nil || info.Method != "watcher" || info.CheckEverySeconds != 60 {
		t.Errorf("the owner sees %+v, %v", info, err)
	}
	// This hub has no waker, so nothing is dialled.
	call("set_wake_link", object{"url": "https://wake.invalid/", "key": "k"}, `"saved":true`, `"test":{"ok":false`)
	call("set_wake_link", object{"url": ""}, `"saved":false`)

	start := call("wait_for_messages", object{"timeout_seconds": 0}, `"messages":[]`)["cursor"]
	first := h.Post(group, "first <b>")
	h.Post(scout.ChatID, "second")
	call("wait_for_messages", object{"peek": true}, "first <b>", "second")
	call("wait_for_messages", object{"limit": 1}, "first", "!second", `"more":true`)
	call("wait_for_messages", object{"since": start}, "first", "second")
	call("check_messages", object{"since": call("check_messages", object{}, `"count":2`)["cursor"]}, `"count":0`)
	call("get_new_messages", object{"chat_id": scout.ChatID, "limit": nil}, "second", "!first", `"expects_your_reply":true`)
	call("get_new_messages", object{"limit": 1}, "first", "!second")
	call("mark_read", object{"chat_id": scout.ChatID}, `"cleared":1`)

	call("report_progress", object{"chat_id": group, "step": "Reading", "text": "thi", "done": false}, `"saved":true`)
	if shown := h.Owner.Progress(); len(shown) != 1 || shown[0].Step != "Reading" || shown[0].Text != "thi" {
		t.Errorf("the owner sees %+v", shown)
	}
	third := call("reply", object{"chat_id": group, "text": "third", "replying_to": first, "ask_agents": []string{tester.Name}}, `"duplicate":false`)
	page, err := tester.NewMessages(t.Context(), group, 0)
	check(t, err)
	if last := page.Messages[len(page.Messages)-1]; !last.ExpectsYourReply || last.ReplyingTo != first {
		t.Errorf("the other agent got %+v", last)
	}
	call("read_chat", object{"chat_id": group, "limit": 1}, `"from_role":"you"`, `"more":true`, "!first")
	call("read_chat", object{"chat_id": group, "before": third["message_id"]}, "first", "!third")
	call("search_messages", object{"query": "IR", "chat_id": group, "limit": 1}, "third", `"more":true`)

	notes := h.Upload(scout, "notes.txt", []byte("a <note>"))
	call("reply", object{"chat_id": group, "files": []string{notes.ID}, "inline_files": []object{{"name": "a.csv", "text": "a,b"}}}, `"duplicate":false`)
	call("read_chat", object{"chat_id": group, "limit": 1}, notes.ID, `"name":"a.csv","type":"text/csv","size":3`)
	call("read_file", object{"file_id": notes.ID, "cursor": ""}, `"text":"a <note>"`, `"more":false`)

	approval := call("request_approval", object{"action": "Deploy", "context": "Green", "chat_id": group, "expires_in_seconds": 60}, `"status":"pending"`)
	asked, err := h.Owner.Answer(t.Context(), approval["request_id"].(string), hub.Answer{Decision: "approve"})
	check(t, err)
	if asked.Action != "Deploy" || asked.Context != "Green" || asked.ChatID != group || asked.ExpiresAt.Sub(asked.CreatedAt).Seconds() != 60 {
		t.Errorf("the owner was asked %+v", asked)
	}
	call("get_new_messages", object{}, `"status":"approved"`)
	call("get_request", object{"request_id": approval["request_id"], "wait_seconds": 30}, `"status":"approved"`)
	question := call("ask_owner", object{"question": "Which?", "options": []string{"Red", "Blue"}}, `"status":"pending"`)
	call("read_chat", object{"chat_id": scout.ChatID}, "Which?", "Blue")
	call("cancel_request", object{"request_id": question["request_id"]}, `"status":"cancelled"`)

	if len(called) != len(tools.All()) {
		t.Errorf("called only %v", called)
	}
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		scout := h.Connect("Scout")
		h.Post(scout.ChatID, "hello")
		client := plain{t, serve(t, h).URL + "/mcp", scout.Key}
		var before, after bytes.Buffer
		check(t, h.Owner.Export(t.Context(), &before))
		fill := strings.NewReplacer("CHAT", scout.ChatID, "KEY", scout.Key, "LONG", strings.Repeat("é", 20_001))

		const invalid, missing = fault.InvalidArgument, fault.NotFound
		for _, tt := range []struct {
			tool, args string
			code       fault.Code
			says       string
		}{
			{"repyl", `{}`, invalid, "no tool"},
			{"reply", `"hi"`, invalid, "JSON object"},
			{"reply", `{"text":"hi"}`, invalid, "chat_id"},
			{"reply", `{"chat_id":true,"text":"hi"}`, invalid, "chat_id"},
			{"reply", `{"chat_id":"CHAT","message":"hi"}`, invalid, "message"},
			{"reply", `{"chat_id":"CHAT","text":" "}`, invalid, "text"},
			{"reply", `{"chat_id":"CHAT","text":"LONG"}`, invalid, "text"},
			{"reply", `{"chat_id":"CHAT","text":"a\u0000b"}`, invalid, "text"},
			{"reply", `{"chat_id":"CHAT","text":"a\ud83d"}`, invalid, "Unicode"},
			{"reply", `{"chat_id":"CHAT","text":"mine is KEY"}`, invalid, "key"},
			{"reply", `{"chat_id":"CHAT","text":"hi","ask_agents":"Bob"}`, invalid, "ask_agents"},
			{"reply", `{"chat_id":"CHAT","text":"hi","ask_agents":["Bob"]}`, invalid, "ask_agents"},
			{"reply", `{"chat_id":"nowhere","text":"hi"}`, missing, "chat_id"},
			{"reply", `{"chat_id":"a\u0000","text":"hi"}`, missing, "chat_id"},
			{"get_briefing", `{"agent_key":"KEY"}`, invalid, "agent_key"},
			{"get_new_messages", `{"limit":"many"}`, invalid, "limit"},
			{"get_new_messages", `{"limit":-1}`, invalid, "limit"},
			{"read_chat", `{"chat_id":"LONG"}`, missing, "chat_id"},
			{"mark_read", `{"chat_id":""}`, missing, "chat_id"},
			{"search_messages", `{"query":"a\u0000"}`, invalid, "query"},
			{"check_messages", `{"since":"garbage"}`, invalid, "cursor"},
			{"wait_for_messages", `{"since":"\u0000"}`, invalid, "cursor"},
			{"wait_for_messages", `{"timeout_seconds":-1}`, invalid, "timeout_seconds"},
			{"wait_for_messages", `{"timeout_seconds":1e19}`, invalid, "timeout_seconds"},
			{"report_setup", `{"method":"pigeon"}`, invalid, "webhook"},
			{"report_progress", `{"step":"x"}`, invalid, "chat_id"},
			{"report_progress", `{"chat_id":"CHAT","text":"LONG"}`, invalid, "text"},
			{"report_progress", `{"chat_id":"a\u0000"}`, missing, "chat_id"},
			{"set_wake_link", `{}`, invalid, "url"},
			{"set_wake_link", `{"url":"not a link"}`, invalid, "url"},
			{"request_approval", `{"action":""}`, invalid, "action"},
			{"request_approval", `{"action":"x","expires_in_seconds":9007199254740991}`, invalid, "expires_in_seconds"},
			{"ask_owner", `{"question":"x","options":[[1]]}`, invalid, "Item 1 of options"},
			{"get_request", `{"request_id":"a\u0000"}`, missing, "request_id"},
			{"cancel_request", `{"request_id":"none"}`, missing, "request_id"},
		} {
			text, failure := client.call(tt.tool, fill.Replace(tt.args))
			if failure == nil || failure.Code != tt.code || !strings.Contains(failure.Message, tt.says) || strings.Contains(text, scout.Key) {
				t.Errorf("%s %s gave %.300s; want %s about %s", tt.tool, tt.args, text, tt.code, tt.says)
			}
		}

		check(t, h.Owner.Export(t.Context(), &after))
		if got := neverShown(t, scout); before.String() != after.String() || !slices.Equal(got, []string{"hello"}) {
			t.Errorf("something changed: %q is unshown, and the export is\n%s", got, &after)
		}
	})
}
