package match

// Input is one thing that a person did in a direct chat, with what it refers to.
type Input struct {
	Kind InputKind
	// Text is the message's text, or the emoji of a reaction or of its removal.
	Text string
	// IsCut says that Text lacks its end, or all of itself. What is missing may turn its meaning round.
	IsCut    bool
	HasFiles bool
	// Extra names what else a message has, such as "a sticker".
	Extra string
	// MayApprove says that it came from the phone, or from another device that is allowed to approve.
	MayApprove bool

	// Sent is its Signal timestamp, which is by the sender's clock.
	Sent int64
	// FirstSent is the timestamp of the message's first version. It differs from Sent only for an edit or a deletion.
	FirstSent int64
	// Arrived is when it reached Signal's server, by our clock.
	Arrived int64
	// ServerReceived is that moment by the server's clock, and decides whether a reply came in time.
	// It is never later than Arrived, or a clock of ours that is behind would make every reply late.
	ServerReceived int64
	// Written is the latest that it can have been written, by our clock. It is before Arrived if the device was offline.
	Written int64

	Target   Target
	Mentions Mentions
}

// InputKind says what the person did.
type InputKind int

const (
	Message InputKind = iota
	Edit
	Deletion
	Reaction
	ReactionRemoval
)

// ChangesMessage reports whether the input edits or deletes an earlier message.
func (in Input) ChangesMessage() bool { return in.Kind == Edit || in.Kind == Deletion }

// hasMoreThanText reports whether something came with the text that may change what it means.
func (in Input) hasMoreThanText() bool { return in.HasFiles || in.Extra != "" }

// Target is what an input quotes or reacts to. An edit or a deletion has the target of the message that it changes.
type Target struct {
	Kind TargetKind
	// Request is set if Kind is [AtRequest].
	Request Request
	// Session is the agent's session that a target other than a request belongs to, if it belongs to one.
	Session string
	// UnknownTag says that an edited reply had its Session from a [tag] that no agent here has written under.
	UnknownTag bool
}

// TargetKind says what kind of message an input points at.
type TargetKind int

const (
	AtNothing TargetKind = iota
	// AtOtherMessage is a message that this wigwag did not send, or cannot identify.
	AtOtherMessage
	// AtNotice is a message of ours that belongs to no session, such as a [Notice].
	AtNotice
	// AtAgentMessage is an agent's message that asks nothing.
	AtAgentMessage
	AtRequest
)

// Mentions are the request codes and the [session] tag in an input's text.
type Mentions struct {
	Codes []string
	// Request is this chat's request with that code, if there is exactly one code.
	Request Request
	// Tag is "[session]" as it was typed.
	Tag string
	// Session is the session that Tag names. It is empty if none by that name has written in this chat, or if the text tags two.
	Session string
}
