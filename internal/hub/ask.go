package hub

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// Asking is what approvals and questions share. The zero value asks in the
// one-on-one, does not wait, and expires after [request.DefaultExpiry].
type Asking struct {
	ChatID           string
	WaitSeconds      int
	ExpiresInSeconds int
	// Private keeps the outcome for the caller that has the request's id. It never comes as a message.
	Private bool
}

// RequestApproval asks the owner to approve or decline an action.
func (a *Agent) RequestApproval(ctx context.Context, action, background string, how Asking) (RequestState, error) {
	var in input
	r := store.Request{
		Kind:    request.Approval,
		Subject: in.text("action", action, MaxText),
		Context: in.optionalText("context", background, MaxText),
	}
	return a.ask(ctx, &in, r, strings.TrimSpace("Approval needed: "+r.Subject+"\n\n"+r.Context), how)
}

// AskOwner asks a question, which the owner answers with an option or in their own words.
func (a *Agent) AskOwner(ctx context.Context, question string, options []string, how Asking) (RequestState, error) {
	var in input
	r := store.Request{Kind: request.Question, Subject: in.text("question", question, MaxText)}
	if len(options) > MaxOptions {
		return RequestState{}, fault.Invalid("options has %d items, and the limit is %d. Offer fewer.", len(options), MaxOptions)
	}
	text := r.Subject + "\n"
	for _, option := range options {
		if option = strings.TrimSpace(in.optionalText("An option", option, MaxLine)); option != "" {
			r.Options = append(r.Options, option)
			text += fmt.Sprintf("\n%d. %s", len(r.Options), option)
		}
	}
	return a.ask(ctx, &in, r, strings.TrimSpace(text), how)
}

// ask never takes a request for a repeat of another, since two askers would then share one yes.
func (a *Agent) ask(ctx context.Context, in *input, r store.Request, text string, how Asking) (RequestState, error) {
	wait := in.wait("wait_seconds", how.WaitSeconds)
	if most := int(MaxExpiry / time.Second); how.ExpiresInSeconds < 0 || how.ExpiresInSeconds > most {
		in.refuse("expires_in_seconds is %d. Give 1 to %d, or leave it out for a day.", how.ExpiresInSeconds, most)
	}
	if in.err != nil {
		return RequestState{}, in.err
	}
	r.ID, r.AgentID, r.Agent = newID("req"), a.ID(), a.self.Name
	r.Private, r.Awaited = how.Private, wait > 0 && !how.Private
	err := a.update(ctx, func(tx *store.Tx) error {
		room, err := a.enter(ctx, tx.Reader, cmp.Or(how.ChatID, a.self.ChatID))
		if err != nil {
			return err
		}
		if err := a.admitMessage(ctx, tx, a.hub.now()); err != nil {
			return err
		}
		d := a.draft(room, text)
		d.RequestID = r.ID
		if err := a.hub.post(ctx, tx, room, d); err != nil {
			return err
		}
		lifetime := cmp.Or(time.Duration(how.ExpiresInSeconds)*time.Second, request.DefaultExpiry)
		r.ChatID, r.MessageID, r.CreatedAt, r.ExpiresAt = room.ID, d.ID, d.SentAt, d.SentAt+lifetime.Milliseconds()
		return tx.AddRequest(ctx, r)
	})
	if err != nil {
		return RequestState{}, err
	}
	state, err := a.awaitRequest(ctx, r.ID, wait)
	// The request stands although the wait failed, and an error would have the agent ask again.
	if err != nil && !fault.Is(err, fault.Unauthenticated) && !fault.Is(err, fault.NotFound) {
		return RequestState{RequestRef: RequestRef{ID: r.ID, Status: request.Pending}}, nil
	}
	return state, err
}

// Request returns one of the agent's requests, as soon as it is settled, the
// owner says /back or the wait is over.
func (a *Agent) Request(ctx context.Context, id string, waitSeconds int) (RequestState, error) {
	var in input
	wait := in.wait("wait_seconds", waitSeconds)
	if in.err != nil {
		return RequestState{}, in.err
	}
	return a.awaitRequest(ctx, id, wait)
}

// CancelRequest withdraws a pending request. Cancelling twice is harmless.
func (a *Agent) CancelRequest(ctx context.Context, id string) (RequestState, error) {
	if err := a.hub.expireDue(ctx, a.self.OwnerID); err != nil {
		return RequestState{}, err
	}
	var r store.Request
	err := a.update(ctx, func(tx *store.Tx) (err error) {
		if r, err = a.ownRequest(ctx, tx.Reader, id); err != nil || r.Status == request.Cancelled {
			return err
		}
		if r.Status != request.Pending {
			return fault.New(fault.Conflict, "The request is already %s, so it was not cancelled. Call get_request for its result.", r.Status)
		}
		return a.hub.cancel(ctx, tx, &r)
	})
	return stateOf(r), err
}

func (a *Agent) ownRequest(ctx context.Context, reader store.Reader, id string) (store.Request, error) {
	r, err := reader.Request(ctx, a.self.OwnerID, strings.TrimSpace(id))
	if err == nil && r.AgentID != a.ID() {
		r, err = store.Request{}, store.ErrNotFound
	}
	if r.Restored {
		// An approval from before a restore may have been acted on since.
		r.Status, r.Answer, r.AnsweredVia = request.Expired, "", ""
	}
	return r, orMissing(err, fault.New(fault.NotFound,
		"You have no request with that request_id, or its chat was deleted. Use the id that request_approval or ask_owner returned."))
}

func stateOf(r store.Request) RequestState {
	return RequestState{RequestRef: RequestRef{ID: r.ID, Status: r.Status}, Answer: r.Answer, AnsweredVia: r.AnsweredVia}
}
