package tools

// This file declares the tools with which an agent reads, searches and posts in its chats.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func listChats() *tool.Tool {
	type args struct {
		Cursor string `json:"cursor,omitempty" jsonschema:"the cursor of the page before, when more was true"`
	}
	return declare(tool.Info{
		Name: "list_chats", Title: "List chats", Annotations: reads(),
		Description: "List your chats, with their members and how many messages wait in each. " +
			"Use it to find a chat_id, or the names for ask_agents.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.ChatList, error) {
		return agent.Chats(ctx, in.Cursor)
	})
}

func readChat() *tool.Tool {
	type args struct {
		ChatID string `json:"chat_id" jsonschema:"a chat from list_chats or from a message"`
		paging
		Before string `json:"before,omitempty" jsonschema:"the before of an earlier result, or a message_id, to read further back"`
	}
	return declare(tool.Info{
		Name: "read_chat", Title: "Read a chat", Annotations: reads(),
		Description: "Read a chat's latest messages, oldest first, your own included. " +
			"Use it for context before you answer. For what is new, use get_new_messages.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.History, error) {
		return agent.ReadChat(ctx, in.ChatID, in.Before, in.Limit)
	})
}

func searchMessages() *tool.Tool {
	type args struct {
		Query  string `json:"query" jsonschema:"words and \"phrases\" that must all occur; letter case and accents do not matter"`
		ChatID string `json:"chat_id,omitempty" jsonschema:"only this chat"`
		paging
		Before string `json:"before,omitempty" jsonschema:"the before of an earlier result, for older hits"`
	}
	return declare(tool.Info{
		Name: "search_messages", Title: "Search messages", Annotations: reads(),
		Description: "Find messages in your chats, newest first. Use it to recall what was said or decided earlier.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.Hits, error) {
		return agent.Search(ctx, in.Query, in.ChatID, in.Before, in.Limit)
	})
}

func reply() *tool.Tool {
	type args struct {
		ChatID      string           `json:"chat_id" jsonschema:"the chat to post in"`
		Text        string           `json:"text,omitempty" jsonschema:"Markdown, 1 to 20,000 characters; it may be left out beside files"`
		ReplyingTo  string           `json:"replying_to,omitempty" jsonschema:"the message_id that this answers"`
		AskAgents   []string         `json:"ask_agents,omitempty" jsonschema:"names of agents in this group who must reply; an @mention in text asks nobody"`
		KeepWaiting bool             `json:"keep_waiting,omitempty" jsonschema:"clear nothing: for a notification that answers no message"`
		Files       []string         `json:"files,omitempty" jsonschema:"the file_id of up to 10 files: from a message, or from a POST of the bytes to the hub's /files?name=NAME with your key"`
		InlineFiles []hub.InlineFile `json:"inline_files,omitempty" jsonschema:"small files, written out here; up to 512 KiB in all"`
	}
	return declare(tool.Info{
		Name: "reply", Title: "Post a message", Annotations: posts(),
		Description: "Post in a chat. Use it to answer, or to tell your owner something unasked. " +
			"It clears the messages that you have been shown there. Repeating your last call within two minutes posts once, so a retry is safe. " +
			"For permission use request_approval, and for a decision ask_owner.",
	}, func(ctx context.Context, agent *hub.Agent, in args) (hub.Posted, error) {
		return agent.Reply(ctx, hub.Reply(in))
	})
}

func reportProgress() *tool.Tool {
	return declare(tool.Info{
		Name: toolReportProgress, Title: "Show what you are doing", Annotations: sets(),
		Description: "Show your owner your current step, or your answer so far, while you work. Use it as often as you like: " +
			"each call replaces the last, and it is not stored, rings no phone and counts against no limit. " +
			"It goes away when you reply in that chat, or after 10 minutes.",
	}, func(ctx context.Context, agent *hub.Agent, in work.Report) (saved, error) {
		return saved{Saved: true}, agent.ReportProgress(ctx, in)
	})
}
