package store_test

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// largeInbox is large enough that reading all of it, even from an index alone, is over the bounds of [workDone].
const largeInbox = 20_000

func TestNoQueryReadsAllOfALargeInbox(t *testing.T) {
	for _, backlog := range []hubtest.Backlog{{Shown: true, ExpectsReply: true}, {}} {
		t.Run(fmt.Sprint("shown=", backlog.Shown), func(t *testing.T) {
			hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) { queryLargeInbox(t, h, backlog) })
		})
	}
}

func queryLargeInbox(t *testing.T, h *hubtest.Hub, backlog hubtest.Backlog) {
	ctx := t.Context()
	ada := h.Connect("Ada")
	group := h.Group("Ops", ada)
	backlog.AgentID, backlog.ChatID, backlog.Size = ada.ID(), group, largeInbox
	h.AddBacklog(backlog)
	h.Post(ada.ChatID, "the one message of the small chat")
	agent, err := h.Store.KeyHolder(ctx, secret.Digest(ada.Key))
	check(t, err)
	tally, err := h.Store.CountWaiting(ctx, agent) // The first count reads it all.
	check(t, err)
	if tally.Count != largeInbox+1 {
		t.Fatalf("%d wait", tally.Count)
	}

	conn, err := hubtest.RawDB(t, h.Location).Conn(ctx)
	check(t, err)
	defer conn.Close()
	begin := `BEGIN IMMEDIATE` // The hub writes meanwhile.
	if store.IsPostgres(h.Location) {
		begin = `BEGIN`
	}
	_, err = conn.ExecContext(ctx, begin)
	check(t, err)
	defer func() { _, _ = conn.ExecContext(ctx, `ROLLBACK`) }()
	s, tx := store.OnConnection(conn, agent.OwnerID)
	const page = 2
	nearEnd := tally.Head - page
	// Each query is given a chat, if it takes one.
	for name, query := range map[string]func(chatID string) (any, error){
		"CountWaiting":       func(string) (any, error) { return s.CountWaiting(ctx, agent) },
		"CountWaitingIn":     func(chatID string) (any, error) { return s.CountWaitingIn(ctx, agent, chatID) },
		"WaitingForReply":    func(string) (any, error) { return s.WaitingForReply(ctx, agent, "", page) },
		"WaitingToBeRead":    func(string) (any, error) { return s.WaitingToBeRead(ctx, agent, "", page) },
		"WaitingForReply in": func(chatID string) (any, error) { return s.WaitingForReply(ctx, agent, chatID, page) },
		"WaitingToBeRead in": func(chatID string) (any, error) { return s.WaitingToBeRead(ctx, agent, chatID, page) },
		"WaitingUpTo":        func(string) (any, error) { return s.WaitingUpTo(ctx, agent, tally.Head, false, page) },
		"WaitingUpTo, shown": func(string) (any, error) { return s.WaitingUpTo(ctx, agent, tally.Head, true, page) },
		"Uncleared":          func(string) (any, error) { return s.Uncleared(ctx, agent, 0, page) },
		"Uncleared, at end":  func(string) (any, error) { return s.Uncleared(ctx, agent, nearEnd, page) },
		"Arrived":            func(string) (any, error) { return s.Arrived(ctx, agent, nearEnd, page) },
		"CountArrived":       func(string) (any, error) { return s.CountArrived(ctx, agent.ID, nearEnd) },
		"History":            func(chatID string) (any, error) { return s.History(ctx, agent, chatID, tally.Head, page) },
		"HasUnshown":         func(string) (any, error) { return s.HasUnshown(ctx, agent.ID) },
		"ShownAndWaiting":    func(chatID string) (any, error) { return s.ShownAndWaiting(ctx, agent, chatID) },
		"OwnerLastAddressed": func(string) (any, error) { return s.OwnerLastAddressed(ctx, agent, time.Now().UnixMilli()) },
		"ClearShown":         func(string) (any, error) { return tx.ClearShown(ctx, agent.ID, ada.ChatID) },
		"ClearMessage":       func(string) (any, error) { return tx.ClearMessage(ctx, agent.ID, fmt.Sprint("msg_", nearEnd)) },
		"DropFromInbox":      func(string) (any, error) { return nil, tx.DropFromInbox(ctx, agent.ID, nearEnd-1) },
		"NextUnfetched": func(string) (any, error) {
			return s.NextUnfetched(ctx, store.Agent{ID: agent.ID, OwnerID: agent.OwnerID}, nearEnd)
		},
	} {
		// From the sixth run on, PostgreSQL may keep one plan for all arguments.
		for _, chatID := range []string{group, group, group, group, group, group, ada.ChatID} {
			before, bound := workDone(t, h, conn)
			if name == "OwnerLastAddressed" {
				bound = largeInbox / 8 // It goes back in steps of many rows.
			}
			_, err := query(chatID)
			check(t, err)
			if after, _ := workDone(t, h, conn); after-before > bound {
				t.Errorf("%s read %d pages or rows", name, after-before)
				break
			}
		}
	}
}

// workDone counts the pages that SQLite has read on conn, or the rows that PostgreSQL has
// in its transaction. bound is the most that one query may add.
func workDone(t *testing.T, h *hubtest.Hub, conn *sql.Conn) (work, bound int) {
	if store.IsPostgres(h.Location) {
		const q = `SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relnamespace = current_schema()::regnamespace`
		check(t, conn.QueryRowContext(t.Context(), q).Scan(&work))
		return work, largeInbox / 20
	}
	check(t, conn.Raw(func(driverConn any) error {
		for _, counter := range []sqlite.DBStatusOp{sqlite.DBStatusCacheHit, sqlite.DBStatusCacheMiss} {
			pages, _, err := driverConn.(sqlite.DBStatus).Status(counter, false)
			if err != nil {
				return err
			}
			work += pages
		}
		return nil
	}))
	return work, largeInbox / 200
}
