package doctor

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// inspectTimeout bounds the wait for a PostgreSQL that does not answer.
const inspectTimeout = 5 * time.Second

// checkRestore reports a hub that has moved to PostgreSQL, or was restored from a backup. A database that
// cannot be inspected is left to the other checks.
func (c *checker) checkRestore(ctx context.Context, h Hub) {
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	state, err := store.Inspect(ctx, h.Location, h.StateDir)
	if moved, isMoved := errors.AsType[*store.MovedError](err); isMoved {
		c.addUnredacted(Problem, "hub", moved.Error()+", so this file is no longer used.", moved.Advice(h.Flags))
		return
	}
	if err != nil {
		return
	}
	turnOn := "Revoke, disable or replace those that must stay dead. Then turn on the others with `wigwag owner enable-secrets" + h.Flags + "`."
	switch {
	case state.Pending && !state.Covered:
		c.addUnredacted(Notice, "restore", "The database is a backup, and this state folder has no full record of what was revoked since. "+
			"Once it is used as a hub, its secrets will be off.", turnOn)
	case state.Off != store.SecretsOff{}:
		c.addUnredacted(Problem, "restore", "Since a restore, secrets are off ("+state.Off.String()+").", turnOn)
	case state.Pending:
		c.add(Notice, "restore", "The database is a backup. Once it is used as a hub, what was revoked since stays dead, and pending requests expire.", "")
	}
}
