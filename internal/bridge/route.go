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

// maxSuggested is the most chats that a refusal lists.
const maxSuggested = 10

const (
	whereTo        = "Where should that go?"
	writtenEarlier = "It seems to have been written before the latest messages. " + whereTo
)

// agentAddress and groupAddress are what the owner starts a message with, to choose its chat.
func agentAddress(name string) string { return "@" + name }
func groupAddress(name string) string { return "#" + strings.TrimPrefix(name, "#") }

func chatAddress(name string, isGroup bool) string {
	if isGroup {
		return groupAddress(name)
	}
	return agentAddress(name)
}

// route finds where the owner's message goes, and returns its text without the
// address. It never guesses: where several chats could be meant, it returns a
// refusal that asks. No chat and no error means that the message is not for the hub.
func (b *Bridge) route(ctx context.Context, message OwnerMessage) (to Origin, body string, err error) {
	if message.RequestID != "" {
		asked, err := b.hub.Request(ctx, message.RequestID)
		if err != nil {
			return Origin{}, "", err
		}
		return Origin{ChatID: asked.ChatID, MessageID: asked.MessageID}, b.replyText(ctx, message, asked.ChatID), nil
	}
	if message.Quoted.ChatID != "" {
		return message.Quoted, b.replyText(ctx, message, message.Quoted.ChatID), nil
	}
	if sign, _ := text.CutAddressSign(message.Text); sign != "" {
		to.ChatID, body, err = b.addressedChat(ctx, message)
		return to, body, err
	}
	if isOwnerCommand(message.Text) {
		to.ChatID, err = b.commandChat(ctx, message)
		return to, message.Text, err
	}
	if message.Private {
		return Origin{}, "", nil
	}
	to.ChatID, err = b.activeChat(ctx, message)
	return to, message.Text, err
}

// replyText is the text of a reply that goes to chatID. Before a command, that
// chat's own address is left out, since the command would be mere text behind it.
func (b *Bridge) replyText(ctx context.Context, reply OwnerMessage, chatID string) string {
	if sign, _ := text.CutAddressSign(reply.Text); sign == "" {
		return reply.Text
	}
	addressed, body, _ := b.addressedChat(ctx, reply) // A reply needs no address, so one that fails is part of its text.
	if addressed == chatID && isOwnerCommand(body) {
		return body
	}
	return reply.Text
}

// addressedChat finds the chat whose name follows the message's @ or #, and returns the text after that name.
func (b *Bridge) addressedChat(ctx context.Context, message OwnerMessage) (chatID, body string, err error) {
	sign, afterSign := text.CutAddressSign(message.Text)
	kind := hub.OneOnOne
	if sign == "#" {
		kind = hub.Group
	}
	chatID, body, err = b.hub.Addressed(ctx, kind, afterSign)
	mayBeHashtag := message.Private && kind == hub.Group
	if mayBeHashtag && fault.Is(err, fault.NotFound) {
		return "", "", nil // People tag their own notes.
	}
	if refusal, ok := asRefusal(err); ok {
		return "", "", b.askWhere(ctx, refusal.Message)
	}
	return chatID, body, err
}

// activeChat finds the one chat that a message without an address can be meant for.
func (b *Bridge) activeChat(ctx context.Context, message OwnerMessage) (chatID string, err error) {
	recent := message.Recent
	switch {
	case recent.LocalAgentReads && recent.LocalAgentWrote && len(recent.ChatIDs) == 0:
		return "", nil // It is a reply to the local agent.
	case recent.LocalAgentReads:
		return "", b.askWhere(ctx, "A local agent can read it, but the hub does not have it. "+whereTo)
	case recent.Overtaken:
		// Even in the chat that was active then, it would now read as the answer to something else.
		return "", b.askWhere(ctx, writtenEarlier)
	case recent.LocalAgentWrote, recent.FollowsUndelivered, len(recent.ChatIDs) > 1:
		return "", b.askWhere(ctx, whereTo)
	case len(recent.ChatIDs) == 1:
		return recent.ChatIDs[0], nil
	case request.IsYes(message.Text):
		// Nothing shows what it agrees to, and an agent could take it for leave to go ahead.
		return "", b.askWhere(ctx, whereTo)
	}
	return b.onlyChat(ctx)
}

// onlyChat finds the chat of an owner who has no other, so that they never need an address.
func (b *Bridge) onlyChat(ctx context.Context) (chatID string, err error) {
	chats, err := b.chatsWithAgents(ctx)
	if err != nil {
		return "", err
	}
	if len(chats) != 1 {
		return "", b.askAmong(ctx, whereTo, chats)
	}
	return chats[0].ID, nil
}

// chatsWithAgents leaves out the chats in which nobody would read a message.
func (b *Bridge) chatsWithAgents(ctx context.Context) ([]hub.ChatInfo, error) {
	chats, err := b.hub.Chats(ctx)
	return slices.DeleteFunc(chats, func(chat hub.ChatInfo) bool { return len(chat.Members) == 0 }), err
}

// askWhere returns a refusal that gives the reason, and then the addresses that the owner can use.
func (b *Bridge) askWhere(ctx context.Context, reason string) error {
	chats, err := b.chatsWithAgents(ctx)
	if err != nil {
		return err
	}
	return b.askAmong(ctx, reason, chats)
}

// askAmong is [Bridge.askWhere] for some of the chats.
func (b *Bridge) askAmong(ctx context.Context, reason string, chats []hub.ChatInfo) error {
	var addresses []string
	for _, chat := range chats {
		if len(addresses) == maxSuggested {
			break
		}
		address := b.phone.SafeName(chatAddress(chat.Name, chat.Type == hub.Group))
		if b.phone.CheckText(ctx, address) == nil {
			addresses = append(addresses, address)
		}
	}
	if len(addresses) == 0 {
		return fault.Invalid("%s Add an agent in the web app first.", reason)
	}
	return fault.Invalid("%s Quote a message, or start with one of: %s", reason, strings.Join(addresses, ", "))
}
