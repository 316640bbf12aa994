package mirror

import "time"

// Options are the settings of one open [Mirror]. The zero value is usable.
type Options struct {
	// Now is the clock; [time.Now] if nil.
	Now func() time.Time
	// KeepExpired keeps the text of expired messages, in answers and on disk.
	KeepExpired bool
	// AttachmentsDir is where [Mirror.Scrub] deletes files. If empty, it deletes none.
	AttachmentsDir string
	// Retention, unless 0, is the age at which [Mirror.Scrub] removes a message.
	Retention time.Duration
	// SharedDaemon makes [Mirror.Ingest] pass over the lines of other accounts.
	SharedDaemon bool
	// Stores, unless nil, says which chats [Mirror.Ingest] keeps.
	Stores func(chat string) bool
	// Hook, unless nil, takes part in [Mirror.Ingest] and [Mirror.Scrub].
	Hook Hook
}

// ChatQuery selects chats, latest activity first.
type ChatQuery struct {
	// Text is a folded substring of the name or number.
	Text                 string
	UnreadOnly, WithLast bool
	Limit                int
	// After is the last chat of the page before; only its LastActivity and ID count.
	After *Chat
}

// Position is a message's place in the order of sent time, author and chat.
type Position struct {
	Sent         int64
	Author, Chat string
}

// Position is where the next page starts if m is the last one shown.
func (m Message) Position() Position { return Position{m.ID.Sent, m.ID.Author, m.Chat} }

// Span selects the newest messages in a stretch of time.
type Span struct {
	// After and Before are exclusive, and open if 0.
	After, Before int64
	// OlderThan, if set, is the oldest message of the page before.
	OlderThan *Position
	Limit     int
}

// ContactQuery selects contacts, by folded name and then id.
type ContactQuery struct {
	// Text is a folded substring of the name, profile name, number or username.
	Text  string
	Limit int
	// After is the last contact of the page before; only its Name and ID count.
	After *Contact
}
