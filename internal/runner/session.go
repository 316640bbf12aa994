package runner

// This file opens a chat's session in its host: a new one, or the one that the chat had before.

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

const (
	// startTimeout is how long a host has for its first answer, and again to open a session.
	startTimeout = 90 * time.Second
	// inUsePatience outlasts a host of an earlier run that is still ending.
	inUsePatience = 4 * time.Second
)

var errSessionInUse = fault.New(fault.Conflict,
	"The session is open in another program, and going on here too would split its history. Close it at the desk, or start afresh with /new.")

// readyHost returns the chat's host with its session open, and starts it if need be.
func (c *chat) readyHost(t *turn) (*host, error) {
	c.letGoOfDeskSession()
	h, err := c.runningHost(t)
	if err != nil {
		return nil, err
	}
	if h.ready.Load() {
		return h, nil
	}
	if err := c.openSession(t, h); err != nil {
		c.closeHost()
		return nil, err
	}
	return h, nil
}

// openSession resumes the chat's session, or else starts one and says why.
func (c *chat) openSession(t *turn, h *host) error {
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	// Asking a host for its settings can take seconds, so that is done meanwhile.
	unasked := make(chan string, 1)
	go func() { unasked <- c.run.host.UnaskedActions(ctx, h.ownProgram()) }()

	stored := c.run.session(c.id)
	if desk := c.run.setup().Desk; desk != nil {
		if err := c.openDeskSession(ctx, h, *desk); err != nil {
			return err
		}
		h.unaskedWarning = <-unasked
		return c.applySettings(ctx, h, stored, true)
	}
	var resumeErr error
	if stored.ID != "" {
		resumeErr = c.resume(ctx, h, stored.ID)
	}
	if resumeErr != nil && !sessionIsLost(resumeErr) {
		return c.keepForAnotherTry(resumeErr)
	}
	resumed := stored.ID != "" && resumeErr == nil
	if !resumed {
		if err := h.NewSession(ctx, h.place()); err != nil {
			return err
		}
		if err := c.run.editSession(c.id, func(s *store.Session) { s.ID = "" }); err != nil {
			return err
		}
	}
	if resumeErr != nil {
		c.say("The earlier session could not be resumed, so this is a new one, which does not know what was said before. " + c.explain(resumeErr))
	}
	h.unaskedWarning = <-unasked
	return c.applySettings(ctx, h, stored, resumed)
}

// keepForAnotherTry words a failure to resume a session that may be sound. The session itself could also be what ends the host.
func (c *chat) keepForAnotherTry(resumeErr error) error {
	_, hostEnded := errors.AsType[*acp.EndedError](resumeErr)
	if !hostEnded && !errors.Is(resumeErr, context.DeadlineExceeded) {
		return resumeErr
	}
	return fault.New(fault.Upstream, "The session could not be resumed. %s If that happens again, start afresh with /new.", c.explain(resumeErr))
}

// sessionIsLost reports whether a host that is running and signed in has refused to resume a session.
func sessionIsLost(resumeErr error) bool {
	refusal, refused := acp.AsRefusal(resumeErr)
	return refused && !refusal.NeedsSignIn
}

// resume fails with errSessionInUse rather than let the history fork.
func (c *chat) resume(ctx context.Context, h *host, sessionID string) error {
	giveUp := time.Now().Add(inUsePatience)
	for {
		err := c.resumeIfFree(ctx, h, sessionID)
		if !errors.Is(err, errSessionInUse) {
			return err
		}
		if time.Now().After(giveUp) {
			return err
		}
		loop.Sleep(ctx, 500*time.Millisecond)
	}
}

func (c *chat) resumeIfFree(ctx context.Context, h *host, sessionID string) error {
	isOpen, err := c.run.host.OpenAnywhere(ctx, h.ownProgram(), sessionID)
	if err != nil {
		// An older host cannot say. Refusing would leave its users with no session at all.
		c.run.log.Warn("could not learn whether the session is open at the desk")
	}
	if isOpen {
		return errSessionInUse
	}
	err = h.Resume(ctx, sessionID, h.place())
	if refusal, refused := acp.AsRefusal(err); refused && refusal.SessionInUse {
		return errSessionInUse
	}
	return err
}
