package runner

// Every post goes through the store's outbox, so that it outlasts a crash and a hub that is down.

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/hubcall"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// pauseAfterStoreError is for a disk that is full, and may not stay so.
const pauseAfterStoreError = 2 * time.Second

// enqueue stores posts for the hub.
func (r *run) enqueue(posts ...work.Post) { r.replaceHeld("", posts...) }

// replaceHeld is [run.enqueue], and drops the held post with heldKey, if there is one, in the same commit.
func (r *run) replaceHeld(heldKey string, posts ...work.Post) {
	for i := range posts {
		posts[i].Key = rand.Text()
	}
	for {
		err := r.store.Enqueue(r.shutdownCtx, r.id, heldKey, posts...)
		if err == nil {
			loop.Nudge(r.outboxChanged)
			return
		}
		if r.ctx.Err() != nil {
			return // The held post stays, and the next run sends that.
		}
		r.log.Error("could not store a post, and will try again", "error", err)
		loop.Sleep(r.ctx, pauseAfterStoreError)
	}
}

// callInOrder is [run.call] for a host's tools. Their posts need the hub's answer, so they do not
// go through the outbox. They wait for what is in it, or a hand-off could overtake the answer before.
func (r *run) callInOrder(ctx context.Context, tool string, args, result any) error {
	if tool == work.ToolPost {
		if err := r.awaitEarlierPosts(ctx); err != nil {
			return err
		}
	}
	return r.call(ctx, tool, args, result)
}

func (r *run) awaitEarlierPosts(ctx context.Context) error {
	earlier, err := r.store.WaitingPosts(ctx, r.id)
	if err != nil {
		return err
	}
	if len(earlier) == 0 {
		return nil
	}
	last := earlier[len(earlier)-1]
	for loop.Sleep(ctx, 20*time.Millisecond) {
		waiting, err := r.store.WaitingPosts(ctx, r.id)
		if err != nil {
			return err
		}
		if !slices.Contains(waiting, last) {
			return nil
		}
	}
	return context.Cause(ctx)
}

// sendPosts sends the outbox in order. Once chatsEnded is closed, it returns when that is empty.
func (r *run) sendPosts(chatsEnded <-chan struct{}) {
	noMoreWillCome := false
	for r.shutdownCtx.Err() == nil {
		sent, err := r.sendNextPost()
		switch {
		case hubcall.IsFinal(err), r.shutdownCtx.Err() != nil:
			return // The post stays in the outbox for a later run.
		case err != nil:
			r.log.Error("could not read or change the outbox, and will try again", "error", err)
			loop.Sleep(r.shutdownCtx, pauseAfterStoreError)
		case sent:
			continue
		case noMoreWillCome:
			return
		default:
			select {
			case <-r.outboxChanged:
			case <-chatsEnded:
				noMoreWillCome = true
			}
		}
	}
}

func (r *run) sendNextPost() (sent bool, err error) {
	post, found, err := r.store.NextPost(r.shutdownCtx, r.id)
	if err != nil {
		return false, err
	}
	if !found {
		return false, nil
	}
	err = r.call(r.shutdownCtx, work.ToolPost, post, nil)
	// The hub forgets an upload that is not posted within a day.
	lostItsFiles := len(post.Files) > 0 && fault.Is(err, fault.NotFound)
	if lostItsFiles || fault.Is(err, fault.InvalidArgument) {
		// One post that the hub will never take must not hold up the rest.
		apology := work.Post{Key: post.Key, ChatID: post.ChatID, Clears: post.Clears, Aside: true,
			Text: "The hub refused a message of this agent's. Ask it to say that again, and report this as a fault of wigwag."}
		if lostItsFiles {
			apology.Text = "Files of this agent's waited too long to be posted. Ask for them again."
		}
		err = r.call(r.shutdownCtx, work.ToolPost, apology, nil)
	}
	// A chat that the agent has left takes no post.
	isDone := err == nil || fault.Is(err, fault.NotFound) || fault.Is(err, fault.InvalidArgument)
	if !isDone {
		return false, err
	}
	return true, r.store.RemovePost(r.shutdownCtx, post.Key)
}
