package request

import (
	"context"
	"errors"
)

// ErrAnsweredFirst says that a request could not be withdrawn, since the owner had just answered it.
var ErrAnsweredFirst = errors.New("the owner had just answered it")

// An Asker reaches the owner for one session, over Signal or a hub.
// It is safe for concurrent use.
type Asker interface {
	// Notify sends text that expects no answer.
	Notify(ctx context.Context, text string) error
	// Open stores and sends a request, and returns its id. A request that
	// cannot be shown whole is refused, never cut. If the send was not confirmed,
	// the id comes beside a fault that says so, and the request is open.
	Open(ctx context.Context, spec Spec) (id string, err error)
	// Wait returns when the request is settled. It returns sooner, with
	// [Pending], when the owner comments, an unconfirmed send is confirmed or a while has passed.
	// It fails when ctx ends.
	Wait(ctx context.Context, id string) (Outcome, error)
	// Cancel withdraws a request. One that is already settled is left as it is, and
	// Cancel may then fail with [ErrAnsweredFirst].
	Cancel(ctx context.Context, id string, why Withdrawal) error
}

// Outcome is where a request stands.
type Outcome struct {
	Status Status `json:"status"`
	// Answer is a question's answer, or the owner's words beside a decision.
	Answer string `json:"answer,omitempty"`
	// AnswerCut says that the rest of Answer did not arrive. [Put] sets it, and Answer has the mark of [MarkCut].
	AnswerCut bool `json:"answer_cut,omitempty"`
	// Choice is the number of the choice that the owner approved with, from 1. It is 0 for a plain yes.
	Choice int `json:"choice,omitempty"`
	// Comments are the owner's replies that settled nothing, oldest first.
	Comments []string `json:"comments,omitempty"`
	// Unconfirmed says why the request may not have reached the owner. It is empty once it has.
	Unconfirmed string `json:"unconfirmed,omitempty"`
}
