package ask

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// MaxText is the most characters in a message as it is shown. Longer is refused, never cut.
	MaxText = 16000
	// MaxSession is the most characters in a session id.
	MaxSession = 100
	// MaxExpiry is the longest that a request can stay open.
	MaxExpiry = 30 * 24 * time.Hour
	// Lapse is how long the approval of a held write can be spent.
	Lapse = 15 * time.Minute
	// MaxReplies is the most replies in a page.
	MaxReplies = 200
)

// Recipient is a person to write to. The zero value is the owner.
type Recipient struct {
	// Chat is the id that chat filters compare. It is the number until Signal has told the uuid.
	Chat string
	// Number is empty if unknown.
	Number string
	// Self says that it is the account itself.
	Owner, Self bool
}

// Note is a message that needs no answer.
type Note struct {
	To            Recipient
	Session, Text string
	// Spend, unless nil, is from [Desk.Spend], and runs in the commit that stores the message.
	Spend func(mirror.Tx) error
}

// Receipt is a message that left. All times in this package are Unix milliseconds, and 0 is none.
type Receipt struct {
	To Recipient
	// Sent is the message's Signal timestamp.
	Sent int64
	// Shown is the whole message, as the phone shows it.
	Shown string
}

// Origin says who made a request. Its names are stored.
type Origin string

const (
	FromTool Origin = "tool"
	// FromHeldWrite is made by [Desk.Hold].
	FromHeldWrite Origin = "held"
	// FromHub keeps the owner's verdict, and tells them no outcome until [Desk.Conclude].
	FromHub Origin = "hub"
)

// Draft is a request to open. Its Text is the question, or the action to permit.
type Draft struct {
	Note
	Kind    request.Kind
	Context string
	Options []string
	// Expiry is [request.DefaultExpiry] if 0.
	Expiry time.Duration
	// Origin is [FromTool] if empty. Ref means something to it alone.
	Origin Origin
	Ref    string

	from Place
}

// Request is a request as it stands.
type Request struct {
	// Receipt has Shown only in what [Desk.Open] returns. Its Sent is 0 if no send was confirmed.
	Receipt
	ID, Code, Session string
	Kind              request.Kind
	Origin            Origin
	Ref               string
	Options           []string
	Status            request.Status
	// Answer is the chosen option's text, or what the person wrote. Option counts from 1, and is 0 for free text.
	Answer string
	Option int
	// AnswerReply is the ID of the reply that holds a free answer.
	AnswerReply int64
	// AskedByOther says that the reader is not the asker, so the read made nothing final.
	AskedByOther bool
	// Comments are the replies that settled nothing, and any no that gives a reason, oldest first.
	Comments []Reply
	// NewComments counts those among them that the asker had not read. The other
	// two count the comments that were left out, before and after them.
	NewComments, EarlierComments, LaterComments int
	OpenedAt, ExpiresAt, SettledAt              int64
}

// Reply is a message or reaction that agents may see.
type Reply struct {
	// ID grows in the order of arrival.
	ID int64
	// From has the chat, which is also the author.
	From           Recipient
	Received, Sent int64
	// Body is the text, or a reaction's emoji.
	Body    string
	Session string
	// RequestID, Code and Status are of the request that it concerns, if any.
	RequestID, Code string
	Status          request.Status
	// Files are in the mirror, with the message whose author is From.Chat and whose time is Sent.
	Files []mirror.File
	// AskedByOther says that the reader is not that request's asker.
	AskedByOther bool
	// Late says that it points at nothing, and was written before an agent's message that it arrived after.
	Late bool

	comment bool
	asker   string
}

// ReplyQuery selects replies. Fields left zero limit nothing, apart from Session.
type ReplyQuery struct {
	// Since is inclusive, and compared with [Reply.Received].
	Since int64
	// From is a [Recipient.Chat].
	From string
	// Session, if empty, selects the caller's replies and those that belong to nobody.
	Session string
	// ID selects one reply.
	ID int64
	// Cursor is the next of the page before.
	Cursor string
	// Limit is 20 if 0, and at most [MaxReplies].
	Limit int
	// Fit, unless nil, says how many of the first replies the reader's result holds. It is at least one.
	Fit func([]Reply) int
}

// Away is the owner's latest /away or /back. At is 0 if they never said either.
type Away struct {
	On bool
	At int64
}
