package runner

// This file decides which mode a session is in, and so what its host may do unasked.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

var (
	// askingModes ask before every change. A session starts in the first that its host offers.
	askingModes = []string{"default", "read-only", "ask", "manual", "build"}
	// attendedModes change nothing, or still ask before a command that reaches further than the folder's files.
	attendedModes = []string{"plan", "architect", "acceptEdits", "autoEdit", "workspace-write"}
)

// isAttended reports whether a mode is known to keep the owner in the loop. Any other
// may skip all prompts, or leave them to a model, and so needs --allow-unattended.
func isAttended(modeID string) bool {
	return slices.Contains(askingModes, modeID) || slices.Contains(attendedModes, modeID)
}

// applySettings puts a session that was just opened in its mode and model, and tells the owner if it will not ask.
func (c *chat) applySettings(ctx context.Context, h *host, stored store.Session, resumed bool) error {
	if resumed {
		h.AssumeModes(modesOf(stored))
	}
	wanted, notice, err := c.startingMode(h, stored)
	if err != nil {
		return err
	}
	if wanted != "" && wanted != h.State().Mode.Current {
		if err := h.enterMode(ctx, wanted); err != nil {
			return fault.New(fault.Upstream, "It could not be put in the mode %s, and was not left in another. %s", markdown.InlineCode(wanted), c.explain(err))
		}
	}
	if model := h.State().Model; stored.Model != "" && stored.Model != model.Current {
		if err := h.SetModel(ctx, stored.Model); err != nil {
			c.say(fmt.Sprintf("The model %s could not be chosen, so it uses %s. %s", markdown.InlineCode(stored.Model), markdown.InlineCode(model.CurrentName()), c.explain(err)))
			_ = c.run.editSession(c.id, func(s *store.Session) { s.Model = "" }) // If this fails, the notice comes again.
		}
	}
	if err := c.run.editSession(c.id, func(s *store.Session) { s.ModeFlag, s.Modes = h.grants.Mode, modesToStore(h.State().Mode) }); err != nil {
		return err
	}
	h.choosingMode.Store(true)
	defer h.choosingMode.Store(false)
	h.ready.Store(true)
	h.Changed()

	becameUnattended := c.run.session(c.id).Unattended && !stored.Unattended
	if !resumed || becameUnattended {
		notice = strings.TrimSpace(notice + " " + h.warning())
	}
	if notice != "" {
		c.say(notice)
	}
	return nil
}

// enterMode fails if the host stays in a mode that may act unasked, although it was told to leave that.
func (h *host) enterMode(ctx context.Context, modeID string) error {
	h.choosingMode.Store(true)
	defer h.choosingMode.Store(false)
	// The second try is for a host whose word on its first mode crossed with the call.
	for range 2 {
		if err := h.SetMode(ctx, modeID); err != nil {
			return err
		}
		if h.State().Mode.Current == modeID {
			return nil
		}
	}
	if current := h.State().Mode.Current; !isAttended(current) {
		return fault.New(fault.Upstream, "%s stays in the mode %s. Check its own settings at the desk.", h.chat.run.host.Title, markdown.InlineCode(current))
	}
	return nil
}

func modesToStore(modes acp.Setting) (stored []store.Mode) {
	for _, value := range modes.Values {
		stored = append(stored, store.Mode{ID: value.ID, Name: value.Name})
	}
	return stored
}

func modesOf(session store.Session) (values []acp.Value) {
	for _, mode := range session.Modes {
		values = append(values, acp.Value{ID: mode.ID, Name: mode.Name})
	}
	return values
}

// startingMode is empty for a host that has no mode in which it is known to ask.
func (c *chat) startingMode(h *host, stored store.Session) (modeID, notice string, err error) {
	modes := h.State().Mode
	fromFlag := ""
	if flag := h.grants.Mode; flag != "" {
		value, found := choose(modes, flag)
		if !found {
			return "", "", fault.Invalid("%s has no mode %s. At the desk, start `wigwag up` with another --mode, or with none.%s",
				c.run.host.Title, markdown.InlineCode(flag), listValues(modes))
		}
		fromFlag = value.ID
	}
	// A session keeps the mode that it was last in, unless `up` has since been given another.
	hasNewFlag := fromFlag != "" && h.grants.Mode != stored.ModeFlag
	if modes.Offers(stored.Mode) && !hasNewFlag {
		if h.mayChoose(stored.Mode) {
			return stored.Mode, "", nil
		}
		if askingMode(modes) != "" || fromFlag != "" {
			notice = fmt.Sprintf("The session has left the mode %s, which needs `wigwag up --allow-unattended`.", markdown.InlineCode(stored.ModeName))
		}
	}
	if fromFlag != "" {
		return fromFlag, notice, nil
	}
	return askingMode(modes), notice, nil
}

// askingMode is the first of askingModes that a host offers, or "".
func askingMode(modes acp.Setting) string {
	for _, id := range askingModes {
		if modes.Offers(id) {
			return id
		}
	}
	return ""
}

// mayChoose reports whether the owner may pick a mode from the chat. The one that --mode names was picked at the desk.
func (h *host) mayChoose(modeID string) bool {
	// These are the grants of this moment, since a later `up` may have taken one away in mid-turn.
	grants, modes := h.chat.run.grants(), h.State().Mode
	if isAttended(modeID) || grants.AllowUnattended {
		return true
	}
	fromFlag, _ := choose(modes, grants.Mode)
	return modeID == fromFlag.ID
}

// warning says that the host may act without asking. It is empty if the host will ask.
func (h *host) warning() string {
	state, title := h.State(), h.chat.run.host.Title
	switch {
	case len(state.Mode.Values) == 0:
		return title + " offers no modes, so its own settings decide whether it asks you before it acts."
	case !isAttended(state.Mode.Current):
		return fmt.Sprintf("%s is in the mode %s, in which it may act without asking you.", title, markdown.InlineCode(h.modeName(state)))
	}
	return h.unaskedWarning
}
