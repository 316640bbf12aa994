// Package desk takes the owner's replies back to desk sessions: those that they
// started in a host's own terminal, and whose hooks have written to them.
//
// Codex is given a reply as a turn of the session itself. A session of Claude Code goes on as an agent of
// the runner's, once no terminal holds it. A history never splits unless the owner has asked for a copy.
//
// A reply is stored here before its channel lets go of it. So whenever a process dies, none is lost and none starts twice.
package desk

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// A Channel is an open [store.Channel]. It is safe for concurrent use.
type Channel interface {
	// Session returns the line of the session with that name.
	Session(name string) work.Line
	// Replies waits for replies to those sessions, and may return none. Each comes again until it is taken.
	Replies(ctx context.Context, sessions []string) ([]work.DeskReply, error)
	Take(ctx context.Context, ids []string) error
	// Reset withdraws the requests that any runner has open for a session.
	Reset(ctx context.Context, session string) error
	Close() error
}

// Options configure a [Service].
type Options struct {
	// Open opens a channel, and sends nothing.
	Open func(context.Context, store.Channel) (Channel, error)
	// Grants are those of the agents that it adds.
	Grants store.Grants
	Log    *slog.Logger
}

// Service serves all the desk sessions of a store. Only one may use a store at a time.
type Service struct {
	store   *store.Store
	options Options
	changed chan struct{}
	workers sync.WaitGroup

	// listeners belong to the goroutine of Run.
	listeners map[store.Channel]*listener

	mu       sync.Mutex
	channels map[store.Channel]Channel
	// sessions are by their key.
	sessions map[string]*session
}

// New returns a service that has not started. Close it after the runner has ended, whose last posts go through it.
func New(s *store.Store, options Options) *Service {
	return &Service{
		store: s, options: options, changed: make(chan struct{}, 1),
		listeners: map[store.Channel]*listener{}, channels: map[store.Channel]Channel{}, sessions: map[string]*session{},
	}
}

// Run listens for replies to the sessions, and to those that hooks add meanwhile, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	defer s.workers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := s.store.Watch(ctx, func() { loop.Nudge(s.changed) }); err != nil {
		return err
	}
	s.workers.Go(func() { received.KeepSweeping(ctx, func() []string { return s.folders(ctx) }) })
	for {
		if err := s.refresh(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// refresh makes the listeners agree with the stored sessions, and sets each session to work that has some.
func (s *Service) refresh(ctx context.Context) error {
	unfinished, err := s.store.UnfinishedDeskSessions(ctx)
	if err != nil {
		return err
	}
	stored, err := s.store.DeskSessions(ctx)
	if err != nil {
		return err
	}
	byChannel := map[store.Channel][]store.DeskSession{}
	for _, known := range stored {
		byChannel[known.Channel] = append(byChannel[known.Channel], known)
		if slices.Contains(unfinished, known.Key()) {
			s.session(known).wake(ctx)
		}
	}
	for channel, running := range s.listeners {
		if !running.listensFor(byChannel[channel]) {
			running.stop()
			delete(s.listeners, channel)
		}
	}
	for channel, sessions := range byChannel {
		if s.listeners[channel] == nil {
			s.listeners[channel] = s.startListener(ctx, channel, sessions)
		}
	}
	return nil
}

// session returns the one object that stands for a stored session, brought up to date.
func (s *Service) session(stored store.DeskSession) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := stored.Key()
	if s.sessions[key] == nil {
		s.sessions[key] = newSession(s, stored)
	}
	s.sessions[key].stored.Store(&stored)
	return s.sessions[key]
}

// channel opens a channel on its first use.
func (s *Service) channel(ctx context.Context, wanted store.Channel) (Channel, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open := s.channels[wanted]; open != nil {
		return open, nil
	}
	opened, err := s.options.Open(ctx, wanted)
	if err != nil {
		return nil, err
	}
	s.channels[wanted] = opened
	return opened, nil
}

// Close closes the channels.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.channels {
		_ = open.Close()
	}
	clear(s.channels)
}
