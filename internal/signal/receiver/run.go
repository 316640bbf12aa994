package receiver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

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
	// WaitForLock makes Run wait its turn where it would refuse a label for which another wigwag receives.
	WaitForLock bool
	// KeepExpired keeps the text of disappearing messages after their time.
	KeepExpired bool
	// Asks says who the owner is, and which devices may approve.
	Asks ask.Options
	// Prepare, unless nil, runs with the lock held and the mirror open, before receiving starts.
	// For a linked device, the mirror is already tied to the account's UUID.
	Prepare func(ctx context.Context, m *mirror.Mirror, logf func(format string, args ...any)) error

	// These say what is stored, and for how long. A label with [label.FullHistory] ignores them.
	StoreChats, StoreContacts bool
	Retention                 time.Duration

	// EmptyEvery is the least time between two pauses to empty the spool; ten minutes if 0.
	EmptyEvery time.Duration
	// PingEvery is how often a daemon that wigwag runs is pinged, and how long it has to answer; a minute if 0.
	PingEvery time.Duration
	// QuietWait is how long a daemon may take to finish with its last subscriber before it is replaced; five minutes if 0.
	QuietWait time.Duration
	// FreeSpace returns the free bytes on a folder's disk. If it is nil, the system is asked.
	FreeSpace func(dir string) (bytes uint64, err error)
}

var errUnlinked = errors.New("this device is no longer linked; run `wigwag link` to link it again, which keeps the history")

// Run receives for a label until ctx ends. It also returns nil, after a line in
// the log, for a label that is not linked or gets unlinked. It keeps no global
// state, so any process can embed it. Stopping can take up to 90 s.
func Run(ctx context.Context, account label.Label, options Options) error {
	r := &receiver{label: account, options: options, contactsWanted: make(chan struct{}, 1), groupsWanted: make(chan struct{}, 1)}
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

// receiver is the state of one [Run], and what [spoolReceiver] and [streamReceiver] share.
type receiver struct {
	label   label.Label
	options Options
	mirror  *mirror.Mirror
	settler *ask.Settler
	// previous is the status that the last receiver left.
	previous mirror.Status
	// status is what the next report stores. Only the goroutine of Run touches it.
	status mirror.Receiver
	// These wake the tasks that fetch contacts and groups.
	contactsWanted, groupsWanted chan struct{}
	logMu                        sync.Mutex
}

// lockAndReceive takes the label's lock, opens its mirror, and receives between a first and a last status report.
func (r *receiver) lockAndReceive(ctx context.Context) error {
	held, err := Lock(r.label)
	mustWait := func() bool { return r.options.WaitForLock && errors.Is(err, errOtherReceiver) }
	if mustWait() {
		r.logf("waiting for the wigwag that receives now to hand over")
	}
	for mustWait() {
		if !loop.Sleep(ctx, time.Second) {
			return nil
		}
		held, err = Lock(r.label)
	}
	if err != nil {
		return err
	}
	defer func() { _ = held.Release() }() // The next receiver takes over whatever a failed release leaves.

	link, err := r.label.Link()
	if err != nil {
		return err
	}
	if link.State == label.NotLinked {
		r.logf("account %s is not linked; run `wigwag link`", r.label.Name)
		return nil
	}

	// A stop must not cut a commit or the last status short.
	uncancelled := context.WithoutCancel(ctx)
	r.settler = r.newSettler(link.Address)
	r.mirror, err = mirror.Open(uncancelled, r.label.MirrorPath(), r.mirrorOptions())
	if err != nil {
		return err
	}
	defer r.mirror.Close()
	if err := r.reportStarting(uncancelled); err != nil {
		return err
	}
	receiveErr := r.receive(ctx, held, link)
	reportErr := r.reportEnded(uncancelled, receiveErr)
	if receiveErr != nil {
		return receiveErr
	}
	// The user may copy or replace the file next, while an agent's server still keeps it open.
	_ = r.mirror.Checkpoint(uncancelled) // What stays in the log is safe there.
	return reportErr
}

func (r *receiver) mirrorOptions() mirror.Options {
	options := mirror.Options{
		KeepExpired: r.options.KeepExpired,
		// For an existing daemon this folder holds our copies of sent files, and none of the daemon's own.
		AttachmentsDir: r.label.AttachmentsDir(),
		SharedDaemon:   !r.label.Has(label.DaemonControl),
		Hook:           r.settler,
	}
	if !r.label.Has(label.FullHistory) {
		options.Retention = r.options.Retention
		options.Stores = func(string) bool { return r.options.StoreChats }
	}
	return options
}

// receive brings messages into the open mirror until ctx ends. The starting status must be stored already.
func (r *receiver) receive(ctx context.Context, held *Held, link label.Link) error {
	if err := held.announce(); err != nil {
		return err
	}
	// The UUID is in signal-cli's files. Where those cannot be read, the daemon is asked for it later.
	if r.label.Has(label.DaemonFiles) {
		if err := r.mirror.Claim(context.WithoutCancel(ctx), link.UUID, link.PhoneNumber()); err != nil {
			return err
		}
	}
	if r.options.Prepare != nil {
		err := r.options.Prepare(ctx, r.mirror, r.logf)
		if ctx.Err() != nil {
			return nil // Being stopped is no failure.
		}
		if err != nil {
			return err
		}
	}

	defer r.scrubBeforeExit(ctx)
	stopScrubbing := startBackground(ctx, r.keepScrubbed)
	defer stopScrubbing()
	if existing, ok := r.label.ExistingDaemon(); ok {
		return r.receiveFromStream(ctx, existing)
	}
	return r.receiveFromSpool(ctx, link.Address)
}

// ingest stores lines in the mirror, and in the same commit the spool's offset after them.
func (r *receiver) ingest(ctx context.Context, lines [][]byte, offset int64) error {
	ingested, err := r.mirror.Ingest(context.WithoutCancel(ctx), lines, offset)
	if err != nil {
		return r.storageFailure(err)
	}
	if ingested.SetAside > 0 {
		r.logf("set aside %d unreadable or oversized envelope(s); no other message is affected", ingested.SetAside)
	}
	if len(ingested.Untrusted) > 0 {
		r.logf("a sender's safety number changed, so their messages wait; see `wigwag trust`")
	}
	if ingested.Stale {
		loop.Nudge(r.contactsWanted)
		loop.Nudge(r.groupsWanted)
	}
	return nil
}

func (r *receiver) storageFailure(cause error) error {
	return fmt.Errorf("cannot store messages in %s, so receiving stopped (%w); free some space or repair the disk, then start again",
		r.label.Dir, cause)
}

func (r *receiver) logf(format string, args ...any) {
	if r.options.Log == nil {
		return
	}
	r.logMu.Lock()
	defer r.logMu.Unlock()
	now := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	fmt.Fprintln(r.options.Log, now, text.RedactPhones(fmt.Sprintf(format, args...)))
}
