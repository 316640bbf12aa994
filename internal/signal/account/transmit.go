package account

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// transmit hands one part of a plan to signal-cli, once.
func (a *Account) transmit(ctx context.Context, client *signalcli.Client, plan *Plan, next part) (signalcli.Sent, error) {
	to := a.destination(plan.Chat)
	subject := plan.Subject
	switch plan.Action {
	case Send:
		message := signalcli.Message{Text: next.text, Quote: wireQuote(next.quote)}
		a.attachCopies(&message, plan, next.files)
		return client.Send(ctx, to, message)
	case Edit:
		// An edit replaces the whole message, so it repeats the quote. Signal's apps aim it at the latest version.
		latestVersion := cmp.Or(subject.EditedAt, subject.ID.Sent)
		return client.Send(ctx, to, signalcli.Message{Text: plan.Text, Quote: wireQuote(subject.Quote), EditTimestamp: latestVersion})
	case Delete:
		return client.RemoteDelete(ctx, to, subject.ID.Sent)
	case React, Unreact:
		return client.SendReaction(ctx, to, signalcli.React{
			Emoji:           plan.Emoji,
			TargetAuthor:    subject.ID.Author,
			TargetTimestamp: subject.ID.Sent,
			Remove:          plan.Action == Unreact,
		})
	}
	return signalcli.Sent{}, notSent(fmt.Errorf("unknown action %q", plan.Action))
}

// eventOf is a transmitted part as the mirror stores it. signal-cli never echoes our own writes, so no receiver will.
func eventOf(plan *Plan, sent sentPart) mirror.Event {
	event := mirror.Event{Chat: plan.Chat.ID, Sent: sent.Timestamp}
	switch plan.Action {
	case Send:
		event.Kind = mirror.Posted
		event.Content.Text = sent.text
		event.Quote = sent.quote
		event.TimerSeconds = plan.Chat.TimerSeconds
	case Edit:
		event.Kind = mirror.Edited
		event.Target = plan.Subject.ID
		event.Content.Text = plan.Text
	case Delete:
		event.Kind = mirror.Deleted
		event.Target = plan.Subject.ID
	case React:
		event.Kind = mirror.Reacted
		event.Target = plan.Subject.ID
		event.Emoji = plan.Emoji
	case Unreact:
		event.Kind = mirror.Reacted // With no emoji, it removes the reaction.
		event.Target = plan.Subject.ID
	}
	return event
}

func (a *Account) destination(chat mirror.Chat) signalcli.To {
	switch {
	case chat.Group:
		return signalcli.To{GroupID: strings.TrimPrefix(chat.ID, mirror.GroupPrefix)}
	case chat.ID == a.self:
		return signalcli.To{NoteToSelf: true}
	}
	return signalcli.To{Recipients: []string{chat.ID}}
}

// quoteOf returns the copy of a message that a reply to it carries, or nil for no message.
func quoteOf(message *mirror.Message) *mirror.Quote {
	if message == nil {
		return nil
	}
	quote := &mirror.Quote{ID: message.ID, Content: mirror.Content{Text: message.Text, Mentions: message.Mentions}}
	for _, file := range attachedFiles(message.Files) {
		quote.Files = append(quote.Files, mirror.File{Name: file.Name, Type: file.Type})
	}
	return quote
}

// wireQuote returns a quote as signal-cli takes it, or nil for none.
func wireQuote(quote *mirror.Quote) *signalcli.Quote {
	if quote == nil {
		return nil
	}
	wire := &signalcli.Quote{ID: quote.ID.Sent, Author: quote.ID.Author, Text: quote.Text}
	for _, mention := range quote.Mentions {
		wire.Mentions = append(wire.Mentions, signalcli.Mention{Name: mention.Person, Start: mention.Start, Length: mention.Length})
	}
	for _, file := range quote.Files {
		wire.Attachments = append(wire.Attachments, signalcli.QuotedAttachment{ContentType: file.Type, Filename: file.Name})
	}
	return wire
}
