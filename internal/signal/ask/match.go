package ask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
)

// form is how something was said.
type form int

const (
	message form = iota
	edit
	deletion
	reaction
	removal
)

// utterance is what a person did in a chat.
type utterance struct {
	form form
	// text is the emoji of a reaction or its removal.
	text     string
	hasFiles bool
	// sent and first are by the sender's clock. first is of the version that an edit or deletion goes back to.
	sent, first int64
	// at is when Signal's server had it, by our clock. received is that moment by the server's
	// clock, but never later than at, or a clock of ours that is behind would make every reply late.
	received, at int64
	// written is the latest that it can have been written, by our clock. It is before at if the device was offline.
	written    int64
	mayApprove bool
}

// aim is what an utterance quotes or reacts to.
type aim int

const (
	atNothing aim = iota
	// atOther is a message that is not ours, or that we cannot place.
	atOther
	atLine
	atNote
	atRequest
)

// scene is all that the matcher may know of the chat.
type scene struct {
	chatState
	// shared is a chat that the owner also uses for themselves.
	shared, noteToSelf bool
	// crowded says that another wigwag may have a request pending here.
	crowded bool
	// open has the chat's pending requests and revocable approvals, oldest first.
	open []record

	aim aim
	// aimed is the request that the aim is at, and aimedSession the session of any other message that has one.
	aimed        record
	aimedSession string
	// aimedUnknown says that an edit is of a reply whose tag was unknown.
	aimedUnknown bool
	// codes are those in the text. coded is this chat's request with the only one.
	codes []string
	coded record
	// tag is "[session]" as typed, and tagged that session if it has written here.
	tag, tagged string
}

// ruling is what follows from an utterance.
type ruling struct {
	// request is the one concerned, as it now stands.
	request record
	// show makes it a reply that agents see. said is a free answer.
	show, comment bool
	session, said string
	// unknownTag says that session is from a tag that no agent here has written under.
	unknownTag bool
	// late says that it points at nothing, and was written before an agent's message that it arrived after.
	late bool
	tell notice
	// hinted and listed, unless empty, are the sets that tell is about.
	hinted, listed string
	// forHub says that the message was queued for the bridge.
	forHub bool
}

// match decides what an utterance means. It is a pure function, and the only place where anything is approved.
func match(u utterance, s scene) ruling {
	var r ruling
	switch {
	case s.aim == atRequest:
		r = decide(u, s.aimed, withoutCode(u.text, s.aimed.code), true)
	case u.form == deletion, u.form == removal:
	case s.aim == atNote:
		r = ruling{show: true, session: s.aimedSession, unknownTag: s.aimedUnknown}
		if request.IsYes(u.text) && u.form == message {
			r.hint(s)
		}
	case s.aim == atOther:
		r = ruling{show: !s.shared && u.form != reaction, session: s.aimedSession}
	case s.coded.id != "":
		r = decide(u, s.coded, withoutCode(u.text, s.coded.code), true)
	case len(s.codes) > 0:
		r = strayCodes(u, s)
	case s.aim == atLine:
		r = ruling{show: u.form != reaction}
		if len(s.pending(u)) > 0 && (u.form != reaction || request.IsYes(u.text) || request.IsNo(u.text)) {
			r.tell = say("That was a notice, so nothing is settled. Reply to the request itself, or put its code in your answer.")
		}
	default:
		r = unpointed(u, s)
		r.warnOfApprovals(u, s)
	}
	r.session = cmp.Or(r.request.session, r.session, s.tagged, s.session)
	if !s.owner || r.request.id != "" && !r.request.toOwner {
		r.tell = notice{}
	}
	return r
}

// strayCodes is for several codes at once, or one that is not this chat's.
func strayCodes(u utterance, s scene) ruling {
	r := ruling{show: !s.shared || s.tagged != ""}
	rest := withoutCode(u.text, s.codes[0])
	switch {
	case len(s.codes) > 1 && slices.ContainsFunc(s.open, func(o record) bool { return slices.Contains(s.codes, o.code) }):
		r.tell = say("That names several codes, so nothing is settled. Answer one request in each message.")
	case !s.crowded && (request.IsYes(rest) || request.IsNo(rest)):
		r.tell = say("No request here has the code %s, so nothing is settled. Reply to the request itself.", s.codes[0])
	}
	return r
}

// pending lists the requests that were open when a message reached the server. Some may be newer than the message.
func (s scene) pending(u utterance) []record {
	return slices.DeleteFunc(slices.Clone(s.open), func(r record) bool {
		return r.status != request.Pending || r.opened > u.at || r.expires < u.received
	})
}

