package export

// This file reads what one version of a message says.

import (
	"cmp"
	"errors"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// maxLongTextBytes is nearly four times what Signal's apps can send. It leaves room for captions below the mirror's own limit.
	maxLongTextBytes = 240 << 10
	// maxItemBytes is a line's size with its long texts, past which no more of them are read.
	maxItemBytes = 2 * maxLineBytes
	voiceFlag    = "VOICE_MESSAGE"
)

// contentOf returns what a version says, if the kind is [Message].
func (t *translator) contentOf(version *chatItem) (c mirror.Content, kind Kind) {
	switch {
	case version.StandardMessage != nil:
		c = t.standardContent(version.StandardMessage)
		if c.Text == "" && len(c.Files)+len(c.Previews) == 0 && version.StandardMessage.Quote == nil {
			return c, Damaged
		}
	case version.DirectStoryReplyMessage != nil:
		reply := version.DirectStoryReplyMessage
		c = t.textContent(reply.TextReply)
		c.Text, c.StoryReply = cmp.Or(c.Text, reply.Emoji), true
		if c.Text == "" {
			return c, Unknown
		}
	case version.ContactMessage != nil:
		c.Cards = []mirror.Card{version.ContactMessage.card()}
	case version.Poll != nil:
		c.Poll = &mirror.Poll{Question: version.Poll.Question, Multiple: version.Poll.AllowMultiple}
		for _, option := range version.Poll.Options {
			c.Poll.Options = append(c.Poll.Options, option.Option)
		}
	case version.StickerMessage != nil:
		c.Sticker = true
	case version.PaymentNotification != nil:
		c.Unsupported = mirror.Payment
	case version.GiftBadge != nil:
		c.Unsupported = "gift"
	default:
		return c, Unknown
	}
	return c, Message
}

func (t *translator) standardContent(m *standardMessage) mirror.Content {
	c := t.textContent(m.longMessage)
	for _, attachment := range m.Attachments {
		pointer := attachment.Pointer
		file := pointer.file()
		t.addFile(file)
		c.Files = append(c.Files, mirror.File{
			ID: file.ID, Name: pointer.FileName, Type: pointer.ContentType, Size: int64(pointer.LocatorInfo.Size),
			Caption: pointer.Caption, Voice: attachment.Flag == voiceFlag,
		})
	}
	for _, preview := range m.LinkPreview {
		c.Previews = append(c.Previews, mirror.Preview(preview))
	}
	return c
}

// addFile lists a file in the item. Each version repeats its message's files, and not each need say where they are.
func (t *translator) addFile(file File) {
	if i, listed := t.fileIndex[file.ID]; listed && file.ID != "" {
		t.item.Files[i].name = cmp.Or(t.item.Files[i].name, file.name)
		return
	}
	if t.fileIndex == nil {
		t.fileIndex = map[string]int{}
	}
	t.fileIndex[file.ID] = len(t.item.Files)
	t.item.Files = append(t.item.Files, file)
}

// textContent returns a text with its mentions. A long one is whole if its file is there.
func (t *translator) textContent(m longMessage) mirror.Content {
	c := m.Text.content()
	if m.LongText == nil {
		return c
	}
	whole, err := t.readLongText(m.LongText.file())
	if err == nil {
		c.Text = whole
		return c
	}
	t.item.TextErr = cmp.Or(t.item.TextErr, err)
	c.Files = []mirror.File{{Type: signalcli.LongTextType, Size: int64(m.LongText.LocatorInfo.Size)}}
	return c
}

var errTextTooLong = errors.New("the long text is past a limit")

func (t *translator) readLongText(file File) (string, error) {
	reader, err := t.export.OpenFile(file)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	if reader.Size == 0 {
		return "", ErrFileDamaged
	}
	if reader.Size > maxLongTextBytes || t.item.Bytes > maxItemBytes {
		return "", errTextTooLong
	}
	t.item.Bytes += int(reader.Size)
	var text strings.Builder
	if err := reader.CopyTo(&text); err != nil {
		return "", err
	}
	return strings.ToValidUTF8(text.String(), "\uFFFD"), nil
}

func (s styledText) content() mirror.Content {
	c := mirror.Content{Text: s.Body}
	for _, r := range s.BodyRanges {
		if person := uuidOf(r.MentionACI); person != "" {
			c.Mentions = append(c.Mentions, mirror.Mention{Start: int(r.Start), Length: int(r.Length), Person: person})
		}
	}
	return c
}

// quoteOf returns the quote that each version of a message repeats, or nil.
func (t *translator) quoteOf(item *chatItem) *mirror.Quote {
	q := item.quote()
	if q == nil && len(item.Revisions) > 0 {
		q = item.Revisions[0].quote()
	}
	if q == nil {
		return nil
	}
	// The time is left out if the app lacked the quoted message.
	quoted := &mirror.Quote{ID: mirror.MessageID{Sent: int64(q.TargetSentTimestamp)}, Content: q.Text.content()}
	if author, known := t.person(q.AuthorID); known {
		quoted.ID.Author = cmp.Or(author.id, t.self)
	}
	for _, attachment := range q.Attachments {
		quoted.Files = append(quoted.Files, mirror.File{Name: attachment.FileName, Type: attachment.ContentType})
	}
	return quoted
}

func (item *chatItem) quote() *quote {
	if item.StandardMessage == nil {
		return nil
	}
	return item.StandardMessage.Quote
}

func (m *contactMessage) card() mirror.Card {
	name := m.Contact.Name
	fullName := nameOf(name.Prefix, name.GivenName, name.MiddleName, name.FamilyName, name.Suffix)
	card := mirror.Card{Name: cmp.Or(fullName, name.Nickname), Organization: m.Contact.Organization}
	for _, phone := range m.Contact.Number {
		card.Phones = append(card.Phones, phone.Value)
	}
	for _, email := range m.Contact.Email {
		card.Emails = append(card.Emails, email.Value)
	}
	return card
}
