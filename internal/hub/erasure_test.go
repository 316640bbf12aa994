package hub_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// doomed is in everything that these tests delete.
const doomed = "xyzzy"

// An idleHub does no background work, so what is deleted stays hidden until a test erases it.
type idleHub struct {
	*hub.Hub
	t        *testing.T
	location string
	store    *store.Store
	owner    *hub.Owner
}

func newIdleHub(t *testing.T, location string) *idleHub {
	h, now := &idleHub{t: t, location: location, store: must(store.Open(t.Context(), location))}, time.Now()
	t.Cleanup(func() { hubtest.Check(t, h.store.Close()) })
	options := hub.Options{Now: func() time.Time { return now }, Log: slog.New(slog.DiscardHandler), Limits: hub.Limits{MaxAgents: 2, MaxGroups: 1, OwnerStorage: 1500}}
	h.Hub = channels.NewHub(h.store, options, channels.Config{})
	h.owner = must(h.LocalOwner(t.Context(), "Robin"))
	return h
}

func eachIdleHub(t *testing.T, test func(t *testing.T, h *idleHub)) {
	hubtest.EachLocation(t, func(t *testing.T, location string) { test(t, newIdleHub(t, location)) })
}

func (h *idleHub) connect(name string) hubtest.Agent {
	setup := must(h.owner.AddAgent(h.t.Context(), hub.NewAgent{Name: name}))
	agent := must(h.SignInAgent(h.t.Context(), setup.Key))
	must(agent.NewMessages(h.t.Context(), "", 0))
	must(agent.MarkRead(h.t.Context(), setup.ChatID))
	return hubtest.Agent{Agent: agent, Name: name, Key: setup.Key, ChatID: setup.ChatID}
}

func (h *idleHub) post(chatID, text string, files ...string) string {
	return must(h.owner.Post(h.t.Context(), chatID, hub.Post{Text: text, Files: files})).MessageID
}

func (h *idleHub) upload(content string) string {
	return must(h.owner.Upload(h.t.Context(), attachment.Upload{Name: "a.txt", Size: int64(len(content)), Body: strings.NewReader(content)})).ID
}

func (h *idleHub) rows() (total int) {
	for _, rows := range hubtest.Dump(h.t, h.location) {
		total += len(rows)
	}
	return total
}

