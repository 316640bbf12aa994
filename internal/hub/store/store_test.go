package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var check = hubtest.Check

func open(t *testing.T, location string) *store.Store {
	s, err := store.Open(t.Context(), location)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestOpeningTogetherMakesOneSchemaAndOneOwner(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		var starting sync.WaitGroup
		for range 4 {
			starting.Go(func() {
				s, err := store.Open(t.Context(), location)
				if err == nil {
					defer s.Close()
					_, err = channels.NewHub(s, hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "")
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		starting.Wait()
		if owners, err := open(t, location).Owners(t.Context()); len(owners) != 1 {
			t.Errorf("got %v, %v", owners, err)
		}
	})
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		check(t, open(t, location).Close())
		db := hubtest.RawDB(t, location)
		_, err := db.Exec(`INSERT INTO hub_schema (version_id, is_applied) VALUES (9999, TRUE)`)
		check(t, err)
		check(t, db.Close())
		rows := hubtest.Dump(t, location)
		file, _ := os.ReadFile(location)

		if _, err = store.Open(t.Context(), location); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), "newer wigwag") {
			t.Fatalf("got %v", err)
		}
		if after, _ := os.ReadFile(location); !bytes.Equal(file, after) || !reflect.DeepEqual(rows, hubtest.Dump(t, location)) {
			t.Error("the database changed")
		}
	})
}

func TestAnotherProcessWakesWatchers(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		woken, stop := h.Store.Watch(ada.ID())
		defer stop()
		owner, err := channels.NewHub(open(t, h.Location), hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "")
		check(t, err)
		_, err = owner.Post(t.Context(), ada.ChatID, hub.Post{Text: "hello"})
		check(t, err)
		<-woken
	})
}

func TestWatchersOutliveALostPostgresConnection(t *testing.T) {
	h := hubtest.Start(t, hubtest.Postgres(t))
	woken, stop := h.Store.Watch("anything")
	defer stop()
	_, err := hubtest.RawDB(t, h.Location).Exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	check(t, err)
	<-woken
}

func TestOneListenerPerSQLiteFile(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	if err := open(t, h.Location).Listen(t.Context()); !fault.Is(err, fault.Conflict) {
		t.Errorf("got %v", err)
	}
}

func TestBackupHoldsEveryRow(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		h.Subscribe("https://push.example")
		h.AddConnector(h.Owner, ada, "App")
		check(t, h.SaveAddresses(ctx, hub.Addresses{Public: "https://hub.example"}))
		_, err := wake.SetLink(ctx, ada.Agent, "https://ada.example", "")
		check(t, err)
		_, err = ada.AskOwner(ctx, "Which?", []string{"a", "b"}, hub.Asking{})
		check(t, err)
		h.Post(h.Group("ops", ada), "héllo")
		owner, err := h.LocalOwner(ctx, "")
		check(t, err)
		_, err = owner.OpenBridge(ctx, "signal", "label")
		check(t, err)
		mailing, err := channels.NewHub(h.Store, hub.Options{}, channels.Config{Mail: mail.Config{Address: "hub@example.org"}}).LocalOwner(ctx, "")
		check(t, err)
		setup, err := mailing.AddAgent(ctx, hub.NewAgent{Name: "Bot"})
		check(t, err)
		check(t, mail.Of(h.Hub).Take(ctx, mail.Incoming{Token: secret.MailTokenIn(mail.JoinAddressOf(setup)), From: "bot@example.org", MessageID: "1@example.org"}))
		_, err = h.Owner.Post(ctx, ada.ChatID, hub.Post{Files: []string{h.Upload(h.Owner, "bug.png", testenv.PNG(9, 9)).ID}})
		check(t, err)
		_, err = owner.UpdateAgent(ctx, "Bot", hub.AgentChange{Name: new("Mailer")})
		check(t, err)
		_, err = hubtest.RawDB(t, h.Location).Exec(`INSERT INTO held_mails SELECT id, 1, owner_id, 'digest', chat_id, 0, 'text', '' FROM agents`)
		check(t, err)
		_, err = hubtest.RawDB(t, h.Location).Exec(`INSERT INTO sent_mails SELECT id, 'id', chat_id, NULL, 9000000000000, 'subject', 'body' FROM agents`)
		check(t, err)
		inTwoHours := func() time.Time { return time.Now().Add(2 * time.Hour) }
		check(t, channels.NewHub(h.Store, hub.Options{Retention: time.Hour, Now: inTwoHours}, channels.Config{}).Tidy(ctx))
		check(t, botchat.Of(owner).UseBot(ctx, 7, "some_bot"))
		check(t, botchat.Of(owner).Update(ctx, func(tx botchat.Tx) error {
			return errors.Join(tx.SaveMessage(ctx, botchat.Message{ID: 1}), tx.SaveRequest(ctx, botchat.Request{ID: "1"}), tx.Enqueue(ctx, botchat.ToHub, 1, "{}"))
		}))

		path := filepath.Join(t.TempDir(), "copy #1?.db")
		check(t, h.Store.Backup(ctx, path))
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			t.Errorf("left behind: %v", files)
		}
		if err := h.Store.Backup(ctx, path); !fault.Is(err, fault.Conflict) {
			t.Errorf("overwriting gave %v", err)
		}
		want, got := hubtest.Dump(t, h.Location), hubtest.Dump(t, path)
		got["settings"] = slices.DeleteFunc(got["settings"], func(row string) bool { return row == "is_backup yes" })
		want["settings"] = slices.DeleteFunc(want["settings"], func(row string) bool { return row == "is_backup " })
		delete(want, "departures") // A running hub leaves none. The tests of erasure back one up.
		// A restored hub builds its search index again.
		delete(want, "search_segments")
		delete(want, "search_pages")
		for table, rows := range want {
			if len(rows) == 0 || !reflect.DeepEqual(got[table], rows) {
				t.Errorf("%s: got %v, want %v and some", table, got[table], rows)
			}
		}
	})
}

func TestABackupThatWouldBeOfNoUseIsRefused(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		s, path := open(t, location), filepath.Join(t.TempDir(), "copy.db")
		refuses := func(why string) {
			t.Helper()
			err := s.Backup(t.Context(), path)
			if _, missing := os.Stat(path); !strings.Contains(fmt.Sprint(err), why) || missing == nil {
				t.Errorf("want %q and no file, got %v", why, err)
			}
		}
		refuses("no hub")
		_, err := channels.NewHub(s, hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "")
		check(t, err)
		check(t, os.WriteFile(path+"-wal", []byte("an earlier file's log"), 0o600))
		refuses("copy.db-wal is left")
		check(t, os.Truncate(path+"-wal", 0)) // as a reader leaves it
		check(t, s.Backup(t.Context(), path))
	})
}

func TestSomebodyElsesFileIsRefused(t *testing.T) {
	for name, prepare := range map[string]func(path string) error{
		"holds something else": func(path string) error {
			db, _ := sql.Open("sqlite", path)
			defer db.Close()
			_, err := db.Exec(`CREATE TABLE recipes (name TEXT)`)
			return err
		},
		"not a database": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("text "), 200), 0o600) },
	} {
		path := hubtest.SQLite(t)
		check(t, prepare(path))
		before, _ := os.ReadFile(path)
		_, err := store.Open(t.Context(), path)
		if after, _ := os.ReadFile(path); !strings.Contains(fmt.Sprint(err), name) || !bytes.Equal(before, after) {
			t.Errorf("want %q and no change, got %v", name, err)
		}
	}
}
