// Package receiver brings a label's incoming messages into its mirror, and says how that is going.
//
// A label has one receiver at a time. With a daemon of our own, killing the
// receiver loses no message. With somebody else's, it records where one may be missing.
package receiver

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// Service is the state of a label's receiver. Programs rely on these names.
type Service string

const (
	Running  Service = "running"
	Starting Service = "starting"
	Stopped  Service = "stopped"
	Failed   Service = "failed"
	// NotRunning is a receiver that died without a word.
	NotRunning Service = "not running"
	// NeverRun is a label that has had no receiver.
	NeverRun Service = "never run"
)

// Action is what the user should do next. Programs rely on these names.
type Action string

const (
	Link         Action = "link"
	StartService Action = "start_service"
	CheckService Action = "check_service"
)

// Status is what [Inspect] finds. It holds no phone number and no message text.
// Times are zero, and texts empty, where there is nothing to say.
type Status struct {
	// Linked also counts an unlinking that only the receiver saw.
	Linked  label.LinkState
	Service Service
	// Receiving is false while the receiver is absent, reconnecting or short of disk.
	Receiving bool
	// SignalToolsPID is that of a signal-tools sync that has the label, or 0.
	SignalToolsPID int

	StartedAt, SubscribedAt, LastReceivedAt, RefreshedAt time.Time

	// Error is why the receiver failed, or why receiving is down.
	Error string
	// Gap is the latest time in which messages may have been missed.
	Gap *Gap
	// SetAside counts the envelopes of the last two weeks that could not be read.
	SetAside int
	// Undecrypted counts those that signal-cli could not open. Their senders usually send them again.
	Undecrypted int
	// Untrusted counts the senders whose messages wait for `wigwag trust`.
	Untrusted int

	Action Action
	// Hint is the next step, worded for an agent to pass on. OwnerHint says the same to the user.
	Hint, OwnerHint string
}

// Gap is a time in which messages may have been missed.
type Gap struct {
	// To is zero while it lasts.
	From, To time.Time
	Reason   string
}
