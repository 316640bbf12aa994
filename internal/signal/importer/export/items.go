package export

// This file turns the lines into items, and a chat item into the events that would have arrived live.

import (
	"bytes"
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
	// TextErr is why a long text of one of its versions could not be had, or nil.
	TextErr error
	// Bytes is about how much memory it takes.
	Bytes int
}

// EachItem visits the lines past the line after, and returns the first error of visit. self is the account's uuid.
func (e *Export) EachItem(ctx context.Context, d *Directory, self string, after int, visit func(Item) error) error {
	return e.eachLine(ctx, func(l line) error {
		if l.number <= after {
			return nil
		}
		return visit(e.itemOf(l, d, self))
	})
}

// EachReply is [Export.EachItem] for the originals of the messages that quote another. It is quick to pass over the rest.
func (e *Export) EachReply(ctx context.Context, d *Directory, self string, visit func(mirror.Event) error) error {
	return e.eachLine(ctx, func(l line) error {
		if !bytes.Contains(l.text, []byte(`"quote"`)) {
			return nil
		}
		item := e.itemOf(l, d, self)
		if item.Kind != Message || item.Message.Original.Quote == nil {
			return nil
		}
		return visit(item.Message.Original)
	})
}

func (e *Export) itemOf(l line, d *Directory, self string) Item {
	t := translator{export: e, directory: d, self: self, item: Item{Line: l.number, Bytes: len(l.text)}}
	t.item.Kind = t.readFrame(l.text)
	return t.item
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

func (t *translator) readFrame(text []byte) Kind {
	f, err := parseFrame(text)
	switch {
	case err != nil:
		return Damaged
	case f.ChatItem != nil:
		return t.readChatItem(f.ChatItem)
	case f.Recipient != nil:
		return kindOfRecipient(t.directory.recipients[f.Recipient.ID])
	case f == frame{}:
		return Unknown
	}
	return Setup
}

func kindOfRecipient(p recipientRef) Kind {
	switch p.kind {
	case missingRecipient:
		return Damaged
	case unknownRecipient:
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
	}
	return t.readMessage(item, base)
}

// baseEvent returns an event with the chat, author and time of an item, if the kind is [Message].
func (t *translator) baseEvent(item *chatItem) (mirror.Event, Kind) {
	c, defined := t.directory.chats[item.ChatID]
	if !defined {
		return mirror.Event{}, Damaged
	}
	other, author := t.directory.recipients[c.RecipientID], t.directory.recipients[item.AuthorID]
	if item.Outgoing != nil {
		author = recipientRef{kind: selfRecipient}
	}
	switch {
	case other.kind == missingRecipient, author.kind == missingRecipient, author.kind == groupRecipient:
		return mirror.Event{}, Damaged
	case other.kind == unknownRecipient, author.kind == unknownRecipient:
		return mirror.Event{}, Unknown
	case other.kind == otherRecipient, author.kind == otherRecipient:
		return mirror.Event{}, Notice
	}
	return mirror.Event{Chat: cmp.Or(other.id, t.self), From: author.from, FromName: author.name, Sent: int64(item.DateSent)}, Message
}

func (item *chatItem) disappears() bool {
	hasTimer := func(version chatItem) bool { return version.ExpiresInMs > 0 }
	return hasTimer(*item) || slices.ContainsFunc(item.Revisions, hasTimer)
}

// reachedNobody reports whether a version is one of our own that was sent to none of its recipients.
func (item *chatItem) reachedNobody() bool {
	if item.Outgoing == nil || len(item.Outgoing.SendStatus) == 0 {
		return false
	}
	wasSent := func(s sendStatus) bool { return s.Pending == nil && s.Skipped == nil && s.Failed == nil }
	return !slices.ContainsFunc(item.Outgoing.SendStatus, wasSent)
}

// sentVersions returns a message's versions, oldest first, up to the last that reached somebody.
func (item *chatItem) sentVersions() []chatItem {
	versions := append(item.Revisions, *item)
	for len(versions) > 0 && versions[len(versions)-1].reachedNobody() {
		versions = versions[:len(versions)-1]
	}
	return versions
}

// readMessage reads an item, which is a message's newest version, with its earlier ones.
func (t *translator) readMessage(item *chatItem, base mirror.Event) Kind {
	message := &t.item.Message
	message.Deletion = t.deletionOf(item, base)
	isViewOnce := item.ViewOnceMessage != nil
	hasContent := message.Deletion == nil && !isViewOnce

	exported := item.sentVersions()
	if message.Deletion != nil {
		exported = append(item.Revisions, *item) // Its status may be that of the delete, which holds here in any case.
	}
	if len(exported) == 0 {
		return Notice
	}
	versions := make([]mirror.Event, len(exported))
	// The newest is read first, since it has the first claim to the room for long texts.
	for i, version := range slices.Backward(exported) {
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
		deletion.From = t.directory.recipients[item.AdminDeletedMessage.AdminID].from
	case item.AdminDeletedMessage != nil, item.RemoteDeletedMessage != nil:
		deletion.Kind = mirror.Deleted
	default:
		return nil
	}
	return &deletion
}

func (t *translator) isInGroup(item *chatItem) bool {
	return t.directory.recipients[t.directory.chats[item.ChatID].RecipientID].kind == groupRecipient
}

// person returns the recipient with this id, if that is a person or the account itself.
func (t *translator) person(id number) (recipientRef, bool) {
	p := t.directory.recipients[id]
	return p, p.kind == personRecipient || p.kind == selfRecipient
}
