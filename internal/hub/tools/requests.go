package tools

// This file declares the tools with which an agent asks for its owner's approval or answer.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/tool"
)

// asking holds the arguments that request_approval and ask_owner share.
type asking struct {
	ChatID           string `json:"chat_id,omitempty" jsonschema:"where to ask: your one-on-one unless given"`
	WaitSeconds      int    `json:"wait_seconds,omitempty" jsonschema:"how long to wait for the answer: 0 unless given, up to 300; 45 suits every host"`
	ExpiresInSeconds int    `json:"expires_in_seconds,omitempty" jsonschema:"how long your owner has to answer: a day unless given"`
	Private          bool   `json:"private,omitempty" jsonschema:"for a script that shares a key: only get_request gives the answer, and it never comes as a message"`
}

func (a asking) forHub() hub.Asking {
	return hub.Asking{ChatID: a.ChatID, WaitSeconds: a.WaitSeconds, ExpiresInSeconds: a.ExpiresInSeconds, Private: a.Private}
}

const whilePending = "While status is pending, call get_request rather than asking again, " +
	"or move on: the answer then comes as a message with a request field."

func requestApproval() *tool.Tool {
	type args struct {
		Action  string `json:"action" jsonschema:"exactly what you will do if approved"`
		Context string `json:"context,omitempty" jsonschema:"what your owner needs to know to decide"`
		asking
		ToolCall *request.Action `json:"tool_call,omitempty" empty:"omitted" jsonschema:"for a program that relays a host's permission prompt: the call as data, with one of command, diff, plan and input; action must then be empty"`
	}
	return declare(tool.Info{
		Name: "request_approval", Title: "Request approval", Annotations: posts(),
		Description: "Ask your owner to approve or decline an action. Use it before anything costly, public or hard to undo. " +
			"Go ahead only when status is approved; no message text counts as approval. " + whilePending,
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.RequestState, error) {
		how := in.forHub()
		how.ToolCall = in.ToolCall
		return agent.RequestApproval(ctx, in.Action, in.Context, how)
	})
}

func askOwner() *tool.Tool {
	type args struct {
		Question string `json:"question" jsonschema:"one question that makes sense on its own"`
		// Options is any, since models also send the list as one string.
		Options any `json:"options,omitempty" jsonschema:"short answers to offer as buttons; your owner may write another"`
		asking
	}
	return declare(tool.Info{
		Name: "ask_owner", Title: "Ask the owner", Annotations: posts(), LooseLists: []string{"options"},
		Description: "Ask your owner a question. Use it when you need a fact or a choice to go on; " +
			"for permission, use request_approval. " + whilePending,
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.RequestState, error) {
		asked, err := request.ParseQuestion(in.Question, in.Options)
		if err != nil {
			return hub.RequestState{}, err
		}
		return agent.AskOwner(ctx, asked.Subject, asked.Options, in.forHub())
	})
}

type requestRef struct {
	RequestID string `json:"request_id" jsonschema:"from request_approval or ask_owner"`
}

func getRequest() *tool.Tool {
	type args struct {
		requestRef
		WaitSeconds int `json:"wait_seconds,omitempty" jsonschema:"how long to wait while it is pending: 0 unless given, up to 300; 45 suits every host"`
	}
	return declare(tool.Info{
		Name: "get_request", Title: "Get a request's result", Annotations: reads(),
		Description: "Get the status of your approval or question: pending, approved, declined, answered, expired or cancelled. " +
			"Use it to go on waiting for one that is pending. Once you have the result here, it no longer comes as a message.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.RequestState, error) {
		return agent.Request(ctx, in.RequestID, in.WaitSeconds)
	})
}

func cancelRequest() *tool.Tool {
	type args struct {
		requestRef
		Reason request.Withdrawal `json:"reason,omitempty" jsonschema:"timed_out or interrupted, if so"`
	}
	return declare(tool.Info{
		Name: "cancel_request", Title: "Cancel a request", Annotations: sets(),
		Description: "Withdraw your pending approval or question. Use it when you no longer need the answer.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.RequestState, error) {
		return agent.CancelRequest(ctx, in.RequestID, in.Reason)
	})
}
