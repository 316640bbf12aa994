package store

import (
	"cmp"
	"context"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// A site is where a process finds a database.
type site struct {
	// file is the real path of a SQLite database, and empty for PostgreSQL.
	file string
	// place tells the database from others that share a record. It is made
	// from the file's path, or from the name of a PostgreSQL database.
	place string
	// tablesID changes when PostgreSQL's tables are loaded from a dump or a template. SQLite has none.
	tablesID string
	// own is the record in the process's state folder.
	own record.Folder
}

// findSite takes the real path of the SQLite database that r reads, or none for PostgreSQL.
func findSite(ctx context.Context, r Reader, file, stateDir string) (site, error) {
	at := site{file: file, own: record.In(stateDir)}
	if file != "" {
		at.place = placeOf(file)
		return at, nil
	}
	name, err := one(ctx, r.q, "name the database", scanString, `SELECT current_database()`)
	if err != nil {
		return at, err
	}
	// A table keeps its oid through a crash, a failover and pg_upgrade.
	oid, err := one(ctx, r.q, "identify the tables", scanString, `SELECT 'settings'::regclass::oid::text`)
	at.place = placeOf(name)
	at.tablesID = name + " " + oid
	return at, err
}

// placeOf gives a short word that can stand in a file's name.
func placeOf(name string) string { return secret.Digest(name)[:16] }

// timeline is the one that the database is in. A hub's first is named after its place,
// so that a copy from before the record was started is known when it is put back there.
func (at site) timeline(l lineage) string { return cmp.Or(l.timeline, at.place) }

// isReloaded reports whether a PostgreSQL database was loaded from another, which may still be in use.
func (at site) isReloaded(l lineage) bool { return l.tablesID != "" && l.tablesID != at.tablesID }

// folder is where the hub's record is kept. All processes on one machine use the same
// one, whatever their state folder, so that no revocation is missing from it.
func (at site) folder(l lineage) record.Folder {
	if !at.own.IsComplete(l.recordID) && l.recordFolder.IsComplete(l.recordID) {
		return l.recordFolder
	}
	return at.own
}

// isRestored reports whether the database is a hub's past, brought back.
func (at site) isRestored(ctx context.Context, r Reader, l lineage) (bool, error) {
	copied, err := at.isCopy(ctx, r, l)
	if err != nil {
		return false, err
	}
	if copied {
		return true, nil
	}
	return at.isBehindRecord(ctx, r, l)
}

// isCopy reports whether the database itself shows that it was copied from a hub.
func (at site) isCopy(ctx context.Context, r Reader, l lineage) (bool, error) {
	switch {
	case l.backup:
		return true, nil
	case at.file == "":
		return false, nil
	case l.file == "":
		return r.isUnmarkedBackup(ctx)
	case at.own.IsComplete(l.recordID) && at.own != l.recordFolder:
		// The record came along, so the whole state folder has moved.
		return false, nil
	}
	return areTwoFiles(at.file, l.file), nil
}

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

// isUnmarkedBackup recognizes a SQLite backup that release 0.1.0 made. Its
// tables were made when it was taken, so they are younger than their rows.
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

// isBehindRecord recognizes a copy that was made by other means than [Store.Backup].
func (at site) isBehindRecord(ctx context.Context, r Reader, l lineage) (bool, error) {
	owners, err := r.Owners(ctx)
	if err != nil {
		return false, err
	}
	folder := at.folder(l)
	for _, listed := range owners {
		// The head is read first, since a running hub advances it after each commit.
		head := folder.Head(listed.ID, at.timeline(l))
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
func (at site) recordCovers(ctx context.Context, r Reader, l lineage) (bool, error) {
	if l.split || !at.own.IsComplete(l.recordID) {
		return false, nil
	}
	owners, err := r.Owners(ctx)
	if err != nil {
		return false, err
	}
	for _, owner := range owners {
		// The state folder was itself restored, from an earlier time.
		if at.own.Head(owner.ID, l.timeline) < owner.Seq {
			return false, nil
		}
	}
	return true, nil
}
