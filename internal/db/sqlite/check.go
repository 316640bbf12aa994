package sqlite

import (
	"context"
	"database/sql"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// OpenToInspect opens an existing database for queries, whatever its format's version.
func OpenToInspect(path string) (*sql.DB, error) {
	if err := CheckLog(path); err != nil {
		return nil, err
	}
	// Not mode=ro, which would leave side files behind.
	return OpenBare(path, "mode=rw&_pragma=busy_timeout(10000)&_pragma=query_only(1)")
}

// IsSound reads every page of an existing database, whatever its format's
// version, and reports false if it is damaged. Others may use it meanwhile.
func IsSound(ctx context.Context, path string) (bool, error) {
	db, err := OpenToInspect(path)
	if err != nil {
		return false, unlessDamaged(err)
	}
	defer db.Close()
	var verdict string
	err = db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict)
	return verdict == "ok", unlessDamaged(err)
}

func unlessDamaged(err error) error {
	if fault.OfStorage(err) == fault.Damaged {
		return nil
	}
	return err
}
