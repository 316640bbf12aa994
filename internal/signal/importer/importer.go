// Package importer imports the history that signal-tools kept for a label, which is a named Signal account.
//
// The files of signal-tools are only read. An import that was cut short goes on where it
// stopped, and one that finished is never repeated.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// progressKey names the mirror's record of the import: empty before it starts,
	// then the sent time that it has reached, and at last [finished].
	// Released mirrors store it under this spelling, so it must not change.
	progressKey = "inherit"
	finished    = "finished"

	// batchSize is how many events are applied to the mirror at once.
	batchSize = 1000
	// progressSteps is how many times, at most, an import reports how far it is.
	progressSteps = 20
)

// Pending reports whether l has history from signal-tools that m, which may be nil, does not hold in full.
func Pending(ctx context.Context, l label.Label, m *mirror.Mirror) (bool, error) {
	if !hasHistory(l) {
		return false, nil
	}
	if m == nil {
		return true, nil
	}
	progress, err := m.Meta(ctx, progressKey)
	return progress != finished, err
}

// Import copies what is [Pending] into m, and reports how far it is in lines fit for a log.
// The caller is the label's receiver, so no other process ingests. It has recorded in m whose account it is.
func Import(ctx context.Context, l label.Label, m *mirror.Mirror, report func(line string)) error {
	// The history may be read from a copy, to leave its files untouched. A killed import leaves that copy behind.
	if err := os.RemoveAll(scratchDir(l)); err != nil {
		return err
	}
	pending, err := Pending(ctx, l, m)
	if err != nil {
		return err
	}
	if !pending {
		return nil
	}

	path := l.SignalToolsMirrorPath()
	err = withSource(ctx, l, func(from source) error { return from.copyTo(ctx, m, report) })
	if _, isFault := fault.As(err); isFault {
		return err // A fault already says what to do next.
	}
	if err != nil {
		return fmt.Errorf("import %s: %w; the next start goes on from there, or move that file away to do without its history", path, err)
	}
	if err := m.SetMeta(ctx, progressKey, finished); err != nil {
		return err
	}
	report("imported the history of signal-tools; " + path + " still holds it, expired messages too, and is yours to delete")
	return nil
}

// AccountUUID returns the uuid of the account whose history signal-tools kept for l, or "".
func AccountUUID(ctx context.Context, l label.Label) (uuid string, err error) {
	if !hasHistory(l) {
		return "", nil
	}
	err = withSource(ctx, l, func(from source) error {
		uuid = from.accountUUID
		return nil
	})
	return uuid, err
}

// hasHistory is false only if the database of signal-tools is surely not there.
// Any other failure to see it is reported when it is opened.
func hasHistory(l label.Label) bool {
	_, err := os.Stat(l.SignalToolsMirrorPath())
	return !errors.Is(err, fs.ErrNotExist)
}

// copyTo copies whatever m does not hold yet.
func (s source) copyTo(ctx context.Context, m *mirror.Mirror, report func(string)) error {
	if s.version == 0 {
		return nil // signal-tools created the file, and never made its tables.
	}
	self, err := m.Self(ctx)
	if err != nil {
		return err
	}
	if s.accountUUID != "" && !strings.EqualFold(s.accountUUID, self) {
		return fault.New(fault.Conflict, "%s holds the history of another Signal account than the linked one, so it was not imported. Move it out of that folder.", s.path)
	}
	progress, err := m.Meta(ctx, progressKey)
	if err != nil {
		return err
	}
	if progress == "" {
		// Tombstones go first, so that a deleted message is never written.
		if err := s.copyTombstones(ctx, m); err != nil {
			return err
		}
		if err := s.copyContactsAndGroups(ctx, m); err != nil {
			return err
		}
	}
	reached, _ := strconv.ParseInt(progress, 10, 64) // Without a record this gives 0, which is the start.
	return s.copyMessages(ctx, m, reached, report)
}

// copyMessages copies the messages that were sent at since or later, and records
// its progress after each batch. Applying a message again changes nothing.
func (s source) copyMessages(ctx context.Context, m *mirror.Mirror, since int64, report func(string)) error {
	var done, total int
	if err := s.db.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE ts < $1), count(*) FROM messages`, since).Scan(&done, &total); err != nil {
		return err
	}
	reportedStep := -1
	reportProgress := func() {
		step := done * progressSteps / max(total, 1)
		if step > reportedStep {
			reportedStep = step
			report(fmt.Sprintf("importing the history of signal-tools: %d of %d messages", done, total))
		}
	}
	reportProgress()

	var batch []mirror.Event
	reached := since
	flush := func() error {
		if err := m.Apply(ctx, batch...); err != nil {
			return err
		}
		batch = batch[:0]
		if err := m.SetMeta(ctx, progressKey, strconv.FormatInt(reached, 10)); err != nil {
			return err
		}
		reportProgress()
		return nil
	}
	err := s.eachMessage(ctx, since, func(row message) error {
		batch = append(batch, row.events()...)
		reached = row.sent
		done++
		if len(batch) < batchSize {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

// AsReceiverStep returns [Import] in the form that a receiver runs before it starts to receive.
func AsReceiverStep(l label.Label) func(context.Context, *mirror.Mirror, func(string, ...any)) error {
	return func(ctx context.Context, m *mirror.Mirror, logf func(string, ...any)) error {
		return Import(ctx, l, m, func(line string) { logf("%s", line) })
	}
}
