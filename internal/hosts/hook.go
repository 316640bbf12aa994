package hosts

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

const (
	// presenceTimeout is the longest that a silent hub delays the prompt of an owner who is at the computer.
	presenceTimeout = 2 * time.Second
	// awayFileInterval is how soon a waiting hook notices `wigwag away off`.
	awayFileInterval = 500 * time.Millisecond
)

// Hook answers one event of a host. While the owner is away, it puts a permission
// prompt to them and notifies them of other events. Otherwise it does nothing.
type Hook struct {
	Host Host
	Away AwayFile
	// Connect opens the channel to the owner, and sends nothing itself.
	Connect func(session string) (request.Asker, error)
	// Timeout is how long the owner has to answer. The host's own limit must be longer.
	Timeout time.Duration
}

// Run reads the event from in. It writes to out only the owner's decision, and
// nothing when it returns an error.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	hostEvent, err := readEvent(in)
	if err != nil {
		return err
	}
	message, concernsOwner := hostEvent.notification(h.Host)
	if !concernsOwner {
		return nil
	}
	asker, err := h.Connect(hostEvent.sessionID(h.Host))
	if err != nil {
		return err
	}

	// If the channel does not say, `wigwag away on` is enough to go on.
	onChannel, channelErr := presenceOn(ctx, asker)
	away, err := h.isAway(onChannel)
	if err != nil {
		return errors.Join(err, channelErr)
	}
	if !away {
		return channelErr
	}

	if !h.canDecide(hostEvent) {
		return message.send(ctx, asker)
	}
	err = h.askOwner(ctx, asker, hostEvent, onChannel, out)
	if fault.Is(err, fault.InvalidArgument) {
		message.detail = "It asks permission for something that cannot be shown whole here."
		return message.send(ctx, asker)
	}
	return err
}

// canDecide reports whether the event is a prompt that a yes or no from the phone can settle.
func (h Hook) canDecide(e event) bool {
	return e.Name == permissionEvent && h.Host.Hooks == HooksDecide && e.Tool != questionTool
}

// presenceOn returns the owner's last /away or /back on the channel.
func presenceOn(ctx context.Context, asker request.Asker) (request.Presence, error) {
	ctx, stop := context.WithTimeout(ctx, presenceTimeout)
	defer stop()
	return asker.Presence(ctx)
}

// isAway goes by whichever is newer: what the owner said on the channel, or on this machine.
func (h Hook) isAway(onChannel request.Presence) (bool, error) {
	onMachine, err := h.Away.Read()
	if err != nil {
		return false, err
	}
	return onMachine.Newest(onChannel).Away, nil
}

var errBack = errors.New("the owner is back")

// askOwner puts the host's prompt to the owner, until they answer, come back or the time is up.
func (h Hook) askOwner(ctx context.Context, asker request.Asker, e event, onChannel request.Presence, out io.Writer) error {
	spec, err := e.permissionRequest(h.Host)
	if err != nil {
		return err
	}

	// The owner's return ends ctx, which makes Put withdraw the request.
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	presenceUpdates := make(chan request.Presence)
	watching.Go(func() { end(h.awaitBack(ctx, onChannel, presenceUpdates)) })

	warner := &commentWarner{asker: asker, host: h.Host}
	outcome, err := request.Put(ctx, asker, spec, h.Timeout, func(pending request.Outcome) {
		_ = warner.warn(ctx, pending.Comments) // A warning that fails is tried again the next time.
		forwardPresence(ctx, asker, presenceUpdates)
	})
	if errors.Is(err, errBack) {
		return nil
	}
	if err != nil {
		return err
	}

	switch outcome.Status {
	case request.Approved:
		return h.passOnApproval(ctx, asker, ownersWords(outcome.Comments, outcome.Answer), out)
	case request.Declined:
		return deny(out, "The user declined this from their phone.", ownersWords(outcome.Comments, outcome.Answer))
	}
	// Without a decision, the host's own prompt follows.
	return warner.warn(ctx, outcome.Comments)
}

// forwardPresence sends the owner's presence on the channel to updates.
func forwardPresence(ctx context.Context, asker request.Asker, updates chan<- request.Presence) {
	onChannel, err := presenceOn(ctx, asker)
	if err != nil {
		return // What the owner said last still holds.
	}
	select {
	case updates <- onChannel:
	case <-ctx.Done():
	}
}

// awaitBack returns [errBack] once the owner is back, on the channel or on this machine. It returns nil when ctx ends.
func (h Hook) awaitBack(ctx context.Context, onChannel request.Presence, updates <-chan request.Presence) error {
	rereadFile := time.NewTicker(awayFileInterval)
	defer rereadFile.Stop()
	for {
		select {
		case onChannel = <-updates:
		case <-rereadFile.C:
		case <-ctx.Done():
			return nil
		}
		away, err := h.isAway(onChannel)
		if err != nil {
			return err
		}
		if !away {
			return errBack
		}
	}
}
