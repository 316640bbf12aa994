package mirror

// Address is whatever is known of who somebody is. Any one field will do.
type Address struct {
	UUID, Number string
	// PNI is the id that Signal gives a phone number. It starts with "PNI:".
	PNI string
}

// Kind says what an [Event] does.
type Kind string

// The kinds of event. Their names are stored.
const (
	Posted       Kind = "message"
	TimerSet     Kind = "timer"
	Edited       Kind = "edit"
	Deleted      Kind = "delete"
	AdminDeleted Kind = "admin_delete"
	Reacted      Kind = "reaction"
	Voted        Kind = "vote"
	PollClosed   Kind = "poll_closed"
	Pinned       Kind = "pin"
	// Seen is the owner reading Target on another device. It needs no chat.
	Seen Kind = "seen"
	// Delivered and Read are From's receipts for our message Target. They need no chat.
	Delivered Kind = "delivered"
	Read      Kind = "read"
)

// Event is one thing that happened: the content of an envelope, a write of
// our own that Signal accepted, or a row of imported history.
type Event struct {
	Kind Kind
	// Chat is a chat id. A [Deleted] event without one holds in every chat.
	Chat string
	// From is who did it; the account itself if empty.
	From     Address
	FromName string
	Sent     int64

	// Target is any version of the message acted on. For [Edited], [Deleted]
	// and [PollClosed] its author is From, whatever it says.
	Target MessageID

	// Content is for [Posted] and [Edited].
	Content Content
	// Quote is for [Posted]. Its Shown is ignored.
	Quote    *Quote
	ViewOnce bool
	// TimerSeconds is for [Posted] and [TimerSet].
	TimerSeconds int
	// ReadAt and ExpireStart are for imported messages.
	ReadAt, ExpireStart int64

	// Emoji is for [Reacted]; empty takes the reaction back.
	Emoji string
	// Options and VoteCount are for [Voted]. Of one person's votes, that with the highest count holds.
	Options   []int
	VoteCount int64
	// PinSeconds is for [Pinned]: negative for ever, 0 to unpin.
	PinSeconds int64

	// imported says that it comes from a chat export. It is in no spool, sets no chat's timer, and nobody was heard from.
	imported bool
}