// fill puts many messages in a chat, and in the inboxes of agents.
func (h *idleHub) fill(chatID string, messages int, agents ...hubtest.Agent) {
	db := hubtest.RawDB(h.t, h.location)
	must(db.Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO messages (id, owner_id, seq, chat_id, role, agent_id, author, sent_at, replying_to, request_id, repeat_key, text, folded)
		SELECT 'old' || (o.seq + i), o.id, o.seq + i, $1, 'owner', '', o.name, 1, '', '', '', 'old', 'old' FROM n, owners o`, messages), chatID))
	for _, agent := range agents {
		must(db.Exec(`INSERT INTO inbox (agent_id, seq, chat_id, expects_reply)
			SELECT $1, seq, chat_id, TRUE FROM messages WHERE seq > (SELECT seq FROM owners)`, agent.ID()))
	}
	must(db.Exec(`UPDATE owners SET seq = (SELECT max(seq) FROM messages)`))
}

// A sighting collects what calls return, refusals too.
type sighting struct{ strings.Builder }

func (s *sighting) add(result any, err error) {
	fmt.Fprintln(s, string(must(json.Marshal(result))), err)
}

func TestWhatIsDeletedLooksTheSameBeforeAndAfterItIsErased(t *testing.T) {
	eachIdleHub(t, func(t *testing.T, h *idleHub) {
		ctx := t.Context()
		ada, bob := h.connect("Ada"), h.connect("Bob")
		bridge := must(h.owner.OpenBridge(ctx, "signal", "label"))
		stream := must(h.owner.Follow(ctx, ""))
		defer stream.Close()
		eventCursor, inboxCursor := stream.Cursor(), must(ada.Check(ctx, "")).Cursor
		group := must(h.owner.AddGroup(ctx, "Ops", []string{"Ada", "Bob"}))
		file := h.upload(strings.Repeat(doomed, 200))
		message := h.post(group, "@Ada "+doomed, file)
		must(bob.Reply(ctx, hub.Reply{ChatID: group, Text: doomed}))
		asked := must(ada.RequestApproval(ctx, doomed, "", hub.Asking{ChatID: group}))
		h.post(ada.ChatID, "kept")
		must(bob.Reply(ctx, hub.Reply{ChatID: bob.ChatID, Text: "kept too"}))
		must(h.owner.UpdateAgent(ctx, "Bob", hub.AgentChange{Name: new("Rob"), Instructions: new(doomed)}))
		must(ada.NewMessages(ctx, "", 0))

		hubtest.Check(t, h.owner.DeleteChat(ctx, group))
		hubtest.Check(t, h.owner.RemoveAgent(ctx, "Rob"))
		// Their names, and their places under the limits, are free.
		h.connect("Rob")
		must(h.owner.AddGroup(ctx, "Ops", []string{"Ada"}))
		h.upload(strings.Repeat("a", 1000))

		look := func() string {
			var seen sighting
			hubtest.Check(t, h.owner.Export(ctx, &seen))
			seen.add(h.owner.Chats(ctx))
			seen.add(h.owner.Agents(ctx))
			seen.add(h.owner.Agent(ctx, bob.ID()))
			seen.add(h.owner.Messages(ctx, group, hub.Window{}, 0))
			seen.add(h.owner.Search(ctx, doomed, "", "", 0))
			seen.add(h.owner.Requests(ctx, "", "", 0))
			seen.add(h.owner.Request(ctx, asked.ID))
			seen.add(h.owner.Unheard(ctx, message))
			seen.add(h.owner.OpenFile(ctx, file))
			seen.add(h.owner.Post(ctx, ada.ChatID, hub.Post{Files: []string{file}}))
			seen.add(h.owner.Post(ctx, group, hub.Post{Text: "late"}))
			seen.add(nil, h.owner.DeleteChat(ctx, group))
			replay := must(h.owner.Follow(ctx, eventCursor))
			defer replay.Close()
			seen.add(replay.Next(ctx, 0))
			outgoing, _, err := bridge.Outgoing(ctx)
			seen.add(outgoing, err)
			seen.add(ada.Chats(ctx, ""))
			seen.add(ada.Check(ctx, ""))
			seen.add(ada.Check(ctx, inboxCursor))
			seen.add(ada.NewMessages(ctx, "", 0))
			seen.add(ada.Wait(ctx, hub.Wait{Since: inboxCursor, TimeoutSeconds: new(0)}))
			seen.add(ada.ReadChat(ctx, group, "", 0))
			seen.add(ada.Search(ctx, doomed, "", "", 0))
			seen.add(ada.Request(ctx, asked.ID, 0))
			seen.add(ada.ReadFile(ctx, file, ""))
			seen.add(h.store.Uncleared(ctx, store.KeyHolder{ID: ada.ID(), OwnerID: h.owner.ID()}, 0, work.MaxQueued))
			seen.add(bob.Reply(ctx, hub.Reply{ChatID: bob.ChatID, Text: "late"}))
			seen.add(nil, errOf(h.SignInAgent(ctx, bob.Key)))
			return seen.String()
		}
		holdsDoomed := func(location string) bool {
			dump := fmt.Sprint(hubtest.Dump(t, location))
			asFileBytes := strings.Trim(fmt.Sprintf("%d", []byte(doomed)), "[]")
			return strings.Contains(dump, doomed) || strings.Contains(dump, asFileBytes)
		}
		look() // What is shown for the first time is then marked as shown.
		hidden := look()
		if strings.Contains(hidden, doomed) || !strings.Contains(hidden, "kept too") || !holdsDoomed(h.location) {
			t.Fatalf("before the erasure:\n%s", hidden)
		}
		backup := filepath.Join(t.TempDir(), "backup.db")
		hubtest.Check(t, h.store.Backup(ctx, backup))
		equal(t, holdsDoomed(backup), false)
		equal(t, hubtest.Dump(t, backup)["departures"], hubtest.Dump(t, h.location)["departures"])

		hubtest.Check(t, h.Erase(ctx))
		if erased := look(); erased != hidden {
			t.Errorf("hidden:\n%s\nerased:\n%s", hidden, erased)
		}
		equal(t, holdsDoomed(h.location), false)
		for table, rows := range hubtest.Dump(t, h.location) {
			isOfPast := table == "events" || table == "messages"
			if all := fmt.Sprint(rows); !isOfPast && (strings.Contains(all, group) || strings.Contains(all, bob.ID())) {
				t.Errorf("%s still has %s", table, all)
			}
		}
		if !store.IsPostgres(h.location) {
			equal(t, bytes.Contains(must(os.ReadFile(h.location+"-wal")), []byte(doomed)), false)
		}
	})
}

func TestAnAgentThatJoinsAgainHasOnlyWhatIsNew(t *testing.T) {
	eachIdleHub(t, func(t *testing.T, h *idleHub) {
		ctx := t.Context()
		ada, bob := h.connect("Ada"), h.connect("Bob")
		group := must(h.owner.AddGroup(ctx, "Ops", []string{"Ada", "Bob"}))
		h.post(ada.ChatID, "private")
		for _, text := range []string{"first", "second"} {
			h.post(group, text)
			must(ada.NewMessages(ctx, group, 0))
			must(h.owner.UpdateChat(ctx, group, hub.ChatChange{Remove: []string{"Ada"}}))
			must(h.owner.UpdateChat(ctx, group, hub.ChatChange{Add: []string{"Ada"}}))
		}
		h.post(group, "third")
		equal(t, must(ada.MarkRead(ctx, group)), 0)
		texts := func(agent hubtest.Agent) (waiting []string) {
			for _, message := range must(agent.NewMessages(ctx, "", 0)).Messages {
				waiting = append(waiting, message.Text)
			}
			return waiting
		}
		for range 2 {
			equal(t, texts(ada), []string{"private", "third"})
			equal(t, texts(bob), []string{"first", "second", "third"})
			hubtest.Check(t, h.Erase(ctx))
		}
	})
}

func TestNoCommitOfADeletionGrowsWithHistory(t *testing.T) {
	const messages, mostInACommit = 1100, 510
	eachIdleHub(t, func(t *testing.T, h *idleHub) {
		ctx := t.Context()
		ada, bob := h.connect("Ada"), h.connect("Bob")
		group := must(h.owner.AddGroup(ctx, "Ops", []string{"Ada", "Bob"}))
		h.fill(group, messages/2, ada, bob)
		h.fill(ada.ChatID, 600, ada)
		h.fill(group, messages/2, ada, bob)

		atFirst := h.rows()
		left := atFirst
		commit := func(err error) {
			t.Helper()
			hubtest.Check(t, err)
			before := left
			if left = h.rows(); before-left > mostInACommit {
				t.Fatalf("one commit erased %d rows", before-left)
			}
		}
		commit(h.owner.RemoveAgent(ctx, "Bob"))
		commit(h.owner.DeleteChat(ctx, group))
		for len(must(h.store.OwnersWithErasure(ctx))) > 0 {
			commit(h.store.UpdateUnsynced(ctx, h.owner.ID(), func(tx *store.Tx) error { return errOf(tx.EraseSome(ctx)) }))
		}
		if erased := atFirst - left; erased < 3*messages-10 {
			t.Errorf("only %d rows were erased", erased)
		}
		equal(t, len(must(h.store.Arrived(ctx, store.KeyHolder{ID: ada.ID(), OwnerID: h.owner.ID()}, 0, 1000))), 601)
	})
}

func TestABatchOfLongOrWidelyDeliveredMessagesIsShort(t *testing.T) {
	eachIdleHub(t, func(t *testing.T, h *idleHub) {
		ctx := t.Context()
		ada := h.connect("Ada")
		first := must(h.store.Sequence(ctx, h.owner.ID())).Last
		h.fill(ada.ChatID, 150)
		size := func() int64 { return must(h.store.BatchAfter(ctx, h.owner.ID(), first)).LastSeq - first }
		equal(t, size(), int64(100))
		db := hubtest.RawDB(t, h.location)
		must(db.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 24)
			INSERT INTO agents (id, owner_id, seq, chat_id, name, name_key) SELECT 'a' || i, id, 0, '', 'a' || i, 'a' || i FROM n, owners`))
		must(db.Exec(`INSERT INTO members (chat_id, agent_id) SELECT $1, id FROM agents WHERE chat_id = ''`, ada.ChatID))
		equal(t, size(), int64(20))
		must(db.Exec(`UPDATE messages SET text = $1 WHERE seq <= $2`, strings.Repeat("a", 64<<10), first+10))
		equal(t, size(), int64(4))
	})
}

