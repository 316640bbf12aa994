package hub

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// chat is the one check that an owner may reach a chat.
func (o *Owner) chat(ctx context.Context, r store.Reader, id string) (store.Chat, error) {
	chat, err := r.Chat(ctx, o.id, strings.TrimSpace(id))
	return chat, refuseNotFound(err, fault.New(fault.NotFound, "You have no chat with that id. List your chats for the right one."))
}

// updateChat runs fn on one of the owner's chats, under their lock.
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

// AddGroup makes a group of the owner and some of their agents, by id or name, and returns its id.
func (o *Owner) AddGroup(ctx context.Context, name string, agents []string) (string, error) {
	var in input
	name = in.name(name)
	if in.err != nil {
		return "", in.err
	}
	group := &chatWithMembers{Chat: store.Chat{ID: newID("cht"), Kind: Group, Name: name}}
	err := o.update(ctx, func(tx *store.Tx) error {
		if err := o.checkGroupLimit(ctx, tx); err != nil {
			return err
		}
		if err := tx.SaveChat(ctx, group.Chat); err != nil {
			return err
		}
		return o.setMembers(ctx, tx, group, agents)
	})
	if err != nil {
		return "", err
	}
	return group.ID, nil
}

func (o *Owner) checkGroupLimit(ctx context.Context, tx *store.Tx) error {
	limit := o.hub.limits.MaxGroups
	if limit <= 0 {
		return nil
	}
	count, err := tx.CountChats(ctx, o.id, Group)
	if err != nil {
		return err
	}
	if count >= int64(limit) {
		return fault.New(fault.Forbidden, "You have %d groups, and this hub allows %d. Delete one, or raise --max-groups.", count, limit)
	}
	return nil
}

// ChatChange changes the fields that are not nil. Agents replaces the members.
type ChatChange struct {
	Name   *string  `json:"name"`
	Agents []string `json:"agent_ids" jsonschema:"Replaces the members."`
	// Add and Remove leave the other members as they are, whoever has changed those meanwhile.
	Add    []string `json:"add_agent_ids" jsonschema:"Added to the members."`
	Remove []string `json:"remove_agent_ids" jsonschema:"Taken out of the members."`
	Muted  *bool    `json:"muted"`
}

func (c ChatChange) changesMembers() bool { return c.Agents != nil || c.Add != nil || c.Remove != nil }

// UpdateChat mutes a chat, renames a group or changes its members. One who
// joins can read its history, but none of that is new to them.
func (o *Owner) UpdateChat(ctx context.Context, id string, change ChatChange) (ChatInfo, error) {
	err := o.updateChat(ctx, id, func(tx *store.Tx, chat *chatWithMembers) error {
		if chat.Kind != Group && (change.Name != nil || change.changesMembers()) {
			return fault.Invalid("A one-on-one takes its name and member from its agent. Change the agent, or make a group.")
		}
		var in input
		setIfGiven(&chat.Muted, change.Muted)
		setIfGiven(&chat.Name, change.Name)
		chat.Name = in.name(chat.Name)
		if in.err != nil {
			return in.err
		}
		if change.changesMembers() {
			if err := o.changeMembers(ctx, tx, chat, change); err != nil {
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

func (o *Owner) changeMembers(ctx context.Context, tx *store.Tx, group *chatWithMembers, change ChatChange) error {
	if change.Agents != nil {
		if change.Add != nil || change.Remove != nil {
			return fault.Invalid("Give either agent_ids, or add_agent_ids and remove_agent_ids.")
		}
		return o.setMembers(ctx, tx, group, change.Agents)
	}
	added, err := o.agentIDs(ctx, tx.Reader, change.Add)
	if err != nil {
		return err
	}
	removed, err := o.agentIDs(ctx, tx.Reader, change.Remove)
	if err != nil {
		return err
	}
	present := convert(group.members, func(member store.Member) string { return member.ID })
	joining := filter(added, func(id string) bool { return !slices.Contains(present, id) })
	wanted := filter(append(present, joining...), func(id string) bool { return !slices.Contains(removed, id) })
	return o.setMembers(ctx, tx, group, wanted)
}

// agentIDs returns the ids of agents that are given by id or name.
func (o *Owner) agentIDs(ctx context.Context, r store.Reader, refs []string) ([]string, error) {
	if len(refs) > MaxMembers {
		return nil, fault.Invalid("The list has %d agents. Give at most %d.", len(refs), MaxMembers)
	}
	return tryConvert(ctx, refs, func(ctx context.Context, ref string) (string, error) {
		agent, err := o.agent(ctx, r, ref)
		return agent.ID, err
	})
}

// setMembers makes the agents that refs name the only members of a group.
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
	leaving := filter(group.members, func(member store.Member) bool { return !staying[member.ID] })
	return o.removeMembers(ctx, tx, group.ID, leaving)
}

// DeleteChat deletes a group or a closed one-on-one, with all that was said in it.
// Nobody can read any of that once it returns. [Hub.Erase] removes the rows.
func (o *Owner) DeleteChat(ctx context.Context, id string) error {
	err := o.updateChat(ctx, id, func(tx *store.Tx, chat *chatWithMembers) error {
		if chat.Kind == OneOnOne && len(chat.members) > 0 {
			return fault.New(fault.Conflict, "A one-on-one lasts as long as its agent. Remove the agent first.")
		}
		if err := o.removeMembers(ctx, tx, chat.ID, chat.members); err != nil {
			return err
		}
		return tx.DeleteChat(ctx, chat.ID)
	})
	if err != nil {
		return err
	}
	// Nobody can read its files any more. If marking them fails, Tidy does it.
	if err := o.hub.markUnusedFiles(context.WithoutCancel(ctx), o.id); err != nil {
		o.hub.log.Warn("could not yet remove a deleted chat's files", "error", err)
	}
	return nil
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
	if err := o.hub.cancelAll(ctx, tx, pending, request.LeftChat); err != nil {
		return err
	}
	o.hub.board.endProgress(o.id, agentID, chatID)
	return tx.RemoveMember(ctx, chatID, agentID)
}

// MarkRead records that the owner has read a chat up to a message or, given none, to its end.
func (o *Owner) MarkRead(ctx context.Context, chatID, messageID string) error {
	return o.updateChat(ctx, chatID, func(tx *store.Tx, chat *chatWithMembers) error {
		anchor, err := anchorIn(ctx, tx.Reader, o.id, chat.ID, "message_id", messageID)
		if err != nil {
			return err
		}
		readSeq := anchor.Seq
		if readSeq == 0 {
			readSeq = chat.ActiveSeq
		}
		if readSeq <= chat.ReadSeq {
			return nil // What was read stays read.
		}
		return tx.SaveReadMark(ctx, chat.ID, readSeq)
	})
}
