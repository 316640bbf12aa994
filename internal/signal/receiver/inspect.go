package receiver

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Inspect reports on a label's link and receiver. It creates no mirror, and never disturbs a receiver.
// A mirror that cannot be opened shows as [Failed].
func Inspect(ctx context.Context, l label.Label) (Status, error) {
	link, err := l.Link()
	if err != nil {
		return Status{}, err
	}
	// Presence comes first: a receiver that has shown itself has replaced its predecessor's status.
	held, err := isPresent(l)
	if err != nil {
		return Status{}, err
	}
	stored, readErr := readStatus(ctx, l)
	if nowHeld, _ := isPresent(l); nowHeld != held && ctx.Err() == nil {
		return Inspect(ctx, l) // it came or went meanwhile
	}
	if ctx.Err() != nil {
		return Status{}, ctx.Err()
	}
	s := Status{
		Linked: link.State, Service: serviceOf(stored.State, held), Receiving: held && stored.Receiving,
		StartedAt: timeOf(stored.StartedAt), SubscribedAt: timeOf(stored.SubscribedAt),
		LastReceivedAt: timeOf(stored.LastReceivedAt), RefreshedAt: timeOf(stored.RefreshedAt),
		Error: stored.Error, SetAside: stored.SetAside, Undecrypted: stored.Exceptions, Untrusted: len(stored.Untrusted),
	}
	gap := stored.Gap
	if !held {
		gap = gapOnceAbsent(l, stored)
		s.SignalToolsPID = signalToolsPID(l)
	}
	if gap != nil {
		s.Gap = &Gap{From: timeOf(gap.From), To: timeOf(gap.To), Reason: gap.Reason}
	}
	if relinked := link.ChangedAt.After(s.StartedAt); link.State == label.Linked && stored.State == stateUnlinked && !relinked {
		s.Linked = label.Unlinked
	}
	if s.Service == NotRunning {
		// A receiver that ran out of disk could not even say so.
		s.Error = ""
		if free, err := daemon.FreeSpace(l.Dir); err == nil && free < minFree {
			s.Error = "the disk has under 64 MiB free"
		}
	}
	action, hint := nextStep(l, s)
	if readErr != nil {
		s.Service, s.Error = Failed, text.RedactPhones(readErr.Error())
		if action != Link {
			action, hint = nextStepForUnreadMirror(readErr)
		}
	}
	s.Action, s.Hint, s.OwnerHint = action, hint.ForAgent, hint.ForOwner
	return s, nil
}

func nextStepForUnreadMirror(err error) (Action, fault.Wording) {
	if storage := fault.OfStorage(err); storage != nil {
		return CheckService, fault.Wordf("%s", storage.Message)
	}
	if _, isStray := errors.AsType[*sqlite.StrayLogError](err); isStray {
		return CheckService, fault.Wordf("The mirror's file was moved, emptied or replaced. %s can run `wigwag doctor` for the next step.", fault.TheUser)
	}
	return StartService, fault.Wordf("The mirror cannot be opened. If wigwag was updated, run `wigwag service install` again.")
}

// readStatus gives the zero status where there is no mirror.
func readStatus(ctx context.Context, l label.Label) (mirror.Status, error) {
	m, err := mirror.OpenExisting(ctx, l.MirrorPath(), mirror.Options{})
	if fault.Is(err, fault.NotFound) {
		return mirror.Status{}, nil
	} else if err != nil {
		return mirror.Status{}, err
	}
	stored, err := m.Status(ctx)
	return stored, errors.Join(err, m.Close())
}

func serviceOf(state string, held bool) Service {
	switch service := Service(state); {
	case state == stateUnlinked:
		return Stopped
	case state == "":
		return NeverRun
	case !held && (service == Running || service == Starting):
		return NotRunning
	default:
		return service
	}
}

func timeOf(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}
