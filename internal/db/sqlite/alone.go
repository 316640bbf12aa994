package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// UseAlone runs use on an existing, up-to-date database. Every commit waits for the disk.
// It refuses one that another process has open, and any [Open] waits until it is done.
func UseAlone(ctx context.Context, path string, schema db.Schema, use func(*sql.DB) error) (err error) {
	if err := CheckLog(path); err != nil {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	defer lock.Close()
	alone, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	if !alone {
		return fault.New(fault.Conflict, "another wigwag has %s open; stop `wigwag serve`, and its service if it has one, and try again", path)
	}
	pool, err := OpenBare(path, "mode=rw&_pragma=busy_timeout(10000)&_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	if err := schema.Require(ctx, pool, goose.DialectSQLite3); err != nil {
		return errors.Join(fmt.Errorf("open %s: %w", path, err), pool.Close())
	}
	return errors.Join(use(pool), pool.Close())
}
