// Package hubtest runs real hubs on real databases for tests.
package hubtest

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/push"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// Hub is a running hub with its first owner. Its helpers fail the test on any error.
type Hub struct {
	*hub.Hub
	Store    *store.Store
	Location string
	Owner    *hub.Owner

	t testing.TB
	// offset is how far Advance has moved the clock, in nanoseconds.
	offset atomic.Int64
}

// Config is what a hub is made with. It starts with no limits, and sends nothing out.
type Config struct {
	hub.Options
	channels.Config
}

// Option changes a hub's [Config].
type Option func(*Config)

// WithLimits sets the limits.
func WithLimits(limits hub.Limits) Option { return func(c *Config) { c.Limits = limits } }

// EachDB runs test in parallel subtests, on a new hub on SQLite and one on PostgreSQL.
func EachDB(t *testing.T, test func(t *testing.T, h *Hub), options ...Option) {
	t.Helper()
	EachLocation(t, func(t *testing.T, location string) { test(t, Start(t, location, options...)) })
}

// Start runs a hub on the database at location until the test ends. Its clock
// stands still but for [Hub.Advance].
func Start(t testing.TB, location string, options ...Option) *Hub {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	Check(t, err)
	h := &Hub{Store: s, Location: location, t: t}
	start := time.Now().Truncate(time.Millisecond)
	config := Config{Options: hub.Options{
		Now: func() time.Time { return start.Add(time.Duration(h.offset.Load())) },
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}}
	for _, option := range options {
		option(&config)
	}
	h.Hub = channels.NewHub(s, config.Options, config.Config)

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t.Cleanup(func() {
		h.Drain()
		cancel()
		running.Wait()
		Check(t, s.Close())
	})
	Check(t, s.Listen(ctx))
	running.Go(func() { h.Run(ctx) })
	h.Owner, err = h.LocalOwner(ctx, "Robin")
	Check(t, err)
	return h
}

// Advance moves the hub's clock on, and has the work that is now due done.
func (h *Hub) Advance(d time.Duration) {
	h.t.Helper()
	h.offset.Add(int64(d))
	// The background loops sleep by the real clock, so each is woken to look at this one.
	Check(h.t, h.Store.UpdateOwners(h.t.Context(), func(tx *store.Tx) error {
		tx.Announce(store.TopicExpiry)
		tx.Announce(wake.Kind)
		tx.Announce(push.Kind)
		tx.Announce(mail.Kind)
		tx.Announce(store.TopicHeldMail)
		tx.Announce(store.TopicDeskReply)
		return nil
	}))
}

// Setup reads an agent's setup from JSON, with what the channels add to it.
type Setup struct {
	hub.Setup
	mail.SetupExtra
}

// AgentInfo reads an agent from JSON, with what the channels add to it.
type AgentInfo struct {
	hub.AgentInfo
	wake.AgentExtra
}

// Agent is a connected agent.
type Agent struct {
	*hub.Agent
	Name, Key, ChatID string
}

// Connect adds an agent of the first owner that has connected and cleared its welcome.
func (h *Hub) Connect(name string) Agent {
	h.t.Helper()
	return h.ConnectFor(h.Owner, name)
}

// ConnectFor is [Hub.Connect] for any owner.
func (h *Hub) ConnectFor(owner *hub.Owner, name string) Agent {
	h.t.Helper()
	ctx := h.t.Context()
	setup, err := owner.AddAgent(ctx, hub.NewAgent{Name: name})
	Check(h.t, err)
	agent, err := h.SignInAgent(ctx, setup.Key)
	Check(h.t, err)
	_, err = agent.NewMessages(ctx, "", 0)
	Check(h.t, err)
	_, err = agent.MarkRead(ctx, setup.ChatID)
	Check(h.t, err)
	return Agent{Agent: agent, Name: setup.Name, Key: setup.Key, ChatID: setup.ChatID}
}

// Group makes a group of the first owner and returns its id.
func (h *Hub) Group(name string, agents ...Agent) string {
	h.t.Helper()
	var ids []string
	for _, agent := range agents {
		ids = append(ids, agent.ID())
	}
	id, err := h.Owner.AddGroup(h.t.Context(), name, ids)
	Check(h.t, err)
	return id
}

// Post writes as the first owner and returns the message's id.
func (h *Hub) Post(chatID, text string) string {
	h.t.Helper()
	posted, err := h.Owner.Post(h.t.Context(), chatID, hub.Post{Text: text})
	Check(h.t, err)
	return posted.MessageID
}

// Token returns a new API token of the first owner.
func (h *Hub) Token() string {
	h.t.Helper()
	token, err := h.Owner.NewToken(h.t.Context(), "test")
	Check(h.t, err)
	return token.Token
}

// Check is [testenv.Check].
var Check = testenv.Check
