package main

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// A busyHub has one agent with a very long chat, and a bystander who has nothing to do with that.
type busyHub struct {
	*servedHub
	bench             *bench
	program, location string
	stateDir          string
	size              int
	bystander         agent
}

// heavyWork is done in this order, since the last leaves no history.
var heavyWork = []struct {
	name string
	do   func(*busyHub, context.Context) error
	// isNew says that the released wigwag cannot do it.
	isNew bool
}{
	{name: "four searches that find nothing", do: (*busyHub).searchInVain},
	{name: "an export", do: (*busyHub).export},
	{name: "a backup", do: (*busyHub).backUp},
	{name: "a file of " + attachment.SizeInWords(attachment.MaxBytes) + ", up and down", do: (*busyHub).upload, isNew: true},
	{name: "deleting the chat, until it is erased", do: (*busyHub).deleteChat},
}

// besideHeavyWork shows how long a bystander waits while a large hub does heavy work.
func (b *bench) besideHeavyWork(ctx context.Context) error {
	const target = 100 * time.Millisecond
	hasReleased, err := b.hasReleased(ctx)
	if err != nil {
		return err
	}
	size := b.shrunk(largeHub, 1000)
	databases := []string{"SQLite"}
	if b.postgres != "" {
		databases = append(databases, "PostgreSQL")
	}
	for _, database := range databases {
		measure := func(program string) (map[string]callTimes, error) {
			h := &busyHub{bench: b, program: program, size: size}
			stop, err := h.start(ctx, database, hasReleased)
			defer stop()
			if err != nil {
				return nil, err
			}
			return h.measure(ctx)
		}
		var before map[string]callTimes
		if hasReleased {
			if before, err = measure(b.released); err != nil {
				return fmt.Errorf("wigwag %s: %w", releasedVersion, err)
			}
		}
		now, err := measure(b.wigwag)
		if err != nil {
			return err
		}
		for _, work := range heavyWork {
			l := line{work: fmt.Sprintf("Beside %s; %s messages on %s: p99 of a read, a reply and `/healthz`", work.name, count(size), database),
				figure: now[work.name].String(), target: "at most 100 ms", met: now[work.name].worstP99() <= target}
			if released, wasDone := before[work.name]; wasDone {
				l.baseline = released.String() + ", in " + releasedVersion
			}
			b.print(l)
		}
	}
	return nil
}

// fill puts the long chat in the state folder. Both programs get copies of one hub if that is the released one's.
func (h *busyHub) fill(ctx context.Context, fromReleased bool) (hubSeed, error) {
	fillWith := func(fill func(context.Context, string, int, int) (hubSeed, error), dir string) (hubSeed, error) {
		seed, err := fill(ctx, dir, 1, h.size)
		if err != nil {
			return seed, err
		}
		return seed, scatterKeys(ctx, filepath.Join(dir, hubFile))
	}
	if !fromReleased {
		return fillWith(fillHub, h.stateDir)
	}
	seedDir, seed, err := seeded(h.bench, "released-long-chat", h.size, func(dir string) (hubSeed, error) {
		return fillWith(h.bench.fillReleasedHub, dir)
	})
	if err != nil {
		return seed, err
	}
	if err := os.CopyFS(h.stateDir, os.DirFS(seedDir)); err != nil {
		return seed, err
	}
	// Any command upgrades the copy, which must be done before it can move to PostgreSQL.
	return seed, h.command(ctx, "agent", "list").Run()
}

