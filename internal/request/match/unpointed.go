package match

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// matchUnpointed is for an input that quotes nothing and holds no code. It can answer or
// decline a request if that is the only one that it can be meant for. It never approves.
func matchUnpointed(in Input, chat Chat) Result {
	unsettled := Result{Visible: chat.isMeantForAgents(in)}
	text := strings.TrimSpace(in.Text)
	if in.Kind != Message || text == "" {
		return unsettled
	}

	candidates := chat.pendingFor(in)
	tagged := in.Mentions.Session
	switch {
	case tagged != "":
		text = withoutTag(text, in.Mentions.Tag)
		candidates = filter(candidates, func(r Request) bool { return r.Session == tagged })
	case in.Mentions.Tag != "":
		return matchUnknownTag(in, chat)
	}

	// Without a tag, the message could as well be meant for another wigwag's request.
	isForThisWigwag := tagged != "" || !chat.OtherWigwagAsks
	isNo := chat.isUnpointedNo(in, text)
	if isNo && isForThisWigwag && len(candidates) == 0 {
		candidates = chat.recentApprovals(in)
	}
	if isForThisWigwag && len(candidates) == 1 {
		only := candidates[0]
		result, isReply := matchOnlyCandidate(in, chat, only, text)
		if isReply && only.OpenedAt > in.Written {
			unsettled.Notice = Noticef("Nothing is settled: that seems to have been written before %s was asked. "+
				"To answer it, reply to the request itself.", only.Name())
			return unsettled
		}
		if isReply && only.Status == request.Pending && only.ShownAt > in.Written {
			unsettled.Notice = Noticef("Nothing is settled: %s may not have reached you when you wrote that. "+
				"To answer it, reply to the request itself.", only.Name())
			return unsettled
		}
		if isReply {
			return result
		}
	}

	if request.IsYes(text) && chat.hasPendingPermission() {
		unsettled.hintHowToApprove(chat)
		return unsettled
	}
	couldBeForSeveral := !chat.Shared && len(candidates) > 1
	if isNo || looksLikeAnswer(candidates, text) || couldBeForSeveral {
		unsettled.askWhichRequest(chat, candidates)
	}
	return unsettled
}

// matchUnknownTag is for a message whose [tag] singles out no session that has written here. It settles nothing.
func matchUnknownTag(in Input, chat Chat) Result {
	if chat.Shared {
		return Result{} // People tag their own notes.
	}
	tag := in.Mentions.Tag
	return Result{
		Visible:    true,
		Session:    strings.TrimSpace(tag[len("[") : len(tag)-len("]")]),
		UnknownTag: !chat.OtherWigwagAsks, // Otherwise it may name an agent of the other wigwag's.
	}
}

// matchOnlyCandidate applies a message to the one request that it could be for. isReply is false if it does not read as a reply to that.
func matchOnlyCandidate(in Input, chat Chat, only Request, text string) (result Result, isReply bool) {
	isTagged := in.Mentions.Session != ""
	if only.Kind == request.Approval {
		if isTagged || chat.isUnpointedNo(in, text) {
			return applyUnpointed(in, only, text), true
		}
		return Result{}, false
	}

	switch {
	case !isTagged && chat.LatestRequest != only.ID:
		return Result{}, false // Something has been said since the question.
	case namesOption(only, text), !chat.NoteToSelf:
		return applyUnpointed(in, only, text), true
	case isTagged:
		// In Note to Self, free text has to point in order to answer.
		notice := Noticef("Passed on. To answer %s in your own words, reply to it.", only.Name())
		return Result{Request: only, Visible: true, Comment: true, Notice: notice}, true
	}
	return Result{}, false
}

// looksLikeAnswer reports whether text is a yes, a no, or an option or a choice of one of the requests.
func looksLikeAnswer(requests []Request, text string) bool {
	if request.IsYes(text) || request.IsNo(text) {
		return true
	}
	return slices.ContainsFunc(requests, func(r Request) bool { return namesOption(r, text) || r.looksLikeApproval(text) })
}
