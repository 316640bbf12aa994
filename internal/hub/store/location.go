package store

import (
	"cmp"
	"context"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// A dbLocation is where this process finds the database, and where it keeps
// the record of revoked secrets. The database's [provenance] says where earlier processes did.
type dbLocation struct {
	// file is the real path of a SQLite database, and empty for PostgreSQL.
	file string
	// id tells the database from others that share a record. It is a digest of
	// the file's path, or of the name of a PostgreSQL database.
	id string
	// tablesID changes when PostgreSQL's tables are loaded from a dump or a template. SQLite has none.
	tablesID string
	// ownRecord is the record in this process's state folder.
	ownRecord record.Folder
}

// locate describes the database that r reads. file is its real path, or empty for PostgreSQL.
func locate(ctx context.Context, r Reader, file, stateDir string) (dbLocation, error) {
	loc := dbLocation{file: file, ownRecord: record.In(stateDir)}
	if file != "" {
		loc.id = locationID(file)
		return loc, nil
	}
	name, err := one(ctx, r.q, "name the database", scanString, `SELECT current_database()`)
	if err != nil {
		return loc, err
	}
	// A table keeps its oid through a crash, a failover and pg_upgrade.
	oid, err := one(ctx, r.q, "identify the tables", scanString, `SELECT 'settings'::regclass::oid::text`)
	loc.id = locationID(name)
	loc.tablesID = name + " " + oid
	return loc, err
}

// locationID shortens a path or a database name to a word that can be part of a file name.
func locationID(name string) string { return secret.Digest(name)[:16] }

// timeline returns the database's timeline. A hub's first one is named after its
// location, so that a copy from before it had any is recognized when it is put back there.
func (loc dbLocation) timeline(prov provenance) string { return cmp.Or(prov.timeline, loc.id) }

// isReloaded reports whether a PostgreSQL database was loaded from another, which may still be in use.
func (loc dbLocation) isReloaded(prov provenance) bool {
	return prov.tablesID != "" && prov.tablesID != loc.tablesID
}

// recordFolder is where the hub's record is kept. All processes on one machine use the same
// one, whatever their state folder, so that no revocation is missing from it.
func (loc dbLocation) recordFolder(prov provenance) record.Folder {
	if !loc.ownRecord.IsComplete(prov.recordID) && prov.recordFolder.IsComplete(prov.recordID) {
		return prov.recordFolder
	}
	return loc.ownRecord
}
