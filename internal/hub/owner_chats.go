package hub

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const maxUnread = 100

// chat is the one check that an owner may reach a chat.
func (o *Owner) chat(ctx context.Context, r store.Reader, id string) (store.Chat, error) {
	chat, err := r.Chat(ctx, o.id, strings.TrimSpace(id))
	return chat, refuseNotFound(err, fault.New(fault.NotFound, "You have no chat with that id. List your chats for the right one."))
}

func (o *Owner) updateChat(ctx context.Context, chatID string, fn func(*store.Tx, *chatWithMembers) error) error {
	return o.update(ctx, func(tx *store.Tx) error {
		stored, err := o.chat(ctx, tx.Reader, chatID)
		if err != nil {
			return err
		}
		chat, err := withMembers(ctx, tx.Reader, stored)
		if err != nil {
			return err
		}
		return fn(tx, chat)
	})
}

// Chats lists the owner's chats, the most recently active first.
func (o *Owner) Chats(ctx context.Context) ([]ChatInfo, error) {
	chats, err := o.hub.store.Chats(ctx, o.id)
	if err != nil {
		return nil, err
	}
	return tryConvert(ctx, chats, o.chatInfo)
}

// Chat returns one chat.
func (o *Owner) Chat(ctx context.Context, id string) (ChatInfo, error) {
	chat, err := o.chat(ctx, o.hub.store.Reader, id)
	if err != nil {
		return ChatInfo{}, err
	}
	return o.chatInfo(ctx, chat)
}

func (o *Owner) chatInfo(ctx context.Context, chat store.Chat) (ChatInfo, error) {
	s := o.hub.store
	members, err := s.Members(ctx, chat.ID)
	if err != nil {
		return ChatInfo{}, err
	}
	unread, err := s.Unread(ctx, chat, maxUnread)
	if err != nil {
		return ChatInfo{}, err
	}
	pending, err := s.CountPendingIn(ctx, chat.ID)
	if err != nil {
		return ChatInfo{}, err
	}
	info := ChatInfo{
		ID: chat.ID, Name: chat.Name, Type: chat.Kind, Closed: chat.Kind == OneOnOne && len(members) == 0,
		Members: convert(members, func(m store.Member) AgentRef { return AgentRef{ID: m.ID, Name: m.Name} }),
		Unread:  len(unread), PendingRequests: int(pending), Muted: chat.Muted,
	}
	if len(unread) > 0 {
		info.FirstUnread = unread[0]
	}
	last, err := s.MessagesBefore(ctx, chat.ID, math.MaxInt64, 1)
	if err != nil || len(last) == 0 {
		return info, err
	}
	message, err := o.chatMessage(ctx, last[0])
	message.Preview = previewOf(last[0])
	info.LastMessage = &message
	return info, err
}

// AddGroup makes a group of the owner and some of their agents, by id or name, and returns its id.
func (o *Owner) AddGroup(ctx context.Context, name string, agents []string) (string, error) {
	var in input
	group := &chatWithMembers{Chat: store.Chat{ID: newID("cht"), Kind: Group, Name: in.name(name)}}
	if in.err != nil {
		return "", in.err
	}
	return group.ID, o.update(ctx, func(tx *store.Tx) error {
		if limit := o.hub.limits.MaxGroups; limit > 0 {
			if count, err := tx.CountChats(ctx, o.id, Group); err != nil {
				return err
			} else if count >= int64(limit) {
				return fault.New(fault.Forbidden, "You have %d groups, and this hub allows %d. Delete one, or raise --max-groups.", count, limit)
			}
		}
		if err := tx.SaveChat(ctx, group.Chat); err != nil {
			return err
		}
		return o.setMembers(ctx, tx, group, agents)
	})
}

// ChatChange changes the fields that are not nil. Agents replaces the members.
type ChatChange struct {
	Name   *string  `json:"name"`
	Agents []string `json:"agent_ids" jsonschema:"Replaces the members."`
	Muted  *bool    `json:"muted"`
}

