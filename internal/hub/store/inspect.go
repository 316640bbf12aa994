package store

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// RestoreState is how a database stands with regard to a restore.
type RestoreState struct {
	// Pending says that it is a backup, which has not been used as a hub yet.
	Pending bool
	// Covered says that the record has all revocations since then.
	Covered bool
	Off     SecretsOff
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

func inspect(ctx context.Context, r Reader, file, stateDir string) (state RestoreState, err error) {
	at, err := findSite(ctx, r, file, stateDir)
	if err != nil {
		return state, err
	}
	if err := r.refuseMoved(ctx); err != nil {
		return state, err
	}
	l, err := r.lineage(ctx)
	if err != nil {
		return state, err
	}
	if state.Pending, err = at.isRestored(ctx, r, l); err != nil {
		return state, err
	}
	if state.Covered, err = at.recordCovers(ctx, r, l); err != nil {
		return state, err
	}
	state.Off, err = r.SecretsOff(ctx, "")
	return state, err
}
