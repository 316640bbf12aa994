package client

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Asker asks the agent's owner in their one-on-one.
type Asker struct{ *Client }

var _ request.Asker = Asker{}

// Notify implements [request.Asker].
func (a Asker) Notify(ctx context.Context, text string) error {
	var briefing hub.Briefing
	if err := a.callBriefly(ctx, "get_briefing", nil, &briefing); err != nil {
		return err
	}
	if len(briefing.Chats) == 0 {
		return errNotAHub
	}
	return a.callBriefly(ctx, "reply", map[string]any{"chat_id": briefing.Chats[0].ID, "text": text, "keep_waiting": true}, nil)
}

// Open implements [request.Asker].
func (a Asker) Open(ctx context.Context, r request.Spec) (string, error) {
	tool, args := "request_approval", map[string]any{"action": r.Text(), "context": r.Context}
	if r.Kind == request.Question {
		tool, args = "ask_owner", map[string]any{"question": r.Subject, "options": r.Options}
	}
	args["expires_in_seconds"] = int(r.Expiry / time.Second)
	// An agent may hold the same key, and must not take this answer for its own.
	args["private"] = true
	var state hub.RequestState
	err := a.callBriefly(ctx, tool, args, &state)
	return state.ID, err
}

// Wait implements [request.Asker]. It outlasts hub restarts and rate limits.
func (a Asker) Wait(ctx context.Context, id string) (request.Outcome, error) {
	const longestPause = 5 * time.Second // someone is waiting for the answer
	for pause := firstReconnect; ; pause = min(2*pause, longestPause) {
		paced := time.Now().Add(time.Second)
		state, err := a.read(ctx, id, hub.DefaultWait)
		if err == nil {
			if state.Status == request.Pending {
				loop.Sleep(ctx, time.Until(paced)) // A hub that is stopping ends every wait at once.
			}
			return request.Outcome{Status: state.Status, Answer: state.Answer}, nil
		}
		delay := pause
		if refusal, ok := fault.As(err); ok {
			if refusal.Code != fault.RateLimited && refusal.Code != fault.Internal {
				return request.Outcome{}, err
			}
			delay = max(pause, refusal.RetryAfter())
		}
		if !loop.Sleep(ctx, delay) {
			return request.Outcome{}, ctx.Err()
		}
	}
}

// Cancel implements [request.Asker].
func (a Asker) Cancel(ctx context.Context, id string) error {
	err := a.callBriefly(ctx, "cancel_request", map[string]any{"request_id": id}, nil)
	if fault.Is(err, fault.Conflict) {
		return nil // It was settled first.
	}
	return err
}

// Presence implements [request.Asker].
func (a Asker) Presence(ctx context.Context) (request.Presence, error) {
	var briefing hub.Briefing
	err := a.callBriefly(ctx, "get_briefing", nil, &briefing)
	return briefing.Presence, err
}

func (a Asker) read(ctx context.Context, id string, wait time.Duration) (state hub.RequestState, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait+replyGrace)
	defer cancel()
	err = a.Call(ctx, "get_request", map[string]any{"request_id": id, "wait_seconds": int(wait / time.Second)}, &state)
	return state, err
}

func (a Asker) callBriefly(ctx context.Context, tool string, args, result any) error {
	ctx, cancel := context.WithTimeout(ctx, replyGrace)
	defer cancel()
	return a.Call(ctx, tool, args, result)
}
