package mirror

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// reading is what an envelope means for the mirror.
type reading struct {
	events []Event
	// peer is the other side of a direct chat that we wrote to.
	peer Address
	// group and groupName are set if the envelope names a group.
	group, groupName string
	// spare lists downloads that are never shown, such as a quote's thumbnail.
	spare []File
	// stale is set if contacts or groups changed.
	stale bool
	// removed is the emoji that a reaction takes back.
	removed string
}

// address reads signal-cli's three ways of naming one person.
func address(either, number, uuid string) Address {
	if uuid == "" && number == "" {
		return addressOf(either)
	}
	return Address{UUID: uuid, Number: number}
}

func senderOf(env *signalcli.Envelope) Address {
	return address(env.Source, env.SourceNumber, env.SourceUUID)
}

func targetOf(t signalcli.Target) MessageID {
	return MessageID{address(t.TargetAuthor, t.TargetAuthorNumber, t.TargetAuthorUUID).id(), t.TargetSentTimestamp}
}

// readEnvelope turns an envelope into events. It touches no database.
func readEnvelope(env *signalcli.Envelope) (r reading) {
	e := Event{From: senderOf(env), FromName: env.SourceName, Sent: env.Timestamp}
	switch {
	case env.DataMessage != nil, env.EditMessage != nil:
		e.Chat = e.From.id()
		r.message(e, env.DataMessage, env.EditMessage)
	case env.SyncMessage != nil:
		r.sync(e, env.SyncMessage)
	case env.ReceiptMessage != nil:
		receipt := env.ReceiptMessage
		if e.Kind = Delivered; receipt.IsRead || receipt.IsViewed {
			e.Kind = Read
		}
		for _, e.Target.Sent = range receipt.Timestamps {
			r.events = append(r.events, e)
		}
	}
	return r
}

func (r *reading) sync(e Event, sync *signalcli.SyncMessage) {
	r.stale = sync.Type != "" || sync.BlockedNumbers != nil || sync.BlockedGroupIDs != nil
	if sent := sync.SentMessage; sent != nil {
		r.peer = address(sent.Destination, sent.DestinationNumber, sent.DestinationUUID)
		own := e
		own.Chat = r.peer.id()
		r.message(own, &sent.DataMessage, sent.EditMessage)
	}
	for _, read := range sync.ReadMessages {
		e.Kind, e.Target = Seen, MessageID{address(read.Sender, read.SenderNumber, read.SenderUUID).id(), read.Timestamp}
		r.events = append(r.events, e)
	}
}

func (r *reading) message(e Event, d *signalcli.DataMessage, edit *signalcli.EditMessage) {
	if edit != nil {
		d = cmp.Or(edit.DataMessage, &signalcli.DataMessage{})
	}
	if group := d.GroupInfo; group != nil {
		e.Chat = GroupPrefix + group.GroupID
		r.group, r.groupName = e.Chat, group.GroupName
		r.stale = r.stale || group.Type == signalcli.GroupUpdate
	}
	e.Sent, e.TimerSeconds, e.ViewOnce = d.Timestamp, clampTimer(d.ExpiresInSeconds), d.ViewOnce
	e.Content, e.Quote = r.content(d), r.quote(d.Quote)
	switch {
	case edit != nil:
		e.Kind, e.Target.Sent = Edited, edit.TargetSentTimestamp
	case d.RemoteDelete != nil:
		e.Kind, e.Target.Sent = Deleted, d.RemoteDelete.Timestamp
	case d.AdminDelete != nil:
		e.Kind, e.Target = AdminDeleted, targetOf(*d.AdminDelete)
	case d.Reaction != nil:
		if e.Kind, e.Target = Reacted, targetOf(d.Reaction.Target); !d.Reaction.IsRemove {
			e.Emoji = d.Reaction.Emoji
		} else {
			r.removed = d.Reaction.Emoji
		}
	case d.PollVote != nil:
		vote := d.PollVote
		e.Kind, e.Options, e.VoteCount = Voted, vote.OptionIndexes, int64(vote.VoteCount)
		e.Target = MessageID{address(vote.Author, vote.AuthorNumber, vote.AuthorUUID).id(), vote.TargetSentTimestamp}
	case d.PollTerminate != nil:
		e.Kind, e.Target.Sent = PollClosed, d.PollTerminate.TargetSentTimestamp
	case d.PinMessage != nil:
		e.Kind, e.Target, e.PinSeconds = Pinned, targetOf(d.PinMessage.Target), d.PinMessage.PinDurationSeconds
	case d.UnpinMessage != nil:
		e.Kind, e.Target = Pinned, targetOf(*d.UnpinMessage)
	case d.IsExpirationUpdate:
		e.Kind = TimerSet
	default:
		e.Kind = Posted
	}
	r.events = append(r.events, e)
}

