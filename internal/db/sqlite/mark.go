package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

// A mark is two numbers in a database's header, which tell its file from any other.
//
// Commits change the log, and only a checkpoint changes the file itself. So the
// file's mark may lag behind the one that is read through the log, but never
// has another id, never leads it, and never goes back.
type mark struct {
	// id is random. It is 0 in a file that wigwag has not marked yet.
	id int32
	// generation grows with the first commit after each checkpoint.
	generation int32
}

func readMark(from db.Querier) (m mark, err error) {
	if m.id, err = readHeaderField(from, "PRAGMA application_id"); err != nil {
		return m, err
	}
	m.generation, err = readHeaderField(from, "PRAGMA user_version")
	return m, err
}

func readHeaderField(from db.Querier, pragma string) (int32, error) {
	values, err := db.AllRows(context.Background(), from, func(n *int32) []any { return []any{n} }, pragma)
	if err != nil {
		return 0, err
	}
	return values[0], nil
}

// readFileMark reads the mark in the file itself, past its log. It goes through
// SQLite, because closing a descriptor of our own would drop SQLite's locks.
func readFileMark(path string) (mark, error) {
	// During a checkpoint the header may count more pages than the file has, which writable_schema allows.
	file, err := OpenBare(path, "mode=ro&immutable=1&_pragma=writable_schema(1)")
	if err != nil {
		return mark{}, err
	}
	defer file.Close()
	return readMark(file)
}

// ensureMark gives the file at path an id, unless it has one.
func ensureMark(ctx context.Context, pool *sql.DB, path string) error {
	inFile, err := readFileMark(path)
	if err != nil {
		return err
	}
	if inFile.id != 0 {
		return nil
	}
	if err := commitID(ctx, pool); err != nil {
		return err
	}
	// The id must be in the file itself before anything relies on it.
	if _, err := pool.ExecContext(ctx, "PRAGMA wal_checkpoint(FULL)"); err != nil {
		return err
	}
	if inFile, err = readFileMark(path); err != nil {
		return err
	}
	if inFile.id == 0 {
		return errors.New("another program is reading the database, which holds up its upgrade; close that program and try again")
	}
	return nil
}

// commitID keeps an id that another process has just committed.
func commitID(ctx context.Context, pool *sql.DB) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	// After the commit there is nothing to roll back.
	defer func() { _, _ = conn.ExecContext(context.Background(), "ROLLBACK") }()
	current, err := readMark(conn)
	if err != nil {
		return err
	}
	if current.id != 0 {
		return nil
	}
	id := 1 + rand.Int32N(math.MaxInt32)
	_, err = conn.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; COMMIT", id))
	return err
}
