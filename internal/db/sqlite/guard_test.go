//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	driver "modernc.org/sqlite"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var check = testenv.Check

func insert(t *testing.T, db *DB) error {
	return db.Write(t.Context(), Durable, func(tx *Tx) error {
		_, err := tx.ExecContext(t.Context(), `INSERT INTO t1 VALUES (1)`)
		return err
	})
}

// filled returns the path of a closed database with this many rows.
func filled(t *testing.T, rows int) string {
	path := filepath.Join(t.TempDir(), "a.db")
	db := open(t, path, 1)
	for range rows {
		check(t, insert(t, db))
	}
	check(t, db.Close())
	return path
}

func contentOf(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func wantRows(t *testing.T, path string, want int) {
	t.Helper()
	if sound, err := IsSound(t.Context(), path); !sound {
		t.Fatalf("%s is damaged: %v", path, err)
	}
	if got := number(t, open(t, path, 1), Relaxed, `SELECT count(*) FROM t1`); got != want {
		t.Errorf("%s has %d rows, want %d", path, got, want)
	}
}

// crashed returns a database as a crash leaves it, with one row in the file and one in the log.
func crashed(t *testing.T) string {
	source := filled(t, 1)
	check(t, insert(t, open(t, source, 1)))
	path := filepath.Join(t.TempDir(), "a.db")
	for _, suffix := range []string{"", logSuffix} {
		check(t, os.WriteFile(path+suffix, contentOf(t, source+suffix), 0o600))
	}
	return path
}

func TestALogWithoutItsFileIsRefusedAndKept(t *testing.T) {
	another := contentOf(t, filled(t, 5))
	for _, tt := range []struct {
		name, says string
		spoil      func(path string) error
	}{
		{"missing", "is missing", os.Remove},
		{"empty", "is empty", func(path string) error { return os.Truncate(path, 0) }},
		{"a line end", "is empty", func(path string) error { return os.WriteFile(path, []byte("\n"), 0o600) }},
		{"another", "belongs to an earlier file", func(path string) error { return os.WriteFile(path, another, 0o600) }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path := crashed(t)
			original := contentOf(t, path)
			check(t, tt.spoil(path))
			files := func() [2][]byte {
				file, _ := os.ReadFile(path)
				return [2][]byte{file, contentOf(t, path+logSuffix)}
			}
			before := files()

			_, openErr := Open(t.Context(), path, version(1))
			_, checkErr := IsSound(t.Context(), path)
			for _, err := range []error{openErr, checkErr} {
				if !strings.Contains(fmt.Sprint(err), tt.says) {
					t.Errorf("got %v", err)
				}
			}
			if !reflect.DeepEqual(before, files()) {
				t.Error("a file changed")
			}
			check(t, os.WriteFile(path, original, 0o600))
			wantRows(t, path, 2)
		})
	}
}

func TestACrashDuringCreationLeavesNoObstacle(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	for _, suffix := range []string{"", logSuffix, "-journal"} {
		check(t, CreatePrivate(path+suffix))
	}
	check(t, insert(t, open(t, path, 1)))
}

func TestSeveralMayCreateAndCheckpointAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	var working sync.WaitGroup
	for range 4 {
		working.Go(func() {
			for range 5 {
				db, err := Open(t.Context(), path, version(1))
				if err != nil {
					t.Error(err)
					return
				}
				first := insert(t, db)
				_, emptying := db.EmptyLog(t.Context())
				if err := errors.Join(first, emptying, insert(t, db), db.Close()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	working.Wait()
	wantRows(t, path, 40)
}

func TestUpkeepIsNoReplacement(t *testing.T) {
	path := filled(t, 1)
	db := open(t, path, 1)
	other, err := OpenBare(path, "")
	check(t, err)
	defer other.Close()
	for _, statement := range []string{"VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)", "PRAGMA wal_checkpoint(RESTART)", "INSERT INTO t1 VALUES (zeroblob(5000000))"} {
		check(t, insert(t, db))
		_, err := other.Exec(statement)
		check(t, err)
		check(t, db.Check())
	}
	check(t, insert(t, db))
}

// restoreInto does what the sqlite3 shell's .restore does.
func restoreInto(t *testing.T, path, from string) {
	shell, err := OpenBare(path, "")
	check(t, err)
	defer shell.Close()
	conn, err := shell.Conn(t.Context())
	check(t, err)
	defer conn.Close()
	check(t, conn.Raw(func(raw any) error {
		restore, err := raw.(interface {
			NewRestore(string) (*driver.Backup, error)
		}).NewRestore(from)
		check(t, err)
		_, err = restore.Step(-1)
		return errors.Join(err, restore.Finish())
	}))
}

func TestARestoreThroughSQLiteFailsTheNextWrite(t *testing.T) {
	for _, kind := range []string{"another database", "its own past"} {
		t.Run(kind, func(t *testing.T) {
			path, backup := filled(t, 3), filled(t, 3)
			if kind == "its own past" {
				check(t, os.WriteFile(backup, contentOf(t, path), 0o600))
			}
			db := open(t, path, 1)
			check(t, insert(t, db))
			restoreInto(t, path, backup)
			if err := insert(t, db); !errors.Is(err, fault.ErrReplaced) {
				t.Errorf("got %v", err)
			}
			check(t, db.Close())
			wantRows(t, path, 3)
		})
	}
}

func TestChangedFilesFailTheNextWrite(t *testing.T) {
	overwrite := func(path string, content []byte) error { return os.WriteFile(path, content, 0o600) }
	// The file has had 1 row, and now has 2. A third is in the log.
	type versions struct {
		path           string
		another, older []byte
	}
	for _, tt := range []struct {
		name   string
		change func(versions) error
		// rows is what the file of this name must hold afterwards.
		file string
		rows int
	}{
		{"moved", func(v versions) error { return os.Rename(v.path, v.path+".old") }, "a.db.old", 3},
		{"replaced", func(v versions) error { return errors.Join(os.Remove(v.path), overwrite(v.path, v.another)) }, "a.db", 5},
		{"overwritten", func(v versions) error { return overwrite(v.path, v.another) }, "a.db", 5},
		{"overwritten by its own older copy", func(v versions) error { return overwrite(v.path, v.older) }, "a.db", 1},
		{"log deleted", func(v versions) error { return os.Remove(v.path + logSuffix) }, "a.db", 3},
		{"index deleted", func(v versions) error { return os.Remove(v.path + indexSuffix) }, "a.db", 3},
		{"log emptied", func(v versions) error { return os.Truncate(v.path+logSuffix, 0) }, "a.db", 2},
		{"log cut short", func(v versions) error { return os.Truncate(v.path+logSuffix, 100) }, "a.db", 2},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path := filled(t, 1)
			v := versions{path: path, another: contentOf(t, filled(t, 5)), older: contentOf(t, path)}
			db := open(t, path, 1)
			check(t, insert(t, db))
			_, err := db.EmptyLog(t.Context())
			check(t, err)
			check(t, insert(t, db))

			check(t, tt.change(v))
			if err := insert(t, db); !errors.Is(err, fault.ErrReplaced) {
				t.Errorf("the write gave %v", err)
			}
			if err := db.Vacuum(t.Context()); !errors.Is(err, fault.ErrReplaced) {
				t.Errorf("a vacuum gave %v", err)
			}
			check(t, db.Close())
			wantRows(t, filepath.Join(filepath.Dir(path), tt.file), tt.rows)
		})
	}
}

func BenchmarkGuard(b *testing.B) {
	db, err := Open(b.Context(), filepath.Join(b.TempDir(), "a.db"), version(1))
	check(b, err)
	defer db.Close()
	for b.Loop() {
		check(b, db.Check())
	}
}
