package hub

import (
	"context"
	"encoding/json"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Export writes every message of every chat as JSON Lines, chat by chat, oldest first.
// Control characters are escaped, since people read the file in a terminal.
func (o *Owner) Export(ctx context.Context, w io.Writer) error {
	type line struct {
		Chat     string `json:"chat"`
		ChatType string `json:"chat_type"`
		ChatMessage
	}
	chats, err := o.hub.store.Chats(ctx, o.id)
	if err != nil {
		return err
	}
	out := json.NewEncoder(text.NewTerminalWriter(w)) // Each line is whole, so there is nothing to close.
	out.SetEscapeHTML(false)
	for _, chat := range chats {
		for after, more := int64(0), true; more; {
			found, err := o.hub.store.MessagesAfter(ctx, chat.ID, after, MaxOwnerPage)
			if err != nil {
				return err
			}
			for _, m := range found {
				message, err := o.chatMessage(ctx, m)
				if err != nil {
					return err
				}
				if err := out.Encode(line{chat.Name, chat.Kind, message}); err != nil {
					return err
				}
				after = m.Seq
			}
			more = len(found) == MaxOwnerPage
		}
	}
	return nil
}
