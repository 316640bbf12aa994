package runner

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxBacklog is how many messages are read before any is acted on. So a /stop that waited is seen before what it stops.
const maxBacklog = 1000

// listen hands the agent's messages to its chats, until the run ends or the hub refuses it.
func (r *run) listen(takeOver bool) error {
	// The workplace comes first, since it tells the hub that this is a runner's agent.
	// A run that stands by must not replace the other's, and so waits until the hub lets it listen.
	if takeOver {
		if err := r.publishWorkplace(); err != nil {
			return err
		}
	}
	next := work.Listen{RunID: r.runID, RunnerID: r.snapshot().RunnerID, TakeOver: takeOver}
	var backlog []work.Message
	for isFirst := true; ; isFirst = false {
		began := time.Now()
		inbox, err := r.nextInbox(next)
		if err != nil {
			return err
		}
		if isFirst {
			r.workers.Go(r.keepWorkplaceCurrent)
		}
		if isFirst && !takeOver {
			loop.Nudge(r.workplaceChanged) // The hub still has that of the other run.
		}
		r.rename(inbox.Name)
		waited := next.Since != ""
		next.Since, next.TakeOver = inbox.Cursor, false

		backlog = append(backlog, inbox.Messages...)
		if !inbox.More || len(backlog) >= maxBacklog {
			r.distribute(backlog)
			backlog = nil
		}
		if waited && len(inbox.Messages) == 0 {
			r.forgetOldMessages()
			pace(r.ctx, began)
		}
	}
}

func (r *run) nextInbox(listen work.Listen) (inbox work.Inbox, err error) {
	err = r.call(r.ctx, work.ToolListen, listen, &inbox)
	if fault.Is(err, fault.InvalidArgument) {
		// The hub was restored from a backup, and no longer knows the cursor.
		listen.Since = ""
		err = r.call(r.ctx, work.ToolListen, listen, &inbox)
	}
	return inbox, err
}

// distribute gives each chat its new messages together, and clears those that an earlier run has acted on.
func (r *run) distribute(messages []work.Message) {
	fresh := map[string][]work.Message{}
	done := map[string][]string{}
	for _, message := range messages {
		isNew, takenEarlier := r.seen.add(message.ID)
		if isNew {
			fresh[message.ChatID] = append(fresh[message.ChatID], message)
		}
		if takenEarlier {
			done[message.ChatID] = append(done[message.ChatID], message.ID)
		}
	}
	for chatID, inChat := range fresh {
		r.chat(chatID).receive(inChat)
	}
	for chatID, ids := range done {
		r.enqueue(work.Post{ChatID: chatID, Clears: ids})
	}
}
