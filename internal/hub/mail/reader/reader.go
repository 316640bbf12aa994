// Package reader turns the bytes of one mail into what the hub needs of it:
// whom it is for, what it answers, whether it is an automatic reply, and
// the new text and files alone.
//
// It is pure, takes time in proportion to the mail's size, and verifies
// nothing: every field is the sender's word.
package reader

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
)

// Limits on one mail. [Read] refuses a mail that passes any but the first.
const (
	// MaxBytes is as much of a mail as is read. It holds 25 MiB of files, in base64.
	MaxBytes = 35 << 20
	// MaxMarkupBytes bounds the parts in plain text and HTML together.
	MaxMarkupBytes = 10 << 20
	// MaxHeaderBytes bounds the mail's own header, and that of each part.
	MaxHeaderBytes = 256 << 10
	// MaxTextBytes bounds the text before its quoted history is cut.
	MaxTextBytes = 1 << 20
	// MaxParts bounds the number of MIME parts, and MaxDepth their nesting.
	MaxParts = 200
	MaxDepth = 10
	// MaxPictures bounds how often its HTML shows a picture that the mail carries.
	MaxPictures = 1_000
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
	// Subject is as much of it as could be decoded.
	Subject          string
	isSubjectGarbled bool

	// Bounce is set for a report on the delivery of another mail.
	Bounce *Bounce
	// Automatic marks a bounce, an out-of-office reply, a read receipt and
	// the like. Such a mail has neither Text nor Files.
	Automatic bool

	// Files are its attachments, and the pictures in its new text.
	Files []File
	// CutShort says that the mail goes on past [MaxBytes], where it was not read.
	CutShort bool
	// Text is what the sender newly wrote, as UTF-8 with "\n" for line ends,
	// without quoted history or signature. Where the body has nothing new, it is
	// what the sender wrote in the subject. It may be empty.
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
// It cuts the earlier mails from the text, however they are quoted.
func Read(raw []byte, earlier Earlier) (Mail, error) {
	head := raw[:min(len(raw), MaxHeaderBytes+1)]
	if len(head) > MaxHeaderBytes && !hasEndOfHeader(head) {
		return readSoundFields(head), tooLarge("its header is over %d KiB; send it with fewer recipients and references", MaxHeaderBytes>>10)
	}
	source := bufio.NewReader(bytes.NewReader(raw[:min(len(raw), MaxBytes)]))
	fields, err := textproto.ReadHeader(source)
	if err != nil {
		// The library's errors quote the mail, so none is passed on.
		return readSoundFields(head), malformed("its header is damaged")
	}
	top := newPart(fields, source)
	mail := headerFields(top.header)
	mail.CutShort = len(raw) > MaxBytes
	if mail.CutShort {
		// Otherwise a file that is the mail's only part would seem whole.
		top.encoded = io.MultiReader(source, cutOff{})
	}

	contents := &body{mailBytes: len(raw)}
	text, bodyErr := contents.read(top, nil)
	// Servers cut short the mail that they return, so a bounce counts even if it is damaged.
	mail.Bounce = readBounce(top.header, contents.files, strings.ReplaceAll(text, undecoded, "\ufffd"), mail.References)
	if mail.Bounce != nil {
		mail.Automatic = true
	}
	if mail.Automatic {
		return mail, nil
	}
	endsAtTheLimit := mail.CutShort && errors.Is(bodyErr, errPartsDamaged)
	if bodyErr != nil && !endsAtTheLimit {
		return mail, bodyErr
	}
	if len(text) > MaxTextBytes {
		return mail, tooLarge("its text is over %d MiB; send a shorter one, without quoted history", MaxTextBytes>>20)
	}
	files, err := contents.ownFiles(mail.Subject, earlier)
	if err != nil {
		return mail, err
	}
	words := newText(earlier.markCopies(withoutPlaceholders(text, files), mail.Subject), mail.Subject)
	if strings.Contains(words, undecoded) {
		return mail, malformed("its text is neither ASCII nor UTF-8, and does not name its charset")
	}
	if isOnlySignature(words) {
		hasOnlySubject := isOnlySignature(text) && len(files) == 0
		subject := earlier.subjectAsText(mail.Subject, hasOnlySubject)
		if subject != "" && !mail.isSubjectGarbled {
			words = subject
		} else if subject != "" && len(files) == 0 {
			return mail, malformed("it has only a subject, which is damaged or in an unknown charset")
		}
	}
	mail.Text = words
	mail.Files = files
	return mail, nil
}

// ReadHeader reads only the fields that come from a mail's header, as far as that is sound.
func ReadHeader(raw []byte) Mail { return readSoundFields(raw[:min(len(raw), MaxHeaderBytes+1)]) }

// cutOff stands for the rest of a mail that is too large.
type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// hasEndOfHeader reports whether head holds the blank line that ends a header.
func hasEndOfHeader(head []byte) bool {
	return bytes.Contains(head, []byte("\n\r\n")) || bytes.Contains(head, []byte("\n\n"))
}

// readSoundFields reads a header as far as it can, which is mostly enough to learn whom the mail was for.
func readSoundFields(head []byte) Mail {
	fields, _ := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(head))) // It returns the fields before the damage.
	return headerFields(message.Header{Header: fields})
}
