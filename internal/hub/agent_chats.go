package hub

// This file holds how an agent reads and searches the chats that it is in.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// One refusal for another's chat and for none, so that ids cannot be probed.
var errNotInChat = fault.New(fault.NotFound, "You are in no chat with that chat_id. Call list_chats for yours.")

// chat is the one check that an agent may reach a chat.
func (a *Agent) chat(ctx context.Context, r store.Reader, chatID string) (store.Chat, error) {
	chat, err := r.JoinedChat(ctx, a.ID(), strings.TrimSpace(chatID))
	return chat, refuseNotFound(err, errNotInChat)
}

// loadChat is [Agent.chat] with the members, which a post needs.
func (a *Agent) loadChat(ctx context.Context, r store.Reader, chatID string) (*chatWithMembers, error) {
	chat, err := a.chat(ctx, r, chatID)
	if err != nil {
		return nil, err
	}
	return withMembers(ctx, r, chat)
}

// chatFilter checks the id that narrows a call to one chat. An empty one means all chats, and stays empty.
func (a *Agent) chatFilter(ctx context.Context, chatID string) (string, error) {
	if chatID == "" {
		return "", nil
	}
	chat, err := a.chat(ctx, a.hub.store.Reader, chatID)
	return chat.ID, err
}

// describe returns a chat as the agent sees it, with all its members.
func (a *Agent) describe(ctx context.Context, chat store.Chat) (Chat, error) {
	owner, err := a.hub.store.Owner(ctx, a.self.OwnerID)
	if err != nil {
		return Chat{}, err
	}
	agents, err := a.hub.store.Members(ctx, chat.ID)
	if err != nil {
		return Chat{}, err
	}
	members := []Member{{Name: owner.Name, Role: RoleOwner}}
	for _, agent := range agents {
		role := RoleAgent
		if agent.ID == a.ID() {
			role = RoleYou
		}
		members = append(members, Member{Name: agent.Name, Role: role, Description: agent.Description})
	}
	waiting, err := a.hub.store.CountWaitingIn(ctx, a.self, chat.ID)
	return Chat{ID: chat.ID, Name: chat.Name, Type: chat.Kind, Members: members, Waiting: waiting}, err
}

// ReadChat returns the latest messages of a chat, or those before the message with the id before.
func (a *Agent) ReadChat(ctx context.Context, chatID, before string, limit int) (History, error) {
	var in input
	limit = in.limit(limit, DefaultAgentPage, MaxAgentPage)
	if in.err != nil {
		return History{}, in.err
	}
	chat, err := a.chat(ctx, a.hub.store.Reader, chatID)
	if err != nil {
		return History{}, err
	}
	anchor, err := anchorIn(ctx, a.hub.store.Reader, a.self.OwnerID, chat.ID, "before", before)
	if err != nil {
		return History{}, err
	}
	belowSeq := cmp.Or(anchor.Seq, math.MaxInt64) // Without an anchor, the page is the chat's end.
	found, err := a.readUnawaited(ctx, func() ([]store.Seen, error) {
		return a.hub.store.History(ctx, a.self, chat.ID, belowSeq, limit+1)
	})
	if err != nil {
		return History{}, err
	}
	described, err := a.describe(ctx, chat)
	if err != nil {
		return History{}, err
	}

	// The messages leave the members some space, and the members then get all that is left.
	const spaceKeptForMembers = page.MaxBytes / 4
	heading := fitMembers(described, spaceKeptForMembers)
	found, more := a.fit(found, limit, func(candidate Page) any {
		return History{Chat: heading, Page: candidate, Before: lastID(candidate)}
	})
	slices.Reverse(found)
	history := History{Chat: described.withoutMembers(), Page: a.page(found, more)}
	if more {
		history.Before = found[0].ID
	}
	history.Chat = fitMembers(described, spaceForMembers(history))
	return history, a.markShown(ctx, found)
}

// lastID returns the id of a page's last message. The page must not be empty.
func lastID(p Page) string { return p.Messages[len(p.Messages)-1].ID }

// Search finds the messages that match query, newest first, from
// before the message with the id before. A hit is out of its context, so it does not count as shown.
func (a *Agent) Search(ctx context.Context, query, chatID, before string, limit int) (Hits, error) {
	var in input
	parsed := in.query(query)
	limit = in.limit(limit, DefaultAgentPage, MaxAgentPage)
	if in.err != nil {
		return Hits{}, in.err
	}
	chatID, err := a.chatFilter(ctx, chatID)
	if err != nil {
		return Hits{}, err
	}
	below, err := a.seqOfHit(ctx, before)
	if err != nil {
		return Hits{}, err
	}
	found, err := a.readUnawaited(ctx, func() ([]store.Seen, error) {
		return a.hub.store.SearchJoined(ctx, a.self, store.Search{Query: parsed, ChatID: chatID, Below: below, Limit: limit + 1})
	})
	if err != nil {
		return Hits{}, err
	}
	found, more := a.fit(found, limit, func(candidate Page) any {
		return Hits{Page: candidate, Before: lastID(candidate)}
	})
	hits := Hits{Page: a.page(found, more)}
	if hits.More {
		hits.Before = lastID(hits.Page)
	}
	return hits, nil
}

// seqOfHit returns the seq of a message in one of the agent's chats. Without an id it returns 0.
func (a *Agent) seqOfHit(ctx context.Context, messageID string) (int64, error) {
	messageID = strings.TrimSpace(messageID)
	if messageID == "" {
		return 0, nil
	}
	// One refusal for another's message and for none, so that ids cannot be probed.
	unknown := fault.New(fault.NotFound, "before names no message in your chats. Pass the before of the last result, or leave it out.")
	place, err := placeOf(ctx, a.hub.store.Reader, a.self.OwnerID, messageID)
	if err != nil {
		return 0, refuseNotFound(err, unknown)
	}
	_, err = a.hub.store.JoinedChat(ctx, a.ID(), place.ChatID)
	return place.Seq, refuseNotFound(err, unknown)
}
