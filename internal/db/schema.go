package db

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Schema is a set of numbered goose migrations.
type Schema struct {
	// Table records the applied versions. Its name tells kinds of database apart.
	Table      string
	Migrations fs.FS
}

// Lock is held shared by every process that uses a database, and exclusively
// by the one that migrates it.
type Lock interface {
	Share(ctx context.Context) error
	TryExclusive(ctx context.Context) (bool, error)
	Release(ctx context.Context) error
}

// upgradeTimeout is how long an upgrade waits to be alone. That outlasts other
// new processes, which hold the lock only for a moment.
const upgradeTimeout = 3 * time.Second

// Ensure migrates db if it must, and returns with lock held shared.
func (s Schema) Ensure(ctx context.Context, db *sql.DB, dialect goose.Dialect, lock Lock) error {
	known, err := s.Latest()
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, s.Migrations, goose.WithTableName(s.Table), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	for giveUp := time.Now().Add(upgradeTimeout); ; {
		if err := lock.Share(ctx); err != nil {
			return fmt.Errorf("lock the database: %w", err)
		}
		found, err := s.version(ctx, db, dialect)
		switch {
		case err != nil:
			return err
		case found == known:
			return nil
		case found > known:
			return tooNew(found, known)
		case time.Now().After(giveUp):
			return fault.New(fault.Conflict, "the database needs an upgrade, but an older wigwag still has it open; "+
				"stop that one and try again")
		}
		if err := migrateIfAlone(ctx, provider, lock); err != nil {
			return fmt.Errorf("upgrade the database: %w", err)
		}
	}
}

// Require is [Schema.Ensure] for a database that must not change: it refuses one that is not up to date.
func (s Schema) Require(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	known, err := s.Latest()
	if err != nil {
		return err
	}
	switch found, err := s.version(ctx, db, dialect); {
	case err != nil:
		return err
	case found > known:
		return tooNew(found, known)
	case found < known:
		return fault.New(fault.Conflict, "the database has the older format %d; open it once with this wigwag, which upgrades it, and try again", found)
	}
	return nil
}

// VersionQuery reads the version of a database that [Schema.Ensure] has prepared.
func (s Schema) VersionQuery() string { return `SELECT coalesce(max(version_id), 0) FROM ` + s.Table }

// Latest is the version of the last migration.
func (s Schema) Latest() (latest int64, err error) {
	files, err := fs.ReadDir(s.Migrations, ".")
	if err != nil {
		return 0, fmt.Errorf("list migrations: %w", err)
	}
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return 0, fmt.Errorf("list migrations: %s: %w", file.Name(), err)
		}
		latest = max(latest, version)
	}
	return latest, nil
}

func tooNew(found, known int64) error {
	return fault.New(fault.Conflict, "the database has format %d, but this wigwag knows only up to %d, "+
		"so it was left untouched; install a newer wigwag", found, known)
}

// migrateIfAlone migrates if no other process holds the lock. Otherwise it rests
// for a random moment, so that two new processes do not keep each other out.
func migrateIfAlone(ctx context.Context, provider *goose.Provider, lock Lock) error {
	if err := lock.Release(ctx); err != nil {
		return err
	}
	alone, err := lock.TryExclusive(ctx)
	if err != nil {
		return err
	}
	if !alone {
		time.Sleep(rand.N(50 * time.Millisecond))
		return nil
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	return lock.Release(ctx)
}

// version returns 0 for an empty database. It does not ask goose, which would
// create its table in a database that may not be ours.
func (s Schema) version(ctx context.Context, db *sql.DB, dialect goose.Dialect) (int64, error) {
	probe := `SELECT to_regclass($1) IS NOT NULL, FALSE`
	if dialect == goose.DialectSQLite3 {
		probe = `SELECT count(*) FILTER (WHERE name = $1) > 0, count(*) > 0 FROM sqlite_schema`
	}
	var versioned, occupied bool
	if err := db.QueryRowContext(ctx, probe, s.Table).Scan(&versioned, &occupied); err != nil {
		return 0, fmt.Errorf("read the database's format: %w", err)
	}
	if !versioned {
		if occupied {
			return 0, fault.Invalid("the database holds something else, so it was left untouched; name another file")
		}
		return 0, nil
	}
	var version int64
	if err := db.QueryRowContext(ctx, s.VersionQuery()).Scan(&version); err != nil {
		return 0, fmt.Errorf("read the database's format: %w", err)
	}
	return version, nil
}
