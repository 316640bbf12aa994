package mail

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// fitForHeader matches an address or a Message-ID that may be written back as it is.
var fitForHeader = text.LazyRegexp("^[\\w!#$%&'*+/=?^`{|}~.-]+@[\\w.-]+$")

func ifFit(text string) string {
	if len(text) > 254 || !fitForHeader().MatchString(text) {
		return ""
	}
	return text
}

func tokenOf(m reader.Mail) string { return secret.MailTokenIn(strings.Join(m.Recipients, " ")) }

// take hands the hub a mail that concerns it, and leaves any other alone.
func take(ctx context.Context, h *hub.Hub, raw []byte, receivedAt time.Time) error {
	m, err := reader.Read(raw)
	token := tokenOf(m)
	switch {
	case m.Bounce != nil && m.Bounce.Final:
		return h.TakeBounce(ctx, m.Bounce.MessageID, token, m.Bounce.Reason)
	case m.Bounce != nil, token == "":
		return nil
	}
	in := hub.IncomingMail{
		Token: token, From: ifFit(m.From), Identity: cmp.Or(m.MessageID, string(raw)), Source: string(raw),
		MessageID: ifFit(m.MessageID), Text: m.Text, HasAttachments: m.HasAttachments, Automatic: m.Automatic, ReceivedAt: receivedAt,
	}
	if err != nil {
		in.Flaw = "The" + strings.TrimPrefix(err.Error(), "the") + "."
	}
	return h.TakeMail(ctx, in)
}
