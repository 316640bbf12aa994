package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/caller"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// AskPolicy says whom an agent's notifications and requests may reach besides the owner, whom they always may.
type AskPolicy struct {
	// MessageSendIsOn says that agents may write to people as the user. On a
	// personal number, whatever reaches somebody else passes for the user's words.
	MessageSendIsOn bool
	// OwnerOnly refuses anybody else, unless ConfirmOwner is set.
	OwnerOnly bool
	// ConfirmOwner holds what is for anybody else until the owner approves it.
	ConfirmOwner bool
	// Describe shows the owner a held draft in full. The draft of a notification has no Kind.
	Describe func(ask.Draft) string
}

// Asker is one agent's way to notify and ask on an account. It applies the policy and the chat filters.
type Asker struct {
	Account *Account
	Caller  *caller.Process
	// HoldWait is how long a call waits for the owner to approve a held write; 45 s if 0.
	HoldWait time.Duration
	// HoldFits says how many of the owner's comments on a held write the agent can be shown.
	HoldFits ask.Fits
}

// Addressing says who writes to whom, as the agent gave it.
type Addressing struct {
	// Recipient is a number, a UUID or [Me]. If it is empty, it is the owner.
	Recipient string
	// Session is the caller's own if blank.
	Session string
}

// Notified is a notification that left.
type Notified struct {
	ask.Receipt
	Session string
}

// Notify sends a notification, if the policy allows that. It fails with a [NotApprovedError] while the notification is held.
func (a Asker) Notify(ctx context.Context, policy AskPolicy, addressing Addressing, message string) (Notified, error) {
	began := time.Now()
	draft, err := a.authorize(ctx, policy, addressing, request.Spec{Subject: message})
	if err != nil {
		return Notified{}, err
	}
	asks, err := a.Caller.ForSending(a.Account.Asks())
	if err != nil {
		return Notified{}, err
	}
	sending, cancel := withRestOfCall(ctx, began)
	defer cancel()
	receipt, err := asks.Notify(sending, ask.Notification{To: draft.To, Session: draft.Session, Text: message, Spend: draft.Spend})
	return Notified{Receipt: receipt, Session: draft.Session}, err
}

const (
	// callTime is how long a call may take that waits for no answer. Many hosts cut one at 60 s.
	callTime = 45 * time.Second
	// leastSendTime is left for the send, however long the checks and the owner's approval took.
	leastSendTime = 2 * time.Second
)

// withRestOfCall bounds a send by what is left of its call's time. A send that this cuts short is left to the receiver.
func withRestOfCall(ctx context.Context, began time.Time) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(callTime-time.Since(began), leastSendTime))
}

// Waiting says how a call waits for a request's outcome.
type Waiting struct {
	For time.Duration
	// Fits says how many comments the result has room for.
	Fits ask.Fits
}

// Ask sends a request, if the policy allows that, and waits as [ask.Service.WaitForPage] does. It fails with a
// [NotApprovedError] while the request is held. If the send is in doubt, it returns the pending request beside the fault.
func (a Asker) Ask(ctx context.Context, policy AskPolicy, addressing Addressing, spec request.Spec, waiting Waiting) (ask.Request, error) {
	began := time.Now()
	draft, err := a.authorize(ctx, policy, addressing, spec)
	if err != nil {
		return ask.Request{}, err
	}
	asks, err := a.Caller.ForSending(a.Account.Asks())
	if err != nil {
		return ask.Request{}, err
	}
	sending, cancel := withRestOfCall(ctx, began)
	defer cancel()
	opened, err := asks.Open(sending, draft)
	if err != nil {
		return opened, err
	}
	// The time that a hold or the send has taken counts towards the wait.
	latest, err := asks.WaitForPage(ctx, opened.ID, waiting.For-time.Since(began), waiting.Fits)
	if err != nil {
		return opened, nil // The request has left, so the agent gets its id however the wait ends.
	}
	latest.Receipt = opened.Receipt
	return latest, nil
}

var (
	errMessageSendIsOff = fault.New(fault.Forbidden,
		"On this account only the owner can be written to, since signal_message_send is off. Leave recipient out.")
	errOwnerOnly = fault.New(fault.Forbidden,
		"Here this tool reaches only the owner. Leave recipient out, or write to somebody else with signal_message_send, if that is on.")
)

// authorize returns the draft of a message, if it may be sent. That can take the owner's approval.
func (a Asker) authorize(ctx context.Context, policy AskPolicy, addressing Addressing, spec request.Spec) (ask.Draft, error) {
	to, err := a.Account.Person(ctx, addressing.Recipient)
	if err != nil {
		return ask.Draft{}, err
	}
	draft := ask.Draft{Spec: spec, To: to, Session: cmp.Or(strings.TrimSpace(addressing.Session), a.Caller.Session)}
	switch {
	case to.Owner:
		return draft, nil
	case a.Account.Label.Has(label.PersonalNumber) && !policy.MessageSendIsOn:
		return ask.Draft{}, errMessageSendIsOff
	case policy.OwnerOnly && !policy.ConfirmOwner:
		return ask.Draft{}, errOwnerOnly
	}
	draft.To, err = a.Account.Admit(ctx, to)
	if err != nil {
		return ask.Draft{}, err
	}
	if !policy.ConfirmOwner {
		return draft, nil
	}
	draft.Spend, err = a.Hold(ctx, a.digest(draft), policy.Describe(draft))
	if err != nil {
		return ask.Draft{}, err
	}
	return draft, nil
}

// digest is a hash of a draft's recipient and content, so that an approval holds for that draft alone.
func (a Asker) digest(draft ask.Draft) string {
	// The number is preferred, since the UUID may be learnt between two calls.
	recipient := cmp.Or(draft.To.Number, draft.To.Chat)
	facts := []string{a.Account.Label.Name, recipient, draft.Session, string(draft.Kind), draft.Text(), draft.Context}
	facts = append(facts, draft.Options...)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", facts)))
}