// scatterKeys makes the seed's ids and repeat keys random, as real ones are. Otherwise
// neighbouring messages would share their index pages, and erasing them would be too easy.
func scatterKeys(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", path+"?_pragma=cache_size(-500000)")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, `UPDATE messages SET id = 'msg_' || lower(hex(randomblob(8))),
		repeat_key = CASE WHEN repeat_key <> '' THEN hex(randomblob(32)) ELSE '' END`)
	return err
}

// start serves a new hub. stop must be called even if it fails.
func (h *busyHub) start(ctx context.Context, database string, fromReleased bool) (stop func(), err error) {
	var undo []func()
	stop = func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
	h.stateDir = filepath.Join(h.bench.scratch, "beside")
	h.location = filepath.Join(h.stateDir, hubFile)
	undo = append(undo, func() { _ = os.RemoveAll(h.stateDir) })
	seed, err := h.fill(ctx, fromReleased)
	if err != nil {
		return stop, err
	}
	if database == "PostgreSQL" {
		location, drop, err := newPostgresDatabase(ctx, h.bench.postgres)
		if err != nil {
			return stop, err
		}
		undo = append(undo, drop)
		if err := h.command(ctx, "migrate", location).Run(); err != nil {
			return stop, fmt.Errorf("move the hub to PostgreSQL: %w", err)
		}
		h.location = location
	}
	server, err := startServer(h.command(ctx, serveArgs()...))
	if err != nil {
		return stop, err
	}
	undo = append(undo, server.stop)
	h.servedHub = &servedHub{server, seed}
	if h.bystander, err = h.connect(ctx, "Bystander"); err != nil {
		return stop, err
	}
	// At its start, the hub indexes the history and prunes its events.
	return stop, h.awaitRest(ctx)
}

func (h *busyHub) command(ctx context.Context, args ...string) process {
	return h.bench.command(ctx, h.program, append(args, "--db", h.location, "--state-dir", h.stateDir)...)
}

// awaitRest waits until the hub uses next to no processor time.
func (h *busyHub) awaitRest(ctx context.Context) error {
	window := time.Duration(h.bench.shrunk(int(3*time.Second), int(50*time.Millisecond)))
	for {
		used, err := h.cpuDuring(func() error {
			loop.Sleep(ctx, window)
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		if used < window/100 {
			return nil
		}
	}
}

// measure returns the bystander's times by the name of the work.
func (h *busyHub) measure(ctx context.Context) (times map[string]callTimes, err error) {
	times = map[string]callTimes{}
	for _, work := range heavyWork {
		if work.isNew && h.program == h.bench.released {
			continue
		}
		times[work.name], err = h.callDuring(ctx, h.bystander, func() error { return work.do(h, ctx) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", work.name, err)
		}
	}
	return times, nil
}

// searchInVain searches without a pause from four clients. Two look for a word that
// nobody wrote, and two for a phrase of the commonest word, which no index rules out.
func (h *busyHub) searchInVain(ctx context.Context) error {
	queries := []string{"qqzzqqzz", `"` + strings.Repeat(newTalk().words[0]+" ", 12) + `"`}
	until := time.Now().Add(10 * time.Second / time.Duration(h.bench.shrink))
	return together(4, func(i int) error {
		for {
			hits, err := h.search(ctx, hubSearch{query: queries[i%2], byAgent: i < 2})
			if err != nil {
				return err
			}
			if len(hits) > 0 {
				return fmt.Errorf("a search for %s found something", queries[i%2])
			}
			if time.Now().After(until) {
				return nil
			}
		}
	})
}

func (h *busyHub) export(ctx context.Context) error {
	export := h.command(ctx, "export")
	out, err := export.StdoutPipe()
	if err != nil {
		return err
	}
	if err := export.Start(); err != nil {
		return err
	}
	exported, lines := 0, bufio.NewScanner(out)
	for lines.Scan() {
		exported++
	}
	if err := cmp.Or(lines.Err(), export.Wait()); err != nil {
		return err
	}
	if exported < h.size {
		return fmt.Errorf("the export has only %d messages", exported)
	}
	return nil
}

func (h *busyHub) backUp(ctx context.Context) error {
	path := filepath.Join(h.stateDir, "backup.db")
	if err := h.command(ctx, "backup", path).Run(); err != nil {
		return err
	}
	return os.Remove(path)
}

func (h *busyHub) upload(ctx context.Context) error {
	_, _, err := h.sendAndFetch(ctx, h.Agents[0], int64(h.bench.shrunk(attachment.MaxBytes, 1)))
	return err
}

// deleteChat removes the agent, which frees its chat to be deleted, and waits until the chat's last row has gone.
func (h *busyHub) deleteChat(ctx context.Context) error {
	for _, path := range []string{"/api/v1/agents/" + h.Agents[0].ID, "/api/v1/chats/" + h.Agents[0].ChatID} {
		if err := h.send(ctx, http.MethodDelete, path); err != nil {
			return err
		}
	}
	db, err := openServedDatabase(h.location)
	if err != nil {
		return err
	}
	defer db.Close()
	for {
		err := db.QueryRowContext(ctx, `SELECT 1 FROM chats WHERE id = $1`, h.Agents[0].ChatID).Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		loop.Sleep(ctx, 100*time.Millisecond)
	}
}
