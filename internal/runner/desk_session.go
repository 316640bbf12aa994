package runner

// An agent that goes on with a desk session has that one session and never starts another, and the
// owner may open it in a terminal again at any time. This file opens and closes such a session.

import (
	"cmp"
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func (a *agent) isDeskSession() bool { return a.setup().Desk != nil }

// longestPost leaves room for a desk session's name and heading.
func (r *run) longestPost() int {
	if r.isDeskSession() {
		return work.MaxDeskPart
	}
	return work.MaxText
}

// letGoOfDeskSession closes the host of the turn before. That host does not know what
// was said at the desk since, so using it again would split the history.
func (c *chat) letGoOfDeskSession() {
	h := c.currentHost()
	if c.run.isDeskSession() && h != nil && h.promptedTurn() == nil {
		c.closeHost()
	}
}

func (c *chat) openDeskSession(ctx context.Context, h *host, desk store.DeskSetup) error {
	ownID := c.run.session(c.id).ID
	if desk.IsCopy && ownID == "" {
		if err := h.Fork(ctx, desk.SessionID, h.place()); err != nil {
			return err
		}
		return c.run.editSession(c.id, func(s *store.Session) { s.ID = h.State().SessionID })
	}
	err := c.resume(ctx, h, cmp.Or(ownID, desk.SessionID))
	if errors.Is(err, errSessionInUse) {
		return fault.New(fault.Conflict, "The session is open in another program, and going on here too would split its history. Close it there.")
	}
	return err
}
