package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// RestoreState says whether a database is a backup, and what a restore does or did to its secrets.
type RestoreState struct {
	// Pending says that it is a backup, which has not been used as a hub yet.
	Pending bool
	// Covered says that the record in the state folder has every revocation since
	// the backup, so that a restore need not turn all secrets off.
	Covered bool
	// Off counts the secrets that an earlier restore turned off.
	Off SecretsOff
}

// Inspect looks at a hub, and neither creates nor upgrades anything.
// It fails as [OpenWith] does.
func Inspect(ctx context.Context, location, stateDir string) (RestoreState, error) {
	if IsPostgres(location) {
		e, err := dialPostgres(ctx, location)
		if err != nil {
			return RestoreState{}, err
		}
		defer func() { _ = e.close() }()
		return inspect(ctx, Reader{e}, "", stateDir)
	}

	if err := requireFile(location); err != nil {
		return RestoreState{}, err
	}
	db, err := sqlite.OpenToInspect(location)
	if err != nil {
		return RestoreState{}, err
	}
	defer db.Close()
	file, err := sqlite.RealPath(location)
	if err != nil {
		return RestoreState{}, err
	}
	return inspect(ctx, Reader{db}, file, stateDir)
}

// inspect reads the state through r. file is the real path of a SQLite database, or empty.
func inspect(ctx context.Context, r Reader, file, stateDir string) (RestoreState, error) {
	loc, err := locate(ctx, r, file, stateDir)
	if err != nil {
		return RestoreState{}, err
	}
	if err := r.refuseMoved(ctx); err != nil {
		return RestoreState{}, err
	}
	prov, err := r.provenance(ctx)
	if err != nil {
		return RestoreState{}, err
	}
	pending, err := loc.isRestored(ctx, r, prov)
	if err != nil {
		return RestoreState{}, err
	}
	covered, err := loc.recordCovers(ctx, r, prov)
	if err != nil {
		return RestoreState{}, err
	}
	off, err := r.SecretsOff(ctx, "")
	if err != nil {
		return RestoreState{}, err
	}
	return RestoreState{Pending: pending, Covered: covered, Off: off}, nil
}
