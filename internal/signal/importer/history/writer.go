package history

// This file gathers messages into batches. Each is one commit, short enough for the receiver and for sends to wait for.

import (
	"context"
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

	// commitGap is the least time between two commits. SQLite has no queue of writers: one that
	// waits tries again and again, at first every 25 ms or less, and must find the lock free.
	commitGap = 25 * time.Millisecond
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
	lastCommit time.Time
}

// batch is what was read since the last commit.
type batch struct {
	// reached has counted all but the outcomes of the messages and the staged files.
	reached  checkpoint
	messages []mirror.PastMessage
	// lines has the number of each message's line.
	lines []int
	// staged says of each staged file, by id, whether it was copied. If not, it is an attachment already.
	staged        map[string]bool
	events, bytes int
	fileBytes     int64
}

func newBatch(from checkpoint) batch { return batch{reached: from, staged: map[string]bool{}} }

func (b *batch) isFull() bool {
	return len(b.messages) >= batchMessages || b.events >= batchEvents || b.bytes >= batchBytes ||
		len(b.staged) >= batchFiles || b.fileBytes >= batchFileBytes
}

func (w *writer) writeDirectory(ctx context.Context) error {
	for contacts := range slices.Chunk(w.directory.Contacts, contactsPerCommit) {
		if err := w.takeTurn(ctx, func() error { return w.mirror.ImportDirectory(ctx, contacts, nil) }); err != nil {
			return err
		}
	}
	for groups := range slices.Chunk(w.groups(), groupsPerCommit) {
		if err := w.takeTurn(ctx, func() error { return w.mirror.ImportDirectory(ctx, nil, groups) }); err != nil {
			return err
		}
	}
	return nil
}

// takeTurn makes a commit, once other writers have had their chance.
func (w *writer) takeTurn(ctx context.Context, commit func() error) error {
	if err := w.checkRoom(0); err != nil {
		return err
	}
	if !loop.Sleep(ctx, commitGap-time.Since(w.lastCommit)) {
		return ctx.Err()
	}
	err := commit()
	w.lastCommit = time.Now()
	return err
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
	if item.TextCut {
		b.reached.Counts.CutTexts++
	}
	b.messages = append(b.messages, item.Message)
	b.lines = append(b.lines, item.Line)
	b.events += 1 + len(item.Message.Edits) + len(item.Message.Marks)
	b.bytes += item.Bytes
	return nil
}

// commit stores the batch with its files and its checkpoint, and starts the next.
func (w *writer) commit(ctx context.Context) error {
	b := &w.pending
	var reached checkpoint
	finish := func(tx mirror.ImportTx) error {
		reached = b.reached
		b.countOutcomes(tx.Outcomes, &reached.Counts)
		copied, err := w.keepNeededFiles(tx)
		if err != nil {
			return err
		}
		reached.Counts.Files += copied
		return reached.store(tx)
	}
	if err := w.takeTurn(ctx, func() error { return w.mirror.ImportMessages(ctx, b.messages, finish) }); err != nil {
		return err
	}
	for id := range b.staged {
		w.staging.Discard(id)
	}
	w.saved, w.pending = reached, newBatch(reached)
	w.report(reached.progress(w.directory))
	return nil
}

func (b *batch) countOutcomes(outcomes []mirror.ImportOutcome, counts *Counts) {
	for i, outcome := range outcomes {
		switch outcome {
		case mirror.ImportAdded:
			counts.Messages++
		case mirror.ImportKnown:
			counts.Known++
		case mirror.ImportMalformed:
			counts.countDamaged(b.lines[i])
		}
	}
}
