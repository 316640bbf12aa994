package request

import "context"

// An Asker reaches the owner for one session, over Signal or a hub.
// It is safe for concurrent use.
type Asker interface {
	// Notify sends text that expects no answer.
	Notify(ctx context.Context, text string) error
	// Open stores and sends a request, and returns its id. A request that
	// cannot be shown whole is refused, never cut.
	Open(ctx context.Context, spec Spec) (id string, err error)
	// Wait returns when the request is settled. It returns sooner, with
	// [Pending], when the owner comments or their presence may have changed.
	// It fails when ctx ends.
	Wait(ctx context.Context, id string) (Outcome, error)
	// Cancel withdraws a request. One that is already settled is left as it is.
	Cancel(ctx context.Context, id string) error
	// Presence is the owner's last /away or /back on this channel. It sends nothing.
	Presence(ctx context.Context) (Presence, error)
}

// Outcome is where a request stands.
type Outcome struct {
	Status Status `json:"status"`
	// Answer is a question's answer, or the owner's words beside a decision.
	Answer string `json:"answer,omitempty"`
	// Comments are the owner's replies that settled nothing, oldest first.
	Comments []string `json:"comments,omitempty"`
}
