package desk

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

var workBackoff = loop.Backoff{First: time.Second, Longest: 5 * time.Minute}

// A session is a desk session that has had a reply. One worker passes on its waiting replies, in order.
type session struct {
	*Service
	key    string
	host   hosts.Host
	stored atomic.Pointer[store.DeskSession]

	start sync.Once
	// arrived wakes the worker, and released the session's agent.
	arrived, released chan struct{}
	// inTurn says that the session's agent is at work.
	inTurn atomic.Bool

	// lookedUpTo is how far the worker has looked for the end of a turn, in the transcript of a session of Codex.
	lookedUpTo int64

	leftoversMu sync.Mutex
	// hasNoLeftovers says that the requests of an earlier process have been withdrawn.
	hasNoLeftovers bool
}

func newSession(s *Service, stored store.DeskSession) *session {
	host, _ := hosts.Find(stored.Host) // One that a later wigwag knows takes no replies here.
	return &session{Service: s, key: stored.Key(), host: host, arrived: make(chan struct{}, 1), released: make(chan struct{}, 1)}
}

// wake has the worker look for replies, and starts it the first time.
func (s *session) wake(ctx context.Context) {
	s.start.Do(func() { s.workers.Go(func() { s.work(ctx) }) })
	loop.Nudge(s.arrived)
}

func (s *session) work(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; {
		err := s.stepOrRest(ctx)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			failures = 0
			continue
		}
		s.options.Log.Warn("could not see to a reply, and will try again", "session", s.stored.Load().Name, "error", err)
		loop.Sleep(ctx, max(workBackoff.Wait(failures), fault.RetryAfter(err)))
		failures++
	}
}

func (s *session) stepOrRest(ctx context.Context) error {
	didSome, err := s.step(ctx)
	if err != nil {
		return err
	}
	if didSome {
		return nil
	}
	return s.rest(ctx)
}

// rest returns when there may be something to do.
func (s *session) rest(ctx context.Context) error {
	if s.host.Name != hosts.Codex.Name {
		s.awaitReply(ctx)
		return nil
	}
	following, err := s.closeEndedTurns(ctx)
	if err != nil {
		return err
	}
	s.awaitReplyOrTurn(ctx, following)
	return nil
}

func (s *session) awaitReply(ctx context.Context) {
	select {
	case <-s.arrived:
	case <-ctx.Done():
	}
}

// step moves at least one reply on, if any waits.
func (s *session) step(ctx context.Context) (didSome bool, err error) {
	begun, err := s.store.DeskReplies(ctx, s.key, store.ReplyBegun)
	if err != nil {
		return false, err
	}
	if len(begun) > 0 {
		return true, s.setAside(ctx, begun, "`wigwag up` ended while it passed this on, so it may or may not have arrived. Send it again if no answer comes:")
	}
	waiting, err := s.store.DeskReplies(ctx, s.key, store.ReplyWaiting)
	if err != nil {
		return false, err
	}
	if len(waiting) == 0 {
		return false, nil
	}
	switch s.host.Name {
	case hosts.ClaudeCode.Name:
		return true, s.passToClaudeCode(ctx, waiting)
	case hosts.Codex.Name:
		return true, s.passToCodex(ctx, waiting)
	}
	return true, s.setAside(ctx, waiting, "Not delivered: this host takes no message from outside its terminal. "+
		"To work with it from here, run `wigwag up "+s.host.Command+"` in its folder.")
}

// say is [work.Tell] on the session's line.
func (s *session) say(ctx context.Context, headline, detail string) error {
	line, err := s.line(ctx)
	if err != nil {
		return err
	}
	err = work.Tell(ctx, line, headline, detail)
	if fault.MayHaveArrived(err) {
		return nil // The receiver goes on trying.
	}
	return err
}

// setAside tells the owner why replies go no further, and is then done with them.
func (s *session) setAside(ctx context.Context, replies []store.DeskReply, why string) error {
	if err := s.say(ctx, why, strings.TrimSpace(listReplies(replies))); err != nil {
		return err
	}
	return s.store.SetReplyState(ctx, store.ReplyDone, idsOf(replies)...)
}

// confirm asks the owner whether to go on with replies. If ctx ends first, it withdraws the request and fails.
func (s *session) confirm(ctx context.Context, subject string, replies []store.DeskReply) (approved bool, err error) {
	line, err := s.line(ctx)
	if err != nil {
		return false, err
	}
	spec := request.Spec{Kind: request.Approval, Subject: subject, Context: "You wrote:" + listReplies(replies)}
	outcome, err := request.Put(ctx, line, spec, request.DefaultExpiry, func(request.Outcome) {})
	if fault.Is(err, fault.InvalidArgument) {
		spec.Context = "" // The channel takes the owner's own words for an imitation.
		outcome, err = request.Put(ctx, line, spec, request.DefaultExpiry, func(request.Outcome) {})
	}
	return outcome.Status == request.Approved, err
}

func listReplies(replies []store.DeskReply) string {
	var texts []string
	for _, reply := range replies {
		texts = append(texts, transcript.WithFiles(reply.Text, reply.Files))
	}
	return transcript.List(texts)
}

func idsOf(replies []store.DeskReply) []string {
	ids := make([]string, len(replies))
	for i, reply := range replies {
		ids[i] = reply.ID
	}
	return ids
}
