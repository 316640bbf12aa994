package runner

// This file holds the owner's commands that need the host or change the session. They wait their turn in the queue.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// maxListed is how many sessions /resume lists. Those are the latest.
const maxListed = 10

// runSessionCommand does a command within a turn, and returns what to tell the owner.
func (c *chat) runSessionCommand(t *turn, command *task) string {
	changesSession := command.command == work.New || command.command == work.Resume
	if changesSession && c.run.isDeskSession() {
		return "/" + command.command + " is not for a session from the desk. To have an agent whose sessions you can change, run `wigwag up claude` in its folder."
	}
	var reply string
	var err error
	switch command.command {
	case work.New:
		reply, err = c.newSession(command.argument)
	case work.Resume:
		reply, err = c.resumeCommand(t, command.argument)
	case work.Mode:
		reply, err = c.modeCommand(t, command.argument)
	case work.Model:
		reply, err = c.modelCommand(t, command.argument)
	}
	switch {
	case err == nil:
		return reply
	case t.ctx.Err() != nil:
		return "/" + command.command + " was stopped before it was done."
	}
	return "/" + command.command + " did not work. " + c.explain(err)
}

func (c *chat) newSession(argument string) (string, error) {
	if argument != "" {
		return "", fault.Invalid("It takes nothing after it. Send /new alone, and then your message.")
	}
	c.closeHost()
	if err := c.replaceSession(""); err != nil {
		return "", err
	}
	return "Your next message starts a new session, in the usual mode.", nil
}

// replaceSession gives the chat another session, or none. That starts in the usual mode, with the model that the owner chose.
func (c *chat) replaceSession(id string) error {
	return c.run.editSession(c.id, func(s *store.Session) { *s = store.Session{ChatID: c.id, ID: id, Model: s.Model} })
}

func (c *chat) resumeCommand(t *turn, argument string) (string, error) {
	if argument == "" {
		return c.listSessions(t)
	}
	id := strings.Trim(argument, "`")
	// A number is one of the list that the owner saw, which may be in another order by now.
	if number := request.NumberInList(argument, len(c.listed)); number != 0 {
		id = c.listed[number-1].ID
	} else if err := c.checkSessionID(t, id); err != nil {
		return "", err
	}
	before := c.run.session(c.id)
	if id == before.ID {
		return "That is this chat's session already.", nil
	}
	if c.run.hasSession(id) {
		return "", fault.Invalid("That session belongs to another chat of this agent's. Go on there, or send /new there first.")
	}
	if err := c.switchTo(t, id); err != nil {
		c.closeHost()
		return "", errors.Join(err, c.run.editSession(c.id, func(s *store.Session) { *s = before }))
	}
	return "Resumed. Your next message goes on with that session.", nil
}

// checkSessionID lets the owner name only a session of this folder.
func (c *chat) checkSessionID(t *turn, id string) error {
	sessions, err := c.sessionsOfFolder(t)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(sessions, func(s acp.Listed) bool { return s.ID == id }) {
		return fault.Invalid("That is no session of the last list. Send /resume alone, and then with a number from its list.")
	}
	return nil
}

// switchTo opens a session now, so that the owner hears at once if it cannot be.
func (c *chat) switchTo(t *turn, id string) error {
	if h := c.currentHost(); h != nil && h.ready.Load() {
		c.closeHost()
	}
	h, err := c.runningHost(t)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	if err := c.resume(ctx, h, id); err != nil {
		return err
	}
	if err := c.replaceSession(id); err != nil {
		return err
	}
	h.unaskedWarning = c.run.host.UnaskedActions(ctx, h.ownProgram())
	return c.applySettings(ctx, h, c.run.session(c.id), true)
}

