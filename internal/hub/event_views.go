package hub

// This file turns stored events into what their owner sees.

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// views returns events with their subjects. It always keeps the last one.
func (s *Stream) views(ctx context.Context, stored []store.Event) ([]Event, error) {
	if !s.ChangesOnly {
		stored = withoutOvertakenReceipts(stored)
	}
	return tryConvert(ctx, stored, s.view)
}

// withoutOvertakenReceipts keeps each message's last receipt, since the earlier ones would say the same.
func withoutOvertakenReceipts(events []store.Event) []store.Event {
	lastReceipt := map[string]int64{}
	for _, event := range events {
		if event.Kind == store.EventReceipt {
			messageID, _ := event.Receipt()
			lastReceipt[messageID] = event.Seq
		}
	}
	return filter(events, func(event store.Event) bool {
		if event.Kind != store.EventReceipt {
			return true
		}
		messageID, _ := event.Receipt()
		return lastReceipt[messageID] == event.Seq
	})
}

func (s *Stream) view(ctx context.Context, stored store.Event) (Event, error) {
	event := Event{Cursor: newCursor(s.owner.id, stored.Seq), Type: stored.Kind, ID: stored.SubjectID}
	var changedAgents []string
	if stored.Kind == store.EventReceipt {
		event.ID, changedAgents = stored.Receipt()
	}
	if stored.Kind == store.EventRead && !s.ChangesOnly {
		event.Type = store.EventChat
	}

	var err error
	if s.ChangesOnly {
		err = s.owner.attachChange(ctx, &event, changedAgents)
	} else {
		err = s.owner.attachSubject(ctx, &event)
	}
	if errors.Is(err, store.ErrNotFound) {
		return Event{Cursor: event.Cursor, Type: event.Type, ID: event.ID, Removed: true}, nil
	}
	return event, err
}

// attachChange is [Owner.attachSubject] for [Stream.ChangesOnly]. changedAgents are those that a receipt names.
func (o *Owner) attachChange(ctx context.Context, event *Event, changedAgents []string) error {
	if len(changedAgents) > 0 {
		return o.attachReceiptOf(ctx, event, changedAgents)
	}
	if err := o.attachSubject(ctx, event); err != nil {
		return err
	}
	switch event.Type {
	case store.EventMessage:
		return o.attachActivity(ctx, event, event.Message.ChatID)
	case store.EventRequest:
		return o.attachActivity(ctx, event, event.Request.ChatID)
	case store.EventRead:
		return o.attachActivity(ctx, event, event.ID)
	}
	return nil
}

func (o *Owner) attachReceiptOf(ctx context.Context, event *Event, agentIDs []string) error {
	message, err := o.hub.store.Message(ctx, o.id, event.ID)
	if err != nil {
		return err
	}
	recipients, err := o.hub.store.RecipientsAmong(ctx, message, agentIDs)
	event.Receipt = &Receipt{ChatID: message.ChatID, Recipients: convert(recipients, o.hub.recipientView)}
	return err
}

func (o *Owner) attachActivity(ctx context.Context, event *Event, chatID string) error {
	chat, err := o.hub.store.Chat(ctx, o.id, chatID)
	if err != nil {
		return err
	}
	activity, err := o.chatActivity(ctx, chat)
	event.Activity = &activity
	return err
}

// attachSubject adds the thing that an event is about, as it is now.
func (o *Owner) attachSubject(ctx context.Context, event *Event) error {
	reader := o.hub.store.Reader
	switch event.Type {
	case store.EventMessage:
		stored, err := reader.Message(ctx, o.id, event.ID)
		if err != nil {
			return err
		}
		message, err := o.displayMessage(ctx, stored)
		event.Message = &message
		return err
	case store.EventReceipt:
		stored, err := reader.Message(ctx, o.id, event.ID)
		if err != nil {
			return err
		}
		recipients, err := o.recipients(ctx, stored)
		event.Receipt = &Receipt{ChatID: stored.ChatID, Recipients: recipients}
		return err
	case store.EventProfile:
		profile, err := o.Profile(ctx)
		event.Profile = &profile
		return err
	case store.EventRequest:
		asked, err := reader.Request(ctx, o.id, event.ID)
		if err != nil {
			return err
		}
		event.Request = new(requestInfo(asked))
	case store.EventAgent:
		agent, err := reader.Agent(ctx, o.id, event.ID)
		if err != nil {
			return err
		}
		event.Agent = new(o.agentInfo(agent))
	case store.EventChat:
		chat, err := reader.Chat(ctx, o.id, event.ID)
		if err != nil {
			return err
		}
		prunedAt, err := reader.LastPruning(ctx, o.id)
		if err != nil {
			return err
		}
		event.PrunedAt = store.TimeOf(prunedAt)
		info, err := o.chatInfo(ctx, chat)
		event.Chat = &info
		return err
	}
	return nil
}
