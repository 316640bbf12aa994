package importer

import (
	"bytes"
	"context"
	"database/sql"
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

//go:embed testdata/history.sql
var history string

const (
	robin = "00000000-0000-4000-8000-000000000100"
	alice = "00000000-0000-4000-8000-000000000101"
	crew  = "group:Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab0="
	t0    = 1784016000000
)

var must = testenv.Check

// oldLabel has history.sql and then extra in its mirror.sqlite. With crashed, all of it is still in the WAL.
func oldLabel(t *testing.T, extra string, crashed bool) label.Label {
	l := label.Label{Name: "default", Dir: filepath.Join(t.TempDir(), "100% a?b#c")}
	must(t, os.Mkdir(l.Dir, 0o700))
	made := filepath.Join(t.TempDir(), "made")
	db, err := sql.Open("sqlite", made)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(history + extra)
	must(t, err)
	if crashed {
		must(t, copyFile(made+"-wal", l.SignalToolsMirrorPath()+"-wal"))
	} else {
		must(t, db.Close())
	}
	must(t, copyFile(made, l.SignalToolsMirrorPath()))
	return l
}

func openMirror(t *testing.T, l label.Label, options mirror.Options) *mirror.Mirror {
	m, err := mirror.Open(t.Context(), l.MirrorPath(), options)
	must(t, err)
	t.Cleanup(func() { m.Close() })
	must(t, m.Claim(t.Context(), robin, "+15555550100"))
	return m
}

func files(t *testing.T, l label.Label, pattern string) map[string][]byte {
	entries, err := os.ReadDir(l.Dir)
	must(t, err)
	found := map[string][]byte{}
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			found[entry.Name()], _ = os.ReadFile(filepath.Join(l.Dir, entry.Name()))
		}
	}
	return found
}

func quiet(string) {}

func TestImport(t *testing.T) {
	const version1 = "DROP INDEX by_time; PRAGMA user_version = 1;"
	for name, l := range map[string]label.Label{"v2": oldLabel(t, "", false), "v1": oldLabel(t, version1, false), "wal": oldLabel(t, "", true)} {
		t.Run(name, func(t *testing.T) {
			ctx, theirs := t.Context(), files(t, l, "[^w]*")
			attachments := label.Label{Dir: t.TempDir()}
			for _, id := range []string{"f1.m4a", "f2.jpg"} {
				must(t, os.WriteFile(filepath.Join(attachments.Dir, id), []byte(id), 0o600))
			}
			m := openMirror(t, l, mirror.Options{AttachmentsDir: attachments.Dir})
			var last string
			must(t, Import(ctx, l, m, func(line string) { last = line }))
			if !strings.Contains(last, "yours to delete") {
				t.Errorf("the last line is %q", last)
			}
			must(t, Import(ctx, l, m, func(line string) { t.Errorf("imported again: %s", line) }))
			if !maps.EqualFunc(theirs, files(t, l, "[^w]*"), bytes.Equal) {
				t.Error("their files changed, or one was added")
			}

			r := m.Reader(mirror.Filter{})
			get := func(chat, author string, at int64) mirror.Message {
				message, err := r.Message(ctx, chat, mirror.MessageID{Author: author, Sent: t0 + at})
				must(t, err)
				return message
			}
			if got := get(alice, alice, 10); got.Text != "4 sandwiches" || got.EditedAt != t0+12 || got.Unread || got.From.Name != "Alice Marsh" ||
				len(got.Earlier) != 2 || got.Earlier[0].Shown != "2 sandwiches" || len(got.Reactions) != 1 || !got.Reactions[0].From.Self {
				t.Errorf("the edited message is %+v", got)
			}
			if got := get(alice, robin, 20); got.Quote == nil || got.Quote.ID.Sent != t0+10 || !got.From.Self {
				t.Errorf("the reply is %+v", got)
			}
			if got := get(crew, alice, 30); got.Shown != "🎉 @me has the 预算" || !got.Unread ||
				len(got.Files) != 1 || got.Files[0] != (mirror.File{ID: "f1.m4a", Type: "audio/mp4", Name: "plan.m4a", Size: 9, Voice: true}) {
				t.Errorf("the group's message is %+v", got)
			}
			if got := get(alice, alice, 40); !got.TimerChange || got.TimerSeconds != 60 {
				t.Errorf("the timer is %+v", got)
			}
			if expired, once := get(alice, alice, 50), get(alice, alice, 60); !expired.Expired || expired.Text != "" || !once.ViewOnce || len(once.Files) > 0 {
				t.Errorf("private messages are %+v and %+v", expired, once)
			}
			if got := get(alice, alice, 70); got.Text != "edit of a lost one" || got.EditedAt != t0+71 {
				t.Errorf("the edit without its original is %+v", got)
			}
			if sticker, poll := get(alice, alice, 80), get(alice, alice, 81); !sticker.Sticker || poll.Sticker || poll.Unsupported != "pollCreate" {
				t.Errorf("got %+v and %+v", sticker, poll)
			}
			if chat, err := r.Chat(ctx, crew); err != nil || chat.Name != "Trail Crew" || !chat.Left {
				t.Errorf("the group is %+v, %v", chat, err)
			}
			if found, _, err := r.Search(ctx, mirror.SearchQuery{Text: "预算", Span: mirror.Span{Limit: 5}}); err != nil || len(found) != 1 {
				t.Errorf("search found %+v, %v", found, err)
			}
			must(t, m.Apply(ctx, mirror.Event{Kind: mirror.Posted, Chat: alice, From: mirror.Address{UUID: alice}, Sent: t0 + 90, Content: mirror.Content{Text: "late"}}))
			if got := get(alice, alice, 90); !got.Deleted {
				t.Errorf("a late copy of a deleted message is %+v", got)
			}

			_, err := m.Scrub(ctx)
			must(t, err)
			if left := files(t, attachments, "*"); len(left) != 1 || left["f1.m4a"] == nil {
				t.Errorf("the attachments are %q, want all but the view-once one", left)
			}
			for name, content := range files(t, l, "wigwag*") {
				if bytes.Contains(content, []byte("blue pot")) {
					t.Errorf("%s holds expired text", name)
				}
			}
		})
	}
}

