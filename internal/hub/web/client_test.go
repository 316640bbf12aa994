package web

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

// client calls a served hub with the same headers each time.
type client struct {
	t       *testing.T
	base    string
	headers http.Header
}

// eachDB runs test with a client that has an owner's token.
func eachDB(t *testing.T, test func(t *testing.T, h *hubtest.Hub, c client), options ...hubtest.Option) {
	t.Parallel()
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		server := httptest.NewServer(Handler(h.Hub, slog.New(slog.NewTextHandler(logFails{t}, nil))))
		t.Cleanup(server.Close)
		test(t, h, client{t, server.URL, http.Header{}}.with("Authorization", "Bearer "+h.Token()))
	}, options...)
}

// logFails fails the test on any log line, since only internal errors are logged.
type logFails struct{ t *testing.T }

func (l logFails) Write(line []byte) (int, error) {
	l.t.Errorf("logged: %s", line)
	return len(line), nil
}

func (c client) with(header, value string) client {
	c.headers = c.headers.Clone()
	c.headers.Set(header, value)
	return c
}

func (c client) anonymous() client {
	c.headers = http.Header{}
	return c
}

var noRedirects = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (c client) request(method, path, body string) *http.Request {
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(body))
	hubtest.Check(c.t, err)
	r.Header = c.headers
	return r
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (c client) fetch(method, path, body string) answer {
	c.t.Helper()
	request := c.request(method, path, body)
	response, err := noRedirects.Do(request)
	hubtest.Check(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	hubtest.Check(c.t, err)
	got := answer{response.StatusCode, response.Header, string(text)}
	if err := document(c.t).checkResponse(request, got); err != nil {
		c.t.Errorf("%s %.60s: the OpenAPI document does not describe %.200s: %v", method, path, got.body, err)
	}
	return got
}

// ok calls the API and decodes a 200.
func ok[T any](c client, method, path, body string) (result T) {
	c.t.Helper()
	got := c.fetch(method, apiRoot+path, body)
	if got.status != http.StatusOK {
		c.t.Fatalf("%s %s: %d %s", method, path, got.status, got.body)
	}
	hubtest.Check(c.t, json.Unmarshal([]byte(got.body), &result))
	return result
}

// refused calls the API and wants an error with this status, whose message holds says.
func (c client) refused(status int, says, method, path, body string) answer {
	c.t.Helper()
	got := c.fetch(method, apiRoot+path, body)
	var parsed struct{ Error fault.Error }
	err := json.Unmarshal([]byte(got.body), &parsed)
	if got.status != status || err != nil || parsed.Error.Code == "" || !strings.Contains(parsed.Error.Message, says) {
		c.t.Errorf("%s %s %.60q: got %d %s, want %d saying %q", method, path, body, got.status, got.body, status, says)
	}
	return got
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
