package ask

import (
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// OnJoin completes a reply that was stored cut. It is not matched again, so what it settled stands, and it settles nothing more.
func (s *Settler) OnJoin(joining mirror.Tx, chat string, version mirror.MessageID, text string) error {
	if version.Author != chat {
		return nil // A reply is written by the chat's own person.
	}
	tx := store.Join(joining)
	reply, err := tx.CutReplyAt(chat, version.Sent)
	if err != nil {
		return err
	}
	if reply.ID == 0 {
		return nil
	}
	if reply.Said != "" {
		// Said has lost the spacing at its end, so the rest begins with that.
		rest, continues := strings.CutPrefix(text, strings.TrimRightFunc(reply.Body, unicode.IsSpace))
		if !continues {
			return nil // The file says something else than what was taken as the answer, which stays marked.
		}
		reply.Said = strings.TrimSpace(reply.Said + rest)
	}
	reply.Body = text
	return tx.SaveWholeReply(reply)
}
