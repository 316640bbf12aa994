package mirror

// This file translates signal-cli's envelopes into events. It touches no database.

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// translation is what one envelope means for the mirror.
type translation struct {
	events []Event
	// recipient is the other side of a direct chat that the account wrote to from another device.
	recipient Address
	// group and groupName are set if the envelope names a group.
	group, groupName string
	// unusedFiles are downloads that are never shown, such as a quote's thumbnail.
	unusedFiles []File
	// stale is set if contacts or groups changed.
	stale bool
	// removed is the emoji that a reaction takes back.
	removed string
}

// wireAddress reads the three fields in which signal-cli names one person. The first holds either of the others.
func wireAddress(numberOrUUID, number, uuid string) Address {
	if uuid == "" && number == "" {
		return addressOf(numberOrUUID)
	}
	return Address{UUID: uuid, Number: number}
}

func senderOf(envelope *signalcli.Envelope) Address {
	return wireAddress(envelope.Source, envelope.SourceNumber, envelope.SourceUUID)
}

func targetOf(target signalcli.Target) MessageID {
	author := wireAddress(target.TargetAuthor, target.TargetAuthorNumber, target.TargetAuthorUUID)
	return MessageID{author.id(), target.TargetSentTimestamp}
}

// readEnvelope translates an envelope. One that means nothing here, such as a typing indicator, gives no events.
func readEnvelope(envelope *signalcli.Envelope) translation {
	var t translation
	// Each event starts as a copy of this one.
	base := Event{From: senderOf(envelope), FromName: envelope.SourceName, Sent: envelope.Timestamp}
	switch {
	case envelope.DataMessage != nil, envelope.EditMessage != nil:
		base.Chat = base.From.id()
		t.addMessage(base, envelope.DataMessage, envelope.EditMessage)
	case envelope.SyncMessage != nil:
		t.addSync(base, envelope.SyncMessage)
	case envelope.ReceiptMessage != nil:
		receipt := envelope.ReceiptMessage
		base.Kind = Delivered
		if receipt.IsRead || receipt.IsViewed {
			base.Kind = Read
		}
		for _, sent := range receipt.Timestamps {
			base.Target.Sent = sent
			t.events = append(t.events, base)
		}
	}
	return t
}

// addSync translates what another device of this account has sent or read.
func (t *translation) addSync(base Event, sync *signalcli.SyncMessage) {
	t.stale = sync.Type != "" || sync.BlockedNumbers != nil || sync.BlockedGroupIDs != nil
	if sent := sync.SentMessage; sent != nil {
		t.recipient = wireAddress(sent.Destination, sent.DestinationNumber, sent.DestinationUUID)
		e := base
		e.Chat = t.recipient.id()
		t.addMessage(e, &sent.DataMessage, sent.EditMessage)
	}
	for _, read := range sync.ReadMessages {
		author := wireAddress(read.Sender, read.SenderNumber, read.SenderUUID)
		e := base
		e.Kind, e.Target = Seen, MessageID{author.id(), read.Timestamp}
		t.events = append(t.events, e)
	}
}

// addMessage completes e from a data message or, if edit is not nil, from that.
// Signal also sends deletes, reactions, votes and pins as data messages.
func (t *translation) addMessage(e Event, data *signalcli.DataMessage, edit *signalcli.EditMessage) {
	if edit != nil {
		data = cmp.Or(edit.DataMessage, &signalcli.DataMessage{})
	}
	if group := data.GroupInfo; group != nil {
		e.Chat = GroupPrefix + group.GroupID
		t.group, t.groupName = e.Chat, group.GroupName
		t.stale = t.stale || group.Type == signalcli.GroupUpdate
	}
	e.Sent = data.Timestamp
	e.TimerSeconds = clampTimer(data.ExpiresInSeconds)
	e.ViewOnce = data.ViewOnce
	e.Content = t.readContent(data)
	e.Quote = t.readQuote(data.Quote)
	switch {
	case edit != nil:
		e.Kind, e.Target.Sent = Edited, edit.TargetSentTimestamp
	case data.RemoteDelete != nil:
		e.Kind, e.Target.Sent = Deleted, data.RemoteDelete.Timestamp
	case data.AdminDelete != nil:
		e.Kind, e.Target = AdminDeleted, targetOf(*data.AdminDelete)
	case data.Reaction != nil:
		e.Kind, e.Target = Reacted, targetOf(data.Reaction.Target)
		if data.Reaction.IsRemove {
			t.removed = data.Reaction.Emoji
		} else {
			e.Emoji = data.Reaction.Emoji
		}
	case data.PollVote != nil:
		vote := data.PollVote
		author := wireAddress(vote.Author, vote.AuthorNumber, vote.AuthorUUID)
		e.Kind, e.Target = Voted, MessageID{author.id(), vote.TargetSentTimestamp}
		e.Options, e.VoteCount = vote.OptionIndexes, int64(vote.VoteCount)
	case data.PollTerminate != nil:
		e.Kind, e.Target.Sent = PollClosed, data.PollTerminate.TargetSentTimestamp
	case data.PinMessage != nil:
		e.Kind, e.Target = Pinned, targetOf(data.PinMessage.Target)
		e.PinSeconds = data.PinMessage.PinDurationSeconds
	case data.UnpinMessage != nil:
		e.Kind, e.Target = Pinned, targetOf(*data.UnpinMessage)
	case data.IsExpirationUpdate:
		e.Kind = TimerSet
	default:
		e.Kind = Posted
	}
	t.events = append(t.events, e)
}

