// Package acp drives one host process, with one session, over the Agent Client Protocol.
//
// The host is not trusted to behave: its lines have limits, it is read no faster
// than its updates are handled, and it ends with this process. A [Host] is safe for concurrent use.
package acp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// Client is told what the host does, and decides what it may do.
//
// Permit and Fill run on goroutines of their own, and may wait. The others are
// called in the order of the host's lines, and hold up the next line.
type Client interface {
	// Text adds to the host's answer. messageID tells one message from the next, where the host gives it.
	Text(messageID, chunk string)
	// Picture adds one to the answer, unless it reports false.
	Picture(messageID string, data []byte) (taken bool)
	// Remark is something that the host itself has to say, and no part of the answer.
	Remark(text string)
	// Thought says that the model is thinking.
	Thought()
	// ToolCall starts a call, or changes the fields of it that are set.
	ToolCall(ToolCall)
	// Changed says that [Host.State] may have changed.
	Changed()
	// Permit returns the id of the option to give the host, or "" to cancel its request.
	Permit(context.Context, Permission) (optionID string)
	// Fill returns the answers to the host's questions.
	Fill(context.Context, Form) FormReply
}

// Host is a running host.
type Host struct {
	client  Client
	process *process
	conn    *sdk.Connection
	// lastLine is when the host last wrote, in Unix nanoseconds.
	lastLine atomic.Int64
	// lastError is the last that the host has answered a call with.
	lastError atomic.Pointer[sdk.RequestError]
	// outputEnded is set before its open requests end, and so a while before ended is closed.
	outputEnded atomic.Bool
	// endErr is set once ended is closed.
	ended  chan struct{}
	endErr *EndedError

	mu          sync.Mutex
	initialized initializeReply
	state       State
	// prompted says that a prompt was sent. What the host tells before that is a replay of its history.
	prompted     bool
	codexFailure codexFailure
}

// Start starts a host. Call [Host.Initialize] next, and [Host.Close] in the end.
func Start(command Command, client Client) (*Host, error) {
	started, err := startProcess(command)
	if err != nil {
		return nil, err
	}
	h := &Host{client: client, process: started, ended: make(chan struct{})}
	h.touch()
	fromHost, toSDK := io.Pipe()
	h.conn = sdk.NewConnection(h.answer, started.stdin, fromHost)
	h.conn.SetLogger(slog.New(slog.DiscardHandler)) // Its lines quote what the host wrote.
	go func() {
		misbehaved := h.readLines(toSDK)
		h.outputEnded.Store(true)
		// The SDK now ends the host's open requests, and then the calls that wait for an answer.
		_ = toSDK.Close()
		_ = started.stdout.Close()
		started.stop(time.Second)
		h.endErr = misbehaved
		if misbehaved == nil {
			h.endErr = started.exitReason()
		}
		close(h.ended)
	}()
	return h, nil
}

// Close lets the host exit by itself, and ends it if it does not. It returns once the host is gone.
func (h *Host) Close() {
	h.process.stop(exitGrace)
	<-h.ended
}

// Kill is [Host.Close] for a host that no longer answers.
func (h *Host) Kill() {
	h.process.stop(0)
	<-h.ended
}

// Ended is closed once the host is gone.
func (h *Host) Ended() <-chan struct{} { return h.ended }

// Silence is how long ago the host last wrote, or was started or prompted.
func (h *Host) Silence() time.Duration { return time.Since(time.Unix(0, h.lastLine.Load())) }

func (h *Host) touch() { h.lastLine.Store(time.Now().UnixNano()) }

// call makes a request of the host. It fails with a [Refusal], an [EndedError] or the cause of ctx.
func call[Result any](ctx context.Context, h *Host, method string, params any) (Result, error) {
	type reply struct {
		result Result
		err    error
	}
	errorBefore := h.lastError.Load()
	// The SDK's write blocks for as long as the host does not read, whatever ctx does.
	replied := make(chan reply, 1)
	go func() {
		result, err := sdk.SendRequest[Result](h.conn, ctx, method, params)
		replied <- reply{result, err}
	}()
	select {
	case got := <-replied:
		return got.result, h.explain(ctx, got.err, errorBefore)
	case <-ctx.Done():
		var none Result
		return none, context.Cause(ctx)
	}
}

// explain tells a host's own error from those that the SDK makes up when the host has gone.
// errorBefore is what lastError was when the call began.
func (h *Host) explain(ctx context.Context, err error, errorBefore *sdk.RequestError) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failure, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	if failure.Code != codeInternal {
		return refusalOf(failure)
	}
	// A write to a host that has died fails a moment before the end of its output is seen.
	const moment = 100 * time.Millisecond
	select {
	case <-h.conn.Done():
	case <-h.process.exited:
	case <-time.After(moment):
		return refusalOf(failure)
	}
	<-h.ended
	ended := *h.endErr
	if last := h.lastError.Load(); last != errorBefore {
		ended.LastWords = refusalOf(last).Message // It gave its reason before it went.
	}
	return &ended
}

// answer serves the host's requests. It offers no files and no terminal, so the host uses its own.
func (h *Host) answer(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch method {
	case sdk.ClientMethodSessionRequestPermission:
		var permission Permission
		if err := json.Unmarshal(params, &permission); err != nil {
			return nil, sdk.NewInvalidParams(nil)
		}
		permission.ToolCall = h.named(permission.ToolCall)
		outcome := object{"outcome": "cancelled"}
		if optionID := h.client.Permit(ctx, permission); optionID != "" {
			outcome = object{"outcome": "selected", "optionId": optionID}
		}
		return object{"outcome": outcome}, nil
	case sdk.ClientMethodElicitationCreate:
		var form Form
		if err := json.Unmarshal(params, &form); err != nil {
			return nil, sdk.NewInvalidParams(nil)
		}
		return h.client.Fill(ctx, form), nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

type object = map[string]any
