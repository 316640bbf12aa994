// Package importer imports the history that signal-tools kept for a label.
//
// Its files are only read. An import that was cut short goes on where it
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

// The mirror's note holds the sent time that the import has reached, or finished.
const (
	noteKey  = "inherit"
	finished = "finished"
)

const (
	batchSize = 1000
	// progressSteps is how often an import reports, at most.
	progressSteps = 20
)

// Pending reports whether l has history from signal-tools that m, which may be nil, does not hold in full.
func Pending(ctx context.Context, l label.Label, m *mirror.Mirror) (bool, error) {
	if _, err := os.Stat(l.SignalToolsMirrorPath()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if m == nil {
		return true, nil
	}
	note, err := m.Meta(ctx, noteKey)
	return note != finished, err
}

// Import copies what is [Pending] into m, and tells say how far it is, in lines
// fit for a log. The caller holds the label's receiver lock, and has claimed m.
func Import(ctx context.Context, l label.Label, m *mirror.Mirror, say func(line string)) error {
	if err := os.RemoveAll(scratchDir(l)); err != nil { // left by a kill
		return err
	}
	if pending, err := Pending(ctx, l, m); !pending || err != nil {
		return err
	}
	path := l.SignalToolsMirrorPath()
	err := read(ctx, l, func(from source) error { return from.copyTo(ctx, m, say) })
	if _, explained := fault.As(err); err != nil && !explained {
		return fmt.Errorf("import %s: %w; the next start goes on from there, or move that file away to do without its history", path, err)
	} else if err != nil {
		return err
	}
	if err := m.SetMeta(ctx, noteKey, finished); err != nil {
		return err
	}
	say("imported the history of signal-tools; " + path + " still holds it, expired messages too, and is yours to delete")
	return nil
}

// AccountUUID returns the uuid of the account whose history signal-tools kept for l, or "".
func AccountUUID(ctx context.Context, l label.Label) (uuid string, err error) {
	if pending, _ := Pending(ctx, l, nil); !pending {
		return "", nil
	}
	err = read(ctx, l, func(from source) error {
		uuid = from.account
		return nil
	})
	return uuid, err
}

func (s source) copyTo(ctx context.Context, m *mirror.Mirror, say func(string)) error {
	if s.version == 0 { // created, and never filled
		return nil
	}
	self, err := m.Self(ctx)
	if err != nil {
		return err
	}
	if s.account != "" && !strings.EqualFold(s.account, self) {
		return fault.New(fault.Conflict, "%s holds the history of another Signal account than the linked one, so it was not imported. Move it out of that folder.", s.path)
	}
	note, err := m.Meta(ctx, noteKey)
	if err != nil {
		return err
	}
	if note == "" {
		// Tombstones go first, so that what they stand for is never written.
		if err := s.copyTombstones(ctx, m); err != nil {
			return err
		}
		if err := s.copyDirectory(ctx, m); err != nil {
			return err
		}
	}
	reached, _ := strconv.ParseInt(note, 10, 64)
	return s.copyMessages(ctx, m, reached, say)
}

// copyMessages starts with those sent at from. Applying one again changes nothing.
func (s source) copyMessages(ctx context.Context, m *mirror.Mirror, from int64, say func(string)) error {
	var done, total int
	if err := s.db.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE ts < $1), count(*) FROM messages`, from).Scan(&done, &total); err != nil {
		return err
	}
	step := -1
	report := func() {
		if now := done * progressSteps / max(total, 1); now > step {
			step = now
			say(fmt.Sprintf("importing the history of signal-tools: %d of %d messages", done, total))
		}
	}
	report()
	var batch []mirror.Event
	flush := func() error {
		if err := m.Apply(ctx, batch...); err != nil {
			return err
		}
		batch = batch[:0]
		err := m.SetMeta(ctx, noteKey, strconv.FormatInt(from, 10))
		report()
		return err
	}
	err := s.eachMessage(ctx, from, func(row message) error {
		batch, from = append(batch, row.events()...), row.sent
		if done++; len(batch) < batchSize {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

// AsReceiverStep is [Import] as a receiver's first step.
func AsReceiverStep(l label.Label) func(context.Context, *mirror.Mirror, func(string, ...any)) error {
	return func(ctx context.Context, m *mirror.Mirror, logf func(string, ...any)) error {
		return Import(ctx, l, m, func(line string) { logf("%s", line) })
	}
}
