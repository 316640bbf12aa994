package tools

import (
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// The parts of a page, in bytes of JSON.
const (
	// listedBodyBytes lets one reply fill a page of signal_check_replies.
	listedBodyBytes = 15_000
	// requestBodyBytes lets an answer and a comment share a result.
	requestBodyBytes = 7_000
	attachmentsBytes = 1_500
)

const (
	// restCursorPrefix tells a cursor into one reply from the cursor of a page.
	restCursorPrefix = "b"
	// restCursorForm holds the reply's ID, and the byte of its body to go on from.
	restCursorForm = restCursorPrefix + "%d.%d"
)

// lateNote keeps an agent that reads the order of replies from taking one for an answer.
const lateNote = "This arrived late. It does not answer the message that was sent just before it arrived."

// restIsLost is for a reply or an answer that came cut.
const restIsLost = "The rest of this text did not arrive from Signal. Ask for it before you act."

// reply is a reply or a comment as a result shows it.
type reply struct {
	inbox.Line
	Late string `json:"late,omitempty"`
	// Rest says how to read on in a body that is cut, or that there is no more to be had.
	Rest         string         `json:"rest,omitempty"`
	Session      string         `json:"session_id,omitempty"`
	RequestID    string         `json:"request_id,omitempty"`
	Code         string         `json:"code,omitempty"`
	Status       request.Status `json:"request_status,omitempty"`
	AskedByOther bool           `json:"asked_by_another_agent,omitempty"`
	Attachments  []replyFile    `json:"attachments,omitempty"`
	// MoreAttachments counts those that are not listed.
	MoreAttachments int    `json:"more_attachments,omitempty"`
	Fetch           string `json:"fetch,omitempty"`
	// CameWith names what is neither text nor a file. ContactCards and Poll show it, as far as they fit.
	CameWith     string `json:"came_with,omitempty"`
	ContactCards []card `json:"contact_cards,omitempty"`
	Poll         *poll  `json:"poll,omitempty"`
}

type replyFile struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	Size int64  `json:"size"`
}

// showReply shows at most room bytes of a reply's body, from the byte at offset.
func showReply(a *account.Account, r ask.Reply, offset, room int) reply {
	shown := reply{Line: inbox.LineOf(a, r), Session: r.Session, RequestID: r.RequestID, Code: r.Code, Status: r.Status, AskedByOther: r.AskedByOther}
	shown.Body = page.CutString(r.Body[offset:], room)
	if end := offset + len(shown.Body); end < len(r.Body) {
		shown.BodyCut = true
		shown.Rest = howToReadOn(r.ID, end, r.Session)
	} else if r.IsCut {
		shown.Rest = restIsLost
	}
	if r.Late {
		shown.Late = lateNote
	}
	if len(r.Files) > 0 {
		files := each(r.Files, func(f mirror.File) replyFile {
			return replyFile{Name: text.Cut(f.Name, maxName), Type: text.Cut(f.Type, maxName), Size: f.Size}
		})
		shown.Attachments = page.Leading(files, attachmentsBytes)
		shown.MoreAttachments = len(files) - len(shown.Attachments)
		shown.Fetch = fmt.Sprintf("signal_file_save (toolset files) with chat %s and id %s", r.From.Chat, mirror.MessageID{Author: r.From.Chat, Sent: r.Sent})
	}
	shown.addExtra(a, r.Extra)
	return shown
}

// addExtra gives contact cards and a poll the room that the attachments have left.
func (r *reply) addExtra(a *account.Account, extra store.Extra) {
	r.CameWith = extra.Name
	room := attachmentsBytes - page.Size(r.Attachments)
	r.ContactCards = page.Leading(showCards(a, extra.Cards), room)
	if shown := showPoll(extra.Poll); page.Size(shown) <= room {
		r.Poll = shown
	}
}

// howToReadOn names the call that returns a reply's body from the byte at offset.
func howToReadOn(replyID int64, offset int, session string) string {
	how := fmt.Sprintf("signal_check_replies with cursor "+restCursorForm, replyID, offset)
	if session != "" {
		how += " and session_id " + session
	}
	return how
}

func showComments(a *account.Account, comments []ask.Reply) []reply {
	return each(comments, func(r ask.Reply) reply { return showReply(a, r, 0, requestBodyBytes) })
}
