//go:build unix

package released

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// hubAt is a client of the hub at url.
type hubAt struct {
	t   *testing.T
	url string
}

// asBrowser is the [probe.As] of a browser that sends these headers.
func asBrowser(header http.Header) string { return string(must(json.Marshal(header))) }

func (h hubAt) ask(p probe) any {
	if p.Call == "refresh" {
		return h.postForm("/oauth/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {p.As}, "client_id": {text(p.With["client_id"])}})
	}
	method, path, isRoute := strings.Cut(p.Call, " ")
	if !isRoute {
		session := connect(h.t, overHTTP(h.url+"/mcp", p.As))
		defer session.Close()
		return callTool(h.t, session, p)
	}
	header := http.Header{"Authorization": {"Bearer " + p.As}}
	if strings.HasPrefix(p.As, "{") {
		header = decode[http.Header]([]byte(p.As))
	}
	_, _, body := fetch(h.t, method, h.url+"/api/v1"+path, header, p.With)
	if path == "/export" {
		return fromLines[any](body)
	}
	return decode[any](body)
}

// want makes a call that must succeed.
func (h hubAt) want(as, call string, with object) any {
	h.t.Helper()
	answer := h.ask(probe{As: as, Call: call, With: with})
	if at(answer, "error") != nil {
		h.t.Fatalf("%s: %v", call, answer)
	}
	return answer
}

// awaitText waits until a chat's messages hold some text, and returns the id of the last.
func (h hubAt) awaitText(token, chatID, wanted string) (lastID string) {
	h.t.Helper()
	var messages []any
	await(h.t, "a message with "+wanted, func() bool {
		messages, _ = at(h.want(token, "GET /chats/"+chatID+"/messages", nil), "messages").([]any)
		return bytes.Contains(must(json.Marshal(messages)), []byte(wanted))
	})
	return text(at(messages, len(messages)-1, "message_id"))
}

// fetch follows no redirect. It gives the first events of a stream as a JSON list.
func fetch(t *testing.T, method, url string, header http.Header, with object) (int, http.Header, []byte) {
	var sent []byte
	if with != nil {
		sent = must(json.Marshal(with))
		header.Set("Content-Type", "application/json")
	}
	request := must(http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(sent)))
	if header != nil {
		request.Header = header
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(t, err)
	defer response.Body.Close()
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response.StatusCode, response.Header, must(json.Marshal(firstEvents(response.Body, strings.Contains(url, "after="))))
	}
	return response.StatusCode, response.Header, must(io.ReadAll(response.Body))
}

// firstEvents reads a stream's ready and, if it resumes, the event after that.
func firstEvents(stream io.Reader, resumes bool) (events []object) {
	var id string
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		if next, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
			id = next
		} else if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			if events = append(events, object{"id": id, "data": decode[any]([]byte(data))}); !resumes || len(events) == 2 {
				break
			}
		}
	}
	return events
}

func overHTTP(url, key string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: testenv.Bearer(key)}}
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Host"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	return session
}

func callTool(t *testing.T, session *mcp.ClientSession, p probe) any {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: p.Call, Arguments: p.With})
	check(t, err)
	return decode[any]([]byte(result.Content[0].(*mcp.TextContent).Text))
}
