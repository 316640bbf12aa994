package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const filesNotDelivered = "Your attachment was not delivered: the hub carries text alone."

// postAll posts what the owner wrote on the phone, in order. A message is
// acknowledged only after the post, so a crash between the two loses nothing,
// and the post's idempotency key keeps the hub from showing it twice.
func (b *Bridge) postAll(ctx context.Context) error {
	for {
		message, found, err := b.phone.Next(ctx)
		if err != nil {
			return err
		}
		if !found {
			return nil
		}
		receipt, err := b.post(ctx, message)
		if refusal, ok := asRefusal(err); ok {
			receipt = Receipt{Notice: b.explainRefusal(ctx, refusal)}
		} else if err != nil {
			return err
		}
		if err := b.phone.Ack(ctx, message.ID, receipt); err != nil {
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

// explainRefusal words a refusal for the phone. The refusal may list names
// that agents chose, so it is checked like any agent's text.
func (b *Bridge) explainRefusal(ctx context.Context, refusal *fault.Error) string {
	if b.phone.CheckText(ctx, refusal.Message) != nil {
		return "Not delivered. Write it in the web app, which can say why."
	}
	return "Not delivered. " + text.RevealLine(refusal.Message)
}

// post puts one message in the chat that it is meant for. A fault says why it cannot go there.
func (b *Bridge) post(ctx context.Context, message OwnerMessage) (Receipt, error) {
	key := b.postKey(message)
	trusted := message.Untrusted == ""
	if _, isPresence := request.ParsePresence(message.Text); isPresence && trusted {
		return Receipt{}, b.postPresence(ctx, hub.Post{Text: message.Text, IdempotencyKey: key})
	}

	to, body, err := b.route(ctx, message)
	if err != nil {
		return Receipt{}, err
	}
	blank := strings.TrimSpace(body) == ""
	switch {
	case to.ChatID == "":
		return Receipt{}, nil // It is not for the hub.
	case blank && message.HasFiles:
		return Receipt{Notice: filesNotDelivered}, nil
	case blank:
		return Receipt{}, fault.Invalid("Write your message after the name.")
	case !trusted:
		return Receipt{}, fault.Invalid("%s", message.Untrusted)
	}

	posted, err := b.hub.Post(ctx, to.ChatID, hub.Post{Text: body, ReplyingTo: to.MessageID, IdempotencyKey: key})
	if err != nil {
		return Receipt{}, err
	}
	notice := b.describeUnheard(ctx, posted.MessageID)
	if message.HasFiles {
		notice = strings.TrimSpace(filesNotDelivered + " Your text was. " + notice)
	}
	return Receipt{ChatID: to.ChatID, Notice: notice}, nil
}

// postKey is the idempotency key of a message's post. The hub has stored such keys, so their form must stay.
func (b *Bridge) postKey(message OwnerMessage) string { return b.channel.ID + " " + message.ID }

// postPresence passes on /away or /back. The hub takes those in any chat, and
// shows them to no agent. A chat with nothing unread is best, where they bury no news.
func (b *Bridge) postPresence(ctx context.Context, post hub.Post) error {
	chats, err := b.hub.Chats(ctx)
	if err != nil {
		return err
	}
	if len(chats) == 0 {
		return nil
	}
	chosen := max(0, slices.IndexFunc(chats, func(chat hub.ChatInfo) bool { return chat.Unread == 0 }))
	_, err = b.hub.Post(ctx, chats[chosen].ID, post)
	return err
}
