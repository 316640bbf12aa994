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
	// connectorID is set if the caller has an access token, which stands in for the key.
	connectorID string
	// forDesk is set by [Hub.SignInDesk].
	forDesk bool
}

var (
	errBadKey = fault.New(fault.Unauthenticated,
		"The agent key is missing, wrong, replaced or turned off. Ask your owner for a new setup message.")
	errBadToken = fault.New(fault.Unauthenticated,
		"The access token is wrong, expired or ended. Refresh it or, if that fails, ask your owner to connect you again.")
)

// SignInAgent checks a key. Its first use connects the agent and welcomes it.
func (h *Hub) SignInAgent(ctx context.Context, key string) (*Agent, error) {
	agent, err := h.agentWithKey(ctx, key)
	if err != nil {
		return nil, err
	}
	agent.markSeen()
	return agent, nil
}

// agentWithKey takes the agent's own key, or a connector's access token.
func (h *Hub) agentWithKey(ctx context.Context, key string) (*Agent, error) {
	key = strings.TrimSpace(key)
	a := &Agent{hub: h, keyDigest: secret.Digest(key)}
	if strings.HasPrefix(key, string(secret.AccessToken)) {
		connector, err := h.store.ConnectorOfToken(ctx, h.nowMilli(), secret.Digest(key))
		if err != nil {
			return nil, refuseNotFound(err, errBadToken)
		}
		a.keyDigest, a.connectorID, a.self.OwnerID = connector.KeyDigest, connector.ID, connector.OwnerID
	}
	var err error
	a.self, err = a.currentSelf(ctx, h.store.Reader)
	if err != nil {
		return nil, err
	}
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
	// The owner reads this too, so it is addressed to neither of them.
	return a.welcome(ctx, tx, fmt.Sprintf("%s is now connected.", agent.Name))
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
	_, err := a.currentSelf(ctx, r)
	return err
}

// currentSelf returns the agent as it is now, as long as the caller's key works.
// An access token that runs out during a call does not end that call.
func (a *Agent) currentSelf(ctx context.Context, r store.Reader) (store.KeyHolder, error) {
	refusal := errBadKey
	if a.connectorID != "" {
		refusal = errBadToken
		if _, err := r.Connector(ctx, a.self.OwnerID, a.connectorID); err != nil {
			return store.KeyHolder{}, refuseNotFound(err, refusal)
		}
	}
	holder, err := r.KeyHolder(ctx, a.keyDigest)
	return holder, refuseNotFound(err, refusal)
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
		return tx.SaveAgentAs(ctx, a.connectorID, agent)
	})
}

// MethodInbox is the way of an agent that never looks for messages, and relies on having them sent to it.
const MethodInbox = "inbox"

// MethodWebhook is the way of an agent that is called when a message waits.
const MethodWebhook = "webhook"

// SetupMethods are the ways in which an agent may notice messages.
var SetupMethods = []string{MethodWebhook, "watcher", MethodInbox, "none"}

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
