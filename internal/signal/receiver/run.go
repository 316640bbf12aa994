package receiver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Options are the settings of one [Run]. The zero value is usable.
type Options struct {
	// Log takes lines of the form "<UTC time> <text>", with no message text and no phone number.
	Log io.Writer
	// WaitForLock makes Run wait its turn where it would refuse a label that has a receiver.
	WaitForLock bool
	// KeepExpired keeps the text of disappearing messages after their time.
	KeepExpired bool
	// Asks says who the owner is, and which devices may approve.
	Asks ask.Options
	// Prepare, unless nil, runs with the lock held and the mirror open, before receiving starts.
	// The mirror of a linked label is claimed by then.
	Prepare func(ctx context.Context, m *mirror.Mirror, logf func(format string, args ...any)) error

	// These bind an existing daemon alone: a linked label stores everything, for good.
	StoreChats, StoreContacts bool
	Retention                 time.Duration

	// EmptyEvery is the least time between two pauses to empty the spool; ten minutes if 0.
	EmptyEvery time.Duration
	// PingEvery is how often a daemon of our own must show that it answers, and how long it has; a minute if 0.
	PingEvery time.Duration
	// FreeSpace measures a folder's disk; the system does if nil.
	FreeSpace func(dir string) (bytes uint64, err error)
}

var errUnlinked = errors.New("this device is no longer linked; run `wigwag link` to link it again, which keeps the history")

// Run receives for a label until ctx ends. It also returns nil, after a line in
// the log, for a label that is not linked or gets unlinked. It keeps no global
// state, so any process can embed it. Stopping can take up to 90 s.
func Run(ctx context.Context, l label.Label, options Options) error {
	r := &run{label: l, options: options, stale: make(chan struct{}, 1)}
	err := r.lockAndReceive(ctx)
	switch {
	case errors.Is(err, errUnlinked):
		r.logf("%v", errUnlinked)
	case err != nil:
		r.logf("failed")
		return text.RedactPhonesInError(err)
	default:
		r.logf("stopped")
	}
	return nil
}

// run is what the two kinds of receiving share.
type run struct {
	label   label.Label
	options Options
	mirror  *mirror.Mirror
	settler *ask.Settler
	// before is the status that the last receiver left.
	before mirror.Status
	// status is what the mirror should say. Only the goroutine of Run touches it.
	status mirror.Receiver
	// stale asks for contacts and groups to be fetched.
	stale   chan struct{}
	logging sync.Mutex
}

func (r *run) lockAndReceive(ctx context.Context) error {
	held, err := Lock(r.label)
	for ; r.options.WaitForLock && fault.Is(err, fault.Conflict); held, err = Lock(r.label) {
		if !loop.Sleep(ctx, time.Second) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	defer func() { _ = held.Release() }() // what it leaves is stale, and gets taken over

	link, err := r.label.Link()
	if err != nil {
		return err
	} else if link.State == label.NotLinked {
		r.logf("account %s is not linked; run `wigwag link`", r.label.Name)
		return nil
	}
	// A stop must not cut a commit or the last status short.
	calm := context.WithoutCancel(ctx)
	r.settler = r.newSettler(link.Number)
	if r.mirror, err = mirror.Open(calm, r.label.MirrorPath(), r.mirrorOptions()); err != nil {
		return err
	}
	defer r.mirror.Close()
	if err := r.begin(calm); err != nil {
		return err
	}
	if err = held.show(); err == nil {
		err = r.receive(ctx, link)
	}
	return r.end(calm, err)
}

func (r *run) mirrorOptions() mirror.Options {
	if r.label.Daemon == nil {
		return mirror.Options{KeepExpired: r.options.KeepExpired, AttachmentsDir: r.label.AttachmentsDir(), Hook: r.settler}
	}
	return mirror.Options{KeepExpired: r.options.KeepExpired, Retention: r.options.Retention, SharedDaemon: true, Hook: r.settler,
		AttachmentsDir: r.label.AttachmentsDir(), // our copies of sent files, and none of the daemon's
		Stores:         func(string) bool { return r.options.StoreChats }}
}

func (r *run) receive(ctx context.Context, link label.Link) error {
	if r.label.Daemon == nil {
		if err := r.mirror.Claim(context.WithoutCancel(ctx), link.UUID, link.Number); err != nil {
			return err
		}
	}
	if r.options.Prepare != nil {
		if err := r.options.Prepare(ctx, r.mirror, r.logf); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	defer r.scrubOnceMore(ctx)
	defer background(ctx, r.keepScrubbed)()
	if r.label.Daemon != nil {
		return receiveShared(ctx, r)
	}
	return receiveOwned(ctx, r, link.Number)
}

// ingest stores lines, and with them the spool's offset.
func (r *run) ingest(ctx context.Context, lines [][]byte, offset int64) error {
	got, err := r.mirror.Ingest(context.WithoutCancel(ctx), lines, offset)
	if err != nil {
		return r.storageFailure(err)
	}
	if got.SetAside > 0 {
		r.logf("set aside %d unreadable or oversized envelope(s); no other message is affected", got.SetAside)
	}
	if len(got.Untrusted) > 0 {
		r.logf("a sender's safety number changed, so their messages wait; see `wigwag trust`")
	}
	if got.Stale {
		loop.Nudge(r.stale)
	}
	return nil
}

func (r *run) storageFailure(cause error) error {
	return fmt.Errorf("cannot store messages in %s, so receiving stopped (%w); free some space or repair the disk, then start again",
		r.label.Dir, cause)
}

func (r *run) logf(format string, args ...any) {
	if r.options.Log == nil {
		return
	}
	r.logging.Lock()
	defer r.logging.Unlock()
	fmt.Fprintln(r.options.Log, time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), text.RedactPhones(fmt.Sprintf(format, args...)))
}
