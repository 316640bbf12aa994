package mirror

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

var (
	wholeText = strings.Repeat("water and rope, ", 140) + "café zebra"
	textStart = wholeText[:2000]
)

// downloads is a source of attachments that has these files, by id.
func downloads(files map[string]string) Attachments {
	return func(_ context.Context, id string, w io.Writer) error {
		_, err := io.WriteString(w, files[id])
		return err
	}
}

func longData(at int64, said, id string, size int) object {
	return object{"timestamp": t0 + at, "message": said, "attachments": []object{{"contentType": signalcli.LongTextType, "id": id, "size": size}}}
}

func longLine(at int64, said, id string, size int) []byte {
	return line(object{"sourceUuid": alice, "timestamp": t0 + at, "dataMessage": longData(at, said, id, size)})
}

func withLongText(e Event, id string) Event {
	e.Content.Files = []File{{ID: id, Type: signalcli.LongTextType, Size: int64(len(wholeText))}}
	return e
}

func TestALongTextIsWholeOrMarked(t *testing.T) {
	size := len(wholeText)
	tooLong := strings.Repeat("x", maxTextSize+1)
	f := newFixture(t, Options{})
	files := map[string]string{}
	f.ok(f.JoinLongTexts(t.Context(), downloads(files)))
	at := int64(0)
	for name, test := range map[string]struct {
		said, file string
		size       int
		want       string
	}{
		"joined by signal-cli":            {wholeText, wholeText, size, wholeText},
		"joined, and its file not kept":   {wholeText, "", size, wholeText},
		"not joined":                      {textStart, wholeText, size, wholeText},
		"not joined, with no file":        {textStart, "", size, textStart},
		"not joined, with a short file":   {textStart, wholeText[:2100], size, textStart},
		"joined with an empty file":       {"", "", size, ""},
		"joined with a short file":        {"water", "water", size, "water"},
		"of unknown size":                 {textStart, wholeText, 0, wholeText},
		"of unknown size, joined":         {wholeText, "", 0, wholeText},
		"of unknown size, with no file":   {textStart, "", 0, textStart},
		"with a file that is not UTF-8":   {textStart, wholeText[:size-1] + "\xff", size, textStart},
		"past the limit":                  {textStart, tooLong, len(tooLong), textStart},
		"past the limit, and not said so": {textStart, tooLong, size, textStart},
	} {
		at++
		files[name] = test.file
		f.equal(name+": set aside", f.ingest(longLine(at, test.said, name, test.size)).SetAside, 0)
		got := f.get(alice, alice, at)
		f.equal(name, got.Shown, test.want)
		f.equal(name+": cut", got.IsTextCut(), test.want != wholeText)

		listed, err := f.cutVersions(t.Context())
		f.ok(err)
		isListed := slices.ContainsFunc(listed, func(v storedVersion) bool { return v.sent == t0+at })
		f.equal(name+": listed as cut", isListed, got.IsTextCut())
	}
}

func TestEditsAndOwnMessagesAreJoinedOrMarked(t *testing.T) {
	f := newFixture(t, Options{})
	f.ok(f.JoinLongTexts(t.Context(), downloads(map[string]string{"own": wholeText, "edit": wholeText})))
	own := longData(1, textStart, "own", len(wholeText))
	own["destinationUuid"] = bo
	f.ingest(line(object{"sourceUuid": robin, "timestamp": t0 + 1, "syncMessage": object{"sentMessage": own}}))
	f.equal("own", f.get(bo, robin, 1).Shown, wholeText)

	// signal-cli downloads nothing for an edit from our own phone.
	ownEdit := object{"targetSentTimestamp": t0 + 1, "dataMessage": longData(2, textStart, "never", len(wholeText))}
	f.ingest(line(object{"sourceUuid": robin, "timestamp": t0 + 2, "syncMessage": object{"sentMessage": object{"destinationUuid": bo, "editMessage": ownEdit}}}))
	edited := f.get(bo, robin, 1)
	f.equal("own edit", []bool{edited.IsTextCut(), edited.Earlier[0].IsCut}, []bool{true, false})

	edit := object{"targetSentTimestamp": t0 + 3, "dataMessage": longData(4, textStart, "edit", len(wholeText))}
	f.ingest(longLine(3, "", "failed", len(wholeText)), line(object{"sourceUuid": alice, "timestamp": t0 + 4, "editMessage": edit}))
	edited = f.get(alice, alice, 3)
	f.equal("edit", []bool{edited.IsTextCut(), edited.Earlier[0].IsCut}, []bool{false, true})
	f.equal("found", f.search("zebra"), []string{wholeText})

	f.apply(rewrote(bo, robin, 5, 2, "short"))
	f.equal("edited to a short text", f.get(bo, robin, 1).IsTextCut(), false)
}

