package export

// This file turns the lines into items, and a chat item into the events that would have arrived live.

import (
	"cmp"
	"context"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Kind says what a line is to a history.
type Kind int

const (
	// Message is a line with a [mirror.PastMessage].
	Message Kind = iota
	// Setup is a line of the [Directory], or of the app's settings.
	Setup
	// Notice is something that the mirror does not keep, such as a call, a change of a group, or a message that could not be sent.
	Notice
	// Disappearing is a message with a timer. It may have run out since, which the export cannot tell.
	Disappearing
	// Unknown is a line of a kind that is newer than this program.
	Unknown
	// Damaged is a line that cannot be read, is past a limit, or refers to one such.
	Damaged
)

// Item is what one line holds.
type Item struct {
	Line int
	Kind Kind
	// The rest is for a [Message].
	Message mirror.PastMessage
	// Files has the files of all its versions, once each.
	Files []File
	// TextCut says that its text is a long one, whose file is missing or damaged.
	TextCut bool
	// Bytes is about how much memory it takes.
	Bytes int
}

// EachItem visits the lines past the line after, and returns the first error of visit. self is the account's uuid.
func (e *Export) EachItem(ctx context.Context, d *Directory, self string, after int, visit func(Item) error) error {
	return e.eachLine(ctx, func(l line) error {
		if l.number <= after {
			return nil
		}
		t := translator{export: e, directory: d, self: self, item: Item{Line: l.number, Bytes: len(l.text)}}
		t.item.Kind = t.readLine(l.text)
		return visit(t.item)
	})
}

// translator fills in the item of one line.
type translator struct {
	export    *Export
	directory *Directory
	self      string
	item      Item
	// fileIndex has the place in item.Files of each file, by its id.
	fileIndex map[string]int
}

func (t *translator) readLine(text []byte) Kind {
	f, err := parseFrame(text)
	switch {
	case err != nil:
		return Damaged
	case f.ChatItem != nil:
		return t.readChatItem(f.ChatItem)
	case f.Recipient != nil:
		return kindOfRecipient(t.directory.parties[f.Recipient.ID])
	case f == frame{}:
		return Unknown
	}
	return Setup
}

func kindOfRecipient(p party) Kind {
	switch p.kind {
	case partyMissing:
		return Damaged
	case partyUnknown:
		return Unknown
	}
	return Setup
}

// readChatItem sets the item's message, if the result is [Message].
func (t *translator) readChatItem(item *chatItem) Kind {
	isTimerChange := item.UpdateMessage != nil && item.UpdateMessage.ExpirationTimerChange != nil
	if item.UpdateMessage != nil && !isTimerChange {
		return Notice
	}
	base, kind := t.baseEvent(item)
	switch {
	case kind != Message:
		return kind
	case isTimerChange:
		base.Kind, base.TimerSeconds = mirror.TimerSet, item.UpdateMessage.ExpirationTimerChange.ExpiresInMs.seconds()
		t.item.Message.Original = base
		return Message
	case item.disappears():
		return Disappearing
	case item.failedForAll():
		return Notice
	}
	return t.readMessage(item, base)
}

// baseEvent returns an event with the chat, author and time of an item, if the kind is [Message].
func (t *translator) baseEvent(item *chatItem) (mirror.Event, Kind) {
	c, defined := t.directory.chats[item.ChatID]
	if !defined {
		return mirror.Event{}, Damaged
	}
	other, author := t.directory.parties[c.RecipientID], t.directory.parties[item.AuthorID]
	if item.Outgoing != nil {
		author = party{kind: partySelf}
	}
	switch {
	case other.kind == partyMissing, author.kind == partyMissing, author.kind == partyGroup:
		return mirror.Event{}, Damaged
	case other.kind == partyUnknown, author.kind == partyUnknown:
		return mirror.Event{}, Unknown
	case other.kind == partyOther, author.kind == partyOther:
		return mirror.Event{}, Notice
	}
	return mirror.Event{Chat: cmp.Or(other.id, t.self), From: author.from, FromName: author.name, Sent: int64(item.DateSent)}, Message
}

func (item *chatItem) disappears() bool {
	hasTimer := func(version chatItem) bool { return version.ExpiresInMs > 0 }
	return hasTimer(*item) || slices.ContainsFunc(item.Revisions, hasTimer)
}

// failedForAll reports whether the item is a message of our own that reached nobody.
func (item *chatItem) failedForAll() bool {
	if item.Outgoing == nil || len(item.Outgoing.SendStatus) == 0 || len(item.Revisions) > 0 {
		return false
	}
	return !slices.ContainsFunc(item.Outgoing.SendStatus, func(s sendStatus) bool { return s.Failed == nil })
}

// readMessage reads an item, which is a message's newest version, with its earlier ones.
func (t *translator) readMessage(item *chatItem, base mirror.Event) Kind {
	message := &t.item.Message
	message.Deletion = t.deletionOf(item, base)
	isViewOnce := item.ViewOnceMessage != nil
	hasContent := message.Deletion == nil && !isViewOnce

	versions := make([]mirror.Event, len(item.Revisions)+1)
	// The newest is read first, since it has the first claim to the room for long texts.
	for i, version := range slices.Backward(append(item.Revisions, *item)) {
		e := base
		e.Kind, e.Sent = mirror.Edited, int64(version.DateSent)
		if hasContent {
			var kind Kind
			e.Content, kind = t.contentOf(&version)
			if kind != Message {
				return kind
			}
		}
		versions[i] = e
	}
	t.item.TextCut = versions[len(versions)-1].Content.IsTextCut()
	message.Original, message.Edits = versions[0], versions[1:]
	message.Original.Kind = mirror.Posted
	message.Original.ViewOnce = isViewOnce
	message.Original.ReadAt = item.readAt()
	if hasContent {
		message.Original.Quote = t.quoteOf(item)
		message.Marks = t.marksOf(item, base)
	}
	return Message
}

// readAt is when the user had read a message, as far as the export tells, or 0 if they had not.
func (item *chatItem) readAt() int64 {
	if item.Incoming != nil && !item.Incoming.Read {
		return 0
	}
	return int64(item.DateSent)
}

func (t *translator) deletionOf(item *chatItem, base mirror.Event) *mirror.Event {
	deletion := base
	switch {
	case item.AdminDeletedMessage != nil && t.isInGroup(item):
		deletion.Kind = mirror.AdminDeleted
		deletion.From = t.directory.parties[item.AdminDeletedMessage.AdminID].from
	case item.AdminDeletedMessage != nil, item.RemoteDeletedMessage != nil:
		deletion.Kind = mirror.Deleted
	default:
		return nil
	}
	return &deletion
}

func (t *translator) isInGroup(item *chatItem) bool {
	return t.directory.parties[t.directory.chats[item.ChatID].RecipientID].kind == partyGroup
}

// person returns the recipient with this id, if that is a person or the account itself.
func (t *translator) person(id number) (party, bool) {
	p := t.directory.parties[id]
	return p, p.kind == partyPerson || p.kind == partySelf
}
