//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// bridged is a hub on the owner's Signal, with the agent Scout.
type bridged struct {
	setUp
	serving *process
	url     string
	token   string
	scout   hub.Setup
}

func (s setUp) printed(result any, args ...string) {
	s.t.Helper()
	cmd, stdout := exec.Command(s.program, append(args, "--json")...), new(logBuffer)
	cmd.Stdout = stdout
	s.start(cmd).exits(0)
	check(s.t, json.Unmarshal([]byte(stdout.String()), result))
}

// hub makes the hub, and does not serve it yet.
func (s setUp) hub() *bridged {
	b := &bridged{setUp: s}
	var token struct{ Token string }
	s.printed(&b.scout, "agent", "add", "Scout")
	s.printed(&token, "owner", "token")
	b.token = token.Token
	return b
}

func (s setUp) bridged() *bridged { return s.hub().serve("--signal") }

func (b *bridged) serve(flags ...string) *bridged {
	b.t.Helper()
	cmd, stdout := exec.Command(b.program, append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags...)...), new(logBuffer)
	cmd.Stdout = stdout
	b.serving = b.start(cmd)
	var printed struct{ URL string }
	b.await("the hub", func() bool { return json.Unmarshal([]byte(stdout.String()), &printed) == nil })
	if b.url = printed.URL; len(flags) > 0 {
		b.serving.says("the bridge to Signal is")
	}
	return b
}

// api is the owner's, and returns the HTTP status.
func (b *bridged) api(method, path string, body, result any) int {
	b.t.Helper()
	var sent bytes.Buffer
	if body != nil {
		check(b.t, json.NewEncoder(&sent).Encode(body))
	}
	req, err := http.NewRequestWithContext(b.t.Context(), method, b.url+"/api/v1"+path, &sent)
	check(b.t, err)
	req.Header.Set("Content-Type", "application/json")
	response, err := testenv.Bearer(b.token).RoundTrip(req)
	check(b.t, err)
	defer response.Body.Close()
	if result != nil {
		check(b.t, json.NewDecoder(response.Body).Decode(result))
	}
	return response.StatusCode
}

// calls is a tool call over HTTP MCP, by the agent with this key.
func (b *bridged) calls(key, tool string, with args) (state hub.RequestState) {
	b.t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: b.url + "/mcp", HTTPClient: &http.Client{Transport: testenv.Bearer(key)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Cloud"}, nil).Connect(b.t.Context(), transport, nil)
	check(b.t, err)
	defer session.Close()
	result, err := session.CallTool(b.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: with})
	check(b.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		b.t.Fatalf("%s: %s", tool, text)
	}
	check(b.t, json.Unmarshal([]byte(text), &state))
	return state
}

func (b *bridged) scoutSays(text string) {
	b.calls(b.scout.Key, "reply", args{"chat_id": b.scout.ChatID, "text": text})
}

func (b *bridged) scoutAsks(action string) string {
	return b.calls(b.scout.Key, "request_approval", args{"action": action}).ID
}

func (b *bridged) scoutAwaits(id, status string) hub.RequestState {
	b.t.Helper()
	state := b.calls(b.scout.Key, "get_request", args{"request_id": id, "wait_seconds": 50})
	if string(state.Status) != status {
		b.t.Fatalf("got %+v, want %s", state, status)
	}
	return state
}

// sends are the messages that left with text in them.
func (m *machine) sends(text string) []fake.Call {
	return slices.DeleteFunc(m.Calls("send"), func(c fake.Call) bool { return c.Sent.Timestamp == 0 || !strings.Contains(c.Text("message"), text) })
}

// phoneGets waits for a message with text in it, and returns the last.
func (m *machine) phoneGets(text string) fake.Call {
	m.t.Helper()
	m.await("the phone to show "+text, func() bool { return len(m.sends(text)) > 0 })
	return m.sends(text)[len(m.sends(text))-1]
}

func (b *bridged) ownersTexts(chat string) (texts []string) {
	var page hub.ChatPage
	b.api("GET", "/chats/"+chat+"/messages?limit=200", nil, &page)
	for _, m := range page.Messages {
		if m.FromRole == "owner" {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// ownerWrote waits for the last of these texts, and then wants exactly them from the owner in a chat of the hub.
func (b *bridged) ownerWrote(chat string, want ...string) {
	b.t.Helper()
	var got []string
	b.await("the hub to have "+want[len(want)-1], func() bool {
		got = b.ownersTexts(chat)
		return slices.Contains(got, want[len(want)-1])
	})
	if !slices.Equal(got, want) {
		b.t.Fatalf("the owner wrote %q, want %q", got, want)
	}
}

func (b *bridged) awaitBridge(what string, is func(hub.BridgeStatus) bool) {
	b.t.Helper()
	b.await(what, func() bool {
		var me hub.Profile
		b.api("GET", "/me", nil, &me)
		return me.Bridge != nil && is(*me.Bridge)
	})
}
