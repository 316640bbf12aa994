package hub

import (
	"context"
	"encoding/json"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// An exportLine is one message of an export.
type exportLine struct {
	Chat     string `json:"chat"`
	ChatType string `json:"chat_type"`
	ChatMessage
}

// Export writes every message of every chat as JSON Lines, chat by chat, oldest first.
// Control characters are escaped, since people read the file in a terminal.
func (o *Owner) Export(ctx context.Context, w io.Writer) error {
	chats, err := o.hub.store.Chats(ctx, o.id)
	if err != nil {
		return err
	}
	out := json.NewEncoder(text.NewTerminalWriter(w)) // Each line is whole, so there is nothing to close.
	out.SetEscapeHTML(false)
	for _, chat := range chats {
		if err := o.exportChat(ctx, out, chat); err != nil {
			return err
		}
	}
	return nil
}

// exportChat reads a page at a time, so that a long chat needs little memory.
func (o *Owner) exportChat(ctx context.Context, out *json.Encoder, chat store.Chat) error {
	var afterSeq int64
	for {
		found, err := o.hub.store.MessagesAfter(ctx, chat.ID, afterSeq, MaxOwnerPage)
		if err != nil {
			return err
		}
		for _, stored := range found {
			message, err := o.plainMessage(ctx, stored)
			if err != nil {
				return err
			}
			if err := out.Encode(exportLine{Chat: chat.Name, ChatType: chat.Kind, ChatMessage: message}); err != nil {
				return err
			}
			afterSeq = stored.Seq
		}
		if len(found) < MaxOwnerPage {
			return nil
		}
	}
}
