package desk

import (
	"context"
	"errors"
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

// A session is a desk session that has had a reply. One worker sees to its waiting replies, in order.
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

	watchMu sync.Mutex
	// watchedUpTo is how far the transcript of a session of Codex has been read.
	watchedUpTo int64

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
		didSome, err := s.step(ctx)
		if err != nil && ctx.Err() == nil {
			s.options.Log.Warn("could not see to a reply, and will try again", "session", s.stored.Load().Name, "error", err)
			loop.Sleep(ctx, max(workBackoff.Wait(failures), retryAfter(err)))
			failures++
			continue
		}
		failures = 0
		if didSome {
			continue
		}
		select {
		case <-s.arrived:
		case <-ctx.Done():
		}
	}
}

func retryAfter(err error) time.Duration {
	if refusal, refused := fault.As(err); refused {
		return refusal.RetryAfter()
	}
	return 0
}

// step moves at least one reply on, if any waits.
func (s *session) step(ctx context.Context) (didSome bool, err error) {
	if _, err := s.line(ctx); err != nil {
		return false, err
	}
	begun, err := s.store.DeskReplies(ctx, s.key, store.ReplyBegun)
	if err != nil {
		return false, err
	}
	if len(begun) > 0 {
		return true, s.setAside(ctx, begun, "`wigwag up` ended while it passed this on, so it may or may not have arrived. Send it again if no answer comes:")
	}
	waiting, err := s.store.DeskReplies(ctx, s.key, store.ReplyWaiting)
	if len(waiting) == 0 {
		return false, err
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

// line returns the session's way to the owner. Before its first use, it withdraws what a killed process has left open.
func (s *session) line(ctx context.Context) (work.Line, error) {
	stored := s.stored.Load()
	channel, err := s.channel(ctx, stored.Channel)
	if err != nil {
		return nil, err
	}
	line := recordingLine{Line: channel.Session(stored.Name), session: s}

	s.leftoversMu.Lock()
	defer s.leftoversMu.Unlock()
	if s.hasNoLeftovers {
		return line, nil
	}
	leftovers, err := s.store.DeskRequests(ctx, s.key)
	if err != nil {
		return nil, err
	}
	for _, id := range leftovers {
		if err := line.Cancel(ctx, id, false); !isOver(err) {
			return nil, err
		}
	}
	s.hasNoLeftovers = true
	return line, nil
}

// isOver reports whether a request is closed, given what came of cancelling it.
func isOver(cancelErr error) bool {
	return cancelErr == nil || errors.Is(cancelErr, request.ErrAnsweredFirst) || fault.Is(cancelErr, fault.NotFound)
}

// A recordingLine keeps the ids of its open requests in the store.
type recordingLine struct {
	work.Line
	session *session
}

func (l recordingLine) Open(ctx context.Context, spec request.Spec) (string, error) {
	id, err := l.Line.Open(ctx, spec)
	if err != nil {
		return "", err
	}
	// If this fails, the request only outlives a crash.
	_ = l.session.store.AddDeskRequest(context.WithoutCancel(ctx), l.session.key, id)
	return id, nil
}

func (l recordingLine) Wait(ctx context.Context, id string) (request.Outcome, error) {
	outcome, err := l.Line.Wait(ctx, id)
	if err == nil && outcome.Status != request.Pending {
		_ = l.session.store.RemoveDeskRequest(ctx, id) // Withdrawing it later does no harm.
	}
	return outcome, err
}

func (l recordingLine) Cancel(ctx context.Context, id string, answeredAtDesk bool) error {
	err := l.Line.Cancel(ctx, id, answeredAtDesk)
	if isOver(err) {
		_ = l.session.store.RemoveDeskRequest(ctx, id) // Withdrawing it again does no harm.
	}
	return err
}

// say tells the owner something. If the channel refuses the detail, it sends the headline alone.
func (s *session) say(ctx context.Context, headline, detail string) error {
	line, err := s.line(ctx)
	if err != nil {
		return err
	}
	err = line.Notify(ctx, headline+detail)
	if fault.Is(err, fault.InvalidArgument) {
		err = line.Notify(ctx, headline+" (The words cannot be shown here.)")
	}
	if fault.Is(err, fault.Uncertain) {
		return nil // It has been sent twice already.
	}
	return err
}

// setAside tells the owner why replies go no further, and is then done with them.
func (s *session) setAside(ctx context.Context, replies []store.DeskReply, why string) error {
	if err := s.say(ctx, why, listReplies(replies)); err != nil {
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
		texts = append(texts, reply.Text)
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
