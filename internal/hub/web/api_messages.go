package web

import "github.com/wigwag-mcp/wigwag/internal/hub"

func messageRoutes() []route {
	return []route{
		get("/chats/{id}/messages", "listMessages", "The latest messages, or those before, after or around one; oldest first",
			paged(func(c call, limit int) (hub.ChatPage, error) {
				window := hub.Window{Before: c.value(beforeParam), After: c.value(afterMessageParam), Around: c.value(aroundParam)}
				return c.owner.Messages(c.ctx, c.id, window, limit)
			}), limitParam, beforeParam, afterMessageParam, aroundParam),
		post("/chats/{id}/messages", "postMessage", "Write in a chat",
			withBody(func(c call, message hub.Post) (hub.Posted, error) {
				return c.owner.Post(c.ctx, c.id, message)
			})),
		get("/search", "searchMessages", `Find messages that hold every word and "phrase", newest first`,
			paged(func(c call, limit int) (hub.ChatPage, error) {
				return c.owner.Search(c.ctx, c.value(queryParam), c.value(chatIDParam), c.value(beforeParam), limit)
			}), queryParam, chatIDParam, limitParam, beforeParam),
	}
}
