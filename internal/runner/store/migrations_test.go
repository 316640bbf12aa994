package store

import (
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAReplyFromBeforeFilesStillWaits(t *testing.T) {
	ctx, stateDir := t.Context(), t.TempDir()
	earlier := fstest.MapFS{}
	for _, entry := range testenv.Must(migrations.ReadDir("migrations"))[:2] {
		earlier[entry.Name()] = &fstest.MapFile{Data: testenv.Must(migrations.ReadFile("migrations/" + entry.Name()))}
	}
	old := &Store{db: testenv.Must(sqlite.Open(ctx, Path(stateDir), db.Schema{Table: "runner_schema", Migrations: earlier}))}
	testenv.Check(t, old.write(ctx, sqlite.Relaxed, "fill it",
		newStatement(`INSERT INTO desk_sessions (key, session, used_at) VALUES ('s', '{}', 1)`),
		newStatement(`INSERT INTO desk_replies (id, session_key, state, text, outcome, written_at) VALUES ('r', 's', 'waiting', 'Go on.', '', 2)`)))
	testenv.Check(t, old.Close())

	upgraded := testenv.Must(Open(ctx, stateDir))
	defer upgraded.Close()
	want := []DeskReply{{ID: "r", SessionKey: "s", Text: "Go on.", State: ReplyWaiting, WrittenAt: 2}}
	if got := testenv.Must(upgraded.DeskReplies(ctx, "s", ReplyWaiting)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
