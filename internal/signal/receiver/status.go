// Package receiver brings a label's incoming messages into its mirror, and says how that is going.
//
// A label has one receiver at a time. With a signal-cli daemon that wigwag runs,
// messages pass through a file, so killing the receiver loses none (spool_*.go).
// With an existing daemon, which somebody else runs, they come straight off the
// connection, and the receiver records when some may have been missed (stream_*.go).
package receiver

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Service is the state of a label's receiver. Programs rely on these names.
type Service string

const (
	Running  Service = "running"
	Starting Service = "starting"
	Stopped  Service = "stopped"
	Failed   Service = "failed"
	// NotRunning is a receiver that died without storing why.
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
	// Linked is [label.Unlinked] also if the receiver saw an unlinking that signal-cli's files do not show.
	Linked  label.LinkState
	Service Service
	// Receiving is false while the receiver is absent, reconnecting or short of disk, and during an outage.
	Receiving bool
	// UnreachableSince is when Signal's server was found unreachable, by any process. Nothing can be sent or received until it is zero again.
	UnreachableSince time.Time
	// Lockout is set if the cause of that is the server's refusal of every call.
	Lockout signalcli.Lockout
	// SendLimit is nil unless a rate limit stands. It does not hinder receiving.
	SendLimit *SendLimit
	// DisconnectedSince is when our own signal-cli lost the connection on which it receives. Sending may work meanwhile.
	DisconnectedSince time.Time
	// SignalToolsPID is the pid of a signal-tools sync that is receiving for the label, or 0.
	SignalToolsPID int

	StartedAt, SubscribedAt, LastReceivedAt, RefreshedAt time.Time

	// Error is why the receiver failed, or why receiving is down.
	Error string
	// HasOwnFault says that the receiver runs, but has lost its daemon or is short of disk. The end of an outage does not mend that.
	HasOwnFault bool
	// NextStep mends the Error, where its cause is known. It completes "You can".
	NextStep string
	// Gap is the latest time in which messages may have been missed.
	Gap *Gap
	// SetAside counts the envelopes of the last two weeks that could not be read.
	SetAside int
	// Undecrypted counts the envelopes that signal-cli could not decrypt. Their senders usually send them again.
	Undecrypted int
	// Untrusted counts the senders whose messages wait for `wigwag trust`.
	Untrusted int

	Action Action
	// Hint is the next step, worded for an agent to pass on. OwnerHint says the same to the user.
	Hint, OwnerHint string
}

// SendLimit is a rate limit that a send has run into. A confirmed send ends it early.
type SendLimit struct {
	Since, Until time.Time
	// CaptchaCommand lifts it. It is empty if Signal only wants a wait.
	CaptchaCommand string
}

// Gap is a time in which messages may have been missed.
type Gap struct {
	// To is zero while it lasts.
	From, To time.Time
	Reason   string
}