func TestALongReadIsNoticedOnceWritesPileUpBehindIt(t *testing.T) {
	h, ctx := hubtest.Start(t, hubtest.SQLite(t)), t.Context()
	write := func() (isBackedUp bool) {
		h.Upload(h.Owner, "a", make([]byte, 10<<20))
		return must(h.Store.IsLogBackedUp(ctx))
	}
	equal(t, write(), false)
	read := must(hubtest.RawDB(t, h.Location).Begin())
	hubtest.Check(t, read.QueryRow(`SELECT count(*) FROM files`).Scan(new(int)))
	equal(t, write(), true)
	hubtest.Check(t, read.Rollback())
	// Asking moves nothing into the file, since only the writer checks first that the file is still ours.
	equal(t, must(h.Store.IsLogBackedUp(ctx)), true)
	equal(t, write(), false)
}

func TestOneOwnersFailureKeepsNoOtherFromBeingErased(t *testing.T) {
	ctx, location := t.Context(), hubtest.SQLite(t)
	h := newIdleHub(t, location)
	stuck, other := h.connect("Ada").ChatID, must(h.AddOwner(ctx, "Kim"))
	h.post(stuck, "stays")
	hubtest.Check(t, h.owner.RemoveAgent(ctx, "Ada"))
	hubtest.Check(t, h.owner.DeleteChat(ctx, stuck))
	chatID := must(other.AddAgent(ctx, hub.NewAgent{Name: "Bob"})).ChatID
	must(other.Post(ctx, chatID, hub.Post{Text: doomed}))
	hubtest.Check(t, other.RemoveAgent(ctx, "Bob"))
	hubtest.Check(t, other.DeleteChat(ctx, chatID))
	must(hubtest.RawDB(t, location).Exec(`CREATE TRIGGER fail BEFORE DELETE ON agents WHEN old.chat_id = '` + stuck + `'
		BEGIN SELECT RAISE(ABORT, 'damaged'); END`))

	if err := h.Erase(ctx); !strings.Contains(fmt.Sprint(err), "damaged") {
		t.Errorf("got %v, want the first owner's failure", err)
	}
	equal(t, must(h.store.OwnersWithErasure(ctx)), []string{h.owner.IDForTests()})
}
