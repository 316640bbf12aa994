package hub

// This file holds how a runner posts.

import (
	"context"
	"errors"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxClears bounds the messages that one post clears.
const maxClears = 10_000

// Post writes a runner's message, and clears those that it names. A repeat of its key posts nothing.
func (a *Agent) Post(ctx context.Context, post work.Post) (work.Posted, error) {
	var in input
	in.text("key", post.Key, MaxName)
	post.Text = in.optionalText("text", post.Text, MaxText)
	in.fileCount(len(post.Files))
	in.names("ask_agents", post.AskAgents)
	if len(post.Clears) > maxClears {
		in.refuse("clears has %d ids, and the limit is %d. Clear them in several posts.", len(post.Clears), maxClears)
	}
	for _, id := range post.Clears {
		in.storable("An id in clears", id, MaxName)
	}
	if post.Record != nil {
		for i, step := range post.Record.Steps {
			if !slices.Contains(work.StepStatuses, step.Status) {
				in.refuse("Step %d of record has an unknown status. Give one of %v.", i+1, work.StepStatuses)
			}
		}
	}
	if in.err != nil {
		return work.Posted{}, in.err
	}
	if err := checkAsJSON("record", post.Record, work.MaxRecordBytes); err != nil {
		return work.Posted{}, err
	}

	var posted Posted
	err := a.update(ctx, func(tx *store.Tx) error {
		chat, err := a.loadChat(ctx, tx.Reader, post.ChatID)
		if err != nil {
			return err
		}
		if post.Text != "" || len(post.Files) > 0 {
			posted, err = a.postOnce(ctx, tx, chat, post)
			if err != nil {
				return err
			}
		}
		return a.clearMessages(ctx, tx, post.Clears)
	})
	return work.Posted{Notice: posted.Notice}, err
}

func (a *Agent) postOnce(ctx context.Context, tx *store.Tx, chat *chatWithMembers, post work.Post) (Posted, error) {
	message := a.draft(chat, post.Text)
	message.repeatKey = a.runnerKey(work.ToolPost, chat.ID, post.Key)
	_, err := tx.LastRepeat(ctx, message.repeatKey)
	if err == nil {
		return Posted{}, nil // The post is a repeat.
	}
	if !errors.Is(err, store.ErrNotFound) {
		return Posted{}, err
	}

	answered, err := messageIn(ctx, tx.Reader, a.self.OwnerID, chat.ID, "replying_to", post.ReplyingTo)
	// An answer must not be lost because retention has removed its question.
	if err != nil && !fault.Is(err, fault.NotFound) {
		return Posted{}, err
	}
	message.ReplyingTo = answered.ID
	message.Record.V = post.Record
	message.expects, err = a.askedAgents(chat, post.AskAgents)
	if err != nil {
		return Posted{}, err
	}
	if err := message.attach(ctx, tx.Reader, a.person(), post.Files); err != nil {
		return Posted{}, err
	}
	if post.Aside {
		message.setAside()
	}
	if err := a.admitMessage(ctx, tx, a.hub.now()); err != nil {
		return Posted{}, err
	}
	return a.postWithinBudgets(ctx, tx, chat, message)
}

// runnerKey is the repeat key of a runner's call of a tool. No reply's text starts with a NUL, so none has the same.
func (a *Agent) runnerKey(toolName, chatID, key string) string {
	return repeatKey(a.ID(), chatID, "\x00"+toolName+" "+key)
}

func (a *Agent) clearMessages(ctx context.Context, tx *store.Tx, ids []string) error {
	for _, id := range ids {
		cleared, err := tx.ClearMessage(ctx, a.ID(), id)
		if err != nil {
			return err
		}
		a.hub.receipts.add(a.self, cleared...)
	}
	return nil
}
