package sqlite

import (
	"context"
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/db"
)

// Rest gives up the lock but keeps the connections, so that another version of wigwag can
// upgrade the database. Nothing may be under way, and only [DB.Resume] or [DB.Close] may follow.
func (d *DB) Rest(ctx context.Context) error {
	d.guard.resting.Store(true)
	return d.lock.Release(ctx)
}

var errUpgraded = errors.New("the database was upgraded")

// Resume ends a rest. If it fails, the database is not as it was left: close it and open it anew.
func (d *DB) Resume(ctx context.Context, schema db.Schema) error {
	if err := d.Check(); err != nil {
		return err
	}
	if err := d.lock.Share(ctx); err != nil {
		return err
	}
	column := func(version *int64) []any { return []any{version} }
	found, err := db.AllRows(ctx, d, column, schema.VersionQuery())
	if err != nil {
		return err
	}
	known, err := schema.Latest()
	if err != nil {
		return err
	}
	if found[0] != known {
		return errUpgraded
	}
	d.guard.resting.Store(false)
	return nil
}
