package tools

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

// messagePart is one field of a message, or as much of it as a page holds.
type messagePart struct {
	Field string `json:"field"`
	// Text is plain for the field "text", and JSON for the others.
	Text string `json:"text"`
	// TextCut and CutNote are on each part of a text whose rest did not arrive.
	TextCut     bool   `json:"text_cut,omitempty"`
	CutNote     string `json:"cut_note,omitempty"`
	PrivateNote string `json:"private_note,omitempty"`
}

// partRoom leaves enough of a page for the notes and a cursor.
const partRoom = page.MaxBytes - 1000

var errMessageChanged = fault.New(fault.Stale, "The message has changed since the page before. Leave cursor out, to read it from the start.")

// readMessage is the method "message" of signal_chat_read: a message of any
// length, field by field, with one part for each call.
func readMessage(ctx context.Context, a *account.Account, args chatArgs) (chatResult, error) {
	id, err := account.ParseMessageID("id", args.ID)
	if err != nil {
		return chatResult{}, err
	}
	chat, err := a.Chat(ctx, args.Chat)
	if err != nil {
		return chatResult{}, err
	}
	pager, err := args.pager(listLimit, a.Label.Name, "message", chat.ID, id.String())
	if err != nil {
		return chatResult{}, err
	}
	stored, err := a.Reader().Message(ctx, chat.ID, id)
	if err != nil {
		return chatResult{}, err
	}
	whole := showMessage(a, stored)
	fields, err := longFields(whole)
	if err != nil {
		return chatResult{}, err
	}
	unread, offset, err := unreadFields(fields, pager.after)
	if err != nil {
		return chatResult{}, err
	}

	field := unread[0]
	part := page.CutString(field.Text[offset:], partRoom)
	result := chatResult{Part: &messagePart{Field: field.Field, Text: part, TextCut: field.TextCut, CutNote: field.CutNote, PrivateNote: whole.PrivateNote}, Note: untrustedNote}
	if end := offset + len(part); end < len(field.Text) {
		result.Next = pager.cursor(position{ID: field.digest(), Offset: end})
	} else if len(unread) > 1 {
		result.Next = pager.cursor(position{ID: unread[1].digest()})
	}
	return result, nil
}

// unreadFields returns the fields from a cursor's position on, and how many
// bytes of the first have been read. after is nil for the first call.
func unreadFields(fields []messagePart, after *position) (_ []messagePart, offset int, _ error) {
	if after == nil {
		return fields, 0, nil
	}
	i := slices.IndexFunc(fields, func(f messagePart) bool { return f.digest() == after.ID })
	if i < 0 || after.Offset < 0 || after.Offset > len(fields[i].Text) {
		return nil, 0, errMessageChanged
	}
	return fields[i:], after.Offset, nil
}

// longFields lists all that [message.cutTo] may shorten or drop. The text comes first, even if it is empty.
func longFields(m message) ([]messagePart, error) {
	fields := []messagePart{{Field: "text", Text: m.Text, TextCut: m.TextCut, CutNote: m.CutNote}}
	for _, other := range []struct {
		name    string
		present bool
		value   any
	}{
		{"reply_to", m.ReplyTo != nil, m.ReplyTo},
		{"poll", m.Poll != nil, m.Poll},
		{"files", len(m.Files) > 0, m.Files},
		{"contact_cards", len(m.ContactCards) > 0, m.ContactCards},
		{"previews", len(m.Previews) > 0, m.Previews},
		{"earlier_versions", len(m.EarlierVersions) > 0, m.EarlierVersions},
		{"reactions", len(m.Reactions) > 0, m.Reactions},
	} {
		if !other.present {
			continue
		}
		encoded, err := page.Encode(other.value)
		if err != nil {
			return nil, err
		}
		fields = append(fields, messagePart{Field: other.name, Text: string(encoded)})
	}
	return fields, nil
}

// digest names a field as it stands now, so that the parts of two versions are never joined.
func (p messagePart) digest() string {
	sum := sha256.Sum256([]byte(p.Field + "\x00" + p.Text))
	return hex.EncodeToString(sum[:8])
}
