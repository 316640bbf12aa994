package doctor

import (
	"context"
	"errors"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// inspectPatience bounds the wait for a PostgreSQL that does not answer.
const inspectPatience = 5 * time.Second

// checkRestore tells of a hub that has moved or was restored. A database that
// cannot be inspected is left to the other checks.
func (e *exam) checkRestore(ctx context.Context, h Hub) {
	ctx, cancel := context.WithTimeout(ctx, inspectPatience)
	defer cancel()
	state, err := store.Inspect(ctx, h.Location, h.StateDir)
	if moved, isMoved := errors.AsType[*store.MovedError](err); isMoved {
		e.addWithPaths(Problem, "hub", moved.Error()+", so this file is no longer used.", moved.Advice(h.Flags))
		return
	}
	if err != nil {
		return
	}
	turnOn := "Revoke, disable or replace those that must stay dead. Then turn on the others with `wigwag owner enable-secrets" + h.Flags + "`."
	switch {
	case state.Pending && !state.Covered:
		e.addWithPaths(Note, "restore", "The database is a backup, and this state folder has no full record of what was revoked since. "+
			"Once it is used as a hub, its secrets will be off.", turnOn)
	case state.Off != store.SecretsOff{}:
		e.addWithPaths(Problem, "restore", "Since a restore, secrets are off ("+state.Off.String()+").", turnOn)
	case state.Pending:
		e.add(Note, "restore", "The database is a backup. Once it is used as a hub, what was revoked since stays dead, and pending requests expire.", "")
	}
}

// addWithPaths is add for a command to copy, whose digits must not be hidden as if they were a phone number.
func (e *exam) addWithPaths(level Level, check, detail, nextStep string) {
	e.findings = append(e.findings, Finding{check, e.account, level, detail, nextStep})
}
