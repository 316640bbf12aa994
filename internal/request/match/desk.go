package match

// This file says which of the owner's messages a desk session gets. Such a message starts a
// turn of a coding agent, so it counts only from a device that may approve, and is never guessed at.

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// ForDesk is what becomes of an input whose session is a desk session.
type ForDesk struct {
	// Words are what the session gets, if anything.
	Words string
	// Notice, unless zero, takes the place of the result's own.
	Notice Notice
}

// ForDesk decides that. isClearAddressee is [work.IsClearAddressee].
func (r *Result) ForDesk(in Input, chat Chat, isClearAddressee bool) ForDesk {
	words := r.wordsForDesk(in, chat)
	isFilesAlone := words == "" && in.hasMoreThanText() && !r.Request.Exists()
	isUnclear := r.NamesNoAgent(in) && (!isClearAddressee || r.Late)
	switch {
	case isFilesAlone:
		return ForDesk{Notice: Noticef("Not delivered: without a hub, a session takes text alone.")}
	case words == "" && in.Extra != "":
		// The notice of its request must not leave the owner thinking that the session has this, too.
		return ForDesk{Notice: Noticef("Not delivered: %s. Without a hub, a session takes text alone. %s is %s.", in.Extra, r.Request.Name(), r.Request.Status)}
	case words == "":
		return ForDesk{}
	case !in.MayApprove:
		return ForDesk{Notice: Noticef("Not delivered: write that on your phone.")}
	case isUnclear:
		return ForDesk{Notice: Noticef("%s", work.WhichSession)}
	case in.hasMoreThanText():
		return ForDesk{Words: words, Notice: Noticef("Your attachment was not delivered: without a hub, a session takes text alone.")}
	}
	return ForDesk{Words: words}
}

// LateEditForDesk is for the edit of a message that no longer waits for its session.
func (r *Result) LateEditForDesk() ForDesk {
	if r.Request.Exists() {
		return ForDesk{} // The rules of requests have dealt with it.
	}
	return ForDesk{Notice: Noticef("An edit does not reach [%s]. Send it as a new reply.", r.Session)}
}

func (r *Result) wordsForDesk(in Input, chat Chat) string {
	if in.Kind != Message && in.Kind != Edit {
		return ""
	}
	if r.Request.Exists() {
		return r.commentForDesk(in)
	}
	// What may have been meant as the answer to a request must not start a turn.
	pending := chat.pendingFor(in)
	pointsAtSession := in.Target.Kind == AtAgentMessage
	if !pointsAtSession && len(pending) > 0 && looksLikeAnswer(pending, withoutTag(in.Text, in.Mentions.Tag)) {
		return ""
	}
	if len(in.Mentions.Codes) > 0 && !r.Notice.IsZero() {
		return ""
	}
	if in.Mentions.Session != "" && strings.HasPrefix(strings.TrimSpace(in.Text), in.Mentions.Tag) {
		_, rest, _ := strings.Cut(in.Text, in.Mentions.Tag)
		return strings.TrimSpace(strings.TrimLeft(rest, ":, "))
	}
	return strings.TrimSpace(in.Text)
}

// commentForDesk is for an input that concerns a request. A hook reads the comments on its own requests, and a runner's get here.
func (r *Result) commentForDesk(in Input) string {
	if !r.Request.TakesCommands || !r.Comment {
		return ""
	}
	comment := WithoutCode(in.Text, r.Request.Code)
	isBareVerdict := request.IsNo(comment) || r.Request.looksLikeApproval(comment)
	if isBareVerdict {
		return ""
	}
	return strings.TrimSpace(comment)
}
