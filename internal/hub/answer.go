package hub

import (
	"context"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file holds the owner's side of a request: reading and answering it.

// Answer is what the owner says to a request. It holds either Decision or Answer.
type Answer struct {
	// Decision is "approve" or "decline". A question can be declined too.
	Decision string `json:"decision"`
	// Note is the owner's words beside a Decision.
	Note string `json:"note"`
	// Answer is for a question: one of its options, or the owner's own words.
	Answer string `json:"answer"`
	// Choice is for "approve". Without it, an approval means this once.
	Choice int `json:"choice" jsonschema:"With approve: the number of one of the request's choices, from 1."`
}

// A verdict is an [Answer] that has been checked.
type verdict struct {
	status request.Status
	// words are the owner's own: the answer, or the note.
	words  string
	choice int
}

var errNoRequest = fault.New(fault.NotFound, "You have no request with that id. List your requests for the right one.")

// Answer settles a pending request. The first answer wins; a later one fails with [fault.Conflict].
func (o *Owner) Answer(ctx context.Context, id string, answer Answer) (RequestInfo, error) {
	given, err := answer.parse()
	if err != nil {
		return RequestInfo{}, err
	}
	var asked store.Request
	err = o.update(ctx, func(tx *store.Tx) (err error) {
		asked, err = tx.Request(ctx, o.id, strings.TrimSpace(id))
		if err != nil {
			return refuseNotFound(err, errNoRequest)
		}
		if err := given.checkFits(asked, o.hub.nowMilli()); err != nil {
			return err
		}
		if given.status == request.Answered {
			given.words = request.AsOffered(asked.Options, given.words)
		}
		message, err := o.message(ctx, tx, given.messageText())
		if err != nil {
			return err
		}
		asked.Status = given.status
		asked.Answer = given.words
		asked.Choice = given.choice
		asked.AnsweredBy = message.Author
		asked.AnsweredVia = o.via
		return o.hub.settle(ctx, tx, o.id, &asked, message)
	})
	if err != nil {
		return RequestInfo{}, err
	}
	return requestInfo(asked), nil
}

func (a Answer) parse() (verdict, error) {
	decides := a.Decision != "" && a.Answer == ""
	answers := a.Answer != "" && a.Decision == "" && a.Note == ""
	if !decides && !answers {
		return verdict{}, fault.Invalid(`Give either decision ("approve" or "decline", with an optional note) or answer.`)
	}
	var in input
	if answers {
		words := in.text("answer", a.Answer, MaxText)
		return verdict{status: request.Answered, words: strings.TrimSpace(words), choice: a.Choice}, in.err
	}
	status := request.Declined
	if choice(&in, "decision", a.Decision, "approve", "decline") == "approve" {
		status = request.Approved
	}
	note := in.optionalText("note", a.Note, MaxText)
	return verdict{status: status, words: strings.TrimSpace(note), choice: a.Choice}, in.err
}

// checkFits refuses a verdict that comes too late, or is for the other kind of request.
func (v verdict) checkFits(asked store.Request, nowMilli int64) error {
	status := asked.Status
	if status == request.Pending && asked.ExpiresAt <= nowMilli {
		status = request.Expired // It is overdue, though its expiry is not stored yet.
	}
	switch {
	case status != request.Pending:
		refusal := fault.New(fault.Conflict, "The request is already %s, so this answer changed nothing. Write in the chat to say more.", status)
		refusal.Details = map[string]any{"status": status}
		return refusal
	case asked.Kind == request.Approval && v.status == request.Answered:
		return fault.Invalid(`This request asks for approval. Give decision "approve" or "decline", with any words in note.`)
	case asked.Kind == request.Question && v.status == request.Approved:
		return fault.Invalid("This request is a question. Give answer: one of its options or your own words.")
	}
	return v.checkChoice(asked)
}

func (v verdict) checkChoice(asked store.Request) error {
	approves := v.status == request.Approved
	switch {
	case v.choice == 0 && approves && asked.MustChoose:
		return fault.Invalid("This request cannot be approved just once. Give choice, the number of one of its choices, or decline it.")
	case v.choice == 0:
		return nil
	case !approves:
		return fault.Invalid(`choice goes only with decision "approve". Leave it out.`)
	case v.choice < 0 || v.choice > len(asked.Choices):
		return fault.Invalid("choice is %d, and this request has %d choices. Give the number of one, or leave it out.", v.choice, len(asked.Choices))
	}
	return nil
}

// messageText is the verdict as the owner's message in the chat. It never quotes
// the action, since that would let an agent put words in the owner's mouth.
func (v verdict) messageText() string {
	switch v.status {
	case request.Approved:
		if v.choice != 0 {
			return strings.TrimSpace(fmt.Sprintf("Approved, with choice %d.\n\n%s", v.choice, v.words))
		}
		return strings.TrimSpace("Approved.\n\n" + v.words)
	case request.Declined:
		return strings.TrimSpace("Declined.\n\n" + v.words)
	}
	return v.words
}

// Request returns one of the owner's requests.
func (o *Owner) Request(ctx context.Context, id string) (RequestInfo, error) {
	if err := o.hub.expireDue(ctx, o.id); err != nil {
		return RequestInfo{}, err
	}
	asked, err := o.hub.store.Request(ctx, o.id, strings.TrimSpace(id))
	if err != nil {
		return RequestInfo{}, refuseNotFound(err, errNoRequest)
	}
	return requestInfo(asked), nil
}

// requestInfo is [plainRequest] with what the web app draws.
func requestInfo(asked store.Request) RequestInfo {
	info := plainRequest(asked)
	info.PlanMarkdown = planMarkdown(info.ToolCall)
	return info
}

func plainRequest(asked store.Request) RequestInfo {
	info := RequestInfo{
		ID: asked.ID, Kind: asked.Kind, ChatID: asked.ChatID, MessageID: asked.MessageID, AgentID: asked.AgentID, Agent: asked.Agent,
		ToolCall: asked.ToolCall.V, Context: asked.Context, Options: asked.Options, Status: asked.Status,
		Choices: asked.Choices, MustChoose: asked.MustChoose, Choice: asked.Choice,
		CreatedAt: store.TimeOf(asked.CreatedAt), ExpiresAt: store.TimeOf(asked.ExpiresAt), SettledAt: store.TimeOf(asked.SettledAt),
		Answer: asked.Answer, AnsweredBy: asked.AnsweredBy, AnsweredVia: asked.AnsweredVia,
		Withdrawal: asked.Withdrawal, WithdrawalLabel: asked.Withdrawal.Label(),
	}
	if asked.Kind == request.Approval {
		info.Action = asked.Subject
	} else {
		info.Question = asked.Subject
	}
	return info
}

// Spec is what was asked, for a channel that passes the request on. Its Expiry
// is left at zero: the channel works out what remains from ExpiresAt.
func (r RequestInfo) Spec() request.Spec {
	spec := request.Spec{Kind: r.Kind, Context: r.Context, Options: r.Options, Choices: r.Choices, MustChoose: r.MustChoose}
	switch {
	case r.ToolCall != nil:
		spec.Action = r.ToolCall
	case r.Kind == request.Approval:
		spec.Subject = r.Action
	default:
		spec.Subject = r.Question
	}
	return spec
}
