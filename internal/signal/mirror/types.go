package mirror

// This file holds what a [Reader] returns. A [Content] is also stored, as JSON, so its tags must not change.

import (
	"slices"
	"strconv"
	"strings"
)

// GroupPrefix and a group's base64 id make its chat id. A person's chat id is their [Person.ID].
const GroupPrefix = "group:"

// NoteToSelf is the name of the account's chat with itself.
const NoteToSelf = "Note to Self"

func isGroup(chat string) bool { return strings.HasPrefix(chat, GroupPrefix) }

// Filter says which chats can be seen. A hidden chat is treated as an unknown one.
type Filter struct {
	Exclude []string
	// Only, unless empty, hides every chat that it does not list.
	Only []string
}

// Hides reports whether the chat with this id is hidden.
func (f Filter) Hides(chat string) bool {
	if slices.Contains(f.Exclude, chat) {
		return true
	}
	return len(f.Only) > 0 && !slices.Contains(f.Only, chat)
}

// Person is somebody, with the best name known.
type Person struct {
	// ID is a lower-case uuid. Until that is known, it is a number or "PNI:" and a uuid.
	ID string
	// Name is "me" for the account itself, and the ID when nothing better is known.
	Name string
	Self bool
}

// Chat is a conversation. All times in this package are Unix milliseconds, and 0 is none.
type Chat struct {
	ID string
	// Name is empty when none is known. Number is empty for groups and for the account itself.
	Name, Number         string
	Group, Left          bool
	Unread, TimerSeconds int
	LastActivity         int64
	// Last is set by [ChatQuery.WithLast], if the chat has a message.
	Last *Message
}

// MessageID names a message within its chat. Edits keep it.
type MessageID struct {
	Author string
	Sent   int64
}

func (id MessageID) String() string { return id.Author + ":" + strconv.FormatInt(id.Sent, 10) }

// Content is what one version of a message says.
type Content struct {
	// Text has U+FFFC where a mention stands.
	Text     string    `json:"text,omitempty"`
	Mentions []Mention `json:"mentions,omitempty"`
	Files    []File    `json:"files,omitempty"`
	Previews []Preview `json:"previews,omitempty"`
	Cards    []Card    `json:"cards,omitempty"`
	Poll     *Poll     `json:"poll,omitempty"`
	Sticker  bool      `json:"sticker,omitempty"`
	// StoryReply marks an answer to a story. Stories are not kept.
	StoryReply bool `json:"story_reply,omitempty"`
	// Unsupported names content that is not kept, such as "payment".
	Unsupported string `json:"unsupported,omitempty"`
}

// The values of [Content.Unsupported] in what signal-cli hands over.
const (
	Payment         = "payment"
	UnreadableCards = "contacts"
)

// Mention names a person at an offset in UTF-16 code units.
type Mention struct {
	Start  int `json:"start"`
	Length int `json:"length"`
	// Person is a [Person.ID].
	Person string `json:"person"`
}

// File is an attachment.
type File struct {
	// ID is its name in signal-cli's attachments folder, if it has one. Never show it.
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Size    int64  `json:"size,omitempty"`
	Caption string `json:"caption,omitempty"`
	Voice   bool   `json:"voice,omitempty"`
}

// Preview is a link's preview.
type Preview struct {
	URL         string `json:"url"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
}

// Card is a shared contact.
type Card struct {
	Name         string   `json:"name,omitempty"`
	Organization string   `json:"organization,omitempty"`
	Phones       []string `json:"phones,omitempty"`
	Emails       []string `json:"emails,omitempty"`
}

// Poll is a question with options.
type Poll struct {
	Question string   `json:"question"`
	Options  []string `json:"options"`
	Multiple bool     `json:"multiple,omitempty"`
	// Closed and Votes are filled in when a message is read.
	Closed bool   `json:"-"`
	Votes  []Vote `json:"-"`
}

// Vote is one person's choice, as valid indexes into [Poll.Options].
type Vote struct {
	From    Person
	Options []int
}

// Message is a message as it stands now. One that is deleted, expired or
// view-once keeps its place, without content.
type Message struct {
	ID   MessageID
	Chat string
	From Person
	Content
	// Shown is Text with each mention as "@name".
	Shown string
	Quote *Quote

	// TimerChange marks a row that only sets the chat's timer, to TimerSeconds.
	TimerChange  bool
	TimerSeconds int
	// ExpiresAt is 0 until the timer starts.
	ExpiresAt int64
	// Expired messages have content only under [Options.KeepExpired].
	Expired, ViewOnce       bool
	Deleted, DeletedByAdmin bool
	Unread, Pinned          bool

	// EditedAt is the timestamp of the latest edit, at which the next one is aimed.
	EditedAt int64
	// Earlier has one version for each edit made, oldest first.
	Earlier   []Version
	Reactions []Reaction
	// DeliveredTo and ReadBy are receipts for own messages. Whoever read it is in both.
	DeliveredTo, ReadBy []Person
}

// Quote is the message that another one answers.
type Quote struct {
	// ID is the original's, if the quoted version is known. Its Author may be empty, and in an imported reply all of it.
	ID MessageID
	// Content has the text, mentions and files quoted, and is empty once the original is gone.
	Content
	Shown string
}

// Version is a message's text before an edit.
type Version struct {
	Sent  int64
	Shown string
	// IsCut is [Content.IsTextCut].
	IsCut bool
}

// Reaction is one person's emoji.
type Reaction struct {
	From  Person
	Emoji string
}

// Contact is a person in signal-cli's contact list.
type Contact struct {
	// ID is a [Person.ID].
	ID                            string
	Number, ProfileName, Username string
	// Name is the best name known, or empty. In [Mirror.Refresh], it is the name that the user gave.
	Name         string
	Blocked      bool
	TimerSeconds int
}

// Group is a group as signal-cli lists it.
type Group struct {
	// ID is a chat id.
	ID, Name     string
	Members      []Address
	Left         bool
	Blocked      bool
	TimerSeconds int
}
