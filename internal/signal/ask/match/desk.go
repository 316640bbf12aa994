package match

// This file says which of the owner's messages a desk session gets. Such a message starts a
// turn of a coding agent, so it counts only from a device that may approve, and is never guessed at.

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// ForDesk returns the words that the result's session gets, if that is a desk session. They are empty if it gets
// none, and the result's notice then says why if the owner would wonder. hasRival says that another session wrote lately.
func (r *Result) ForDesk(in Input, chat Chat, hasRival bool) (words string) {
	words = r.wordsForDesk(in, chat)
	switch {
	case words == "" && in.HasFiles && !r.Request.Exists():
		r.Notice = Noticef("Not delivered: a session takes text alone.")
	case words == "":
	case !in.MayApprove:
		r.Notice = Noticef("Not delivered: write that on your phone.")
	case r.NamesNoAgent(in) && (hasRival || r.Late):
		r.Notice = Noticef("%s", work.WhichSession)
	default:
		if in.HasFiles {
			r.Notice = Noticef("Your attachment was not delivered: a session takes text alone.")
		}
		return words
	}
	return ""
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
	comment := WithoutCode(in.Text, r.Request.Code)
	if !r.Request.TakesCommands || !r.Comment || request.IsNo(comment) || !r.Request.IsCommentForHub(comment) {
		return ""
	}
	return strings.TrimSpace(comment)
}
