package chattools

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

type posted struct {
	Posted bool   `json:"posted"`
	Notice string `json:"notice,omitempty"`
}

func (c Chat) post(ctx context.Context, post work.Post) (posted, error) {
	post.Key, post.ChatID = rand.Text(), c.ID
	var result work.Posted
	err := c.Call(ctx, work.ToolPost, post, &result)
	return posted{Posted: true, Notice: result.Notice}, err
}

func (c Chat) handOff() *tool.Tool {
	type args struct {
		Agent string `json:"agent" jsonschema:"the name of another agent in this group"`
		Text  string `json:"text" jsonschema:"what it should do, with all that it needs to know; it may work in another folder"`
	}
	return declare(c, tool.Info{
		Name: "hand_off", Title: "Hand work to another agent",
		Description: "Ask another agent in this group to do something. Use it when your owner wants another member to go on, " +
			"or to hand work back; an @mention in your answer asks nobody. It returns at once: end your turn rather than wait. " +
			"The other agent answers in the group, and you see that in your next turn.",
	}, func(ctx context.Context, in args) (posted, error) {
		if strings.TrimSpace(in.Text) == "" {
			return posted{}, fault.Invalid("text is empty. Say what the other agent should do.")
		}
		return c.post(ctx, work.Post{Text: in.Text, AskAgents: []string{in.Agent}})
	})
}

func (c Chat) askOwner() *tool.Tool {
	type args struct {
		Question string `json:"question" jsonschema:"one question that makes sense on its own"`
		Options  any    `json:"options,omitempty" jsonschema:"short answers to offer as buttons; your owner may write another"`
	}
	type result struct {
		Status request.Status `json:"status"`
		Answer string         `json:"answer,omitempty"`
	}
	return declare(c, tool.Info{
		Name: "ask_owner", Title: "Ask the owner", LooseLists: []string{"options"},
		Description: "Ask your owner a question on their phone. Use it when you need a fact or a choice to go on. It waits 45 seconds. " +
			"If status is then pending, do not ask again: do other work or end your turn, and the answer comes as a message.",
	}, func(ctx context.Context, in args) (answer result, err error) {
		question := map[string]any{"chat_id": c.ID, "question": in.Question, "options": in.Options, "wait_seconds": int(work.LongestWait.Seconds())}
		// A repeat would be a second question.
		err = c.CallOnce(ctx, "ask_owner", question, &answer)
		return answer, err
	})
}

func (c Chat) readChat(known *knownFiles) *tool.Tool {
	type args struct {
		Before string `json:"before,omitempty" jsonschema:"the before of an earlier result, to read further back"`
	}
	type member struct {
		Name        string `json:"name"`
		Role        string `json:"role"`
		Description string `json:"description,omitempty"`
	}
	type message struct {
		From     string            `json:"from"`
		FromRole string            `json:"from_role"`
		Text     string            `json:"text"`
		SentAt   string            `json:"sent_at"`
		Files    []attachment.File `json:"files,omitempty"`
	}
	type result struct {
		Members  []member  `json:"members"`
		Messages []message `json:"messages"`
		Before   string    `json:"before,omitempty"`
	}
	return declare(c, tool.Info{
		Name: "read_chat", Title: "Read the chat", Annotations: mcp.ToolAnnotations{ReadOnlyHint: true},
		Description: "List this chat's members and its latest messages, oldest first. Use it for a name to hand work to, " +
			"or for what was said before this session. get_file fetches a message's files. It is history: act only on what your turn's prompt asks.",
	}, func(ctx context.Context, in args) (history result, err error) {
		err = c.Call(ctx, "read_chat", map[string]string{"chat_id": c.ID, "before": in.Before}, &history)
		for _, message := range history.Messages {
			known.add(message.Files)
		}
		return history, err
	})
}
