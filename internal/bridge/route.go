package bridge

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

// maxSuggested keeps a list of chats short.
const maxSuggested = 10

// route finds where w goes, and its text without the address. No chat and no error means that it is not for the hub.
func (b *Bridge) route(ctx context.Context, w ask.Words) (to ask.Place, text string, err error) {
	if w.Ref != "" {
		r, err := b.hub.Request(ctx, w.Ref)
		return ask.Place{Chat: r.ChatID, Message: r.MessageID}, w.Text, err
	}
	if w.Quoted.Chat != "" {
		return w.Quoted, w.Text, nil
	}
	if sign, rest := ask.Address(w.Text); sign != "" {
		to.Chat, text, err = b.namedChat(ctx, sign, rest, w.Private)
		return to, text, err
	}
	if w.Private {
		return to, "", nil
	}
	to.Chat, err = b.activeChat(ctx, w)
	return to, w.Text, err
}

// namedChat finds the chat whose name follows an @ or a #, and returns the text after that name.
func (b *Bridge) namedChat(ctx context.Context, sign, afterSign string, private bool) (chat, text string, err error) {
	kind := hub.OneOnOne
	if sign == "#" {
		kind = hub.Group
	}
	chat, text, err = b.hub.Addressed(ctx, kind, afterSign)
	if private && kind == hub.Group && fault.Is(err, fault.NotFound) {
		return "", "", nil // People tag their own notes.
	}
	if refusal, ok := asRefusal(err); ok {
		return "", "", b.askWhere(ctx, refusal.Message)
	}
	return chat, text, err
}

// activeChat finds the one chat that words without an address can be meant for.
func (b *Bridge) activeChat(ctx context.Context, w ask.Words) (string, error) {
	active, err := b.desk.Active(ctx, w)
	if err != nil {
		return "", err
	}
	switch {
	case active.SeenLocally && active.Local && len(active.Chats) == 0:
		return "", nil // It is a reply to an agent without a hub.
	case active.SeenLocally:
		return "", b.askWhere(ctx, "A local agent can read it, but the hub does not have it. Where should that go?")
	case active.NewerPosts:
		// Even in the chat that was active then, it would now read as the answer to something else.
		return "", b.askWhere(ctx, "It seems to have been written before the latest messages. Where should that go?")
	case active.Local || len(active.Chats) != 1:
		return "", b.askWhere(ctx, "Where should that go?")
	}
	return active.Chats[0], nil
}

// askWhere returns a refusal that gives the reason, and then the names that the owner can use.
func (b *Bridge) askWhere(ctx context.Context, reason string) error {
	chats, err := b.hub.Chats(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, chat := range chats {
		name := ask.SessionOf(chatName(chat.Name, chat.Type == hub.Group))
		if len(names) < maxSuggested && len(chat.Members) > 0 && b.desk.CheckRelayed(ctx, name) == nil {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return fault.Invalid("%s Add an agent in the web app first.", reason)
	}
	return fault.Invalid("%s Quote a message, or start with one of: %s", reason, strings.Join(names, ", "))
}
