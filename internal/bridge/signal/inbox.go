package signal

import (
	"context"
	"fmt"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/relay"
)

// This file implements [bridge.Inbox].

const untrustedDevice = "This device may not speak for you. Write it on your phone, or add the device to approve-devices."

func (p *Phone) Next(ctx context.Context) (message bridge.OwnerMessage, found bool, err error) {
	queued, found, err := p.queue.Next(ctx)
	if err != nil {
		return bridge.OwnerMessage{}, false, err
	}
	if !found {
		return bridge.OwnerMessage{}, false, nil
	}
	p.unacknowledged = queued
	message, err = p.describe(ctx, queued)
	return message, true, err
}

func (p *Phone) Ack(ctx context.Context, id string, receipt bridge.Receipt) error {
	if id != messageID(p.unacknowledged) {
		return fmt.Errorf("acknowledge message %s: it is not the next one", id)
	}
	switch {
	case receipt.ChatID != "":
		return p.queue.MarkDelivered(ctx, p.unacknowledged, receipt.ChatID, receipt.Notice)
	case receipt.Notice != "":
		return p.queue.Reject(ctx, p.unacknowledged, receipt.Notice)
	}
	return p.queue.Discard(ctx, p.unacknowledged)
}

// messageID is the message's Signal timestamp. The hub has stored idempotency
// keys that were made from it, so its form must stay.
func messageID(queued relay.OwnerMessage) string { return strconv.FormatInt(queued.Sent, 10) }

func (p *Phone) describe(ctx context.Context, queued relay.OwnerMessage) (bridge.OwnerMessage, error) {
	recent, err := p.queue.Activity(ctx, queued)
	if err != nil {
		return bridge.OwnerMessage{}, err
	}
	message := bridge.OwnerMessage{
		ID:        messageID(queued),
		Text:      request.MarkCut(queued.Text, queued.IsCut),
		Quoted:    bridge.Origin{ChatID: queued.Quoted.Chat, MessageID: queued.Quoted.Message},
		RequestID: queued.Ref,
		Files:     incomingFiles(queued),
		Private:   queued.Private,
		Recent: bridge.Activity{
			ChatIDs:         recent.Chats,
			LocalAgentWrote: recent.LocalAgentWrote,
			LocalAgentReads: recent.LocalAgentReads,
			Overtaken:       recent.Overtaken,
		},
	}
	if !queued.Trusted {
		message.Untrusted = untrustedDevice
	}
	return message, nil
}
