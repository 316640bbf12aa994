package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func version(n int) db.Schema {
	files := fstest.MapFS{}
	for i := 1; i <= n; i++ {
		files[fmt.Sprintf("%d_t.sql", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "-- +goose Up\nCREATE TABLE t%d (n INTEGER);", i)}
	}
	return db.Schema{Table: "test_schema", Migrations: files}
}

func open(t *testing.T, path string, n int) *DB {
	t.Helper()
	db, err := Open(t.Context(), path, version(n))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func number(t *testing.T, db *DB, durability Durability, query string) (n int) {
	t.Helper()
	err := db.Write(t.Context(), durability, func(*Tx) error { return db.writer.conn.QueryRowContext(t.Context(), query).Scan(&n) })
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAFailedWriteCostsItsBatchNothing(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "a.db"), 1)
	var writing sync.WaitGroup
	for i := range 300 {
		writing.Go(func() {
			err := db.Write(t.Context(), Durable, func(tx *Tx) error {
				_, err := tx.ExecContext(t.Context(), `INSERT INTO t1 VALUES ($1)`, i%3)
				switch i % 3 {
				case 1:
					return errors.New("refused")
				case 2:
					panic("bug")
				}
				return err
			})
			if (err == nil) != (i%3 == 0) {
				t.Errorf("write %d: %v", i, err)
			}
		})
	}
	writing.Wait()
	if rows, wrong := number(t, db, Relaxed, `SELECT count(*) FROM t1`), number(t, db, Relaxed, `SELECT sum(n) FROM t1`); rows != 100 || wrong != 0 {
		t.Errorf("got %d rows that sum to %d", rows, wrong)
	}
}

func TestDurableWritesSyncAfterRelaxedOnes(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "a.db"), 1)
	for _, durability := range []Durability{Durable, Relaxed, Durable, Relaxed, Durable} {
		if got, want := number(t, db, durability, `PRAGMA synchronous`), map[Durability]int{Relaxed: 1, Durable: 2}[durability]; got != want {
			t.Errorf("%s ran with synchronous = %d", durability, got)
		}
	}
}

func TestNobodyMigratesUnderAnOlderProcess(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a.db")
	older := open(t, path, 1)
	if _, err := Open(t.Context(), path, version(2)); !strings.Contains(fmt.Sprint(err), "older wigwag") {
		t.Fatalf("got %v", err)
	}
	_ = older.Close()
	if err := older.Write(t.Context(), Durable, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a write after Close gave %v", err)
	}
	number(t, open(t, path, 2), Relaxed, `SELECT count(*) FROM t2`)
}

func TestBellRingsAndEveryFileIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	path := filepath.Join(dir, "a.db")
	rung := make(chan bool, 16)
	if err := errors.Join(open(t, path, 1).Watch(t.Context(), func() { rung <- true }), open(t, path, 1).Ring()); err != nil {
		t.Fatal(err)
	}
	<-rung
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
