package ask

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// Wait is [Service.Read] once the request is settled, it has a comment that is new to the caller, it has gone out after an outage,
// the owner says /away or /back, or wait has passed. If ctx ends first, it returns ctx's error and leaves the request as it is.
func (s *Service) Wait(ctx context.Context, id string, wait time.Duration) (Request, error) {
	return s.WaitForPage(ctx, id, wait, allComments)
}

// WaitForPage is [Service.Wait] for a result of limited size. Only the comments that it returns count as read.
func (s *Service) WaitForPage(ctx context.Context, id string, wait time.Duration, fits Fits) (Request, error) {
	if wait <= 0 {
		return s.read(ctx, id, fits)
	}
	err := s.awaitNews(ctx, id, wait)
	if ctx.Err() != nil {
		return Request{}, ctx.Err()
	}
	if err != nil {
		return Request{}, err
	}
	return s.read(ctx, id, fits)
}

// awaitNews returns when there is something new to read, or wait has passed.
func (s *Service) awaitNews(ctx context.Context, id string, wait time.Duration) error {
	db := s.committed(ctx)
	stored, err := s.find(db, id)
	if err != nil {
		return err
	}
	known, err := s.alreadyKnown(db, stored)
	if err != nil {
		return err
	}
	return s.awaitChange(ctx, wait, func() (bool, error) { return db.HasNews(stored.ID, known, s.options.goneBy()) })
}

// awaitChange calls look now and after each commit to the mirror, until it is done, wait has passed or ctx ends.
func (s *Service) awaitChange(ctx context.Context, wait time.Duration, look func() (done bool, err error)) error {
	watching, stop := context.WithTimeout(ctx, wait)
	defer stop()
	// Watching starts before the first look, so that no commit can fall between the two.
	changed := make(chan struct{}, 1)
	if err := s.mirror.Watch(watching, func() { loop.Nudge(changed) }); err != nil {
		return err
	}
	for {
		done, err := look()
		if err != nil {
			return err
		}
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-watching.Done():
			return ctx.Err()
		}
	}
}

// alreadyKnown returns what is no news to the caller as its wait begins.
func (s *Service) alreadyKnown(db store.Reader, stored match.Request) (known store.Known, err error) {
	known.LastComment = stored.CommentsRead
	if !s.caller.isAsker(stored.Asker) {
		// Its reads mark nothing, so a comment that the asker has not read would end each of its waits at once.
		known.LastComment, err = db.LastReplyID(stored.ID)
		if err != nil {
			return store.Known{}, err
		}
	}
	known.Unconfirmed = stored.IsUnconfirmed()
	away, err := db.Away()
	known.AwayAt = away.At
	return known, err
}