func (c *chat) sessionsOfFolder(t *turn) ([]acp.Listed, error) {
	h, err := c.runningHost(t)
	if err != nil {
		return nil, err
	}
	if !h.CanList() {
		return nil, fault.Invalid("%s does not list its sessions. This chat's own goes on with your next message.", c.run.host.Title)
	}
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	folder := c.run.setup().Folder
	sessions, err := h.List(ctx, folder)
	sessions = slices.DeleteFunc(sessions, func(s acp.Listed) bool { return s.Folder != "" && s.Folder != folder })
	slices.SortStableFunc(sessions, func(x, y acp.Listed) int { return lastUsed(y).Compare(lastUsed(x)) })
	return sessions, err
}

// lastUsed is the zero time if the host does not say.
func lastUsed(session acp.Listed) time.Time {
	at, _ := time.Parse(time.RFC3339, session.UpdatedAt)
	return at
}

func (c *chat) listSessions(t *turn) (string, error) {
	sessions, err := c.sessionsOfFolder(t)
	if err != nil {
		return "", err
	}
	c.listed = sessions[:min(len(sessions), maxListed)]
	if len(sessions) == 0 {
		return "This folder has no sessions yet.", nil
	}
	list := "To go on with one of this folder's sessions, send /resume and its number.\n"
	for i, session := range c.listed {
		title := cmp.Or(transcript.Line(session.Title, maxDescription), transcript.Line(session.ID, maxDescription))
		list += fmt.Sprintf("\n%d. %s", i+1, markdown.InlineCode(title))
		if at := lastUsed(session); !at.IsZero() {
			list += ", " + describeDuration(max(time.Since(at), 0)) + " ago"
		}
		if session.ID == c.run.session(c.id).ID {
			list += " (this chat's)"
		}
	}
	return list, nil
}

func (c *chat) modeCommand(t *turn, argument string) (string, error) {
	h, err := c.readyHost(t)
	if err != nil {
		return "", err
	}
	value, listing, err := c.pick(work.Mode, h.State().Mode, argument)
	if err != nil {
		return "", err
	}
	if value.ID == "" {
		return listing, nil
	}
	if !h.mayChoose(value.ID) {
		return "", fault.New(fault.Forbidden, "In the mode %s, %s may act without asking you. To allow that from here, start `wigwag up` with --allow-unattended.",
			markdown.InlineCode(value.ID), c.run.host.Title)
	}
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	if err := h.enterMode(ctx, value.ID); err != nil {
		return "", err
	}
	return strings.TrimSpace("The mode is now " + markdown.InlineCode(h.modeName(h.State())) + ". " + h.warning()), nil
}

func (c *chat) modelCommand(t *turn, argument string) (string, error) {
	h, err := c.readyHost(t)
	if err != nil {
		return "", err
	}
	value, listing, err := c.pick(work.Model, h.State().Model, argument)
	if err != nil {
		return "", err
	}
	if value.ID == "" {
		return listing, nil
	}
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	if err := h.SetModel(ctx, value.ID); err != nil {
		return "", err
	}
	if err := c.run.editSession(c.id, func(s *store.Session) { s.Model = value.ID }); err != nil {
		return "", err
	}
	return "The model is now " + markdown.InlineCode(h.State().Model.CurrentName()) + ".", nil
}

// pick reads the argument of /mode or /model. Without one, it returns the list to show instead of a value.
func (c *chat) pick(what string, setting acp.Setting, argument string) (value acp.Value, listing string, err error) {
	if len(setting.Values) == 0 {
		return acp.Value{}, "", fault.Invalid("%s offers no choice of %s. Change that in its own settings.", c.run.host.Title, what)
	}
	howTo := fmt.Sprintf("Send /%s with one of these, or with its number.%s", what, listValues(setting))
	if argument == "" {
		return acp.Value{}, fmt.Sprintf("The %s is %s. %s", what, markdown.InlineCode(setting.CurrentName()), howTo), nil
	}
	value, found := choose(setting, argument)
	if !found {
		return acp.Value{}, "", fault.Invalid("There is no %s %s. %s", what, markdown.InlineCode(transcript.Line(argument, maxName)), howTo)
	}
	return value, "", nil
}
