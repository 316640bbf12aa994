package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

type chatList struct {
	Chats []hub.ChatInfo `json:"chats"`
}

type newGroup struct {
	Name     string   `json:"name"`
	AgentIDs []string `json:"agent_ids"`
}

type chatRef struct {
	ID string `json:"chat_id"`
}

type readMark struct {
	MessageID string `json:"message_id" jsonschema:"Left out: the latest."`
}

func chatRoutes() []route {
	return []route{
		get("/chats", "listChats", "List your chats, the most recently active first",
			noBody(func(c call) (chatList, error) {
				chats, err := c.owner.Chats(c.ctx)
				return chatList{chats}, err
			})),
		post("/chats", "addGroup", "Make a group",
			withBody(func(c call, group newGroup) (chatRef, error) {
				id, err := c.owner.AddGroup(c.ctx, group.Name, group.AgentIDs)
				return chatRef{id}, err
			})),
		get("/chats/{id}", "getChat", "One chat",
			noBody(func(c call) (hub.ChatInfo, error) {
				return c.owner.Chat(c.ctx, c.id)
			})),
		patch("/chats/{id}", "updateChat", "Mute a chat, rename a group or change its members",
			withBody(func(c call, change hub.ChatChange) (hub.ChatInfo, error) {
				return c.owner.UpdateChat(c.ctx, c.id, change)
			})),
		remove("/chats/{id}", "deleteChat", "Delete a group or a closed one-on-one, with its messages",
			noBody(func(c call) (done, error) {
				return done{}, c.owner.DeleteChat(c.ctx, c.id)
			})),
		post("/chats/{id}/read", "markRead", "Mark a chat as read up to a message",
			withBody(func(c call, mark readMark) (done, error) {
				return done{}, c.owner.MarkRead(c.ctx, c.id, mark.MessageID)
			})),
	}
}
