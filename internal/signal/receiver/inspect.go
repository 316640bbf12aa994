package receiver

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Inspect reports on a label's link and receiver. It creates no mirror, and never disturbs a receiver.
// A mirror that cannot be opened shows as [Failed].
func Inspect(ctx context.Context, account label.Label) (Status, error) {
	link, err := account.Link()
	if err != nil {
		return Status{}, err
	}
	// Presence is read before the status, because a receiver stores its status before it announces itself.
	present, err := isPresent(account)
	if err != nil {
		return Status{}, err
	}
	stored, mirrorErr := readStatus(ctx, account)
	if ctx.Err() != nil {
		return Status{}, ctx.Err()
	}
	presentNow, err := isPresent(account)
	if err != nil {
		return Status{}, err
	}
	if presentNow != present {
		return Inspect(ctx, account) // A receiver came or went meanwhile.
	}

	status := statusOf(account, link, stored, present)
	action, hint := nextStep(account, status)
	if mirrorErr != nil {
		status.Service = Failed
		status.Error = text.RedactPhones(mirrorErr.Error())
		if action != Link {
			action, hint = nextStepForUnreadMirror(mirrorErr)
		}
	}
	hint = withLimitAdvice(hint, status)
	status.Action = action
	status.Hint = hint.ForAgent
	status.OwnerHint = hint.ForOwner
	return status, nil
}

// statusOf interprets a stored status, which is out of date unless its receiver is still present.
func statusOf(account label.Label, link label.Link, stored mirror.Status, present bool) Status {
	status := Status{
		Linked:         linkStateOf(link, stored),
		Service:        serviceOf(stored.State, present),
		Receiving:      present && stored.Receiving,
		StartedAt:      timeOf(stored.StartedAt),
		SubscribedAt:   timeOf(stored.SubscribedAt),
		LastReceivedAt: timeOf(stored.LastReceivedAt),
		RefreshedAt:    timeOf(stored.RefreshedAt),
		Error:          stored.Error,
		HasOwnFault:    stored.State == string(Running) && stored.Error != "",
		NextStep:       stored.NextStep,
		SendLimit:      sendLimitOf(account, stored.SendLimit),
		SetAside:       stored.SetAside,
		Undecrypted:    stored.Exceptions,
		Untrusted:      len(stored.Untrusted),
	}
	if outageIsFollowed(account, stored, present) {
		status.UnreachableSince = timeOf(stored.UnreachableSince)
		status.Lockout = stored.Lockout
	}
	if status.Receiving {
		status.DisconnectedSince = timeOf(stored.DisconnectedSince)
		status.Error = describeOutage(status)
		status.Receiving = status.Error == ""
	}
	gap := stored.Gap
	if !present {
		gap = gapAfterExit(account, stored)
		status.SignalToolsPID = signalToolsPID(account)
	}
	if gap != nil {
		status.Gap = &Gap{From: timeOf(gap.From), To: timeOf(gap.To), Reason: gap.Reason}
	}
	if status.Service == NotRunning {
		status.Error = likelyCauseOfDeath(account)
		status.NextStep = ""
	}
	return status
}

// outageIsFollowed reports whether anything would note the end of a stored outage. Nothing can while our
// own signal-cli is stopped, unless it stopped for that very reason, and is therefore started again.
func outageIsFollowed(account label.Label, stored mirror.Status, present bool) bool {
	return present || !account.Has(label.DaemonControl) || stored.Error == signalcli.ErrNoNetwork.Cause
}

// describeOutage says what is down and since when. It is empty if there is no outage.
func describeOutage(status Status) string {
	switch {
	case status.Lockout != "":
		return status.Lockout.Cause() + ", since " + status.UnreachableSince.Format(time.RFC3339)
	case !status.UnreachableSince.IsZero():
		return "Signal's server has been unreachable since " + status.UnreachableSince.Format(time.RFC3339)
	case !status.DisconnectedSince.IsZero():
		return "signal-cli has had no connection for receiving since " + status.DisconnectedSince.Format(time.RFC3339)
	}
	return ""
}

// linkStateOf counts an unlinking that only the receiver saw, unless the device was linked again since.
func linkStateOf(link label.Link, stored mirror.Status) label.LinkState {
	relinked := link.ChangedAt.After(timeOf(stored.StartedAt))
	if link.State == label.Linked && stored.State == stateUnlinked && !relinked {
		return label.Unlinked
	}
	return link.State
}

// likelyCauseOfDeath names a full disk, on which a receiver cannot even store why it failed. Otherwise it is "".
func likelyCauseOfDeath(account label.Label) string {
	free, err := durable.FreeSpace(account.Dir)
	if err != nil {
		return ""
	}
	if free < MinFree {
		return "the disk has under 64 MiB free"
	}
	return ""
}

// readStatus returns the zero status if there is no mirror.
func readStatus(ctx context.Context, account label.Label) (mirror.Status, error) {
	opened, err := mirror.OpenExisting(ctx, account.MirrorPath(), mirror.Options{})
	if fault.Is(err, fault.NotFound) {
		return mirror.Status{}, nil
	}
	if err != nil {
		return mirror.Status{}, err
	}
	stored, readErr := opened.Status(ctx)
	closeErr := opened.Close()
	return stored, errors.Join(readErr, closeErr)
}

func serviceOf(storedState string, present bool) Service {
	service := Service(storedState)
	switch {
	case storedState == stateUnlinked:
		return Stopped
	case storedState == "":
		return NeverRun
	case !present && (service == Running || service == Starting):
		return NotRunning
	}
	return service
}

// timeOf turns Unix milliseconds into a time, and 0 into the zero time.
func timeOf(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}
