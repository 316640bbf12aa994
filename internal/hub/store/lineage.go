package store

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
)

// The settings in which a database keeps its [lineage].
const (
	backupSetting       = "is_backup"
	fileSetting         = "database_file"
	placesSetting       = "database_places"
	tablesIDSetting     = "database_tables"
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
	// places lists, between spaces, each place in which the database, or one that it was copied from, was used.
	places string
	// tablesID is that of the [site] where it was last used.
	tablesID string
	// timeline is new after each restore, and in each copy that may run beside its original.
	timeline string
	// recordID names the hub's list of revocations, which is kept in recordFolder.
	recordID     string
	recordFolder record.Folder
	// split says that a process could not reach that list, as on another
	// machine. No list is complete from then until the next restore.
	split bool
}

func (l lineage) wasUsedIn(place string) bool {
	return slices.Contains(strings.Fields(l.places), place)
}

func (r Reader) lineage(ctx context.Context) (lineage, error) {
	settings, err := r.Settings(ctx)
	return lineage{
		backup:       settings[backupSetting] == yes,
		file:         settings[fileSetting],
		places:       settings[placesSetting],
		tablesID:     settings[tablesIDSetting],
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
		placesSetting:       l.places,
		tablesIDSetting:     l.tablesID,
		timelineSetting:     l.timeline,
		recordIDSetting:     l.recordID,
		recordFolderSetting: string(l.recordFolder),
		recordSplitSetting:  switched[l.split],
	})
}
