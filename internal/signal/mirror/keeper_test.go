//go:build unix

package mirror

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// keptFixture is a receiver's mirror with one message from Alice, and a keeper that has read it.
type keptFixture struct {
	*fixture
	keeper *Keeper
	path   string
}

func newKeptFixture(t *testing.T) keptFixture {
	f := keptFixture{fixture: newFixture(t, Options{}), keeper: new(Keeper)}
	t.Cleanup(f.keeper.Close)
	f.path = filepath.Join(f.dir, "wigwag.db")
	f.apply(said(alice, alice, 1, "first"))
	f.ok(f.Checkpoint(t.Context()))
	f.reads("first")
	return f
}

// reads expects these texts of Alice's through the keeper, and returns the mirror that had them.
func (f keptFixture) reads(want ...string) *Mirror {
	f.t.Helper()
	m, err := f.keeper.OpenExisting(f.t.Context(), f.path, Options{})
	f.ok(err)
	defer m.Close()
	messages, _, err := m.Reader(Filter{}).View(f.t.Context(), alice, Span{Limit: 10})
	f.ok(err)
	f.equal("texts", texts(messages), want)
	return m
}

// isOpen goes by the log, which the last connection deletes when it closes.
func (f keptFixture) isOpen() bool {
	_, err := os.Stat(f.path + "-wal")
	return err == nil
}

func TestKeptMirrorShowsLaterWrites(t *testing.T) {
	f := newKeptFixture(t)
	kept := f.reads("first")
	f.apply(said(alice, alice, 2, "second"))
	if f.reads("first", "second") != kept {
		t.Error("the mirror was opened anew")
	}
	f.ok(f.Checkpoint(t.Context()))
	f.reads("first", "second")
}

func TestKeptMirrorIsClosedWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newKeptFixture(t)
		f.ok(f.Close())
		for range 3 {
			time.Sleep(KeptOpenFor - time.Millisecond)
			f.equal("open between reads", f.isOpen(), true)
			f.reads("first")
		}
		time.Sleep(KeptOpenFor)
		synctest.Wait()
		f.equal("open when idle", f.isOpen(), false)
		f.reads("first")
		f.keeper.Close()
		f.reads("first")
		f.equal("open after the keeper's end", f.isOpen(), false)
	})
}

func TestKeptMirrorLetsANewerVersionUpgrade(t *testing.T) {
	f := newKeptFixture(t)
	f.ok(f.Close())
	files := fstest.MapFS{"9999_newer.sql": {Data: []byte("-- +goose Up\nCREATE TABLE newer (id);")}}
	for _, name := range testenv.Must(fs.Glob(schema().Migrations, "*")) {
		files[name] = &fstest.MapFile{Data: testenv.Must(fs.ReadFile(schema().Migrations, name))}
	}
	newer, err := sqlite.Open(t.Context(), f.path, db.Schema{Table: schema().Table, Migrations: files})
	f.ok(err)
	defer newer.Close()
	if _, err := f.keeper.OpenExisting(t.Context(), f.path, Options{}); err == nil || !strings.Contains(err.Error(), "install a newer wigwag") {
		t.Errorf("after the upgrade: %v", err)
	}
}

func TestKeptMirrorLetsAScrubErase(t *testing.T) {
	f := newKeptFixture(t)
	f.apply(timed(said(alice, robin, 2, "xylophone"), 86400*365*50))
	f.reads("first", "xylophone")
	f.clock = f.clock.AddDate(51, 0, 0)
	f.equal("on disk before", f.onDisk("xylophone"), true)
	f.scrub()
	f.equal("on disk after", f.onDisk("xylophone"), false)
	f.reads("first", "")
}

func TestKeptMirrorIsNotReadOnceRemoved(t *testing.T) {
	f := newKeptFixture(t)
	f.ok(f.Close())
	f.ok(os.RemoveAll(f.dir))
	if _, err := f.keeper.OpenExisting(t.Context(), f.path, Options{}); !fault.Is(err, fault.NotFound) {
		t.Errorf("after the removal: %v", err)
	}
	if _, err := os.Stat(f.dir); err == nil {
		t.Error("the folder is back")
	}
}

func TestKeptMirrorGivesWayToANewOne(t *testing.T) {
	f := newKeptFixture(t)
	f.ok(f.Close())
	f.ok(os.RemoveAll(f.dir))
	linked := testenv.Must(Open(t.Context(), f.path, Options{}))
	defer linked.Close()
	f.ok(linked.Claim(t.Context(), robin, ""))
	f.ok(linked.Apply(t.Context(), said(alice, alice, 2, "linked anew")))
	f.reads("linked anew")
	// Closing the old mirror has left the new one's log alone.
	f.ok(linked.Apply(t.Context(), said(alice, alice, 3, "and on")))
	f.reads("linked anew", "and on")
}

func TestKeptMirrorIsNotReadOnceRestored(t *testing.T) {
	restores := map[string]func(path string, content []byte) error{
		"in place": func(path string, content []byte) error { return os.WriteFile(path, content, 0o600) },
		"by renaming": func(path string, content []byte) error {
			if err := os.WriteFile(path+".new", content, 0o600); err != nil {
				return err
			}
			return os.Rename(path+".new", path)
		},
	}
	for how, restore := range restores {
		t.Run("an earlier copy, "+how, func(t *testing.T) {
			f := newKeptFixture(t)
			backup := testenv.Must(os.ReadFile(f.path))
			f.apply(said(alice, alice, 2, "second"))
			f.ok(f.Checkpoint(t.Context()))
			f.reads("first", "second")
			f.ok(f.Close())
			f.ok(restore(f.path, backup))
			f.reads("first")
		})
		// Nothing in such a copy's header tells it from the file that it replaces.
		t.Run("a copy that went its own way, "+how, func(t *testing.T) {
			f := newKeptFixture(t)
			f.ok(f.Close())
			// A restore may come within the tick of the clock by which files are stamped.
			f.ok(os.Chtimes(f.path, f.clock, f.clock))
			f.reads("first")
			other := strings.ReplaceAll(string(testenv.Must(os.ReadFile(f.path))), `"first"`, `"other"`)
			f.ok(restore(f.path, []byte(other)))
			f.reads("other")
		})
	}
}

func TestKeeperServesReadsAtOnce(t *testing.T) {
	f := newKeptFixture(t)
	f.ok(f.Close())
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for range 10 {
				f.reads("first")
			}
		})
	}
	readers.Wait()
	f.keeper.Close()
	f.equal("open", f.isOpen(), false)
}
