// Package browsertest drives the web app in Chromium, against the real binary
// and with real MCP agents.
package browsertest

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const patience = 30 * time.Second

var check = hubtest.Check

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testenv.Eventually(t, patience, what, holds)
}

// runningHub is `wigwag serve` behind a TLS proxy that rewrites Host.
type runningHub struct {
	t       *testing.T
	install *hubtest.Install
	direct  string
	proxy   *httptest.Server
	// down makes the proxy answer 502. losePosts makes it do so only after the hub has a message.
	down, losePosts atomic.Bool
	// broken is a part of the paths that alone get a 502.
	broken atomic.Pointer[string]
	// signedIn, if set, runs when the hub has answered a sign-in, before the browser gets that answer.
	signedIn atomic.Pointer[func()]
	// beforeHub, if set, sees each request first, and reports whether it has answered it.
	beforeHub atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func startHub(t *testing.T) *runningHub { return startHubOn(t, "") }

// startHubOn uses the database at location or, given none, the default one.
func startHubOn(t *testing.T, location string, flags ...string) *runningHub {
	h := &runningHub{t: t, install: hubtest.NewInstall(t, location)}
	target := &url.URL{Scheme: "http"}
	h.prepareProxy(target)
	flags = append(flags, "--public-url", "https://"+h.proxy.Listener.Addr().String(), "--messages-per-hour", "0", "--wake-allow", "127.0.0.1")
	h.direct = h.install.Serve(flags...).Listening
	target.Host = strings.TrimPrefix(h.direct, "http://")
	h.proxy.StartTLS()
	return h
}

func (h *runningHub) prepareProxy(target *url.URL) {
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		ErrorLog: quiet,
		Rewrite:  func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ModifyResponse: func(r *http.Response) error {
			if h.losePosts.Load() && r.Request.Method == http.MethodPost && strings.HasSuffix(r.Request.URL.Path, "/messages") {
				return errors.New("lost on the way back")
			}
			if hold := h.signedIn.Load(); hold != nil && r.Request.Method == http.MethodPost && strings.HasPrefix(r.Request.URL.Path, "/signin/") {
				(*hold)()
			}
			return nil
		},
	}
	h.proxy = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken := h.broken.Load(); h.down.Load() || broken != nil && strings.Contains(r.URL.Path, *broken) {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if answers := h.beforeHub.Load(); answers != nil && (*answers)(w, r) {
			return
		}
		forward.ServeHTTP(w, r)
	}))
	h.proxy.Config.ErrorLog = quiet
	h.t.Cleanup(h.proxy.Close)
}

func (h *runningHub) breakPaths(part string) { h.broken.Store(&part) }

func (h *runningHub) mend() {
	h.broken.Store(nil)
	h.beforeHub.Store(nil)
	h.down.Store(false)
}

// cutOff starts an outage, and waits for the page to notice.
func (b *browser) cutOff(h *runningHub) {
	b.t.Helper()
	h.down.Store(true)
	h.proxy.CloseClientConnections()
	b.see(".banner", "Reconnecting")
}

func (h *runningHub) signInLink() string {
	return linkPattern.FindString(h.install.Run("owner", "login"))
}

// addOwner returns the new owner's sign-in link.
func (h *runningHub) addOwner(name string) string {
	return linkPattern.FindString(h.install.Run("owner", "add", name))
}

var linkPattern = regexp.MustCompile(`https://\S+/signin/\w+`)

// agent is an MCP client with one agent's key.
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
	chatID  string
	// files is the address at which it uploads and downloads, with its client.
	files  string
	client *http.Client
}

type args = map[string]any

func (h *runningHub) addAgent(name string) *agent {
	return h.connect(h.install.Run("agent", "add", name))
}

// connect does what a setup message says.
func (h *runningHub) connect(setupMessage string) *agent {
	h.t.Helper()
	key := regexp.MustCompile(`wgk_\w+`).FindString(setupMessage)
	transport := &mcp.StreamableClientTransport{Endpoint: h.direct + "/mcp", HTTPClient: &http.Client{Transport: testenv.Bearer(key)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "browsertest", Version: "1"}, nil).Connect(h.t.Context(), transport, nil)
	check(h.t, err)
	h.t.Cleanup(func() { _ = session.Close() })
	a := &agent{t: h.t, session: session, files: h.direct + "/files", client: transport.HTTPClient}
	a.chatID = a.call("list_chats", args{}).Chats[0].ID
	return a
}

// result has the fields that these tests read, of any tool.
type result struct {
	RequestID    string `json:"request_id"`
	Status       string
	Answer       string
	Text         string
	Instructions string `json:"standing_instructions"`
	Chats        []struct {
		ID string `json:"chat_id"`
	}
	Messages []struct {
		ChatID string `json:"chat_id"`
		Text   string
		Files  []attachment.File
	}
}

func (a *agent) try(tool string, arguments args) (r result, err error) {
	answer, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return r, err
	}
	text := answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError {
		return r, errors.New(text)
	}
	return r, json.Unmarshal([]byte(text), &r)
}

func (a *agent) call(tool string, arguments args) result {
	a.t.Helper()
	r, err := a.try(tool, arguments)
	check(a.t, err)
	return r
}

func (a *agent) say(chatID, text string) {
	a.t.Helper()
	a.call("reply", args{"chat_id": chatID, "text": text})
}

func (a *agent) ask(tool string, arguments args) (requestID string) {
	a.t.Helper()
	arguments["wait_seconds"] = 0
	return a.call(tool, arguments).RequestID
}

// receive waits for a message with this text and returns its chat.
func (a *agent) receive(text string) (chatID string) {
	a.t.Helper()
	eventually(a.t, "the agent to get "+text, func() bool {
		for _, message := range a.call("wait_for_messages", args{"timeout_seconds": 5}).Messages {
			if message.Text == text {
				chatID = message.ChatID
			}
		}
		return chatID != ""
	})
	return chatID
}

func (a *agent) wantOutcome(requestID, status, answer string) {
	a.t.Helper()
	wait := 20
	if status == "pending" {
		wait = 0
	}
	if got := a.call("get_request", args{"request_id": requestID, "wait_seconds": wait}); got.Status != status || got.Answer != answer {
		a.t.Fatalf("the request is %s with %q, want %s with %q", got.Status, got.Answer, status, answer)
	}
}
