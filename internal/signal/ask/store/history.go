package store

// This file reads the mirror's own tables: the chats and messages of the account.

import (
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// IsMirrored reports whether the mirror has a message, or an edit, with this id.
func (r Reader) IsMirrored(chat string, id mirror.MessageID) (bool, error) {
	return value[bool](r, `SELECT EXISTS (SELECT 1 FROM messages WHERE chat = $1 AND ts = $2 AND author = $3)
		OR EXISTS (SELECT 1 FROM edits WHERE chat = $1 AND ts = $2 AND author = $3)`, chat, id.Sent, id.Author)
}

// TimerSeconds returns how long a chat's messages last before they disappear, or 0 if they stay.
func (r Reader) TimerSeconds(chat string) (int, error) {
	return value[int](r, `SELECT timer FROM chats WHERE id = $1`, chat)
}

// SentSinceRequest reports whether this account sent a message in chat, after a request and before a time, that never came as an arrival.
func (tx Tx) SentSinceRequest(chat, requestID string, before int64) (bool, error) {
	return value[bool](tx.Reader, `SELECT 1 FROM messages m WHERE chat = $1 AND author = $2 AND ts < $3 AND NOT timer_change
		AND ts > (SELECT nullif(max(ts), 0) FROM ask_posts WHERE request = $4)
		AND NOT EXISTS (SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = m.ts) LIMIT 1`, chat, tx.Mirror.Self(), before, requestID)
}
