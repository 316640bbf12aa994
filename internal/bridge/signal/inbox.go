package signal

import (
	"context"
	"fmt"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// This file implements [bridge.Inbox].

const untrustedDevice = "This device may not speak for you. Write it on your phone, or add the device to approve-devices."

func (p *Phone) Next(ctx context.Context) (message bridge.OwnerMessage, found bool, err error) {
	for {
		queued, err := p.asks.NextWords(ctx)
		if err != nil {
			return message, false, err
		}
		if queued.ID == 0 {
			return message, false, nil
		}
		writer, err := p.asks.Recipient(ctx, queued.Chat)
		if err != nil {
			return message, false, err
		}
		if writer.Owner {
			p.unacknowledged = queued
			message, err = p.describe(ctx, queued)
			return message, true, err
		}
		// The receiver also queues the messages of whoever was the owner once, or is to another process.
		if err := p.asks.Dispose(ctx, queued, "", ""); err != nil {
			return message, false, err
		}
	}
}

func (p *Phone) Ack(ctx context.Context, id string, receipt bridge.Receipt) error {
	if id != messageID(p.unacknowledged) {
		return fmt.Errorf("acknowledge message %s: it is not the next one", id)
	}
	return p.asks.Dispose(ctx, p.unacknowledged, receipt.ChatID, receipt.Notice)
}

// messageID is the message's Signal timestamp. The hub has stored idempotency
// keys that were made from it, so its form must stay.
func messageID(queued ask.Words) string { return strconv.FormatInt(queued.Sent, 10) }

func (p *Phone) describe(ctx context.Context, queued ask.Words) (bridge.OwnerMessage, error) {
	recent, err := p.asks.Active(ctx, queued)
	if err != nil {
		return bridge.OwnerMessage{}, err
	}
	message := bridge.OwnerMessage{
		ID:        messageID(queued),
		Text:      queued.Text,
		Quoted:    bridge.Origin{ChatID: queued.Quoted.Chat, MessageID: queued.Quoted.Message},
		RequestID: queued.Ref,
		HasFiles:  queued.HasFiles,
		Private:   queued.Private,
		Recent: bridge.Activity{
			ChatIDs:         recent.Chats,
			LocalAgentWrote: recent.Local,
			LocalAgentReads: recent.SeenLocally,
			Overtaken:       recent.NewerPosts,
		},
	}
	if !queued.Trusted {
		message.Untrusted = untrustedDevice
	}
	return message, nil
}
