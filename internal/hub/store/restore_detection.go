package store

import (
	"context"
	"os"
)

// This file decides whether a database is an earlier state of a hub that has
// been put back. Such a database must go through [dbLocation.restore] before it is used.

// isRestored reports whether the database is a backup or a copy that is yet to be restored.
func (loc dbLocation) isRestored(ctx context.Context, r Reader, prov provenance) (bool, error) {
	copied, err := loc.isCopy(ctx, r, prov)
	if err != nil {
		return false, err
	}
	if copied {
		return true, nil
	}
	return loc.isBehindRecord(ctx, r, prov)
}

// isCopy reports whether the database itself shows that it was copied from a hub.
func (loc dbLocation) isCopy(ctx context.Context, r Reader, prov provenance) (bool, error) {
	switch {
	case prov.backup:
		return true, nil
	case loc.file == "":
		// PostgreSQL has no file to compare.
		return false, nil
	case prov.file == "":
		// No provenance is stored, as in all that release 0.1.0 wrote.
		return r.isUnmarkedBackup(ctx)
	case loc.ownRecord.IsComplete(prov.recordID) && loc.ownRecord != prov.recordFolder:
		// The record came along, so the whole state folder has moved.
		return false, nil
	}
	// If the original is still at its old path, this is a copy and not a move.
	return areTwoFiles(loc.file, prov.file), nil
}

// areTwoFiles reports whether both paths exist and lead to different files.
func areTwoFiles(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	if err != nil {
		return false
	}
	return !os.SameFile(first, second)
}

// isUnmarkedBackup recognizes a SQLite backup that release 0.1.0 made, which has
// no [backupSetting]. Without this, restoring one would revive its approvals
// and revoked secrets. Its tables were made when it was taken, so they are
// younger than their rows.
func (r Reader) isUnmarkedBackup(ctx context.Context) (bool, error) {
	// The tables' times are in whole seconds.
	const q = `WITH times (at) AS (
			SELECT sent_at FROM messages UNION ALL SELECT created_at FROM credentials
			UNION ALL SELECT last_seen_at FROM agents WHERE last_seen_at > 0
		), made (first, last) AS (
			SELECT min(unixepoch(tstamp)), max(unixepoch(tstamp)) FROM hub_schema WHERE version_id <= 3
		)
		SELECT coalesce(min(at) < first * 1000 AND max(at) < (last + 1) * 1000, 0) FROM times, made`
	isBackup, err := one(ctx, r.q, "date the database", scanInt, q)
	return isBackup == 1, err
}

// isBehindRecord recognizes a copy that was made by other means than
// [Store.Backup]: an owner's sequence is lower than the record has seen it.
func (loc dbLocation) isBehindRecord(ctx context.Context, r Reader, prov provenance) (bool, error) {
	owners, err := r.Owners(ctx)
	if err != nil {
		return false, err
	}
	folder := loc.recordFolder(prov)
	for _, listed := range owners {
		// The head is read first, since a running hub advances it after each commit.
		head := folder.Head(listed.ID, loc.timeline(prov))
		owner, err := r.Owner(ctx, listed.ID)
		if err != nil {
			return false, err
		}
		if owner.Seq < head {
			return true, nil
		}
	}
	return false, nil
}

// recordCovers reports whether the state folder has every revocation since the database was copied.
func (loc dbLocation) recordCovers(ctx context.Context, r Reader, prov provenance) (bool, error) {
	if prov.recordSplit || !loc.ownRecord.IsComplete(prov.recordID) {
		return false, nil
	}
	owners, err := r.Owners(ctx)
	if err != nil {
		return false, err
	}
	for _, owner := range owners {
		// A record that is behind the database was itself restored, from an earlier time.
		if loc.ownRecord.Head(owner.ID, prov.timeline) < owner.Seq {
			return false, nil
		}
	}
	return true, nil
}
