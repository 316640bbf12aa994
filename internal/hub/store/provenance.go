package store

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
)

// A provenance is what a database stores about where it has been used, and
// about its record: the files outside it that list revoked secrets (see package
// [record]). Comparing it with a [dbLocation] shows whether the database is a
// backup that has been restored.
type provenance struct {
	// backup is set in a backup until it is first used as a hub.
	backup bool
	// file is the path at which a SQLite database was last used.
	file string
	// locationIDs lists, separated by spaces, the id of each [dbLocation] at
	// which this database, or one that it was copied from, has been used.
	locationIDs string
	// tablesID is that of the [dbLocation] at which it was last used.
	tablesID string
	// timeline names one unbroken history of commits, as in PostgreSQL. It is new
	// after each restore, and in each copy that may run beside its original.
	timeline string
	// recordID names the hub's list of revocations, which is kept in recordFolder.
	recordID     string
	recordFolder record.Folder
	// recordSplit says that some process, as on another machine, could not reach
	// that list and writes to one of its own. No list is complete from then until the next restore.
	recordSplit bool
}

// These settings hold the fields of a [provenance]. Their names are part of the stored format.
const (
	backupSetting       = "is_backup"
	fileSetting         = "database_file"
	locationIDsSetting  = "database_places"
	tablesIDSetting     = "database_tables"
	timelineSetting     = "timeline"
	recordIDSetting     = "record_id"
	recordFolderSetting = "record_folder"
	recordSplitSetting  = "record_is_split"
)

// settingOn is the value of a setting that is switched on.
const settingOn = "yes"

// topicRecord is announced when the provenance changes, since the record may then be split.
const topicRecord = "record"

func (p provenance) wasUsedAt(locationID string) bool {
	return slices.Contains(strings.Fields(p.locationIDs), locationID)
}

func (r Reader) provenance(ctx context.Context) (provenance, error) {
	settings, err := r.Settings(ctx)
	return provenance{
		backup:       settings[backupSetting] == settingOn,
		file:         settings[fileSetting],
		locationIDs:  settings[locationIDsSetting],
		tablesID:     settings[tablesIDSetting],
		timeline:     settings[timelineSetting],
		recordID:     settings[recordIDSetting],
		recordFolder: record.Folder(settings[recordFolderSetting]),
		recordSplit:  settings[recordSplitSetting] == settingOn,
	}, err
}

func (tx *Tx) saveProvenance(ctx context.Context, p provenance) error {
	tx.Announce(topicRecord)
	return tx.saveSettings(ctx, map[string]string{
		backupSetting:       switchValue(p.backup),
		fileSetting:         p.file,
		locationIDsSetting:  p.locationIDs,
		tablesIDSetting:     p.tablesID,
		timelineSetting:     p.timeline,
		recordIDSetting:     p.recordID,
		recordFolderSetting: string(p.recordFolder),
		recordSplitSetting:  switchValue(p.recordSplit),
	})
}

func switchValue(on bool) string {
	if on {
		return settingOn
	}
	return ""
}
