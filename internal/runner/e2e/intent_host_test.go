package e2e

// This file lets the test binary be a host that makes several permission prompts at once.

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const intentHostArgument = "be-an-eager-host"

func init() {
	if len(os.Args) == 2 && os.Args[1] == intentHostArgument {
		h := &intentHost{ready: make(chan struct{})}
		h.conn = sdk.NewConnection(h.handle, os.Stdout, os.Stdin)
		h.conn.SetLogger(slog.New(slog.DiscardHandler))
		close(h.ready)
		<-h.conn.Done()
		os.Exit(0)
	}
}

// An intentCall is the params of one session/request_permission.
type intentCall struct {
	SessionID string `json:"sessionId"`
	ToolCall  struct {
		ID    string `json:"toolCallId"`
		Kind  string `json:"kind"`
		Title string `json:"title"`
	} `json:"toolCall"`
	Options []intentOption `json:"options"`
}

type intentOption struct {
	ID   string `json:"optionId"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// An intentOutcome is what the host was given.
type intentOutcome struct{ Outcome, OptionID string }

// An intentHost takes a list of calls as its prompt, and answers with each one's outcome by its title.
type intentHost struct {
	conn  *sdk.Connection
	ready chan struct{}
}

func (h *intentHost) handle(_ context.Context, method string, raw json.RawMessage) (any, *sdk.RequestError) {
	<-h.ready
	switch method {
	case "initialize":
		return object{"protocolVersion": 1}, nil
	case "session/new":
		return object{"sessionId": "only"}, nil
	case "session/prompt":
		var params struct{ Prompt []struct{ Text string } }
		_ = json.Unmarshal(raw, &params)
		var calls []intentCall
		_ = json.Unmarshal([]byte(params.Prompt[0].Text), &calls) // Any other prompt makes no call.
		answer := object{"type": "text", "text": string(testenv.Must(json.Marshal(h.askAll(calls))))}
		update := object{"sessionId": "only", "update": object{"sessionUpdate": "agent_message_chunk", "content": answer}}
		_ = h.conn.SendNotification(context.Background(), "session/update", update)
		return object{"stopReason": "end_turn"}, nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func (h *intentHost) askAll(calls []intentCall) map[string]intentOutcome {
	var mu sync.Mutex
	outcomes := map[string]intentOutcome{}
	var asking sync.WaitGroup
	for _, call := range calls {
		asking.Go(func() {
			call.SessionID = "only"
			reply, _ := sdk.SendRequest[struct{ Outcome intentOutcome }](h.conn, context.Background(), "session/request_permission", call)
			mu.Lock()
			defer mu.Unlock()
			outcomes[call.ToolCall.Title] = reply.Outcome
		})
	}
	asking.Wait()
	return outcomes
}
