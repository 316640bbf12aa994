package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// tables lists every table, each after those that it refers to.
var tables = []string{"settings", "owners", "credentials", "chats", "agents", "members",
	"messages", "inbox", "requests", "places", "events", "push_subscriptions", "deliveries", "bridges", "mail_tokens", "mail_threads", "mails_taken",
	"former_names", "held_mails"}

// Backup writes the hub as it is at one moment to a new SQLite file, whichever
// database it is in, and marks that file as a backup. The file appears whole or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	noteFolder := s.stateDir
	if file := s.engine.file(); file != "" {
		noteFolder = filepath.Dir(file)
	}
	removeAbandoned(noteFolder)
	removeAbandoned(filepath.Dir(path))

	if err := checkBackupName(path); err != nil {
		return err
	}
	if err := s.requireOwner(ctx); err != nil {
		return err
	}
	scratch, err := newScratch(filepath.Dir(path), noteFolder)
	if err != nil {
		return fault.Invalid("cannot write beside %s (%v); name a file in a folder that you can write to", path, errors.Unwrap(err))
	}
	defer scratch.remove()

	built := filepath.Join(scratch.folder, scratchFile)
	if err := s.copyTo(ctx, built); err != nil {
		return err
	}
	// Closing folds the log into the file. It stays, silently, if the disk is full.
	if _, err := os.Stat(built + "-wal"); err == nil {
		return fmt.Errorf("the backup could not be finished; check the free space beside %s", path)
	}
	if err := os.Rename(built, path); err != nil {
		return err
	}
	durable.SyncFolder(filepath.Dir(path))
	return nil
}

func checkBackupName(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Conflict, "%s is in the way; name a file that does not exist", path)
	}
	// SQLite would play an earlier file's log over the new one.
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		return fault.New(fault.Conflict, "%s-wal is left from another database, and would spoil the backup; move it away, or name another file", path)
	}
	return nil
}

func (s *Store) copyTo(ctx context.Context, path string) error {
	source, err := s.engine.snapshot(ctx)
	if err != nil {
		return fmt.Errorf("start backup: %w", err)
	}
	defer func() { _ = source.Rollback() }()
	target, err := sqlite.Open(ctx, path, hubSchema())
	if err != nil {
		return err
	}
	err = target.Write(ctx, sqlite.Durable, func(tx *sqlite.Tx) error {
		for _, table := range tables {
			if err := copyTable(ctx, source, tx, table); err != nil {
				return fmt.Errorf("copy %s: %w", table, err)
			}
		}
		_, err := tx.ExecContext(ctx, saveSetting, backupSetting, yes)
		return err
	})
	// A file that was overwritten meanwhile would have given a mix of two databases.
	return errors.Join(err, target.Close(), s.engine.check())
}

func copyTable(ctx context.Context, from querier, to execer, table string) error {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make([]any, len(columns))
	targets := make([]any, len(columns))
	slots := make([]string, len(columns))
	for i := range columns {
		targets[i], slots[i] = &values[i], fmt.Sprintf("$%d", i+1)
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(columns, ", "), strings.Join(slots, ", "))
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if _, err := to.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}