func TestKeepExpiredHoldsForImportedText(t *testing.T) {
	l := oldLabel(t, "", false)
	m := openMirror(t, l, mirror.Options{KeepExpired: true})
	must(t, Import(t.Context(), l, m, quiet))
	if got, err := m.Reader(mirror.Filter{}).Message(t.Context(), alice, mirror.MessageID{Author: alice, Sent: t0 + 50}); err != nil || got.Text != "under the blue pot" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestImportGoesOnWhereItStopped(t *testing.T) {
	// Threes share a time, so a batch ends among them.
	l := oldLabel(t, `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1499)
		INSERT INTO messages (chat, author, ts, kind, body) SELECT '`+crew+`', '00000000-0000-4000-8000-00000000020' || (i % 3), 1784017000000 + i / 3, 'message', 'bulk' FROM n;`, true)
	m := openMirror(t, l, mirror.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Import(ctx, l, m, func(line string) {
		if !strings.Contains(line, ": 0 of") {
			cancel()
		}
	})
	if pending, _ := Pending(t.Context(), l, m); err == nil || !pending {
		t.Fatalf("a cancelled import gave %v, pending %v", err, pending)
	}
	must(t, os.MkdirAll(filepath.Join(scratchDir(l), "copy"), 0o700)) // as a kill leaves it
	var lines []string
	must(t, Import(t.Context(), l, m, func(line string) { lines = append(lines, line) }))
	found, _, err := m.Reader(mirror.Filter{}).Search(t.Context(), mirror.SearchQuery{Text: "bulk", Span: mirror.Span{Limit: 2000}})
	if err != nil || len(found) != 1500 || strings.Contains(lines[0], ": 0 of") || !strings.Contains(lines[len(lines)-2], "1509 of 1509") {
		t.Errorf("%d messages, %v, after %q", len(found), err, lines)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]string{"newer signal-tools": "PRAGMA user_version = 3;", "another Signal account": "UPDATE meta SET value = '" + alice + "';"} {
		l := oldLabel(t, change, false)
		m := openMirror(t, l, mirror.Options{})
		if err := Import(t.Context(), l, m, quiet); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := m.Reader(mirror.Filter{}).Chat(t.Context(), crew); !fault.Is(err, fault.NotFound) {
			t.Errorf("%s: something was imported: %v", want, err)
		}
	}
	l := oldLabel(t, "", false)
	must(t, os.WriteFile(l.SignalToolsMirrorPath(), bytes.Repeat([]byte("junk"), 2000), 0o600))
	if err := Import(t.Context(), l, openMirror(t, l, mirror.Options{}), quiet); err == nil || !strings.Contains(err.Error(), "move that file away") {
		t.Errorf("a damaged file gave %v", err)
	}
}
