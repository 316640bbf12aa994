// Package reader turns the bytes of one mail into what the hub needs of it:
// whom it is for, what it answers, whether it is an automatic reply, and
// the new text alone.
//
// It is pure, takes time in proportion to the mail's size, and verifies
// nothing: every field is the sender's word.
package reader

import (
	"bufio"
	"bytes"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
)

// Limits on one mail. [Read] refuses a mail that passes any of them.
const (
	// MaxBytes bounds the whole mail, attachments included.
	MaxBytes = 10 << 20
	// MaxHeaderBytes bounds the mail's own header.
	MaxHeaderBytes = 256 << 10
	// MaxTextBytes bounds the text before its quoted history is cut.
	MaxTextBytes = 1 << 20
	// MaxParts bounds the number of MIME parts, and MaxDepth their nesting.
	MaxParts = 200
	MaxDepth = 10
)

// Mail is one mail as read. Addresses are bare and in lower case, and message
// ids have no angle brackets.
type Mail struct {
	// Recipients are from the headers that record delivery (Delivered-To and
	// the like), then To, Cc and Bcc, each once.
	Recipients []string
	// From is empty unless the mail names exactly one author.
	From string
	// MessageID is empty if the mail has none.
	MessageID string
	// References are the mails that this one answers, nearest first.
	References []string
	Subject    string

	// Bounce is set for a report on the delivery of another mail.
	Bounce *Bounce
	// Automatic marks a bounce, an out-of-office reply, a read receipt and
	// the like. Such a mail has no Text.
	Automatic bool

	// HasAttachments says that something besides the text was left out.
	HasAttachments bool
	// Text is what the sender newly wrote, as UTF-8 with "\n" for line ends,
	// without quoted history or signature. It may be empty.
	Text string
}

// Bounce is a mail server's report that a mail has not arrived.
type Bounce struct {
	// MessageID is that of the mail that did not arrive; empty if the report
	// does not say.
	MessageID string
	// Reason is one short line in the reporting server's words, never empty.
	Reason string
	// Final is false while the server is still trying.
	Final bool
}

// Read reads one mail. Every error is a [*Flaw]. With one, the Mail still holds
// the header's fields if those could be read, so the header alone of an
// oversized mail is enough to learn whom it was for.
func Read(raw []byte) (Mail, error) {
	head := raw[:min(len(raw), MaxHeaderBytes+1)]
	if len(head) > MaxHeaderBytes && !hasEndOfHeader(head) {
		return readSoundFields(head), tooLarge("its header is over %d KiB; send it with fewer recipients and references", MaxHeaderBytes>>10)
	}
	// The library's errors quote the mail, so none is passed on.
	entity, err := message.Read(bytes.NewReader(raw))
	if entity == nil {
		return readSoundFields(head), malformed("its header is damaged")
	}
	top := newPart(entity, err)
	mail := readHeader(entity.Header)
	if len(raw) > MaxBytes {
		return mail, tooLarge("it is over %d MiB; send it without attachments", MaxBytes>>20)
	}

	var contents body
	text, bodyErr := contents.read(top, 0)
	// Servers cut short the mail that they return, so a bounce counts even if it is damaged.
	mail.Bounce = readBounce(entity.Header, contents, text, mail.References)
	if mail.Bounce != nil {
		mail.Automatic = true
	}
	if mail.Automatic {
		return mail, nil
	}
	if bodyErr != nil {
		return mail, bodyErr
	}
	if len(text) > MaxTextBytes {
		return mail, tooLarge("its text is over %d MiB; send a shorter one, without quoted history", MaxTextBytes>>20)
	}
	mail.HasAttachments = contents.hasAttachments
	mail.Text = newText(text, mail.Subject)
	return mail, nil
}

// hasEndOfHeader reports whether head holds the blank line that ends a header.
func hasEndOfHeader(head []byte) bool {
	return bytes.Contains(head, []byte("\n\r\n")) || bytes.Contains(head, []byte("\n\n"))
}

// readSoundFields reads a header as far as it can, which is mostly enough to learn whom the mail was for.
func readSoundFields(head []byte) Mail {
	fields, _ := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(head))) // It returns the fields before the damage.
	return readHeader(message.Header{Header: fields})
}
