package desk

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// onlyChat is the id of the one chat that a desk session's agent knows.
const onlyChat = "desk"

// An AgentLine stands in for the hub of the agent that goes on with a desk session. So the runner's
// own rules for turns, requests and crashes hold for that, whether its channel is a hub or Signal.
type AgentLine struct {
	*session
	// handed has the ids of the replies that the present run has been given. Only its listener uses it.
	handed []string
	// isStopping says that the present turn has been stopped for the desk. It is the listener's too.
	isStopping bool

	requestsMu sync.Mutex
	// requests has the channel's id of each open request, by the runner's key.
	requests map[string]string
}

// AgentLine returns the line for the session with that key.
func (s *Service) AgentLine(ctx context.Context, key string) (*AgentLine, error) {
	stored, found, err := s.store.DeskSession(ctx, key)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errors.New("its desk session is too old to go on with; resume it in a terminal")
	}
	return &AgentLine{session: s.session(stored), requests: map[string]string{}}, nil
}

// Call does what a hub's /mcp/runner would.
func (l *AgentLine) Call(ctx context.Context, tool string, args, result any) (err error) {
	switch args := args.(type) {
	case work.Workplace:
	case work.Listen:
		*result.(*work.Inbox), err = l.listen(ctx, args)
	case work.TurnReport:
		err = l.report(ctx, args)
	case work.Post:
		err = l.post(ctx, args)
	case work.Ask:
		err = l.ask(ctx, args)
	case work.RequestKey:
		*result.(*work.Outcome), err = l.await(ctx, args.Key)
	case work.Withdraw:
		err = l.withdraw(ctx, args.Key, args.Reason)
	default:
		return fault.Invalid("A desk session has no tool %s. Report this as a fault of wigwag.", tool)
	}
	loop.Sleep(ctx, fault.RetryAfter(err)) // The runner tries again at once, which would prolong a limit of Signal's.
	return asRetryable(err)
}

// asRetryable leaves a fault only where repeating the call cannot help, since the runner gives up on a fault.
// Unlike a hub, Signal also returns a fault when it is merely down.
func asRetryable(err error) error {
	if err == nil {
		return nil
	}
	if fault.Is(err, fault.InvalidArgument) || fault.Is(err, fault.Unauthenticated) {
		return err
	}
	return errors.New(err.Error())
}

func (l *AgentLine) listen(ctx context.Context, listen work.Listen) (work.Inbox, error) {
	// The cursor only tells a run's first call from its later ones.
	inbox := work.Inbox{Identity: work.Identity{Name: l.stored.Load().Name}, Cursor: "later"}
	if listen.Since == "" {
		l.handed = nil
	} else if err := l.awaitNews(ctx); err != nil {
		return work.Inbox{}, err
	}
	if err := l.stopIfDeskTookOver(ctx); err != nil {
		return work.Inbox{}, err
	}
	released, err := l.store.DeskReplies(ctx, l.key, store.ReplyReleased)
	if err != nil {
		return work.Inbox{}, err
	}
	for _, reply := range released {
		if !slices.Contains(l.handed, reply.ID) {
			inbox.Messages = append(inbox.Messages, asMessage(reply))
		}
	}
	l.handed = idsOf(released)
	return inbox, nil
}

