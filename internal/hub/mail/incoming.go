package mail

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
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
	// Identity is equal for all copies of one mail. Where it is empty, Source stands in.
	Identity string
	// Source is equal only when the very same copy is read again.
	Source []byte
	// MessageID is empty unless it is fit to go in a header.
	MessageID string
	Text      string
	Files     []reader.File
	// CutShort says that the mail was too large to read to its end.
	CutShort bool
	// Automatic marks an out-of-office reply, a read receipt and the like.
	Automatic bool
	// Flaw, unless empty, says why the mail could not be read, and what its sender should do.
	Flaw string
	// ReceivedAt is when the mailbox took it, if that is known.
	ReceivedAt time.Time
}

// hasFiles is also true if they may lie in the part that was not read.
func (in Incoming) hasFiles() bool { return len(in.Files) > 0 || in.CutShort }

// copyDigest marks one copy of a mail as dealt with. A refusal holds for that
// copy alone, so that a forgery or a failed try cannot use up a Message-ID.
func (in Incoming) copyDigest() string {
	return digestOf([]byte("copy "), in.identity(), []byte(" "), in.Source)
}

// postedDigest marks a mail as accepted, in whichever copy.
func (in Incoming) postedDigest() string { return digestOf([]byte("mail "), in.identity()) }

func (in Incoming) identity() []byte {
	if in.Identity == "" {
		return in.Source
	}
	return []byte(in.Identity)
}

// digestOf does not join the pieces first, since one may be a whole mail.
func digestOf(pieces ...[]byte) string {
	hash := sha256.New()
	for _, piece := range pieces {
		hash.Write(piece)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// takeRaw reads one mail of the mailbox. It takes a bounce or a mail with a token, and leaves any other alone.
func (c *Channel) takeRaw(ctx context.Context, raw []byte, receivedAt time.Time) error {
	token := tokenOf(reader.ReadHeader(raw))
	earlier, err := c.earlierMails(ctx, token)
	if err != nil {
		return err
	}
	parsed, err := reader.Read(raw, earlier)
	var flawSentence string
	if flaw, ok := errors.AsType[*reader.Flaw](err); ok {
		flawSentence = flaw.Sentence()
	} else if err != nil {
		return err
	}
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
		Token:      token,
		From:       ifFitForHeader(parsed.From),
		Identity:   parsed.MessageID,
		Source:     raw,
		MessageID:  ifFitForHeader(parsed.MessageID),
		Text:       parsed.Text,
		Files:      parsed.Files,
		CutShort:   parsed.CutShort,
		Automatic:  parsed.Automatic,
		Flaw:       flawSentence,
		ReceivedAt: receivedAt,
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
