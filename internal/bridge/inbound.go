package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const noFiles = "Your attachment was not delivered: the hub carries text alone."

// postAll posts what the owner wrote on Signal, in order. Words leave their queue
// after the post, whose idempotency key makes a repeat after a crash harmless.
func (b *Bridge) postAll(ctx context.Context) error {
	for {
		w, err := b.desk.NextWords(ctx)
		if err != nil || w.ID == 0 {
			return err
		}
		chat, line, err := b.post(ctx, w)
		if refusal, ok := asRefusal(err); ok {
			chat, line = "", b.notDelivered(ctx, refusal)
		} else if err != nil {
			return err
		}
		if err := b.desk.Dispose(ctx, w, chat, line); err != nil {
			return err
		}
	}
}

// asRefusal returns the fault in err, if trying again would not help.
func asRefusal(err error) (*fault.Error, bool) {
	refusal, ok := fault.As(err)
	if !ok {
		return nil, false
	}
	return refusal, slices.Contains([]fault.Code{fault.InvalidArgument, fault.NotFound, fault.Conflict}, refusal.Code)
}

// notDelivered words a refusal for the phone. It may list agents' names, which must not pass for wigwag's own text.
func (b *Bridge) notDelivered(ctx context.Context, refusal *fault.Error) string {
	if b.desk.CheckRelayed(ctx, refusal.Message) != nil {
		return "Not delivered. Write it in the web app, which can say why."
	}
	return "Not delivered. " + text.RevealLine(refusal.Message)
}

// post returns the chat that w reached, if any, and what to tell the owner. A fault says why it reached none.
func (b *Bridge) post(ctx context.Context, w ask.Words) (chat, line string, err error) {
	// The receiver also hears whoever was the owner once, or is to another process.
	if writer, err := b.desk.Recipient(ctx, w.Chat); err != nil || !writer.Owner {
		return "", "", err
	}
	key := fmt.Sprintf("signal %d", w.Sent)
	if _, ok := request.ParsePresence(w.Text); ok && w.Trusted {
		return "", "", b.postPresence(ctx, hub.Post{Text: w.Text, IdempotencyKey: key})
	}
	to, text, err := b.route(ctx, w)
	switch {
	case err != nil || to.Chat == "":
		return "", "", err
	case strings.TrimSpace(text) == "" && w.HasFiles:
		return "", noFiles, nil
	case strings.TrimSpace(text) == "":
		return "", "", fault.Invalid("Write your message after the name.")
	case !w.Trusted:
		return "", "", fault.Invalid("This device may not speak for you. Write it on your phone, or add the device to approve-devices.")
	}
	if _, err := b.hub.Post(ctx, to.Chat, hub.Post{Text: text, ReplyingTo: to.Message, IdempotencyKey: key}); err != nil {
		return "", "", err
	}
	if w.HasFiles {
		line = noFiles + " Your text was."
	}
	return to.Chat, line, nil
}

// postPresence says it in any chat, since no agent gets it. One with nothing unread is best.
func (b *Bridge) postPresence(ctx context.Context, p hub.Post) error {
	chats, err := b.hub.Chats(ctx)
	if err != nil || len(chats) == 0 {
		return err
	}
	at := max(0, slices.IndexFunc(chats, func(c hub.ChatInfo) bool { return c.Unread == 0 }))
	_, err = b.hub.Post(ctx, chats[at].ID, p)
	return err
}
