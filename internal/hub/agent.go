package hub

import (
	"context"
	"fmt"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// Agent acts for the holder of one key, for one call. Writes and waits check
// the key again, so they stop the moment it is replaced.
type Agent struct {
	hub       *Hub
	self      store.KeyHolder
	keyDigest string
	// forDesk is set by [Hub.SignInDesk].
	forDesk bool
}

var errBadKey = fault.New(fault.Unauthenticated,
	"The agent key is missing, wrong, replaced or turned off. Ask your owner for a new setup message.")

// SignInAgent checks a key. Its first use connects the agent and welcomes it.
func (h *Hub) SignInAgent(ctx context.Context, key string) (*Agent, error) {
	agent, err := h.agentWithKey(ctx, key)
	if err != nil {
		return nil, err
	}
	agent.markSeen()
	return agent, nil
}

func (h *Hub) agentWithKey(ctx context.Context, key string) (*Agent, error) {
	keyDigest := secret.Digest(strings.TrimSpace(key))
	holder, err := h.store.KeyHolder(ctx, keyDigest)
	if err != nil {
		return nil, refuseNotFound(err, errBadKey)
	}
	a := &Agent{hub: h, self: holder, keyDigest: keyDigest}
	if !a.self.KeyUsed {
		if err := a.update(ctx, func(tx *store.Tx) error { return a.connect(ctx, tx) }); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *Agent) markSeen() {
	if a.forDesk {
		return
	}
	a.hub.lastSeen.add(lastSeenKey{ownerID: a.self.OwnerID, agentID: a.ID()}, a.hub.nowMilli())
}

// ID is the agent's id.
func (a *Agent) ID() string { return a.self.ID }

// connect records the first use of the agent's key, and welcomes the agent.
func (a *Agent) connect(ctx context.Context, tx *store.Tx) error {
	agent, err := tx.Agent(ctx, a.self.OwnerID, a.ID())
	if err != nil {
		return err
	}
	if agent.KeyUsed {
		return nil // Another call with this key was quicker.
	}
	agent.KeyUsed = true
	agent.LastSeenAt = a.hub.nowMilli()
	if err := tx.SaveAgent(ctx, agent); err != nil {
		return err
	}
	return a.welcome(ctx, tx, fmt.Sprintf("Welcome, %s. You are connected directly. This message needs no reply.", agent.Name))
}

// welcome posts a greeting in the agent's one-on-one, which expects no reply and is no news to the owner.
func (a *Agent) welcome(ctx context.Context, tx *store.Tx, greeting string) error {
	chat, err := a.loadChat(ctx, tx.Reader, a.self.ChatID)
	if err != nil {
		return err
	}
	return a.hub.post(ctx, tx, chat, &draft{Message: quietNotice(greeting), to: chat.members})
}

// checkKey fails if the key was replaced or turned off since the agent signed in.
func (a *Agent) checkKey(ctx context.Context, r store.Reader) error {
	_, err := r.KeyHolder(ctx, a.keyDigest)
	return refuseNotFound(err, errBadKey)
}

// update runs fn under the owner's lock, as long as the agent's key still works.
func (a *Agent) update(ctx context.Context, fn func(*store.Tx) error) error {
	err := a.hub.store.Update(ctx, a.self.OwnerID, func(tx *store.Tx) error {
		if err := a.checkKey(ctx, tx.Reader); err != nil {
			return err
		}
		return fn(tx)
	})
	a.tellOfLimit(ctx, err)
	return err
}

// editSelf edits the agent's own row.
func (a *Agent) editSelf(ctx context.Context, edit func(*store.Tx, *store.Agent) error) error {
	return a.update(ctx, func(tx *store.Tx) error {
		agent, err := tx.Agent(ctx, a.self.OwnerID, a.ID())
		if err != nil {
			return err
		}
		if err := edit(tx, &agent); err != nil {
			return err
		}
		return tx.SaveAgent(ctx, agent)
	})
}

// MethodInbox is the way of an agent that never looks for messages, and relies on having them sent to it.
const MethodInbox = "inbox"

// SetupMethods are the ways in which an agent may notice messages.
var SetupMethods = []string{"webhook", "watcher", MethodInbox, "none"}

const maxCheckEverySeconds = 7 * 24 * 60 * 60

// ReportSetup tells the owner how the agent notices messages. checkEverySeconds may be 0.
func (a *Agent) ReportSetup(ctx context.Context, method string, checkEverySeconds int) error {
	var in input
	method = choice(&in, "method", method, SetupMethods...)
	if checkEverySeconds < 0 || checkEverySeconds > maxCheckEverySeconds {
		in.refuse("check_every_seconds is %d. Give 1 to %d, or leave it out.", checkEverySeconds, maxCheckEverySeconds)
	}
	if in.err != nil {
		return in.err
	}
	return a.editSelf(ctx, func(_ *store.Tx, agent *store.Agent) error {
		agent.Method, agent.CheckEverySeconds = method, checkEverySeconds
		return nil
	})
}
