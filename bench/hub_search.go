package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// searchedHub is a large hub in one kind of database, which nobody serves yet.
type searchedHub struct {
	hubSeed
	// name is that of the database's kind.
	name, location, stateDir string
	size                     int
	searches                 []hubSearch
}

// searchLargeHub searches the same hub on SQLite and, if -postgres names a server, there too.
func (b *bench) searchLargeHub(ctx context.Context) error {
	hasReleased, err := b.hasReleased(ctx)
	if err != nil {
		return err
	}
	size := b.shrunk(largeHub, 1000)
	searches, err := makeHubSearches(size, b.shrunk(40, 2))
	if err != nil {
		return err
	}
	newHub := func(name string) (searchedHub, error) {
		dir := filepath.Join(b.scratch, "searched-"+name)
		seed, err := b.fillUnindexedHub(ctx, dir, size, hasReleased)
		return searchedHub{seed, name, filepath.Join(dir, hubFile), dir, size, searches}, err
	}

	onSQLite, err := newHub("SQLite")
	if err != nil {
		return err
	}
	if err := b.measureSearches(ctx, onSQLite, hasReleased); err != nil {
		return err
	}
	if b.postgres == "" {
		return nil
	}
	onPostgres, err := newHub("PostgreSQL")
	if err != nil {
		return err
	}
	location, drop, err := newPostgresDatabase(ctx, b.postgres)
	if err != nil {
		return err
	}
	defer drop()
	mover := b.wigwag
	if hasReleased {
		mover = b.released // Today's would upgrade the hub.
	}
	if err := b.command(ctx, mover, "migrate", location, "--state-dir", onPostgres.stateDir).Run(); err != nil {
		return fmt.Errorf("move the hub to PostgreSQL: %w", err)
	}
	onPostgres.location = location
	return b.measureSearches(ctx, onPostgres, hasReleased)
}

// fillUnindexedHub makes a hub with a history in dir, at the released schema if that can be done.
func (b *bench) fillUnindexedHub(ctx context.Context, dir string, size int, asReleased bool) (hubSeed, error) {
	if !asReleased {
		// A copy of one of today's hubs would count as a restored backup, and lose its keys.
		return fillHub(ctx, dir, historyAgents, size)
	}
	seedDir, seed, err := seeded(b, "released-hub", size, func(dir string) (hubSeed, error) {
		return b.fillReleasedHub(ctx, dir, historyAgents, size)
	})
	if err != nil {
		return seed, err
	}
	return seed, os.CopyFS(dir, os.DirFS(seedDir))
}

// newPostgresDatabase creates a database on a server, and returns its URL.
func newPostgresDatabase(ctx context.Context, server string) (location string, drop func(), err error) {
	parsed, err := url.Parse(server)
	if err != nil {
		return "", nil, err
	}
	admin, err := pgx.Connect(ctx, server)
	if err != nil {
		return "", nil, err
	}
	name := fmt.Sprint("wigwag_bench_", time.Now().UnixNano())
	drop = func() {
		_, _ = admin.Exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)")
		_ = admin.Close(context.Background())
	}
	if _, err := admin.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		drop()
		return "", nil, err
	}
	parsed.Path = "/" + name
	return parsed.String(), drop, nil
}

