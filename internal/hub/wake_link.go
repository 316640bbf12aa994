package hub

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// WakeTimeout is how long a wake link has to answer.
const WakeTimeout = 10 * time.Second

// WakeCall is one call to a wake link. It never holds message text.
type WakeCall struct {
	// ID is the same on every retry.
	ID, AgentID      string
	URL, Key, Secret string
	Test             bool
}

// Waker calls wake links.
type Waker interface {
	// Wake reports in a sentence how the call went. That sentence is shown and
	// stored, so it holds nothing of the link's path, key or response body.
	Wake(ctx context.Context, call WakeCall) (ok bool, detail string)
}

// SetWakeLink stores a link and tests it. An empty link removes the old one.
func (a *Agent) SetWakeLink(ctx context.Context, link, key string) (WakeLinkState, error) {
	var in input
	link, key = in.plain("url", strings.TrimSpace(link), MaxURL), in.plain("key", strings.TrimSpace(key), MaxURL)
	if link != "" && !isWebAddress(link) {
		in.refuse("url must be a full address such as https://example.com/wake, or empty to remove the link.")
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		in.refuse("key goes in an HTTP header, so it must be printable ASCII. Send it without line breaks or other characters.")
	}
	if secret.In(link + " " + key) {
		in.refuse("The wake link would store a wigwag key as plain text. Give it a secret of its own.")
	}
	if in.err != nil {
		return WakeLinkState{}, in.err
	}

	var saved store.Agent
	err := a.change(ctx, func(tx *store.Tx, agent *store.Agent) error {
		if link == "" {
			return dropWakeLink(ctx, tx, agent)
		}
		// The signing secret stays, so that an agent that now knows it can test with it.
		agent.Wake = store.WakeLink{URL: link, Key: key, Secret: agent.Wake.Secret}
		if agent.Wake.Secret == "" {
			agent.Wake.Secret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()+rand.Text()))
		}
		saved = *agent
		return nil
	})
	if err != nil || link == "" {
		return WakeLinkState{}, err
	}
	result, err := a.hub.testWake(ctx, saved)
	return WakeLinkState{Saved: true, Test: &result, SigningSecret: saved.Wake.Secret}, err
}

// TestWakeLink calls an agent's wake link now.
func (o *Owner) TestWakeLink(ctx context.Context, ref string) (WakeResult, error) {
	agent, err := o.agent(ctx, o.hub.store.Reader, ref)
	if err != nil {
		return WakeResult{}, err
	}
	if agent.Wake.URL == "" {
		return WakeResult{}, fault.New(fault.Conflict, "%s has no wake link. Ask it to call set_wake_link.", agent.Name)
	}
	return o.hub.testWake(ctx, agent)
}

// RemoveWakeLink stops the calls to an agent's wake link.
func (o *Owner) RemoveWakeLink(ctx context.Context, ref string) (AgentInfo, error) {
	agent, err := o.changeAgent(ctx, ref, func(tx *store.Tx, a *store.Agent) error { return dropWakeLink(ctx, tx, a) })
	return o.agentInfo(agent), err
}

func dropWakeLink(ctx context.Context, tx *store.Tx, a *store.Agent) error {
	a.Wake = store.WakeLink{}
	return tx.DeleteDelivery(ctx, wakeCallTo(a.ID))
}

func (h *Hub) testWake(ctx context.Context, agent store.Agent) (WakeResult, error) {
	result := h.wake(ctx, agent, newID("test"), true)
	return result, h.store.UpdateUnsynced(ctx, agent.OwnerID, func(tx *store.Tx) error { return recordWake(ctx, tx, agent, result) })
}

func (h *Hub) wake(ctx context.Context, agent store.Agent, id string, test bool) WakeResult {
	result := WakeResult{Detail: "This process does not call wake links. Use `wigwag serve`."}
	if h.waker != nil {
		ctx, cancel := context.WithTimeout(ctx, WakeTimeout)
		defer cancel()
		result.OK, result.Detail = h.waker.Wake(ctx, WakeCall{
			ID: id, AgentID: agent.ID, URL: agent.Wake.URL, Key: agent.Wake.Key, Secret: agent.Wake.Secret, Test: test,
		})
	}
	result.At = timeOf(h.nowMilli())
	return result
}

// recordWake shows the owner a result, unless the link or the agent has gone since the call.
func recordWake(ctx context.Context, tx *store.Tx, called store.Agent, result WakeResult) error {
	agent, err := tx.Agent(ctx, called.OwnerID, called.ID)
	if err != nil || agent.Wake.URL != called.Wake.URL {
		return unlessMissing(err)
	}
	agent.Wake.LastAt, agent.Wake.LastOK, agent.Wake.LastDetail = result.At.UnixMilli(), result.OK, result.Detail
	return tx.SaveAgent(ctx, agent)
}