func (l *AgentLine) awaitNews(ctx context.Context) error {
	patience := work.LongestWait
	if l.inTurn.Load() {
		patience = lookAtDeskEvery
	}
	select {
	case <-l.released:
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// stopIfDeskTookOver stops a turn whose session the owner has opened in a terminal. Going on would split the history.
func (l *AgentLine) stopIfDeskTookOver(ctx context.Context) error {
	if !l.inTurn.Load() {
		l.isStopping = false
		return nil
	}
	sessionID, err := l.hostSessionID(ctx)
	if err != nil {
		return err
	}
	if l.isStopping || !l.isHeldAtDesk(sessionID) {
		return nil
	}
	stop := store.DeskReply{ID: rand.Text(), SessionKey: l.key, Text: "/" + work.Stop, State: store.ReplyReleased, WrittenAt: time.Now().UnixMilli()}
	if err := l.store.AddDeskReplies(ctx, stop); err != nil {
		return err
	}
	l.isStopping = true
	// The stop matters more than its reason, and must not wait for a channel that is down.
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		_ = l.say(ctx, "The session was opened at the desk, so its turn here is being stopped. Go on there.", "")
	}()
	return nil
}

func asMessage(reply store.DeskReply) work.Message {
	return work.Message{
		ID: reply.ID, ChatID: onlyChat, FromOwner: true, ExpectsReply: true,
		Text: reply.Text, Files: reply.Files, Outcome: reply.Outcome, AgeSeconds: int64(reply.Age().Seconds()),
	}
}

func (l *AgentLine) report(ctx context.Context, report work.TurnReport) error {
	if wasInTurn := l.inTurn.Swap(!report.Done); wasInTurn == report.Done {
		loop.Nudge(l.released) // The listener watches the desk during a turn.
	}
	line, err := l.line(ctx)
	if err != nil {
		return err
	}
	return line.Report(ctx, report.Report)
}

func (l *AgentLine) post(ctx context.Context, post work.Post) error {
	var err error
	// A hook masks all known tokens, so the same holds for the rest of its session.
	text := credential.Mask(post.Text)
	switch {
	case text == "":
	case post.Aside:
		err = l.say(ctx, "", text)
	case l.stored.Load().IsCopy:
		err = l.say(ctx, "The copy of the session answers.", text)
	default:
		err = l.say(ctx, l.host.Title+" answers.", text)
	}
	if err != nil {
		return err
	}
	return l.store.SetReplyState(ctx, store.ReplyDone, post.Clears...)
}

func (l *AgentLine) ask(ctx context.Context, ask work.Ask) error {
	line, err := l.line(ctx)
	if err != nil {
		return err
	}
	id, err := line.Open(ctx, ask.Spec())
	if id == "" {
		return err // With an id, the request is open even if its send was not confirmed.
	}
	l.requestsMu.Lock()
	defer l.requestsMu.Unlock()
	l.requests[ask.Key] = id
	return nil
}

func (l *AgentLine) requestID(key string) (id string, isOpen bool) {
	l.requestsMu.Lock()
	defer l.requestsMu.Unlock()
	id, isOpen = l.requests[key]
	return id, isOpen
}

func (l *AgentLine) forgetRequest(key string) {
	l.requestsMu.Lock()
	defer l.requestsMu.Unlock()
	delete(l.requests, key)
}

func (l *AgentLine) await(ctx context.Context, key string) (work.Outcome, error) {
	line, err := l.line(ctx)
	if err != nil {
		return work.Outcome{}, err
	}
	id, isOpen := l.requestID(key)
	if !isOpen {
		return work.Outcome{Status: request.Cancelled}, nil
	}
	settled, err := line.Wait(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return work.Outcome{Status: request.Cancelled}, nil // The runner asks again.
	}
	if err != nil {
		return work.Outcome{}, err
	}
	outcome := work.Outcome{Status: settled.Status, Choice: settled.Choice}
	switch {
	case settled.Status == request.Pending:
		return outcome, nil
	case settled.Status == request.Answered:
		outcome.Answer = settled.Answer
	case settled.Answer != "":
		// A note beside a decision is the session's next message.
		note := store.DeskReply{
			ID: "note on " + id, SessionKey: l.key, Text: settled.Answer,
			State: store.ReplyReleased, Outcome: settled.Status, WrittenAt: time.Now().UnixMilli(),
		}
		if err := l.store.AddDeskReplies(ctx, note); err != nil {
			return work.Outcome{}, err
		}
		outcome.Note = new(asMessage(note))
		loop.Nudge(l.released)
	}
	l.forgetRequest(key)
	return outcome, nil
}

func (l *AgentLine) withdraw(ctx context.Context, key string, why request.Withdrawal) error {
	id, isOpen := l.requestID(key)
	if !isOpen {
		return nil
	}
	line, err := l.line(ctx)
	if err != nil {
		return err
	}
	err = line.Cancel(ctx, id, why)
	wasOver := errors.Is(err, request.ErrAnsweredFirst) || fault.Is(err, fault.NotFound)
	if err != nil && !wasOver {
		return err
	}
	l.forgetRequest(key)
	return nil
}
