package history

// This file gathers messages into batches. Each is one commit, short enough for the receiver and for sends to wait for.

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/importer/export"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// A batch ends at whichever of these it reaches first. Its commit then takes about a tenth of a second.
	batchMessages = 1000
	batchEvents   = 4000
	batchBytes    = 1 << 20
	// These bound the copying that a kill can waste, and the time between two reports of progress.
	batchFiles     = 200
	batchFileBytes = 256 << 20

	contactsPerCommit = 1000
	groupsPerCommit   = 100
	quotesPerCommit   = 20

	// commitGap is the least time between two commits. SQLite has no queue of writers: one that
	// waits tries again and again, at first every 25 ms or less, and must find the lock free.
	commitGap = 25 * time.Millisecond
	// slowCommitGap follows a commit that ran out of time. A writer that has waited so long tries every 100 ms.
	slowCommitGap = 125 * time.Millisecond
	// minFreeBytes stays free on the disk, so that receiving can go on.
	minFreeBytes = 128 << 20
)

// writer is the state of one [Import.Run].
type writer struct {
	*Import
	mirror  *mirror.Mirror
	staging *files.Staging
	report  func(Progress)

	saved      checkpoint
	pending    batch
	nextCommit time.Time
}

// batch is what was read since the last checkpoint.
type batch struct {
	// reached has counted all but the outcomes of the messages and the staged files.
	reached  checkpoint
	messages []mirror.PastMessage
	// reachedAt has what reached was at each message.
	reachedAt []checkpoint
	// staged says of each staged file, by id, whether it was copied. If not, it is an attachment already.
	staged        map[string]bool
	events, bytes int
	fileBytes     int64

	// outcomes has those of the messages that are committed, and copied the ids of their new files.
	outcomes []mirror.ImportOutcome
	copied   map[string]bool
}

func newBatch(from checkpoint) batch {
	return batch{reached: from, staged: map[string]bool{}, copied: map[string]bool{}}
}

func (b *batch) isFull() bool {
	return len(b.messages) >= batchMessages || b.events >= batchEvents || b.bytes >= batchBytes ||
		len(b.staged) >= batchFiles || b.fileBytes >= batchFileBytes
}

func (w *writer) writeDirectory(ctx context.Context) error {
	for contacts := w.directory.Contacts; len(contacts) > 0; {
		if err := w.yield(ctx); err != nil {
			return err
		}
		offered := contacts[:min(len(contacts), contactsPerCommit)]
		done, err := w.mirror.ImportContacts(ctx, offered)
		if err != nil {
			return err
		}
		w.noteCommit(done < len(offered))
		contacts = contacts[done:]
	}
	for groups := range slices.Chunk(w.groups(), groupsPerCommit) {
		if err := w.yield(ctx); err != nil {
			return err
		}
		if err := w.mirror.ImportGroups(ctx, groups); err != nil {
			return err
		}
		w.noteCommit(false)
	}
	return nil
}

// yield comes before each commit. It leaves room on the disk, and time with the write lock, to other writers.
func (w *writer) yield(ctx context.Context) error {
	if err := w.checkRoom(0); err != nil {
		return err
	}
	if !loop.Sleep(ctx, time.Until(w.nextCommit)) {
		return ctx.Err()
	}
	return nil
}

// noteCommit sets the earliest time for the next commit.
func (w *writer) noteCommit(wasSlow bool) {
	w.nextCommit = time.Now().Add(commitGap)
	if wasSlow {
		w.nextCommit = time.Now().Add(slowCommitGap)
	}
}

// add counts an item or puts it in the batch, and commits a full batch.
func (w *writer) add(ctx context.Context, item export.Item) error {
	b := &w.pending
	b.reached.Line = item.Line
	counts := &b.reached.Counts
	switch item.Kind {
	case export.Notice:
		counts.Notices++
	case export.Disappearing:
		counts.Disappearing++
	case export.Unknown:
		counts.UnknownLines++
	case export.Damaged:
		counts.countDamaged(item.Line)
	case export.Message:
		if err := w.addMessage(ctx, item); err != nil {
			return err
		}
	}
	if b.isFull() {
		return w.commit(ctx)
	}
	return nil
}

func (w *writer) addMessage(ctx context.Context, item export.Item) error {
	b := &w.pending
	for _, file := range item.Files {
		if err := w.stage(ctx, file); err != nil {
			return err
		}
	}
	b.forgetUnstaged(item.Message)
	b.reached.Counts.countBadFile(item.TextErr)
	if item.TextCut {
		b.reached.Counts.CutTexts++
	}
	b.messages = append(b.messages, item.Message)
	b.reachedAt = append(b.reachedAt, b.reached)
	b.events += 1 + len(item.Message.Edits) + len(item.Message.Marks)
	b.bytes += item.Bytes
	return nil
}

// commit stores the batch, in one commit unless that takes long, and starts the next.
func (w *writer) commit(ctx context.Context) error {
	b := &w.pending
	for done := false; !done; done = b.isStored() {
		if err := w.commitPart(ctx); err != nil {
			return err
		}
	}
	for id := range b.staged {
		w.staging.Discard(id)
	}
	w.pending = newBatch(w.saved)
	w.report(w.saved.progress(w.directory))
	return nil
}

// commitPart stores as many of the batch's messages as one commit has time for, with their files and their checkpoint.
func (w *writer) commitPart(ctx context.Context) error {
	if err := w.yield(ctx); err != nil {
		return err
	}
	// The mirror may call finish again, so the batch changes only once the commit is made.
	var after batch
	finish := func(tx mirror.ImportTx) error {
		kept, err := w.keepNeededFiles(tx)
		if err != nil {
			return err
		}
		after = w.pending.with(tx.Outcomes, kept)
		return after.checkpoint().store(tx)
	}
	if err := w.mirror.ImportMessages(ctx, w.pending.messages[len(w.pending.outcomes):], finish); err != nil {
		return err
	}
	w.noteCommit(!after.isStored())
	w.pending, w.saved = after, after.checkpoint()
	return nil
}

func (b *batch) isStored() bool { return len(b.outcomes) == len(b.messages) }

// with returns the batch as it is after a commit that had these outcomes and kept these files.
func (b *batch) with(outcomes []mirror.ImportOutcome, kept []string) batch {
	after := *b
	after.outcomes = slices.Concat(b.outcomes, outcomes)
	after.copied = maps.Clone(b.copied)
	for _, id := range kept {
		if b.staged[id] {
			after.copied[id] = true
		}
	}
	return after
}

// checkpoint is how far the committed part of the batch has brought the import.
func (b *batch) checkpoint() checkpoint {
	reached := b.reached
	if !b.isStored() {
		reached = b.reachedAt[len(b.outcomes)-1]
	}
	counts := &reached.Counts
	counts.Files += len(b.copied)
	for i, outcome := range b.outcomes {
		switch outcome {
		case mirror.ImportAdded:
			counts.Messages++
		case mirror.ImportKnown:
			counts.Known++
		case mirror.ImportClash:
			counts.Clashes++
		case mirror.ImportMalformed:
			counts.countDamaged(b.reachedAt[i].Line)
		}
	}
	return reached
}
