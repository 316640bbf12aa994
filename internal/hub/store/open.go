package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Access says what a process may do to a database.
type Access int

const (
	// Create makes a hub where there is none.
	Create Access = iota
	// Change needs a hub that exists.
	Change
	// Read needs a hub that exists. It upgrades an older format, but does not
	// restore a backup or write to the state folder.
	Read
)

// OpenOptions say how to open a database.
type OpenOptions struct {
	Access Access
	// StateDir, unless empty, is the folder for the hub's record of revoked secrets.
	StateDir string
}

// ErrNoHub says that a database is not there, or has no owner.
var ErrNoHub = fault.New(fault.NotFound, "there is no hub in that database; give the --db or --state-dir that `wigwag serve` uses")

// Open is [OpenWith] with the access [Create] and no state folder.
func Open(ctx context.Context, location string) (*Store, error) {
	return OpenWith(ctx, location, OpenOptions{})
}

// OpenWith opens and migrates the database at a path or a postgres:// URL.
// Unless it only reads, it first makes a restored backup safe to use.
// It fails with a [*MovedError] for a file whose hub has moved.
func OpenWith(ctx context.Context, location string, options OpenOptions) (*Store, error) {
	s := &Store{stateDir: options.StateDir, searchTurns: newSearchTurns()}
	var err error
	if IsPostgres(location) {
		s.engine, err = openPostgres(ctx, location, options.Access)
	} else {
		s.engine, err = openSQLite(ctx, location, options.Access)
	}
	if err != nil {
		return nil, err
	}
	s.Reader = Reader{s.engine}
	if err := s.checkAndReconcile(ctx, options.Access); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// checkAndReconcile refuses a database that must not be used with this access, and readies any other.
func (s *Store) checkAndReconcile(ctx context.Context, access Access) (err error) {
	s.location, err = locate(ctx, s.Reader, s.engine.file(), s.stateDir)
	if err != nil {
		return err
	}
	if err := s.refuseMoved(ctx); err != nil {
		return err
	}
	if access != Create {
		if err := s.requireOwner(ctx); err != nil {
			return err
		}
	}
	if access == Read {
		return nil
	}
	return s.reconcile(ctx)
}

func (r Reader) requireOwner(ctx context.Context) error {
	owners, err := one(ctx, r.q, "count owners", scanInt, `SELECT count(*) FROM owners`)
	if err != nil {
		return err
	}
	if owners == 0 {
		return ErrNoHub
	}
	return nil
}

// requireFile fails with [ErrNoHub] where opening would make a new database.
func requireFile(path string) error {
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return explainMissingFile(path)
	}
	if err != nil {
		return err
	}
	if file.Size() == 0 {
		return explainMissingFile(path)
	}
	return nil
}

// explainMissingFile returns [ErrNoHub], unless a write-ahead log is left. That
// means that the database was lost, which gets an error of its own.
func explainMissingFile(path string) error {
	if err := sqlite.CheckLog(path); err != nil {
		return err
	}
	return ErrNoHub
}