// unpointed is for a message that quotes nothing and holds no code. It approves nothing.
func unpointed(u utterance, s scene) ruling {
	pending, text := s.pending(u), strings.TrimSpace(u.text)
	unsettled := ruling{show: !s.shared || s.tagged != ""}
	if u.form != message || text == "" {
		return unsettled
	}
	if s.tagged != "" {
		text = strings.Trim(strings.Replace(text, s.tag, "", 1), separators)
		pending = slices.DeleteFunc(pending, func(r record) bool { return r.session != s.tagged })
	} else if s.tag != "" {
		if !s.shared {
			unsettled.session = strings.TrimSpace(s.tag[1 : len(s.tag)-1])
			unsettled.unknownTag = !s.crowded // Otherwise it may be an agent of the other wigwag's.
		}
		return unsettled
	}
	isNo := s.isBareNo(text)
	alone := s.tagged != "" || !s.crowded
	if isNo && alone && len(pending) == 0 {
		pending = s.justApproved(u)
	}

	if len(pending) == 1 && alone {
		only := pending[0]
		r, concernsIt := s.answerAlone(u, only, text)
		if concernsIt && only.opened > u.written {
			unsettled.tell = say("Nothing is settled: that seems to have been written before %s was asked. To answer it, reply to the request itself.", only.name())
			return unsettled
		}
		if concernsIt {
			return r
		}
	}
	if request.IsYes(text) && unsettled.hint(s) {
		return unsettled
	}
	if set := codesOf(pending); set != "" && set != s.listed && (looksLikeAnswer(pending, text, isNo) || !s.shared && len(pending) > 1) {
		unsettled.listed = set
		unsettled.tell = say("Nothing is settled. Reply to the request that you mean, or put its code in your answer.%s", list(pending))
	}
	return unsettled
}

// answerAlone applies a message that points at nothing to the one request that it could be for, if it reads as a reply to that.
func (s scene) answerAlone(u utterance, only record, text string) (r ruling, concernsIt bool) {
	option, unclear := request.Choose(only.options, text)
	switch {
	case only.kind == request.Approval && (s.isBareNo(text) || s.tagged != ""):
		return decide(u, only, text, false), true
	case only.kind == request.Approval, s.tagged == "" && s.latest != only.id:
		return ruling{}, false
	case option > 0, unclear, !s.noteToSelf:
		return decide(u, only, text, false), true
	case s.tagged != "":
		return ruling{request: only, show: true, comment: true, tell: say("Passed on. To answer %s in your own words, reply to it.", only.name())}, true
	}
	return ruling{}, false
}

func looksLikeAnswer(pending []record, text string, isNo bool) bool {
	return isNo || request.IsYes(text) || slices.ContainsFunc(pending, func(r record) bool {
		option, unclear := request.Choose(r.options, text)
		return option > 0 || unclear
	})
}

// isBareNo is strict where the owner also writes for themselves, since "no milk left" is theirs.
func (s scene) isBareNo(text string) bool {
	return request.IsNo(text) || (!s.shared || s.tagged != "") && request.StartsWithNo(text)
}

// justApproved lists the approvals that a bare no may be meant to take back.
func (s scene) justApproved(u utterance) []record {
	return slices.DeleteFunc(slices.Clone(s.open), func(r record) bool {
		return !r.revocable() || u.written > r.settled+Lapse.Milliseconds() || s.tagged != "" && r.session != s.tagged
	})
}

// warnOfApprovals keeps the owner from believing that a bare no took back what it did not.
func (r *ruling) warnOfApprovals(u utterance, s scene) {
	standing := slices.DeleteFunc(s.justApproved(u), func(o record) bool { return o.id == r.request.id })
	text := strings.Trim(strings.Replace(u.text, s.tag, "", 1), separators)
	if u.form != message || !s.isBareNo(text) || len(standing) == 0 {
		return
	}
	outcome := "Nothing is settled."
	if r.request.id != "" {
		outcome = r.request.name() + " is " + string(r.request.status) + "."
	}
	r.listed, r.tell = "", say("%s To take an approval back, reply no to the request itself. Still approved:%s", outcome, list(standing))
}

// hint answers a yes that points at no request, once for each set. It reports whether a permission is pending.
func (r *ruling) hint(s scene) bool {
	pending := slices.DeleteFunc(slices.Clone(s.open), func(o record) bool { return o.status != request.Pending })
	if !slices.ContainsFunc(pending, func(o record) bool { return o.kind == request.Approval }) {
		return false
	}
	if set := codesOf(pending); set != s.hinted {
		r.hinted, r.listed, r.tell = set, set, say("Nothing is approved. To approve, tap 👍 on the request.%s", list(pending))
	}
	return true
}

func codesOf(requests []record) (set string) {
	for _, r := range requests {
		set += r.code
	}
	return set
}

// maxListed keeps a line short.
const maxListed = 20

func list(requests []record) string {
	var lines strings.Builder
	for _, r := range requests[max(0, len(requests)-maxListed):] {
		lines.WriteString("\n• " + r.name())
	}
	return lines.String()
}
