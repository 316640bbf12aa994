// Package hook answers the events of a desk session: one that the owner started in a host's own terminal.
//
// A hook allows a tool call only after the owner approved that very call. In
// every other case it gives no decision, so the host's own prompt decides.
package hook

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Hook answers one event of a host. While the owner is away, it puts prompts to them, and tells them how turns end.
type Hook struct {
	Host hosts.Host
	// StateDir holds the [AwayFile], and the marks of open prompts.
	StateDir string
	// Getenv reads the environment that the host gave the hook.
	Getenv func(name string) string
	// Connect opens a session's line to the owner, and sends nothing itself.
	Connect  func(session string) (work.Line, error)
	Sessions Sessions
	// Timeout is the longest that a prompt is held. The host's own limit must be longer.
	Timeout time.Duration
	// After, unless zero, is how long a dialog may be open before it goes to an owner who is not away.
	After time.Duration
	// LeaveWatcher has another process call [Hook.Watch] with these arguments. That outlives the hook, and holds up no host.
	LeaveWatcher func(event []byte, transcriptEnd int64) error
}

// Sessions is what hooks share with `wigwag up`, which takes the owner's replies back to a session.
type Sessions interface {
	// Remember makes a session known. It is called before the session's first message to the owner.
	Remember(context.Context, hosts.Session) error
	// Following returns the zero value unless the owner follows a turn of the session.
	Following(context.Context, hosts.Session) (hosts.Following, error)
	// Follow says that the owner follows the present turn.
	Follow(context.Context, hosts.Session) error
	// Unfollow undoes that.
	Unfollow(context.Context, hosts.Session) error
}

// An invocation is one run of a hook.
type invocation struct {
	Hook
	event   event
	session hosts.Session
	began   time.Time
	line    work.Line
	owner   *presenceTracker
	// warnings are the failures that did not stop it.
	warnings []error
}

// Run reads the event from in. It writes to out only the owner's decision.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	return h.handle(in, func(v *invocation) error {
		switch {
		case v.event.endsWork():
			return v.tellOfEnding(ctx)
		case v.event.isPrompt() && !v.repeatsPrompt():
			return v.handlePrompt(ctx, out)
		}
		return nil
	})
}

// handle reads the event from in, and calls act. It returns act's failure with the warnings that it has noted.
func (h Hook) handle(in io.Reader, act func(*invocation) error) (err error) {
	v := &invocation{Hook: h, began: time.Now()}
	v.event, err = readEvent(in)
	if err != nil {
		return err
	}
	v.session = v.event.session(h.Host, h.Getenv)
	err = act(v)
	return errors.Join(append(v.warnings, err)...)
}

// connect opens the line, and learns whether the owner is away.
func (v *invocation) connect(ctx context.Context) error {
	line, err := v.Connect(v.session.Name)
	if err != nil {
		return err
	}
	v.line = &rememberingLine{Line: line, invocation: v}
	v.owner = &presenceTracker{file: AwayFileIn(v.StateDir), followedAt: v.followedSince(ctx)}
	// If the channel does not say, `wigwag away on` is enough to go on.
	v.warnOf(v.owner.ask(ctx, v.line))
	return nil
}

// warnOf keeps a failure for the end. It ignores nil.
func (v *invocation) warnOf(err error) { v.warnings = append(v.warnings, err) }

// tellOfEnding tells an owner who is away that the session has finished or failed.
func (v *invocation) tellOfEnding(ctx context.Context) error {
	if err := v.connect(ctx); err != nil {
		return err
	}
	v.stopFollowing(ctx)
	presence, err := v.owner.latest()
	if err != nil {
		return err
	}
	if !presence.Away {
		return nil
	}
	return v.event.ending(v.Host).send(ctx, v.line)
}
