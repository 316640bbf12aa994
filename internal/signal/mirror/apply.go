package mirror

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Apply stores events that came in no envelope, such as imported history, in one commit.
// If one is malformed, none is stored, and the error is the one that [Event.Check] gives.
func (m *Mirror) Apply(ctx context.Context, events ...Event) error {
	return m.write(ctx, func(b *batch) error { return b.applyAll(events) })
}

// Check returns a [fault.InvalidArgument] if the event is malformed.
func (e Event) Check() error { return faultIfMalformed(e.check()) }

// faultIfMalformed makes a [malformedError] fit to show, and leaves other errors as they are.
func faultIfMalformed(err error) error {
	if reason, ok := errors.AsType[malformedError](err); ok {
		return fault.Invalid("An event cannot be mirrored, because %v. Leave it out.", reason)
	}
	return err
}

func (b *batch) applyAll(events []Event) error {
	for _, e := range events {
		if err := b.apply(e); err != nil {
			return faultIfMalformed(err)
		}
	}
	return nil
}

// apply stores one event as a message, an edit or a mark. It first replaces
// each address in the event with the [Person.ID] that the mirror files under.
func (b *batch) apply(e Event) error {
	if b.self == "" {
		return errNeverRun
	}
	if err := e.check(); err != nil {
		return err
	}
	actor, err := b.actorOf(e)
	if err != nil {
		return err
	}
	if e.Chat != "" && !isGroup(e.Chat) {
		if e.Chat, err = b.resolve(addressOf(e.Chat), e.Sent); err != nil {
			return err
		}
	}
	switch e.Kind {
	case Posted, TimerSet:
		return b.addMessage(e, actor)
	case Edited:
		return b.addEdit(e, actor)
	}
	if e.Target.Author, err = b.targetAuthor(e, actor); err != nil {
		return err
	}
	return b.addMark(e, actor)
}

// actorOf returns the id of who caused an event, and records that they were heard from.
func (b *batch) actorOf(e Event) (string, error) {
	if e.From == (Address{}) {
		return b.self, nil
	}
	actor, err := b.resolve(e.From, e.Sent)
	if err != nil {
		return "", err
	}
	// The phone has the messages of a person whose new safety number still holds them back here.
	if !e.imported {
		b.recordSender(actor, e.FromName, e.Sent)
	}
	return actor, nil
}

// targetAuthor returns the id of the author of the message that an event is aimed at.
func (b *batch) targetAuthor(e Event, actor string) (string, error) {
	switch {
	case e.Kind == Delivered, e.Kind == Read:
		return b.self, nil // A receipt is for a message of ours.
	case e.targetsAnyAuthor():
		return b.resolve(addressOf(e.Target.Author), e.Sent)
	default:
		return actor, nil // Only its author can delete a message or close a poll.
	}
}
