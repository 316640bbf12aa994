package runner

import (
	"context"
	"reflect"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/chattools"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
)

// This file starts a chat's host, and the tool server that it gets.

// downloadTimeout is for the first answer of a host that npx may have to fetch.
const downloadTimeout = 15 * time.Minute

// runningHost returns the chat's host, and starts it if need be. It opens no session.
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

// ownProgram is the user's own host, and not its adapter. Only that can be asked about its settings and sessions.
func (h *host) ownProgram() hosts.Place {
	return hosts.Place{Program: h.plan.HostProgram, Folder: h.plan.Command.Folder, Env: h.plan.Command.Env}
}