// readContent returns what a data message says, and adds its preview images and avatars to the unused files.
func (t *translation) readContent(data *signalcli.DataMessage) Content {
	c := Content{Text: data.Message, Mentions: mentionsOf(data.Mentions), Sticker: data.Sticker != nil, StoryReply: data.StoryContext != nil}
	for _, a := range data.Attachments {
		c.Files = append(c.Files, File{ID: a.ID, Name: a.Filename, Type: a.ContentType, Size: a.Size, Caption: a.Caption})
	}
	if poll := data.PollCreate; poll != nil {
		c.Poll = &Poll{Question: poll.Question, Options: poll.Options, Multiple: poll.AllowMultiple}
	}
	if len(data.Payment) > 0 && string(data.Payment) != "null" {
		c.Unsupported = Payment
	}
	for _, raw := range data.Previews {
		var preview struct {
			Preview
			Image struct{ ID string }
		}
		if err := json.Unmarshal(raw, &preview); err != nil {
			continue // A preview that cannot be read must not cost its message.
		}
		c.Previews = append(c.Previews, preview.Preview)
		t.unusedFiles = append(t.unusedFiles, File{ID: preview.Image.ID})
	}
	for _, raw := range data.Contacts {
		var contact sharedContact
		if err := json.Unmarshal(raw, &contact); err != nil {
			c.Unsupported = UnreadableCards
			continue
		}
		c.Cards = append(c.Cards, contact.card())
		t.unusedFiles = append(t.unusedFiles, File{ID: contact.Avatar.Attachment.ID})
	}
	return c
}

// readQuote returns a message's quote, if it has one, and adds its thumbnails to the unused files.
func (t *translation) readQuote(wire *signalcli.Quote) *Quote {
	if wire == nil {
		return nil
	}
	author := wireAddress(wire.Author, wire.AuthorNumber, wire.AuthorUUID)
	quote := &Quote{ID: MessageID{author.id(), wire.ID}, Content: Content{Text: wire.Text, Mentions: mentionsOf(wire.Mentions)}}
	for _, a := range wire.Attachments {
		quote.Files = append(quote.Files, File{Name: a.Filename, Type: a.ContentType})
		if a.Thumbnail != nil {
			t.unusedFiles = append(t.unusedFiles, File{ID: a.Thumbnail.ID})
		}
	}
	return quote
}

func mentionsOf(wire []signalcli.Mention) []Mention {
	var mentions []Mention
	for _, m := range wire {
		mentions = append(mentions, Mention{Start: m.Start, Length: m.Length, Person: wireAddress(m.Name, m.Number, m.UUID).id()})
	}
	return mentions
}

// sharedContact is a contact card as signal-cli writes it.
type sharedContact struct {
	Name         struct{ Nickname, Prefix, Given, Middle, Family, Suffix string }
	Avatar       struct{ Attachment struct{ ID string } }
	Phone, Email []struct{ Value string }
	Organization string
}

func (s sharedContact) card() Card {
	name := s.Name
	fullName := search.OneLine(strings.Join([]string{name.Prefix, name.Given, name.Middle, name.Family, name.Suffix}, " "))
	card := Card{Name: cmp.Or(fullName, name.Nickname), Organization: s.Organization}
	for _, phone := range s.Phone {
		card.Phones = append(card.Phones, phone.Value)
	}
	for _, email := range s.Email {
		card.Emails = append(card.Emails, email.Value)
	}
	return card
}
