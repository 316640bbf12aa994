package runner

// This file starts a chat's host, and opens its session.

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/chattools"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

const (
	// startTimeout is how long a host has for its first answer, and again to open a session.
	startTimeout = 90 * time.Second
	// downloadTimeout is for the first answer of a host that npx may have to fetch.
	downloadTimeout = 15 * time.Minute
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
	if h.settled.Load() {
		return h, nil
	}
	if err := c.openSession(t, h); err != nil {
		c.closeHost()
		return nil, err
	}
	return h, nil
}

// runningHost is [chat.readyHost], but opens no session.
func (c *chat) runningHost(t *turn) (*host, error) {
	if h := c.currentHost(); h != nil {
		// A later `wigwag up` may have given the agent another mode, or taken a grant away.
		isCurrent := reflect.DeepEqual(h.grants, c.run.grants()) && !h.hasEnded()
		if isCurrent || h.promptedTurn() != nil {
			return h, nil
		}
		c.closeHost()
	}
	plan, err := launch.Prepare(c.run.setup())
	if err != nil {
		return nil, err
	}
	step, timeout := "Starting "+c.run.host.Title, startTimeout
	if plan.Download != "" {
		step, timeout = step+". The first time, npx fetches "+plan.Download, downloadTimeout
	}
	c.showPreparing(t, step)
	h, err := c.startHost(plan)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	if err := h.Initialize(ctx, c.run.runner.options.Version); err != nil {
		h.Kill()
		c.closeHost()
		return nil, err
	}
	return h, nil
}

func (c *chat) showPreparing(t *turn, step string) {
	c.mu.Lock()
	t.preparing = step
	c.mu.Unlock()
	loop.Nudge(c.progressChanged)
}

func (c *chat) startHost(plan launch.Plan) (*host, error) {
	h := &host{chat: c, plan: plan, grants: c.run.grants()}
	err := h.startTools()
	if err != nil {
		return nil, err
	}
	// The lock keeps a host that writes at once from being heard before it is set.
	c.mu.Lock()
	defer c.mu.Unlock()
	h.Host, err = acp.Start(plan.Command, h)
	if err != nil {
		h.closeTools()
		return nil, err
	}
	c.host = h
	return h, nil
}

// startTools starts none for a desk session, which has no chat for them to reach.
func (h *host) startTools() (err error) {
	c := h.chat
	if c.run.isDeskSession() {
		return nil
	}
	h.tools, err = chattools.Start(chattools.Chat{
		ID: c.id, Folder: h.plan.Command.Folder, Scope: c.currentScope, Call: c.run.callInOrder, CallOnce: c.run.callOnce,
		SendRules: c.run.runner.options.SendRules, PostFiles: c.postFiles, Download: c.run.download,
	}, c.run.runner.options.Version, c.run.log)
	return err
}

// offerFiles lets the host fetch files that its prompt only names.
func (h *host) offerFiles(files []attachment.File) {
	if h.tools != nil {
		h.tools.Offer(files)
	}
}

func (h *host) closeTools() {
	if h.tools != nil {
		h.tools.Close()
	}
}

func (h *host) place() acp.Place {
	if h.tools == nil {
		return acp.Place{Folder: h.plan.Command.Folder}
	}
	return acp.Place{Folder: h.plan.Command.Folder, ToolsName: chattools.Name, ToolsURL: h.tools.URL, ToolsToken: h.tools.Token}
}

// desk is where to ask the user's own host about its settings and sessions.
func (h *host) desk() hosts.Place {
	return hosts.Place{Program: h.plan.HostProgram, Folder: h.plan.Command.Folder, Env: h.plan.Command.Env}
}

// openSession resumes the chat's session, or else starts one and says why.
func (c *chat) openSession(t *turn, h *host) error {
	ctx, cancel := context.WithTimeout(t.ctx, startTimeout)
	defer cancel()
	// Asking a host for its settings can take seconds, so that is done meanwhile.
	unasked := make(chan string, 1)
	go func() { unasked <- c.run.host.UnaskedActions(ctx, h.desk()) }()

	stored := c.run.session(c.id)
	if desk := c.run.setup().Desk; desk != nil {
		if err := c.openDeskSession(ctx, h, *desk); err != nil {
			return err
		}
		h.unasked = <-unasked
		return c.settle(ctx, h, stored, true)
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
	h.unasked = <-unasked
	return c.settle(ctx, h, stored, resumed)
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
	isOpen, err := c.run.host.OpenAnywhere(ctx, h.desk(), sessionID)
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
