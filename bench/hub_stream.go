package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// A fetchedGroup is a group in which the owner has posted, and some of whose agents then fetch all that.
type fetchedGroup struct{ members, posts, fetchers int }

// fetchGap is longer than the hub gathers receipts for, so that no two agents' fetches make one burst.
const fetchGap = 150 * time.Millisecond

// streamBytes counts what an owner's event stream is sent while agents of a large group fetch.
func (b *bench) streamBytes(ctx context.Context) error {
	group := fetchedGroup{members: b.shrunk(500, 3), posts: b.shrunk(page, 2), fetchers: b.shrunk(40, 2)}
	h, err := b.newHub(ctx, group.members)
	if err != nil {
		return err
	}
	defer h.stop()
	queries := []string{"", "?changes=true"}
	sizes, err := group.measure(ctx, h, queries)
	if err != nil {
		return err
	}
	before, err := b.releasedStreamBytes(ctx, group)
	if err != nil {
		return err
	}

	for i, query := range queries {
		l := line{
			work:   fmt.Sprintf("`GET /events%s` while %d of a group of %d fetch %d messages", query, group.fetchers, group.members, group.posts),
			figure: humanize.Bytes(uint64(sizes[i])),
		}
		if before > 0 {
			l.baseline = humanize.Bytes(uint64(before)) + ", in " + releasedVersion
			l.ratio = fmt.Sprintf("%.1f%%", 100*float64(sizes[i])/float64(before))
		}
		b.print(l)
	}
	return nil
}

// releasedStreamBytes is 0 if there is no release to compare with.
func (b *bench) releasedStreamBytes(ctx context.Context, group fetchedGroup) (int, error) {
	hasReleased, err := b.hasReleased(ctx)
	if !hasReleased {
		return 0, err
	}
	h, err := b.newReleasedHub(ctx, group.members)
	if err != nil {
		return 0, err
	}
	defer h.stop()
	sizes, err := group.measure(ctx, h, []string{""})
	if err != nil {
		return 0, err
	}
	return sizes[0], nil
}

// measure follows one stream for each query, and returns the bytes that each took to report every fetch.
func (g fetchedGroup) measure(ctx context.Context, h *servedHub, queries []string) ([]int, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	if err := g.fill(ctx, h); err != nil {
		return nil, err
	}
	sizes := make([]int, len(queries))
	jobs := []func() error{func() error { return g.fetch(ctx, h) }}
	for i, query := range queries {
		stream, err := h.get(ctx, "/api/v1/events"+query)
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		jobs = append(jobs, func() (err error) {
			sizes[i], err = g.awaitFetches(stream)
			return err
		})
	}
	return sizes, together(len(jobs), func(i int) error { return jobs[i]() })
}

func (g fetchedGroup) fill(ctx context.Context, h *servedHub) error {
	chatID, err := h.addGroup(ctx, h.Agents)
	if err != nil {
		return err
	}
	for n := range g.posts {
		if err := h.post(ctx, agent{ChatID: chatID}, fmt.Sprint("How is build ", n, " going?")); err != nil {
			return err
		}
	}
	return nil
}

func (h *servedHub) addGroup(ctx context.Context, members []agent) (chatID string, err error) {
	var ids []string
	for _, member := range members {
		ids = append(ids, member.ID)
	}
	var group struct {
		ID string `json:"chat_id"`
	}
	err = h.at(ctx, "/api/v1/chats", h.Token)(object{"name": "Everyone", "agent_ids": ids}, &group)
	return group.ID, err
}

func (g fetchedGroup) fetch(ctx context.Context, h *servedHub) error {
	for _, a := range h.Agents[:g.fetchers] {
		_, err := call(h.as(ctx, a), "get_new_messages", object{"limit": g.posts}, func(p hub.Page) bool { return len(p.Messages) == g.posts })
		if err != nil {
			return err
		}
		time.Sleep(fetchGap)
	}
	return nil
}

// awaitFetches reads a stream until its receipts have told of every fetch, and returns how many bytes that was.
func (g fetchedGroup) awaitFetches(stream io.Reader) (size int, err error) {
	type fetch struct{ messageID, agentID string }
	told := map[fetch]bool{}
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		size += len(lines.Bytes()) + len("\n")
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if !isData {
			continue
		}
		var event struct {
			ID      string
			Receipt hub.Receipt
		}
		if err := json.Unmarshal(data, &event); err != nil {
			return 0, err
		}
		for _, recipient := range event.Receipt.Recipients {
			if recipient.Fetched {
				told[fetch{event.ID, recipient.ID}] = true
			}
		}
		if len(told) == g.posts*g.fetchers {
			return size, nil
		}
	}
	return 0, cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}
