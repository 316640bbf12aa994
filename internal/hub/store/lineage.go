package store

import (
	"context"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
)

// The settings in which a database keeps its [lineage].
const (
	backupSetting       = "is_backup"
	fileSetting         = "database_file"
	timelineSetting     = "timeline"
	recordIDSetting     = "record_id"
	recordFolderSetting = "record_folder"
	recordSplitSetting  = "record_is_split"
)

// yes is the value of a setting that is switched on.
const yes = "yes"

// topicRecord says that the record has been split.
const topicRecord = "record"

// A lineage is what a database knows of where it came from, and of its [record].
type lineage struct {
	// backup is set in a backup until it is first used as a hub.
	backup bool
	// file is where a SQLite database was last used.
	file string
	// timeline is empty until the first restore, and new after each.
	timeline string
	// recordID names the hub's list of revocations, which is kept in recordFolder.
	recordID     string
	recordFolder record.Folder
	// split says that a process could not reach that list, as on another
	// machine. No list is complete from then until the next restore.
	split bool
}

func (r Reader) lineage(ctx context.Context) (lineage, error) {
	settings, err := r.Settings(ctx)
	return lineage{
		backup:       settings[backupSetting] == yes,
		file:         settings[fileSetting],
		timeline:     settings[timelineSetting],
		recordID:     settings[recordIDSetting],
		recordFolder: record.Folder(settings[recordFolderSetting]),
		split:        settings[recordSplitSetting] == yes,
	}, err
}

func (tx *Tx) saveLineage(ctx context.Context, l lineage) error {
	switched := map[bool]string{true: yes}
	tx.Announce(topicRecord)
	return tx.saveSettings(ctx, map[string]string{
		backupSetting:       switched[l.backup],
		fileSetting:         l.file,
		timelineSetting:     l.timeline,
		recordIDSetting:     l.recordID,
		recordFolderSetting: string(l.recordFolder),
		recordSplitSetting:  switched[l.split],
	})
}

// A site is where a process finds a database.
type site struct {
	// file is the real path of a SQLite database, and empty for PostgreSQL.
	file string
	// own is the record in the process's state folder.
	own record.Folder
}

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
		// The record knows this owner, so the database is from before the record was started.
		if l.recordID == "" && folder.HighestHead(listed.ID) > 0 {
			return true, nil
		}
		// The head is read first, since a running hub advances it after each commit.
		head := folder.Head(listed.ID, l.timeline)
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
