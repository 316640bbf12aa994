package mail

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Incoming is a mail to an address with a token. Only the token proves anything.
type Incoming struct {
	Token string
	// From is a bare address in lower case, or empty if the mail has no usable one.
	From string
	// Identity is equal for all copies of one mail.
	Identity string
	// Source is equal only when the very same copy is read again.
	Source string
	// MessageID is empty unless it is fit to go in a header.
	MessageID      string
	Text           string
	HasAttachments bool
	// Automatic marks an out-of-office reply, a read receipt and the like.
	Automatic bool
	// Flaw, unless empty, says why the mail could not be read, and what its sender should do.
	Flaw string
	// ReceivedAt is when the mailbox took it, if that is known.
	ReceivedAt time.Time
}

// takeRaw reads one mail of the mailbox. It takes a bounce or a mail with a token, and leaves any other alone.
func (c *Channel) takeRaw(ctx context.Context, raw []byte, receivedAt time.Time) error {
	parsed, err := reader.Read(raw)
	var flawSentence string
	if flaw, ok := errors.AsType[*reader.Flaw](err); ok {
		flawSentence = flaw.Sentence()
	} else if err != nil {
		return err
	}
	token := tokenOf(parsed)
	if bounce := parsed.Bounce; bounce != nil {
		if !bounce.Final {
			return nil // The mail is only delayed.
		}
		return c.TakeBounce(ctx, bounce.MessageID, token, bounce.Reason)
	}
	if token == "" {
		return nil
	}
	return c.Take(ctx, Incoming{
		Token:          token,
		From:           ifFitForHeader(parsed.From),
		Identity:       cmp.Or(parsed.MessageID, string(raw)),
		Source:         string(raw),
		MessageID:      ifFitForHeader(parsed.MessageID),
		Text:           parsed.Text,
		HasAttachments: parsed.HasAttachments,
		Automatic:      parsed.Automatic,
		Flaw:           flawSentence,
		ReceivedAt:     receivedAt,
	})
}

func tokenOf(parsed reader.Mail) string {
	return secret.MailTokenIn(strings.Join(parsed.Recipients, " "))
}

// maxAddressBytes is the longest address that SMTP carries.
const maxAddressBytes = 254

var plainAddress = text.LazyRegexp("^[\\w!#$%&'*+/=?^`{|}~.-]+@[\\w.-]+$")

// ifFitForHeader returns an address or a Message-ID if it can be written into a header as it is, and otherwise "".
func ifFitForHeader(value string) string {
	if len(value) > maxAddressBytes || !plainAddress().MatchString(value) {
		return ""
	}
	return value
}
