package runner

import (
	"sync"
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
	if takeOver {
		if err := r.publishWorkplace(); err != nil {
			return err
		}
	}
	next := work.Listen{RunID: r.runID, RunnerID: r.snapshot().RunnerID, TakeOver: takeOver}
	var backlog []work.Message
	for joined := false; ; joined = true {
		began := time.Now()
		inbox, err := r.nextInbox(next)
		if err != nil {
			return err
		}
		if !joined {
			r.workers.Go(r.keepWorkplaceCurrent)
		}
		if !joined && !takeOver {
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
			r.seen.forgetOld(r)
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

// distribute gives each chat its new messages together.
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
		r.enqueue("", work.Post{ChatID: chatID, Clears: ids})
	}
}

// rememberFor is how long a message's id is kept. One that is older is not started unasked anyway.
const rememberFor = 24 * time.Hour

// seenMessages keeps a message from being acted on twice. The hub gives one again
// after a restart until the post that clears it has arrived, and after a restore.
type seenMessages struct {
	mu   sync.Mutex
	byID map[string]seenMessage
	// lastForgot is used by the listener alone.
	lastForgot time.Time
}

type seenMessage struct {
	at time.Time
	// byEarlierRun says that it was taken before this run began.
	byEarlierRun bool
}

func (s *seenMessages) load(r *run) error {
	taken, err := r.store.Taken(r.ctx, r.id)
	s.byID = map[string]seenMessage{}
	for _, id := range taken {
		s.byID[id] = seenMessage{at: time.Now(), byEarlierRun: true}
	}
	return err
}

func (s *seenMessages) add(id string) (isNew, takenEarlier bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, seen := s.byID[id]; seen {
		return false, earlier.byEarlierRun
	}
	s.byID[id] = seenMessage{at: time.Now()}
	return true, false
}

// forgetOld does its work once an hour.
func (s *seenMessages) forgetOld(r *run) {
	if time.Since(s.lastForgot) < time.Hour {
		return
	}
	s.lastForgot = time.Now()
	cutoff := time.Now().Add(-rememberFor)
	if err := r.store.ForgetTaken(r.lingering, r.id, cutoff); err != nil {
		r.log.Warn("could not forget old messages", "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, message := range s.byID {
		if message.at.Before(cutoff) {
			delete(s.byID, id)
		}
	}
}