// measureSearches has the released wigwag search the hub, and then today's upgrade, index and search it.
func (b *bench) measureSearches(ctx context.Context, s searchedHub, hasReleased bool) error {
	const target = 25 * time.Millisecond
	searching := line{work: fmt.Sprintf("Hub search, %s messages on %s: p95", count(s.size), s.name), target: "at most 25 ms"}
	if hasReleased {
		took, err := b.searchWithReleased(ctx, s)
		if err != nil {
			return err
		}
		searching.baseline = millis(percentile(took, 95)) + ", in " + releasedVersion
	}
	began := time.Now()
	h, err := b.serveSearched(ctx, b.wigwag, s)
	if err != nil {
		return err
	}
	defer h.stop()
	upgrade := time.Since(began)
	indexBytes, err := awaitIndex(ctx, s)
	if err != nil {
		return err
	}
	indexing := time.Since(began) - upgrade
	took, err := h.timeSearches(ctx, s.searches)
	if err != nil {
		return err
	}
	p95 := percentile(took, 95)
	searching.figure = fmt.Sprintf("%s (median %s, slowest %s)", millis(p95), millis(median(took)), millis(slices.Max(took)))
	searching.met = p95 <= target
	b.print(searching)
	b.print(line{work: "The same: starting, then indexing in the background",
		figure: fmt.Sprintf("%.1f s, then %.0f s, into %s", upgrade.Seconds(), indexing.Seconds(), mebibytes(float64(indexBytes)/(1<<20)))})
	return nil
}

func (b *bench) serveSearched(ctx context.Context, program string, s searchedHub) (*servedHub, error) {
	server, err := startServer(b.command(ctx, program, serveArgs("--db", s.location, "--state-dir", s.stateDir)...))
	return &servedHub{server, s.hubSeed}, err
}

// searchWithReleased makes only two searches of each kind, since some take seconds.
// It leaves out those of several words, which that release understood differently.
func (b *bench) searchWithReleased(ctx context.Context, s searchedHub) ([]time.Duration, error) {
	h, err := b.serveSearched(ctx, b.released, s)
	if err != nil {
		return nil, err
	}
	defer h.stop()
	hasSeveralWords := func(s hubSearch) bool { return strings.Contains(s.query, " ") }
	return h.timeSearches(ctx, slices.DeleteFunc(slices.Clone(s.searches[:2*kindsOfSearch]), hasSeveralWords))
}

// awaitIndex waits until the index holds all but the few newest messages, and returns the size of its pages.
func awaitIndex(ctx context.Context, s searchedHub) (bytes int64, err error) {
	const leftToScan = 512
	db, err := openServedDatabase(s.location)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	for indexed := 0; indexed < s.size-leftToScan; time.Sleep(100 * time.Millisecond) {
		if err := db.QueryRowContext(ctx, `SELECT coalesce(sum(messages), 0) FROM search_segments`).Scan(&indexed); err != nil {
			return 0, err
		}
	}
	err = db.QueryRowContext(ctx, `SELECT sum(length(content)) FROM search_pages`).Scan(&bytes)
	return bytes, err
}

func (h *servedHub) timeSearches(ctx context.Context, searches []hubSearch) ([]time.Duration, error) {
	var took []time.Duration
	for _, s := range searches {
		began := time.Now()
		ids, err := h.search(ctx, s)
		if err != nil {
			return nil, err
		}
		took = append(took, time.Since(began))
		// The hub's own welcome is no part of the history, and may match too.
		ids = slices.DeleteFunc(ids, func(id string) bool { return !isHistoryID(id) })
		if !slices.Equal(ids, s.hits) {
			return nil, fmt.Errorf("a search for %s finds %v, but a scan finds %v", s.query, ids, s.hits)
		}
	}
	return took, nil
}

// search returns the ids of the first page of hits.
func (h *servedHub) search(ctx context.Context, s hubSearch) (ids []string, err error) {
	var found hub.Page
	if s.byAgent {
		found, err = call(h.as(ctx, h.Agents[0]), "search_messages", object{"query": s.query, "limit": page}, func(hub.Page) bool { return true })
	} else {
		err = h.getJSON(ctx, fmt.Sprintf("/api/v1/search?query=%s&limit=%d", url.QueryEscape(s.query), page), &found)
	}
	for _, message := range found.Messages {
		ids = append(ids, message.ID)
	}
	return ids, err
}

func (h *servedHub) getJSON(ctx context.Context, path string, answer any) error {
	body, err := h.get(ctx, path)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(answer)
}
