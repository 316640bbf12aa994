package web

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

type eventReader struct {
	t     *testing.T
	lines *bufio.Scanner
	// lastID is what a browser would send as Last-Event-ID.
	lastID string
}

func (c client) follow(query string) *eventReader {
	c.t.Helper()
	response, err := noRedirects.Do(c.request("GET", apiRoot+"/events"+query, ""))
	hubtest.Check(c.t, err)
	c.t.Cleanup(func() { _ = response.Body.Close() })
	equal(c.t, "the content type", response.Header.Get("Content-Type"), "text/event-stream")
	r := &eventReader{t: c.t, lines: bufio.NewScanner(response.Body)}
	equal(c.t, "the first event", r.next()["event"], "ready")
	return r
}

// next returns the fields of one event, or nil at the stream's clean end.
func (r *eventReader) next() map[string]string {
	fields := map[string]string{}
	for r.lines.Scan() {
		name, value, _ := strings.Cut(r.lines.Text(), ": ")
		if name == "" {
			return fields
		}
		if fields[name] = value; name == "id" {
			r.lastID = value
		}
	}
	hubtest.Check(r.t, r.lines.Err())
	return nil
}

// nextText returns the text of the next message, or "" at the stream's end.
func (r *eventReader) nextText() string {
	for fields := r.next(); fields != nil; fields = r.next() {
		var event hub.Event
		hubtest.Check(r.t, json.Unmarshal([]byte(fields["data"]), &event))
		if event.Message != nil {
			return event.Message.Text
		}
	}
	return ""
}

func TestEventsResumeWithNoGap(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		chatID := h.Connect("Scout").ChatID
		live := c.follow("")
		start := live.lastID
		const tricky = "one\n\nid: forged\ndata: {}"
		h.Post(chatID, tricky)
		equal(t, "the live message", live.nextText(), tricky)

		// More than the hub reads at once.
		const missed = 120
		for i := range missed {
			h.Post(chatID, fmt.Sprint(i))
		}
		resumed := c.with("Last-Event-ID", live.lastID).follow("?after=" + start)
		h.Post(chatID, fmt.Sprint(missed))
		for i := range missed + 1 {
			equal(t, "the resumed message", resumed.nextText(), fmt.Sprint(i))
		}
		equal(t, "the first message after ready", c.follow("?after="+start).nextText(), tricky)
	})
}

func TestEventsEndOnRevokeAndDrain(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		chatID := h.Connect("Scout").ChatID
		token := ok[hub.Token](c, "POST", "/tokens", "")
		revoked, kept := c.with("Authorization", "Bearer "+token.Token).follow(""), c.follow("")
		ok[done](c, "DELETE", "/credentials/"+token.ID, "")
		equal(t, "the fields after revoking", len(revoked.next()), 0)
		h.Post(chatID, "still here")
		equal(t, "the other stream's message", kept.nextText(), "still here")
		h.Drain()
		equal(t, "the message after draining", kept.nextText(), "")
	})
}

func TestTooManyStreamsSayWhenToRetry(t *testing.T) {
	eachDB(t, func(t *testing.T, _ *hubtest.Hub, c client) {
		for range hub.MaxWaitsEach {
			c.follow("")
		}
		equal(t, "Retry-After", c.refused(429, "Try again", "GET", "/events", "").header.Get("Retry-After"), "5")
	})
}

// pipeListener accepts one unbuffered connection, which works under fake time.
type pipeListener struct {
	conns chan net.Conn
	once  sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.conns) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

func TestIdleStreamPingsAndDropsAStalledReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Not hubtest.Start, whose file watcher would keep fake time from passing.
		db, err := store.Open(t.Context(), hubtest.SQLite(t))
		hubtest.Check(t, err)
		defer db.Close()
		h := channels.NewHub(db, hub.Options{Now: time.Now, Log: slog.New(slog.DiscardHandler)}, channels.Config{})
		owner, err := h.LocalOwner(t.Context(), "Robin")
		hubtest.Check(t, err)
		token, err := owner.NewToken(t.Context(), "")
		hubtest.Check(t, err)

		near, far := net.Pipe()
		listener := &pipeListener{conns: make(chan net.Conn, 1)}
		listener.conns <- far
		server := &http.Server{Handler: Handler(h, slog.New(slog.NewTextHandler(logFails{t}, nil)))}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()

		_, err = fmt.Fprintf(near, "GET /api/v1/events HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\n\r\n", token.Token)
		hubtest.Check(t, err)
		response, err := http.ReadResponse(bufio.NewReader(near), nil)
		hubtest.Check(t, err)
		defer response.Body.Close()
		events := &eventReader{t: t, lines: bufio.NewScanner(response.Body)}
		for _, want := range []string{"ready", "ping", "ping", "ping"} {
			equal(t, "the event", events.next()["event"], want)
		}
		time.Sleep(pingEvery + writeTimeout + time.Second)
		if _, err := near.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the stalled reader's connection gave %v, want it closed", err)
		}
	})
}

func TestStatusEventsComeOnlyWhenAskedFor(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		plain, asking := c.follow(""), c.follow("?statuses=true")
		scout := h.Connect("Scout")
		for asking.next()["event"] != "status" {
			continue
		}
		hubtest.Check(t, scout.ReportProgress(t.Context(), work.Report{ChatID: scout.ChatID, Step: "Reading"}))
		for name := ""; name != "progress"; name = plain.next()["event"] {
			equal(t, "a status event being sent unasked", name == "status", false)
		}
		c.refused(400, "true or false", "GET", "/events?statuses=some", "")
	})
}
