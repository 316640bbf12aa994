package store

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// [Move] leaves one of these settings in the old file, with the new database as its value.
const (
	// movingSetting is saved before PostgreSQL commits, so that no crash leaves two hubs that both work.
	movingSetting = "moving_to"
	// movedSetting is saved once PostgreSQL has committed.
	movedSetting = "moved_to"
)

// MovedError refuses a SQLite file whose hub has moved to PostgreSQL.
type MovedError struct {
	// To is the new database's URL, without a password or options.
	To string
	// Unconfirmed says that the move was cut short, and may not have happened.
	Unconfirmed bool
}

func (e *MovedError) Error() string {
	if e.Unconfirmed {
		return "`wigwag migrate` was moving this hub to " + e.To + " when it was cut short"
	}
	return "`wigwag migrate` has moved this hub to " + e.To
}

// Advice says what to do next. flags are those that lead a command to the old file.
func (e *MovedError) Advice(flags string) string {
	to := text.ShellQuote(e.To)
	next := "Give --db " + to + ", or set WIGWAG_DB to it in your settings file."
	if e.Unconfirmed {
		next = "Finish the move with `wigwag migrate " + to + flags + "`."
	}
	return next + " To go back to this file, without what was written since, run `wigwag migrate --undo" + flags + "`."
}

// refuseMoved fails with a [*MovedError] if [Move] has marked the file.
func (r Reader) refuseMoved(ctx context.Context) error {
	settings, err := r.Settings(ctx)
	if err != nil {
		return err
	}
	if to := settings[movedSetting]; to != "" {
		return &MovedError{To: to}
	}
	if to := settings[movingSetting]; to != "" {
		return &MovedError{To: to, Unconfirmed: true}
	}
	return nil
}

// publicURL is the URL of config without a password. It is built from the parts that name a database,
// so that a password cannot get in however it was written.
func publicURL(config *pgx.ConnConfig) string {
	port := strconv.Itoa(int(config.Port))
	u := url.URL{Scheme: "postgres", User: url.User(config.User), Host: net.JoinHostPort(config.Host, port), Path: "/" + config.Database}
	if strings.HasPrefix(config.Host, "/") { // The host is the folder of a socket.
		u.Host, u.RawQuery = "", url.Values{"host": {config.Host}, "port": {port}}.Encode()
	}
	return u.String()
}

// PublicURL returns a postgres:// URL without its password or options, for a message.
func PublicURL(location string) string {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return "postgres://…"
	}
	return publicURL(config)
}

// UndoMove lets a file that [Move] has retired be used again. It counts as a
// restored backup, since the hub has gone on elsewhere.
func UndoMove(ctx context.Context, path string) error {
	// The file is opened in the usual way, which migrates it: it may be of an older
	// format by now, and no other command will open it.
	e, err := openSQLite(ctx, path, Change)
	if err != nil {
		return err
	}
	s := &Store{Reader: Reader{e}, engine: e}
	defer s.Close()
	return s.write(ctx, sqlite.Durable, func(tx *Tx) error {
		marks, err := all(ctx, tx.db, "undo the move", scanString, `DELETE FROM settings WHERE name IN ($1, $2) RETURNING name`, movingSetting, movedSetting)
		if err != nil {
			return err
		}
		if len(marks) == 0 {
			return fault.New(fault.Conflict, "the hub in %s has not moved, so there is nothing to undo", path)
		}
		return tx.saveSettings(ctx, map[string]string{backupSetting: settingOn})
	})
}

func markSource(ctx context.Context, source *sql.DB, setting, to string) error {
	if _, err := source.ExecContext(ctx, saveSetting, setting, to); err != nil {
		return fmt.Errorf("record the move in the SQLite file: %w", err)
	}
	return nil
}