func (r *reading) content(d *signalcli.DataMessage) Content {
	c := Content{Text: d.Message, Mentions: mentionsOf(d.Mentions), Sticker: d.Sticker != nil, StoryReply: d.StoryContext != nil}
	for _, a := range d.Attachments {
		c.Files = append(c.Files, File{ID: a.ID, Name: a.Filename, Type: a.ContentType, Size: a.Size, Caption: a.Caption})
	}
	if poll := d.PollCreate; poll != nil {
		c.Poll = &Poll{Question: poll.Question, Options: poll.Options, Multiple: poll.AllowMultiple}
	}
	if len(d.Payment) > 0 && string(d.Payment) != "null" {
		c.Unsupported = "payment"
	}
	for _, raw := range d.Previews {
		var preview struct {
			Preview
			Image struct{ ID string }
		}
		// An odd preview is not worth its message.
		if json.Unmarshal(raw, &preview) == nil {
			c.Previews, r.spare = append(c.Previews, preview.Preview), append(r.spare, File{ID: preview.Image.ID})
		}
	}
	for _, raw := range d.Contacts {
		var shared sharedContact
		if json.Unmarshal(raw, &shared) != nil {
			c.Unsupported = "contacts"
			continue
		}
		c.Cards, r.spare = append(c.Cards, shared.card()), append(r.spare, File{ID: shared.Avatar.Attachment.ID})
	}
	return c
}

func (r *reading) quote(q *signalcli.Quote) *Quote {
	if q == nil {
		return nil
	}
	quote := &Quote{ID: MessageID{address(q.Author, q.AuthorNumber, q.AuthorUUID).id(), q.ID}}
	quote.Text, quote.Mentions = q.Text, mentionsOf(q.Mentions)
	for _, a := range q.Attachments {
		quote.Files = append(quote.Files, File{Name: a.Filename, Type: a.ContentType})
		if a.Thumbnail != nil {
			r.spare = append(r.spare, File{ID: a.Thumbnail.ID})
		}
	}
	return quote
}

func mentionsOf(wire []signalcli.Mention) (mentions []Mention) {
	for _, m := range wire {
		mentions = append(mentions, Mention{m.Start, m.Length, address(m.Name, m.Number, m.UUID).id()})
	}
	return mentions
}

type sharedContact struct {
	Name         struct{ Nickname, Prefix, Given, Middle, Family, Suffix string }
	Avatar       struct{ Attachment struct{ ID string } }
	Phone, Email []struct{ Value string }
	Organization string
}

func (s sharedContact) card() Card {
	n := s.Name
	full := search.OneLine(strings.Join([]string{n.Prefix, n.Given, n.Middle, n.Family, n.Suffix}, " "))
	card := Card{Name: cmp.Or(full, n.Nickname), Organization: s.Organization}
	for _, phone := range s.Phone {
		card.Phones = append(card.Phones, phone.Value)
	}
	for _, email := range s.Email {
		card.Emails = append(card.Emails, email.Value)
	}
	return card
}