// UpdateChat mutes a chat, renames a group or changes its members. One who
// joins can read its history, but none of that is new to them.
func (o *Owner) UpdateChat(ctx context.Context, id string, change ChatChange) (ChatInfo, error) {
	err := o.updateChat(ctx, id, func(tx *store.Tx, chat *chatWithMembers) error {
		if chat.Kind != Group && (change.Name != nil || change.Agents != nil) {
			return fault.Invalid("A one-on-one takes its name and member from its agent. Change the agent, or make a group.")
		}
		var in input
		setIf(&chat.Muted, change.Muted)
		setIf(&chat.Name, change.Name)
		if chat.Name = in.name(chat.Name); in.err != nil {
			return in.err
		}
		if change.Agents != nil {
			if err := o.setMembers(ctx, tx, chat, change.Agents); err != nil {
				return err
			}
		}
		return tx.SaveChat(ctx, chat.Chat)
	})
	if err != nil {
		return ChatInfo{}, err
	}
	return o.Chat(ctx, id)
}

func (o *Owner) setMembers(ctx context.Context, tx *store.Tx, group *chatWithMembers, refs []string) error {
	if len(refs) == 0 || len(refs) > MaxMembers {
		return fault.Invalid("The group would have %d agents. Give 1 to %d.", len(refs), MaxMembers)
	}
	staying := map[string]bool{}
	for _, ref := range refs {
		agent, err := o.agent(ctx, tx.Reader, ref)
		if err != nil {
			return err
		}
		staying[agent.ID] = true
		if err := tx.AddMember(ctx, group.ID, agent.ID); err != nil {
			return err
		}
	}
	leaving := slices.DeleteFunc(group.members, func(m store.Member) bool { return staying[m.ID] })
	return o.removeMembers(ctx, tx, group.ID, leaving)
}

// DeleteChat deletes a group or a closed one-on-one, with all that was said in it.
func (o *Owner) DeleteChat(ctx context.Context, id string) error {
	return o.updateChat(ctx, id, func(tx *store.Tx, chat *chatWithMembers) error {
		if chat.Kind == OneOnOne && len(chat.members) > 0 {
			return fault.New(fault.Conflict, "A one-on-one lasts as long as its agent. Remove the agent first.")
		}
		if err := o.removeMembers(ctx, tx, chat.ID, chat.members); err != nil {
			return err
		}
		return tx.DeleteChat(ctx, chat.ID)
	})
}

func (o *Owner) removeMembers(ctx context.Context, tx *store.Tx, chatID string, members []store.Member) error {
	for _, member := range members {
		if err := o.removeMember(ctx, tx, chatID, member.ID); err != nil {
			return err
		}
	}
	return nil
}

// removeMember takes an agent out of a chat, and cancels what it asked there.
func (o *Owner) removeMember(ctx context.Context, tx *store.Tx, chatID, agentID string) error {
	pending, err := tx.PendingRequestsOf(ctx, o.id, chatID, agentID)
	if err != nil {
		return err
	}
	for _, r := range pending {
		if err := o.hub.cancel(ctx, tx, &r); err != nil {
			return err
		}
	}
	return tx.RemoveMember(ctx, chatID, agentID)
}

// MarkRead records that the owner has read a chat up to a message or, given none, to its end.
func (o *Owner) MarkRead(ctx context.Context, chatID, messageID string) error {
	return o.updateChat(ctx, chatID, func(tx *store.Tx, chat *chatWithMembers) error {
		last, err := anchorIn(ctx, tx.Reader, o.id, chat.ID, "message_id", messageID)
		if last.Seq == 0 {
			last.Seq = chat.ActiveSeq
		}
		if err != nil || last.Seq <= chat.ReadSeq {
			return err
		}
		chat.ReadSeq = last.Seq
		return tx.SaveChat(ctx, chat.Chat)
	})
}
