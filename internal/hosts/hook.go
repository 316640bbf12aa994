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
	permissionRequest = "PermissionRequest"

	// presencePatience is the longest that a silent hub delays the prompt of an owner who is there.
	presencePatience = 2 * time.Second
	// notifyPatience stays under the minute that Gemini CLI gives a hook.
	notifyPatience = 30 * time.Second
	// awayFileInterval is how soon a waiting hook notices `wigwag away off`.
	awayFileInterval = 500 * time.Millisecond
)

// Hook answers one event of a host.
type Hook struct {
	Host Host
	Away AwayFile
	// Connect returns the way to the owner, and sends nothing itself.
	Connect func(session string) (request.Asker, error)
	// Timeout is how long the owner has to answer. The host's own limit must be longer.
	Timeout time.Duration
}

// Run reads the event from in. It writes to out only the owner's decision, and
// nothing when it returns an error.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	e, err := readEvent(in)
	if err != nil {
		return err
	}
	told, matters := e.news(h.Host)
	if !matters {
		return nil
	}
	asker, err := h.Connect(e.sessionID(h.Host))
	if err != nil {
		return err
	}
	said, saidErr := presenceOn(ctx, asker)
	if away, err := h.isAway(said); err != nil || !away {
		return errors.Join(err, saidErr)
	}
	if e.Name == permissionRequest && h.Host.Hooks == HooksDecide && e.Tool != questionTool {
		if err := h.relay(ctx, asker, e, said, out); !fault.Is(err, fault.InvalidArgument) {
			return err
		}
		told.detail = "It asks permission for something that cannot be shown whole here."
	}
	return notify(ctx, asker, told)
}

func presenceOn(ctx context.Context, asker request.Asker) (request.Presence, error) {
	ctx, stop := context.WithTimeout(ctx, presencePatience)
	defer stop()
	return asker.Presence(ctx)
}

// isAway weighs what the owner said on the phone against what they said on this machine.
func (h Hook) isAway(said request.Presence) (bool, error) {
	typed, err := h.Away.Read()
	return typed.Newest(said).Away, err
}

func notify(ctx context.Context, asker request.Asker, n news) error {
	ctx, stop := context.WithTimeout(ctx, notifyPatience)
	defer stop()
	err := asker.Notify(ctx, n.text())
	if fault.Is(err, fault.InvalidArgument) && n.detail != "" {
		// The model's words may hold what this channel refuses.
		return asker.Notify(ctx, n.headline)
	}
	return err
}

var errBack = errors.New("the owner is back")

// relay puts the host's prompt to the owner, until they answer, come back or the time is up.
func (h Hook) relay(ctx context.Context, asker request.Asker, e event, said request.Presence, out io.Writer) error {
	prompt, err := e.prompt(h.Host)
	if err != nil {
		return err
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	heard := make(chan request.Presence)
	watching.Go(func() { end(h.awaitReturn(ctx, said, heard)) })

	told := 0
	outcome, err := request.Put(ctx, asker, prompt, h.Timeout, func(pending request.Outcome) {
		// A warning that fails is tried again at the next look.
		if len(pending.Comments) > told && h.warnOfComments(ctx, asker, pending.Comments[told:]) == nil {
			told = len(pending.Comments)
		}
		if said, err := presenceOn(ctx, asker); err == nil {
			select {
			case heard <- said:
			case <-ctx.Done():
			}
		}
	})
	if errors.Is(err, errBack) {
		return nil
	} else if err != nil {
		return err
	}
	return h.conclude(ctx, asker, outcome, told, out)
}

// awaitReturn returns [errBack] when the owner's newest word is that they are back.
func (h Hook) awaitReturn(ctx context.Context, said request.Presence, heard <-chan request.Presence) error {
	look := time.NewTicker(awayFileInterval)
	defer look.Stop()
	for {
		select {
		case said = <-heard:
		case <-look.C:
		case <-ctx.Done():
			return nil
		}
		if away, err := h.isAway(said); err != nil {
			return err
		} else if !away {
			return errBack
		}
	}
}
