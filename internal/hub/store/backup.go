package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// tables lists every table, each after those that it refers to.
var tables = slices.Concat([]string{"settings", "owners", "credentials", "chats", "agents", "members", "departures",
	"messages", "inbox", "requests", "places", "events", "push_subscriptions", "deliveries", "bridges", "mail_tokens", "mail_threads", "mails_taken",
	"former_names", "held_mails", "sent_mails", "files", "file_chunks", "thumbnails", "message_files", "search_segments", "search_pages"}, telegramTables, oauthTables)

// Backup writes the hub as it is at one moment to a new SQLite file, whichever
// database it is in, and marks that file as a backup. The file appears whole or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	pointerFolder := s.stateDir
	if file := s.engine.file(); file != "" {
		pointerFolder = filepath.Dir(file)
	}
	removeAbandonedWorkDirs(pointerFolder)
	removeAbandonedWorkDirs(filepath.Dir(path))

	if err := checkBackupName(path); err != nil {
		return err
	}
	if err := s.requireOwner(ctx); err != nil {
		return err
	}
	workDir, err := newBackupWorkDir(filepath.Dir(path), pointerFolder)
	if err != nil {
		return fault.Invalid("cannot write beside %s (%v); name a file in a folder that you can write to", path, errors.Unwrap(err))
	}
	defer workDir.remove()

	built := filepath.Join(workDir.path, "hub.db")
	if err := s.copyTo(ctx, built); err != nil {
		return err
	}
	// Closing moves the write-ahead log into the file. On a full disk, SQLite leaves the log and reports nothing.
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
	// SQLite would apply an earlier file's write-ahead log to the new one.
	if hasContent(path + "-wal") {
		return fault.New(fault.Conflict, "%s-wal is left from another database, and would spoil the backup; move it away, or name another file", path)
	}
	return nil
}

// hasContent reports whether a file exists and is not empty.
func hasContent(path string) bool {
	file, err := os.Stat(path)
	if err != nil {
		return false
	}
	return file.Size() > 0
}

// copyTo copies every table to a new SQLite file, and marks that as a backup.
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
		_, err := tx.ExecContext(ctx, saveSetting, backupSetting, settingOn)
		return err
	})
	// The check finds a source file that was overwritten meanwhile, which would give a mix of two databases.
	return errors.Join(err, target.Close(), s.engine.check())
}

func copyTable(ctx context.Context, from querier, to execer, table string) error {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+keptRowsOf(table)+` AS kept`)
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
	placeholders := make([]string, len(columns))
	for i := range columns {
		targets[i], placeholders[i] = &values[i], fmt.Sprintf("$%d", i+1)
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(columns, ", "), strings.Join(placeholders, ", "))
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
