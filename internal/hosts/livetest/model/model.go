// Package model is a scripted language model on loopback, for tests of real agent hosts.
// It speaks Anthropic's Messages, OpenAI's Responses and chat completions, and Gemini's API.
//
// A test ties a script to a cue, which is any text that the host will pass on. Each request
// is answered from the script of the newest cue in it, with the step after the tool calls made
// since. So the answer depends on the request alone, and a host may repeat or resume as it likes.
//
// It shows what reaches a model, never whether a real one would obey it.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Model is a running model. It is safe for concurrent use.
type Model struct {
	// URL has no path. OpenAI's clients want "/v1" after it.
	URL string

	t       testing.TB
	mu      sync.Mutex
	scripts map[string][]Step
	heard   map[string][]Request
}

// Start runs a model until the test ends.
func Start(t testing.TB) *Model {
	m := &Model{t: t, scripts: map[string][]Step{}, heard: map[string][]Request{}}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(func() {
		server.CloseClientConnections() // A step may still be waiting.
		server.Close()
	})
	m.URL = server.URL
	return m
}

// On sets the script for a cue. Every step but the last has to call a tool.
// Use a cue that needs no escaping in JSON, and that no other cue contains.
func (m *Model) On(cue string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[cue] = steps
}

// Requests returns the requests that the cue's script was picked for, oldest first.
func (m *Model) Requests(cue string) []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.heard[cue])
}

// A format is one vendor's way to put a request and its answer on the wire.
type format struct {
	read  func(body []byte) (Request, error)
	write func(w http.ResponseWriter, reply Reply)
}

// formats are found by the end of a request's path.
var formats = map[string]format{
	"/messages":              {readAnthropic, writeAnthropic},
	"/responses":             {readResponses, writeResponses},
	"/chat/completions":      {readChat, writeChat},
	":streamGenerateContent": {readGemini, streamGemini},
	":generateContent":       {readGemini, writeGemini},
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	for suffix, format := range formats {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, suffix) {
			m.serveIn(format, w, r)
			return
		}
	}
	http.NotFound(w, r) // Hosts do without lists of models and counts of tokens.
}

func (m *Model) serveIn(format format, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The host has hung up.
	}
	request, err := format.read(body)
	if err != nil {
		m.t.Errorf("the model cannot read a request to %s: %v", r.URL.Path, err)
		writeRefusal(w, err.Error())
		return
	}
	reply := m.answer(r.Context(), request)
	if reply.Refusal != "" {
		writeRefusal(w, reply.Refusal)
		return
	}
	format.write(w, reply)
}

func (m *Model) answer(ctx context.Context, request Request) Reply {
	// Hosts also ask for titles and summaries. Those requests quote the cue, but offer no way to act.
	// `gemini -p` offers no shell either, but does offer a hub's tools.
	if request.shellTool() == "" && request.tool("get_new_messages") == "" {
		return Reply{Text: "A scripted session"}
	}
	return m.nextStep(request)(ctx, request)
}

func (m *Model) nextStep(request Request) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	cue, calls := "", 0
	for _, entry := range request.Entries {
		if entry.Kind == Called {
			calls++
		}
		if found := m.lastCueIn(entry); found != "" {
			cue, calls = found, 0
		}
	}
	m.heard[cue] = append(m.heard[cue], request)
	if script := m.scripts[cue]; calls < len(script) {
		return script[calls]
	}
	return Say("The script has no step for this, after " + cmp.Or(cue, "no cue") + ".")
}

func (m *Model) lastCueIn(entry Entry) string {
	if entry.Kind != Heard {
		return ""
	}
	last, lastAt := "", -1
	for cue := range m.scripts {
		if at := strings.LastIndex(entry.Text, cue); at > lastAt {
			last, lastAt = cue, at
		}
	}
	return last
}

// writeRefusal answers in a shape that the clients of all four formats can read.
func writeRefusal(w http.ResponseWriter, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(Object{"type": "error", "error": Object{"type": "invalid_request_error", "message": message}})
}
