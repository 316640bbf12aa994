package runner

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// shutdownGrace is how long a run that has ended may go on sending its last posts and withdrawals.
const shutdownGrace = 3 * time.Second

// A run is one stretch of running an agent. The hub lets one run listen at a time, and withdraws
// the requests of the one before. Nothing but the store passes from one run to the next.
type run struct {
	*agent
	runID string
	store *store.Store
	// ctx ends with the run. shutdownCtx ends a little later, and is for the writes and calls that must still be made.
	ctx, shutdownCtx context.Context
	end              context.CancelCauseFunc
	// workers are the goroutines of its chats.
	workers sync.WaitGroup
	// withdrawals are the calls that take requests back.
	withdrawals sync.WaitGroup

	hubIsDown                       atomic.Bool
	outboxChanged, workplaceChanged chan struct{}
	seen                            seenMessages

	chatsMu sync.Mutex
	chats   map[string]*chat

	sessionsMu sync.Mutex
	// sessions are those of the store, the last changed first.
	sessions []store.Session
}

// runOnce runs the agent until ctx ends or the hub refuses it, and returns the cause.
func (a *agent) runOnce(ctx context.Context, takeOver bool) error {
	r := &run{
		agent: a, runID: rand.Text(), store: a.runner.store, chats: map[string]*chat{},
		outboxChanged: make(chan struct{}, 1), workplaceChanged: make(chan struct{}, 1),
	}
	r.ctx, r.end = context.WithCancelCause(ctx)
	defer r.end(nil)
	var endShutdown context.CancelFunc
	r.shutdownCtx, endShutdown = context.WithCancel(context.WithoutCancel(ctx))
	defer endShutdown()
	// This bounds the ending as a whole, in case a worker is still waiting for the hub.
	context.AfterFunc(r.ctx, func() { time.AfterFunc(stopGrace+shutdownGrace, endShutdown) })
	if err := r.load(); err != nil {
		return err
	}

	chatsEnded := make(chan struct{})
	var sending sync.WaitGroup
	sending.Go(func() { r.sendPosts(chatsEnded) })
	r.end(r.listen(takeOver))

	r.workers.Wait()
	close(chatsEnded)
	time.AfterFunc(shutdownGrace, endShutdown)
	sending.Wait()
	r.withdrawals.Wait()
	return context.Cause(r.ctx)
}

// load reads what earlier runs have left.
func (r *run) load() error {
	if err := r.store.ReleaseHeld(r.ctx, r.id); err != nil {
		return err
	}
	taken, err := r.store.Taken(r.ctx, r.id)
	if err != nil {
		return err
	}
	r.seen.start(taken)
	r.sessions, err = r.store.Sessions(r.ctx, r.id)
	return err
}

// chat returns the agent's side of a chat, which it starts if there is none yet. Only the listener calls it.
func (r *run) chat(id string) *chat {
	r.chatsMu.Lock()
	defer r.chatsMu.Unlock()
	if existing := r.chats[id]; existing != nil && existing.ctx.Err() == nil {
		return existing
	}
	r.chats[id] = r.startChat(id)
	return r.chats[id]
}
