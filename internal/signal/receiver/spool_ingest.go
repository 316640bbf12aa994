package receiver

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
)

const defaultEmptyEvery = 10 * time.Minute

// openSpool opens the spool, the file to which the daemon appends messages, and finds where reading goes on.
// The mirror stores that offset in the same commit as the lines before it, so a crash skips no line.
func (s *spoolReceiver) openSpool(ctx context.Context) error {
	offset, err := s.mirror.Offset(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	s.spool, err = daemon.OpenSpool(s.label)
	if err != nil {
		return err
	}
	s.emptiedAt = time.Now()
	if s.spool.IsLineStart(offset) {
		s.offset = offset
		return nil
	}

	s.logf("the spool is not as it was left, so it is read from its start")
	s.offset = 0
	// The new offset is stored at once, or the spool could grow until the old one looks right.
	if err := s.storeZeroOffset(ctx); err != nil {
		_ = s.spool.Close()
		return err
	}
	return nil
}

// storeZeroOffset makes the next receiver read the spool from its start.
func (s *spoolReceiver) storeZeroOffset(ctx context.Context) error { return s.ingest(ctx, nil, 0) }

// ingestBatch stores the spool's next lines in the mirror, and reports whether there were any.
func (s *spoolReceiver) ingestBatch(ctx context.Context) (ingested bool, err error) {
	lines, next, err := s.spool.Read(s.offset)
	if err != nil {
		return false, s.storageFailure(err)
	}
	if next == s.offset {
		return false, nil
	}
	if err := s.ingest(ctx, lines, next); err != nil {
		return false, err
	}
	s.offset = next
	return true, nil
}

// ingestAll stores every whole line that is left in the spool.
func (s *spoolReceiver) ingestAll(ctx context.Context) error {
	for {
		ingested, err := s.ingestBatch(ctx)
		if err != nil {
			return err
		}
		if !ingested {
			return nil
		}
	}
}

// emptySpoolIfDue pauses receiving now and then to empty the spool, which still holds deleted and expired text.
func (s *spoolReceiver) emptySpoolIfDue(ctx context.Context) error {
	if time.Since(s.emptiedAt) < cmp.Or(s.options.EmptyEvery, defaultEmptyEvery) {
		return nil
	}
	size, err := s.spool.Size()
	if err != nil {
		return err
	}
	if size == 0 {
		return nil
	}

	wasSubscribed := s.subscribed
	if err := s.unsubscribe(ctx); err != nil {
		return err
	}
	if err := s.emptySpool(ctx); err != nil {
		return err
	}
	if !wasSubscribed || ctx.Err() != nil {
		return nil
	}
	return s.subscribe(ctx)
}

// emptySpool stores the rest of the spool, and truncates it. The daemon must not be receiving.
func (s *spoolReceiver) emptySpool(ctx context.Context) error {
	if err := s.spool.EndTornLine(); err != nil {
		return s.storageFailure(err)
	}
	if err := s.ingestAll(ctx); err != nil {
		return err
	}
	if s.offset == 0 {
		return nil // The spool is empty already.
	}

	// Offset 0 is stored before the truncation. A crash in between repeats
	// lines, which is harmless, whereas the other order would skip new ones.
	if err := s.storeZeroOffset(ctx); err != nil {
		return err
	}
	emptied, err := s.spool.Empty(s.offset)
	s.emptiedAt = time.Now()
	if emptied { // This can be so beside an error, when only the sync failed.
		s.offset = 0
	}
	if err != nil {
		return s.storageFailure(err)
	}
	return nil
}
