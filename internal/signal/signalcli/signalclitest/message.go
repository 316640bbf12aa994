package signalclitest

import (
	"crypto/rand"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

var clock struct {
	sync.Mutex
	last int64
}

// nextTimestamp returns the time now, but never the same one twice.
func nextTimestamp() int64 {
	clock.Lock()
	defer clock.Unlock()
	clock.last = max(clock.last+1, time.Now().UnixMilli())
	return clock.last
}

// Message builds an envelope, as in From(Alice).In(TrailCrew).Text("hi"). Each method returns a changed copy.
type Message struct {
	owner, from, to Person
	// synced is set for what the owner sent on another device.
	synced bool
	device int
	// edits, unless 0, is the timestamp of the message that this one replaces.
	edits int64
	data  signalcli.DataMessage
	// content, unless nil, fills the envelope in place of data.
	content func(*signalcli.Envelope)
	files   map[string][]byte
}

// From starts a message that p's phone sends to Robin now.
func From(p Person) Message {
	return Message{owner: Robin, from: p, device: 1, data: signalcli.DataMessage{Timestamp: nextTimestamp()}}
}

// SentTo starts a message that Robin's phone sends to p, as Robin's other devices see it.
func SentTo(p Person) Message {
	m := From(Robin)
	m.to = p
	m.synced = true
	return m
}

// SentIn is [SentTo] for a group.
func SentIn(g signalcli.Group) Message { return SentTo(Person{}).In(g) }

// NoteToSelf starts a note written on Robin's phone.
func NoteToSelf() Message { return SentTo(Robin) }

// For makes it arrive for another account than Robin's.
func (m Message) For(owner Person) Message {
	if m.synced && m.to == m.owner {
		m.to = owner
	}
	if m.synced {
		m.from = owner
	}
	m.owner = owner
	return m
}

// Device sets the sending device.
func (m Message) Device(id int) Message { m.device = id; return m }

// At sets the timestamp.
func (m Message) At(timestamp int64) Message { m.data.Timestamp = timestamp; return m }

// In puts it in a group.
func (m Message) In(g signalcli.Group) Message {
	m.to = Person{}
	m.data.GroupInfo = &signalcli.GroupInfo{GroupID: g.ID, GroupName: g.Name, Revision: 1, Type: signalcli.GroupDeliver}
	return m
}

// Text sets the text.
func (m Message) Text(text string) Message { m.data.Message = text; return m }

// Expiring sets the timer.
func (m Message) Expiring(after time.Duration) Message {
	m.data.ExpiresInSeconds = int64(after.Seconds())
	return m
}

// Mentioning names p at an offset in UTF-16 units, where the text should have U+FFFC.
func (m Message) Mentioning(p Person, start int) Message {
	mention := signalcli.Mention{Name: p.id(), Number: p.Number, UUID: p.UUID, Start: start, Length: 1}
	m.data.Mentions = append(slices.Clip(m.data.Mentions), mention)
	return m
}

// Quoting makes it answer a message.
func (m Message) Quoting(author Person, timestamp int64, text string) Message {
	m.data.Quote = &signalcli.Quote{ID: timestamp, Author: author.id(), AuthorNumber: author.Number, AuthorUUID: author.UUID, Text: text}
	return m
}

// Editing makes it replace the sender's message with that timestamp.
func (m Message) Editing(timestamp int64) Message { m.edits = timestamp; return m }

// Deleting makes it delete the sender's message with that timestamp.
func (m Message) Deleting(timestamp int64) Message {
	m.data.RemoteDelete = &signalcli.RemoteDelete{Timestamp: timestamp}
	return m
}

// Reacting makes it a reaction.
func (m Message) Reacting(emoji string, author Person, timestamp int64) Message {
	m.data.Reaction = &signalcli.Reaction{Emoji: emoji, Target: signalcli.Target{
		TargetAuthor: author.id(), TargetAuthorNumber: author.Number, TargetAuthorUUID: author.UUID, TargetSentTimestamp: timestamp,
	}}
	return m
}

// Unreacting makes it take a reaction back.
func (m Message) Unreacting(emoji string, author Person, timestamp int64) Message {
	m = m.Reacting(emoji, author, timestamp)
	m.data.Reaction.IsRemove = true
	return m
}

// Attaching adds a file. Its id is in [Message.Data].
func (m Message) Attaching(filename, contentType string, content []byte) Message {
	return m.AttachingAs(signalcli.Attachment{
		ID: rand.Text() + path.Ext(filename), Filename: filename, ContentType: contentType, Size: int64(len(content)),
	}, content)
}

// AttachingAs adds a file described by the test. A failed download has a size and no content.
func (m Message) AttachingAs(a signalcli.Attachment, content []byte) Message {
	files := map[string][]byte{a.ID: content}
	maps.Copy(files, m.files)
	m.files = files
	m.data.Attachments = append(slices.Clip(m.data.Attachments), a)
	return m
}

// LongText makes it a long text of which the message has said, and the downloaded file has downloaded.
// If that is nil, there is no file. The size of the file is given as that of whole.
func (m Message) LongText(whole, said string, downloaded []byte) Message {
	file := signalcli.Attachment{ID: rand.Text() + ".txt", ContentType: signalcli.LongTextType, Size: int64(len(whole))}
	if downloaded == nil {
		m.data.Attachments = append(slices.Clip(m.data.Attachments), file)
		return m.Text(said)
	}
	return m.Text(said).AttachingAs(file, downloaded)
}

// ReadReceipt makes it a read receipt for our messages with these timestamps.
func (m Message) ReadReceipt(timestamps ...int64) Message {
	return m.Instead(func(envelope *signalcli.Envelope) {
		envelope.ReceiptMessage = &signalcli.ReceiptMessage{When: envelope.Timestamp, IsRead: true, Timestamps: timestamps}
	})
}

// With sets anything else in its data.
func (m Message) With(change func(*signalcli.DataMessage)) Message { change(&m.data); return m }

// Instead gives the envelope other content than a message.
func (m Message) Instead(fill func(*signalcli.Envelope)) Message { m.content = fill; return m }

// Timestamp returns its timestamp.
func (m Message) Timestamp() int64 { return m.data.Timestamp }

// Data returns its content, such as its text and attachments.
func (m Message) Data() signalcli.DataMessage { return m.data }

// Line returns it as the daemon prints it, without the line's end.
func (m Message) Line() []byte { return toWire(m.Notification()) }

// Notification returns it as [signalcli.ParseNotification] would.
func (m Message) Notification() signalcli.Notification {
	envelope := signalcli.Envelope{
		Source: m.from.id(), SourceNumber: m.from.Number, SourceUUID: m.from.UUID, SourceName: m.from.Name, SourceDevice: m.device,
		Timestamp: m.Timestamp(), ServerReceivedTimestamp: m.Timestamp(), ServerDeliveredTimestamp: m.Timestamp(),
	}
	var edit *signalcli.EditMessage
	if m.edits != 0 {
		edit = &signalcli.EditMessage{TargetSentTimestamp: m.edits, DataMessage: &m.data}
	}
	switch {
	case m.content != nil:
		m.content(&envelope)
	case m.synced:
		sent := &signalcli.SentMessage{Destination: m.to.id(), DestinationNumber: m.to.Number, DestinationUUID: m.to.UUID, EditMessage: edit}
		if edit == nil {
			sent.DataMessage = m.data
		}
		envelope.SyncMessage = &signalcli.SyncMessage{SentMessage: sent}
	case edit != nil:
		envelope.EditMessage = edit
	default:
		envelope.DataMessage = &m.data
	}
	return signalcli.Notification{Account: m.owner.Number, Envelope: envelope}
}
