package runner

// This file answers a host's permission prompts and forms, by asking the owner.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/card"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// maxOpenRequests bounds what one host may ask at once. It is refused any more.
	maxOpenRequests = 50
	// inputPatience is how long a prompt waits for the rest of its call's input.
	inputPatience = 2 * time.Second
)

var errInputNotKept = errors.New("it referred to an earlier call, whose input is no longer kept")

// A hostRequest is a request of the host's that has not been answered.
type hostRequest struct {
	*host
	// ctx ends when the host takes the request back, or its turn is stopped or over.
	ctx context.Context
	// turn is nil for a request from work that goes on in the background.
	turn *turn
	// close must be called once the answer is known.
	close func()
}

// beginRequest reports false for a request that is to be cancelled unasked.
func (h *host) beginRequest(ctx context.Context) (hostRequest, bool) {
	c := h.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.openRequests >= maxOpenRequests || h.closing {
		return hostRequest{}, false
	}
	pending := hostRequest{host: h}
	within := c.scope
	if c.turn != nil && c.turn.prompted {
		pending.turn, within = c.turn, c.turn.ctx
	}
	// The turn is the parent, so that a /stop holds for the request from the very same moment.
	var cancel context.CancelFunc
	pending.ctx, cancel = context.WithCancel(within)
	stopWatching := context.AfterFunc(ctx, cancel)
	c.openRequests++
	h.requests.Add(1)
	pending.close = func() {
		stopWatching()
		cancel()
		lost := pending.turn != nil && pending.turn.ctx.Err() != nil
		c.mu.Lock()
		c.openRequests--
		if lost {
			pending.turn.lostRequest = true
		}
		c.mu.Unlock()
		if lost {
			// A host that heard of the cancelled request first would go on to its next step.
			pending.turn.cancelHost(h)
		}
		h.requests.Done()
		loop.Nudge(c.queueChanged) // A message may now steer the turn.
	}
	return pending, true
}

// Permit implements [acp.Client]. This is the only place where a host is allowed anything.
func (h *host) Permit(ctx context.Context, permission acp.Permission) (optionID string) {
	pending, ok := h.beginRequest(ctx)
	if !ok {
		return ""
	}
	defer pending.close()
	folderIsKnown := true
	if h.PromptLacksFolder(permission) {
		permission.ToolCall, folderIsKnown = pending.awaitInput(permission.ToolCall)
	}
	call, isWhole := h.transcriptNow().AddPrompt(permission.ToolCall)
	loop.Nudge(h.chat.progressChanged)

	options := card.ReadOptions(permission.Options)
	outcome, err := work.Outcome{}, errInputNotKept
	if isWhole {
		outcome, err = pending.askPermission(call, options, folderIsKnown)
	}
	if pending.ctx.Err() != nil {
		h.transcriptNow().Refuse(call.ID, work.StepUnfinished)
		return ""
	}
	if err != nil {
		pending.noteRefusal(call.ID)
		h.chat.say(fmt.Sprintf("%s asked to use %s, and was refused without asking you: %v. Have it do that in smaller steps, or do it at the desk.",
			h.chat.run.host.Title, markdown.InlineCode(cmp.Or(transcript.Line(call.Title, maxDescription), "a tool")), err))
		return options.Rejection()
	}
	optionID, allows := options.For(outcome)
	if !allows {
		pending.noteRefusal(call.ID)
	}
	return optionID
}

// awaitInput completes a prompt's call from the update that says that it is in progress, if that comes.
func (p hostRequest) awaitInput(prompted acp.ToolCall) (call acp.ToolCall, complete bool) {
	ctx, cancel := context.WithTimeout(p.ctx, inputPatience)
	defer cancel()
	for {
		if known := p.transcriptNow().Call(prompted.ID); known.Status == "in_progress" {
			return prompted.WithInputOf(known), true
		}
		if !loop.Sleep(ctx, 10*time.Millisecond) {
			return prompted, false
		}
	}
}

