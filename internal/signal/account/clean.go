package account

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// The most characters in a write's text and in its idempotency key.
const (
	maxText = 4000
	maxKey  = 200
)

// Action is a kind of write.
type Action string

const (
	Send    Action = "send"
	Edit    Action = "edit"
	Delete  Action = "delete"
	React   Action = "react"
	Unreact Action = "unreact"
)

// Write is what an agent asks for, as it spelled it.
type Write struct {
	Action Action
	Chat   string
	// Message is the id of the message to act on or, for [Send], of one to quote.
	Message     string
	Text, Emoji string
	// Attach, if set, is the files of a [Send], whose text may then be empty.
	Attach *files.Request
	// Key, if set, is an idempotency key: a later write with the same one sends nothing.
	Key string
}

// cleanWrite is a well-formed [Write] in one spelling, to a chat that the filters allow.
type cleanWrite struct {
	Write
	// subject is Message as an id. It is zero for a [Send] that quotes nothing.
	subject mirror.MessageID
}

// clean makes the checks that do not depend on a chat's messages, so a repeat of a write passes them as the first did.
func (a *Account) clean(ctx context.Context, write Write) (cleanWrite, error) {
	write.Text = request.Tidy(write.Text)
	write.Message = strings.TrimSpace(write.Message)
	write.Emoji = strings.TrimSpace(write.Emoji)
	write.Key = strings.TrimSpace(write.Key)

	chat, err := a.chatID(ctx, write.Chat)
	if err != nil {
		return cleanWrite{}, err
	}
	write.Chat = chat
	if write.Attach != nil {
		attach, err := write.Attach.Clean()
		if err != nil {
			return cleanWrite{}, err
		}
		write.Attach = &attach
	}
	subject, err := write.parseSubject()
	if err != nil {
		return cleanWrite{}, err
	}
	if err := write.checkContent(); err != nil {
		return cleanWrite{}, err
	}
	if err := a.filters.CheckWrite(write.Chat); err != nil {
		return cleanWrite{}, err
	}
	return cleanWrite{Write: write, subject: subject}, nil
}

func (w Write) parseSubject() (mirror.MessageID, error) {
	switch {
	case w.Action != Send:
		return ParseMessageID("id", w.Message)
	case w.Message != "":
		return ParseMessageID("reply_to", w.Message)
	}
	return mirror.MessageID{}, nil
}

func (w Write) checkContent() error {
	if w.Action == Send || w.Action == Edit {
		length := utf8.RuneCountInString(w.Text)
		isEmpty := length == 0 && w.Attach == nil
		if isEmpty || length > maxText {
			return fault.Invalid("text has %d characters, and must have 1 to %d. Send a long one in parts.", length, maxText)
		}
	}
	needsEmoji := w.Action == React || w.Emoji != "" // An Unreact may leave it out.
	if needsEmoji && !isEmoji(w.Emoji) {
		return fault.Invalid("emoji must be exactly one emoji, such as 👍. A symbol such as ❤ needs U+FE0F after it.")
	}
	if utf8.RuneCountInString(w.Key) > maxKey {
		return fault.Invalid("idempotency_key can have %d characters. Use a shorter one, such as a UUID.", maxKey)
	}
	return nil
}
