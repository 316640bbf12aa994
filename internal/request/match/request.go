package match

import (
	"fmt"
	"math"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

const (
	// ApprovalLifetime is how long the approval of a held write can be spent,
	// and how long a no that points at nothing can take any approval back.
	ApprovalLifetime = 15 * time.Minute
	// ActiveFor is how long after its last message a hub's chat can be meant by a message that names none.
	ActiveFor = 10 * time.Minute
	// ByReaction is the [State.SettledBy] of a request that a reaction settled.
	ByReaction = -1
)

// Origin says who made a request. Its values are stored.
type Origin string

const (
	// FromTool is a request that an agent or a command made on this machine.
	FromTool Origin = "tool"
	// FromHeldWrite asks the owner to permit a write on Signal, which waits for that.
	FromHeldWrite Origin = "held"
	// FromHub is a copy of a hub's request. A reply only proposes its outcome, and the hub has the last word.
	FromHub Origin = "hub"
)

// Request is a question or a permission request as it is stored. The zero value is no request.
type Request struct {
	ID, Code      string
	Chat, Session string
	Kind          request.Kind
	Options       []string
	ToOwner       bool
	// Choices and MustChoose are those of [request.Spec]. Only a hub's request has them.
	Choices    []string
	MustChoose bool
	// TakesCommands says that a /word in reply is a command for the asker, and never an answer.
	TakesCommands bool
	// HasButtons says that the phone shows it with buttons, and with no code. That changes only the advice that the owner gets.
	HasButtons bool

	Origin Origin
	// Ref is the hub's id for the request, or the digest of a held write.
	Ref string
	// Concluded says that the hub's final status has been recorded.
	Concluded bool

	OpenedAt, ExpiresAt int64
	// ShownAt is 0 unless a send of it has failed. It is then the time from which it is known to be on the phone, or [NotShown].
	ShownAt int64

	// Asker identifies the process that asked. It is empty in requests that were stored before askers were recorded.
	Asker string
	// SeenByOther says that some process other than the asker was shown the approval.
	SeenByOther bool
	// CommentsRead is the ID of the last comment that the asker has read.
	CommentsRead int64

	State
}

// NotShown is the ShownAt of a request of which no copy is known to have arrived.
const NotShown int64 = math.MaxInt64

// IsUnconfirmed reports whether the person may never have seen a request.
func (r Request) IsUnconfirmed() bool {
	isUnanswered := r.Status == request.Pending || r.Status == request.Expired || r.Status == request.Cancelled
	return isUnanswered && r.ShownAt == NotShown
}

// State is the part of a request that replies change.
type State struct {
	Status    request.Status
	SettledAt int64
	// SettledBy is the [Input.FirstSent] of the message that settled it, or [ByReaction].
	SettledBy int64
	// Option is the option that answered it, or the choice that approved it, counted from 1. A plain yes has 0.
	Option int
	// ObjectedAt is the timestamp of the latest no or retraction. A yes
	// that was sent no later than that approves nothing, whenever it arrives.
	ObjectedAt int64
	// Final says that the asker has read the outcome, or spent the approval, so no reply can change it.
	Final bool
}

// Exists reports whether r is a request, and not the zero value.
func (r Request) Exists() bool { return r.ID != "" }

// Name is how a notice refers to the request.
func (r Request) Name() string {
	kind := "Question"
	if r.Kind == request.Approval {
		kind = "Permission"
	}
	if r.HasButtons {
		return fmt.Sprintf("%s [%s]", kind, r.Session)
	}
	return fmt.Sprintf("%s %s [%s]", kind, r.Code, r.Session)
}

// Outcome is how a notice words the request's status. Where there were choices, it says which approval counted.
func (r Request) Outcome() string {
	switch {
	case r.Status != request.Approved || len(r.Choices) == 0:
		return string(r.Status)
	case r.Option == 0:
		return "approved this once"
	}
	return fmt.Sprintf("approved with choice %d", r.Option)
}

// Revocable reports whether the request is approved, and the owner can still take that back.
func (r Request) Revocable() bool { return r.Status == request.Approved && !r.Final }

// Lapsed reports whether the request is a held write's approval that was not spent in time.
func (r Request) Lapsed(now int64) bool {
	return r.Origin == FromHeldWrite && r.Revocable() && now > r.SettledAt+ApprovalLifetime.Milliseconds()
}