func (p hostRequest) askPermission(call acp.ToolCall, options card.Options, folderIsKnown bool) (work.Outcome, error) {
	if !options.CanAllow() {
		return work.Outcome{}, errors.New("it offered no way to allow it")
	}
	ask, err := card.Permission(p.chat.run.host.Title, p.chat.run.setup().Folder, call, options)
	if err != nil {
		return work.Outcome{}, err
	}
	if !folderIsKnown {
		ask.ToolCall.Folder = ""
		ask.Context = strings.TrimSpace("The host did not say in which folder this would run. " + ask.Context)
	}
	return p.ask(ask)
}

// ask is [chat.ask], and queues the owner's note before the host can end its turn and let another message in.
func (p hostRequest) ask(ask work.Ask) (work.Outcome, error) {
	c := p.chat
	scope := c.currentScope()
	outcome, err := c.ask(p.ctx, ask)
	if err != nil {
		return work.Outcome{}, err
	}
	if outcome.Note == nil {
		return outcome, nil
	}
	note := newTask(*outcome.Note)
	if note.command != "" {
		return outcome, nil // The listener gets it too, and obeys it in its order.
	}
	if isNew, _ := c.run.seen.add(note.ID); !isNew {
		return outcome, nil
	}
	queued := c.addToQueue(scope, []*task{note})
	if !queued && errors.Is(context.Cause(scope), errStoppedByOwner) {
		c.say(describeSetAside([]*task{note}), note.ID)
	}
	return outcome, nil
}

func (p hostRequest) noteRefusal(callID string) {
	p.transcriptNow().Refuse(callID, work.StepDeclined)
	p.chat.mu.Lock()
	defer p.chat.mu.Unlock()
	if p.turn != nil {
		p.turn.declined = true
	}
}

// Fill implements [acp.Client]. It asks a form's questions one by one.
func (h *host) Fill(ctx context.Context, form acp.Form) acp.FormReply {
	pending, ok := h.beginRequest(ctx)
	if !ok {
		return acp.FormReply{Action: acp.Cancel}
	}
	defer pending.close()

	content := map[string]any{}
	status, err := pending.askForm(form, content)
	switch {
	case pending.ctx.Err() != nil:
		return acp.FormReply{Action: acp.Cancel}
	case err != nil:
		h.chat.say(fmt.Sprintf("%s had a question that cannot be asked here, since %v. Answer it at the desk, or have the agent ask in words.", h.chat.run.host.Title, err))
		return acp.FormReply{Action: acp.Decline}
	case status == request.Answered, status == request.Approved:
		return acp.FormReply{Action: acp.Accept, Content: content}
	case status == request.Declined:
		return acp.FormReply{Action: acp.Decline}
	}
	return acp.FormReply{Action: acp.Cancel}
}

// askForm fills content, and returns how the last of its requests ended.
func (p hostRequest) askForm(form acp.Form, content map[string]any) (request.Status, error) {
	questions, err := card.Questions(form)
	if err != nil {
		return "", err
	}
	if len(questions) == 0 {
		outcome, err := p.ask(card.Confirmation(form))
		return outcome.Status, err
	}
	for _, question := range questions {
		status, err := p.askQuestion(question, content)
		if err != nil {
			return "", err
		}
		if status != request.Answered {
			return status, nil
		}
	}
	return request.Answered, nil
}

// askQuestion asks again, with a hint, until the answer fits the question's field.
func (p hostRequest) askQuestion(question card.Question, content map[string]any) (request.Status, error) {
	hint := ""
	for {
		outcome, err := p.ask(question.Ask(hint))
		if err != nil {
			return "", err
		}
		if outcome.Status != request.Answered {
			return outcome.Status, nil
		}
		hint = question.Fill(content, outcome.Answer)
		if hint == "" {
			return request.Answered, nil
		}
	}
}
