package work

import (
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file holds what belongs to desk sessions: those that the owner started in a host's own
// terminal. Their hooks write to the owner, and `wigwag up` takes the owner's replies back.

// A Line is one session's way to the owner, over a hub or Signal. It puts the session's name on each message.
type Line interface {
	request.Asker
	// Presence is the owner's last /away or /back on this channel. It sends nothing.
	Presence(context.Context) (request.Presence, error)
	// AwaitPresence waits for the owner to say /away or /back after known. It may return sooner, with known.
	AwaitPresence(ctx context.Context, known request.Presence) (request.Presence, error)
	// Report shows how a turn is going, where the channel can.
	Report(context.Context, Report) error
}

// Tell sends a headline in wigwag's words, and under it a detail in those of a host or the owner. Either may be empty.
// If the channel refuses the detail, the owner is told that instead.
func Tell(ctx context.Context, asker request.Asker, headline, detail string) error {
	err := asker.Notify(ctx, strings.TrimSpace(headline+"\n\n"+detail))
	if fault.Is(err, fault.InvalidArgument) && detail != "" {
		return asker.Notify(ctx, strings.TrimSpace(headline+" Its words cannot be shown here."))
	}
	return err
}

// The names of the tools at a hub's /mcp/desk.
const (
	ToolDeskPost     = "desk_post"
	ToolDeskAsk      = "desk_ask"
	ToolDeskAwait    = "desk_await"
	ToolDeskWithdraw = "desk_withdraw"
	ToolDeskReset    = "desk_reset"
	ToolDeskPresence = "desk_presence"
	ToolDeskReport   = "desk_report"
	ToolDeskListen   = "desk_listen"
	ToolDeskTake     = "desk_take"
)

const (
	// MaxDeskText bounds one message of a desk session. With the session's name, it fits every channel.
	MaxDeskText = 15_000
	// MaxDeskPart bounds the piece of an answer that goes in one, which leaves room for a headline.
	MaxDeskPart = MaxDeskText - 1000
	// MaxDeskSessions bounds the sessions that one computer remembers, and listens for.
	MaxDeskSessions = 1000
	// MaxSessionName bounds a session's name.
	MaxSessionName = 100
	// DeskPatience is how long a reply may wait for `wigwag up`, before the owner is told that nothing is listening.
	DeskPatience = 4 * time.Second
	// RivalWindow is how long before the latest message another session must have been
	// silent, for a reply that quotes nothing to go to the session that wrote last.
	RivalWindow = 10 * time.Minute
)

// NobodyListens tells the owner that their reply to a session still waits.
func NobodyListens(session string) string {
	return "Nothing is listening for " + session + ", so your message waits. " +
		"To go on with a session of Claude Code or Codex from here, run “wigwag up” on its computer."
}

// WhichSession tells the owner that a message which quotes nothing went to no session.
const WhichSession = "No session got that, since it is not clear which you mean. Reply to one of its messages."

// IsClearAddressee reports whether a message that quotes nothing can go to the session that wrote last.
// silence is the time since then, and hasRival says that another session wrote within [RivalWindow] before that.
func IsClearAddressee(silence time.Duration, hasRival bool) bool {
	const longestSilence = 24 * time.Hour
	return !hasRival && silence < longestSilence
}

// DeskPost is a session's message.
type DeskPost struct {
	Session string `json:"session"`
	Text    string `json:"text"`
}

// DeskAsk is a session's request. Its outcome goes only to the caller that awaits it.
type DeskAsk struct {
	Session string       `json:"session"`
	Spec    request.Spec `json:"spec" empty:"kept"`
	// OfRunner says that `wigwag up` asks, and not a hook.
	OfRunner         bool `json:"of_runner,omitempty"`
	ExpiresInSeconds int  `json:"expires_in_seconds,omitempty"`
}

// DeskRequest names a request that was made with [DeskAsk].
type DeskRequest struct {
	ID string `json:"request_id"`
}

// DeskWithdraw cancels a request.
type DeskWithdraw struct {
	DeskRequest
	Reason request.Withdrawal `json:"reason,omitempty"`
}

// DeskReset withdraws all that `wigwag up` has open for a session.
type DeskReset struct {
	Session string `json:"session"`
}

// DeskPresence asks for the owner's last /away or /back.
type DeskPresence struct {
	// Known, if set, makes the call wait until the owner has said something else.
	Known *request.Presence `json:"known,omitempty" empty:"kept"`
}

// DeskListen waits for replies to any of these sessions.
type DeskListen struct {
	Sessions []string `json:"sessions"`
}

// DeskReplies is the result of [DeskListen]. A reply comes again until it is taken.
type DeskReplies struct {
	Replies []DeskReply `json:"replies"`
}

// DeskReply is a message from the owner to a session.
type DeskReply struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Text    string `json:"text"`
	// Files are on the hub, where the session's key can download them.
	Files []attachment.File `json:"files,omitempty"`
	// AgeSeconds is by the channel's clock.
	AgeSeconds int64 `json:"age_seconds"`
}

// DeskTake says that replies are safely stored on the sessions' computer.
type DeskTake struct {
	IDs []string `json:"ids"`
}