func TestASourceThatFailsIsAskedOnceForEachBatch(t *testing.T) {
	f := newFixture(t, Options{})
	calls := 0
	f.ok(f.JoinLongTexts(t.Context(), func(context.Context, string, io.Writer) error {
		calls++
		return errors.New("down")
	}))
	f.ingest(longLine(1, textStart, "a", len(wholeText)), longLine(2, textStart, "b", len(wholeText)))
	f.equal("calls", calls, 1)
	f.equal("kept", texts(f.view(alice)), []string{textStart, textStart})
}

// newOldFixture is a mirror that has had only so many migrations.
func newOldFixture(t *testing.T, schema int) *fixture {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	f := &fixture{t: t, dir: t.TempDir(), clock: time.UnixMilli(t0 + 270165)}
	f.ok(err)
	files := fstest.MapFS{}
	for _, name := range names[:schema] {
		data, err := migrations.ReadFile(name)
		f.ok(err)
		files[filepath.Base(name)] = &fstest.MapFile{Data: data}
	}
	pool, err := sqlite.Open(t.Context(), filepath.Join(f.dir, "wigwag.db"), db.Schema{Table: "mirror_version", Migrations: files}, "secure_delete(1)")
	f.ok(err)
	f.Mirror = &Mirror{db: pool, close: pool.Close, options: Options{Now: func() time.Time { return f.clock }}}
	t.Cleanup(func() { f.Close() })
	f.ok(f.Claim(t.Context(), robin, "+15555550100"))
	// Today's code fills the old mirror, and needs this column until the upgrade.
	f.exec(`ALTER TABLE messages ADD COLUMN imported`)
	return f
}

func (f *fixture) upgrade() {
	f.t.Helper()
	f.exec(`ALTER TABLE messages DROP COLUMN imported`)
	f.ok(f.Close())
	m, err := Open(f.t.Context(), filepath.Join(f.dir, "wigwag.db"), f.options)
	f.ok(err)
	f.Mirror, f.Reader = m, m.Reader(Filter{})
}

func (f *fixture) exec(query string, args ...any) {
	f.t.Helper()
	f.ok(f.Update(f.t.Context(), func(tx Tx) error { return tx.Exec(query, args...) }))
}

// indexed is how many rows the index has for a token.
func (f *fixture) indexed(token string) int {
	f.t.Helper()
	count, err := value[int](f.t.Context(), f.db, `SELECT count(*) FROM search WHERE search MATCH $1`, token)
	f.ok(err)
	return count
}

func TestTextsThatWereStoredCutAreMarkedAndThenJoined(t *testing.T) {
	f := newOldFixture(t, 3)
	f.apply(
		withLongText(said(alice, alice, 1, textStart), "original"),
		said(alice, alice, 2, "first"), withLongText(rewrote(alice, alice, 3, 2, textStart), "edit"),
		withLongText(said(alice, alice, 4, textStart), "lost"),
	)
	for at := range int64(4) {
		f.exec(`INSERT INTO ask_replies (chat, ts, first_ts, received, body, said, files, session, request, comment)
			VALUES ($1, $2, $2, 1, '', '', 'null', '', '', 0)`, alice, t0+1+at)
	}
	f.exec(`INSERT INTO ask_words (chat, ts, words) VALUES ($1, $2, '{}')`, alice, t0+4)
	f.upgrade()
	marks, err := all(t.Context(), f.db, column[bool], `SELECT cut FROM ask_replies UNION ALL SELECT words ->> 'text_cut' FROM ask_words`)
	f.ok(err)
	f.equal("replies that are cut", marks, []bool{true, false, true, true, true})
	f.equal("marked", f.get(alice, alice, 1).IsTextCut(), true)

	f.ok(f.JoinLongTexts(t.Context(), downloads(map[string]string{"original": wholeText, "edit": wholeText})))
	f.equal("joined", texts(f.view(alice)), []string{wholeText, wholeText, textStart})
	f.equal("found", f.search("zebra"), []string{wholeText, wholeText})

	f.apply(did(Deleted, alice, alice, 5, alice, 1), did(Deleted, alice, alice, 6, alice, 2))
	f.scrub()
	f.equal("left in the index", []int{f.indexed("zebra"), f.indexed("water"), f.indexed("first")}, []int{0, 1, 0})
	f.equal("on disk", f.onDisk("zebra"), false)
}
