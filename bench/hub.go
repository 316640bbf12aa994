package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// A servedHub is `wigwag serve` on SQLite, without the limits on an agent's pace.
type servedHub struct {
	*server
	hubSeed
}

var unpaced = []string{"--calls-per-10m=0", "--messages-per-hour=0", "--check-interval=0"}

// serveArgs start an unpaced hub on a free port, with any further flags.
func serveArgs(flags ...string) []string {
	return slices.Concat([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags, unpaced)
}

// openServedDatabase opens the database of a running hub, to watch its background work.
func openServedDatabase(location string) (*sql.DB, error) {
	if store.IsPostgres(location) {
		return sql.Open("pgx", location)
	}
	return sql.Open("sqlite", location+"?_pragma=busy_timeout(10000)")
}

func (b *bench) serveHub(ctx context.Context, dir string, seed hubSeed) (*servedHub, error) {
	return b.serveHubWith(ctx, b.wigwag, dir, seed)
}

func (b *bench) serveHubWith(ctx context.Context, program, dir string, seed hubSeed) (*servedHub, error) {
	s, err := startServer(b.command(ctx, program, serveArgs("--db", filepath.Join(dir, hubFile))...))
	return &servedHub{s, seed}, err
}

// newHub serves a hub that has no history.
func (b *bench) newHub(ctx context.Context, agents int) (*servedHub, error) {
	dir, err := os.MkdirTemp(b.scratch, "hub")
	if err != nil {
		return nil, err
	}
	seed, err := fillHub(ctx, dir, agents, 0)
	if err != nil {
		return nil, err
	}
	return b.serveHub(ctx, dir, seed)
}

// as calls the server's MCP endpoint with an agent's key.
func (s *server) as(ctx context.Context, a agent) exchange { return s.at(ctx, "/mcp", a.Key) }

// post writes to an agent as its owner.
func (h *servedHub) post(ctx context.Context, to agent, text string) error {
	var posted hub.Posted
	err := h.at(ctx, "/api/v1/chats/"+to.ChatID+"/messages", h.Token)(object{"text": text}, &posted)
	if err != nil {
		return err
	}
	if !isNew(posted) {
		return errors.New("the owner's post made no message")
	}
	return nil
}

// get opens a path as the owner.
func (h *servedHub) get(ctx context.Context, path string) (io.ReadCloser, error) {
	return h.open(ctx, http.MethodGet, path)
}

func (h *servedHub) open(ctx context.Context, method, path string) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, h.Listening+path, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+h.Token)
	res, err := h.client.Do(req)
	if err != nil {
		return nil, err
	}
	if res.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s %s: %s", method, path, res.Status), res.Body.Close())
	}
	return res.Body, nil
}

func isNew(p hub.Posted) bool { return p.MessageID != "" && !p.Duplicate }

// await waits as long as the hub allows for one message, which must be text.
func (h *servedHub) await(ctx context.Context, a agent, since, text string) (cursor string, err error) {
	got, err := call(h.as(ctx, a), "wait_for_messages", object{"since": since, "timeout_seconds": 300},
		func(got hub.Arrivals) bool { return len(got.Messages) == 1 && got.Messages[0].Text == text })
	return got.Cursor, err
}

func (b *bench) serveNoOp(ctx context.Context) (*server, error) {
	return startServer(b.command(ctx, b.baseline, "http"))
}

func noOp(send exchange) error {
	_, err := call(send, "noop", object{}, func(r struct{ OK bool }) bool { return r.OK })
	return err
}
