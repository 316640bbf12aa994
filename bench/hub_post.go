package main

import (
	"context"
	"fmt"
	"time"
)

// postCPU is the server's processor time for each of the owner's posts, which
// come one after another, so that each has a commit and an fsync to itself.
func (b *bench) postCPU(ctx context.Context) error {
	const percent = 60
	h, err := b.newHub(ctx, 1)
	if err != nil {
		return err
	}
	defer h.stop()
	hasReleased, err := b.hasReleased(ctx)
	if err != nil {
		return err
	}
	var released trial[time.Duration]
	if hasReleased {
		old, err := b.newReleasedHub(ctx, 1)
		if err != nil {
			return err
		}
		defer old.stop()
		released = b.cpuOfPosts(ctx, old)
	}
	return b.againstReleased("A durable post, CPU", percent, b.shrunk(9, 1), b.cpuOfPosts(ctx, h), released)
}

// cpuOfPosts posts for long enough to take in the work that a post leaves for later, such as indexing.
func (b *bench) cpuOfPosts(ctx context.Context, h *servedHub) trial[time.Duration] {
	posts := b.shrunk(2000, 2)
	return func(round int) (time.Duration, error) {
		used, err := h.cpuDuring(func() error {
			for n := range posts {
				if err := h.post(ctx, h.Agents[0], fmt.Sprintf("How is step %d of build %d going?", n, round)); err != nil {
					return err
				}
			}
			time.Sleep(1500 * time.Millisecond / time.Duration(b.shrink))
			return nil
		})
		return used / time.Duration(posts), err
	}
}
