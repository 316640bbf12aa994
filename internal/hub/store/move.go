package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store/record"
)

// Moving are the arguments of [Move].
type Moving struct {
	// File is the source, a SQLite database that nobody has open.
	File string
	// URL is the target, a PostgreSQL database that holds no data.
	URL string
	// StateDir holds the hub's record of revoked secrets.
	StateDir string
	// InPlace says that File is where commands look for the hub by default.
	InPlace bool
}

// Moved is the result of a [Move].
type Moved struct {
	// Rows has the count for each table.
	Rows map[string]int64
	// Retired says that the file refuses to open from now on. A backup is left as
	// it was, unless it lies where commands look for the hub.
	Retired bool
}

// Move copies a hub from SQLite to PostgreSQL, and compares every row before its one commit.
func Move(ctx context.Context, moving Moving) (moved Moved, err error) {
	if err := requireFile(moving.File); err != nil {
		return moved, err
	}
	err = sqlite.UseAlone(ctx, moving.File, hubSchema(), func(source *sql.DB) (err error) {
		moved, err = moving.moveFrom(ctx, source)
		return err
	})
	return moved, err
}

func (m Moving) moveFrom(ctx context.Context, source *sql.DB) (Moved, error) {
	isBackup, err := m.checkSource(ctx, Reader{source})
	if err != nil {
		return Moved{}, err
	}
	target, err := dialPostgres(ctx, m.URL)
	if err != nil {
		return Moved{}, err
	}
	defer func() { _ = target.close() }()
	to := publicURL(target.config)
	if err := refuseSecondTarget(ctx, Reader{source}, to); err != nil {
		return Moved{}, err
	}
	conn := target.lock.conn
	// This is checked before our tables are made, so that somebody else's database stays as it is.
	if err := refuseData(ctx, conn); err != nil {
		return Moved{}, explainEarlierMove(ctx, Reader{source}, err)
	}
	if err := target.prepare(ctx); err != nil {
		return Moved{}, err
	}

	moved := Moved{Retired: m.InPlace || !isBackup}
	moved.Rows, err = copyRows(ctx, source, conn, isBackup)
	if err != nil {
		return Moved{}, err
	}
	if !moved.Retired {
		return moved, commitRows(ctx, conn)
	}
	// The file is marked first, so that no crash leaves two hubs that both work.
	if err := markSource(ctx, source, movingSetting, to); err != nil {
		return Moved{}, err
	}
	if err := commitRows(ctx, conn); err != nil {
		return Moved{}, err
	}
	return moved, markSource(ctx, source, movedSetting, to)
}

// checkSource refuses a file that holds no hub, or whose move was finished. A move
// that was cut short may be made again.
func (m Moving) checkSource(ctx context.Context, source Reader) (isBackup bool, err error) {
	err = source.refuseMoved(ctx)
	if isUnconfirmedMove(err) {
		err = nil // refuseSecondTarget decides whether this one may be repeated.
	}
	if err != nil {
		return false, err
	}
	if err := source.requireOwner(ctx); err != nil {
		return false, err
	}
	prov, err := source.provenance(ctx)
	if err != nil {
		return false, err
	}
	return dbLocation{file: m.File, ownRecord: record.In(m.StateDir)}.isCopy(ctx, source, prov)
}

func isUnconfirmedMove(err error) bool {
	moved, isMoved := errors.AsType[*MovedError](err)
	return isMoved && moved.Unconfirmed
}

// refuseSecondTarget lets a move that was cut short be repeated only to the same
// database. It may have committed there, and the hub must not end up in two.
func refuseSecondTarget(ctx context.Context, source Reader, to string) error {
	err := source.refuseMoved(ctx)
	if earlier, isMoved := errors.AsType[*MovedError](err); isMoved && earlier.To == to {
		return nil
	}
	return err
}

// explainEarlierMove returns refusal, unless the data in the target is that of a move which was cut short after its commit.
func explainEarlierMove(ctx context.Context, source Reader, refusal error) error {
	if fault.Is(refusal, fault.Conflict) && isUnconfirmedMove(source.refuseMoved(ctx)) {
		return fault.New(fault.Conflict, "the PostgreSQL database already holds data, so the move that was cut short was whole; "+
			"set WIGWAG_DB to its URL, and start `wigwag serve`")
	}
	return refusal
}

// refuseData fails if any table of the target has a row.
func refuseData(ctx context.Context, target *pgx.Conn) error {
	rows, _ := target.Query(ctx, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> $1 ORDER BY 1`, hubSchema().Table)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return fmt.Errorf("list PostgreSQL's tables: %w", err)
	}
	for _, name := range names {
		var used bool
		if err := target.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+pgx.Identifier{name}.Sanitize()+`)`).Scan(&used); err != nil {
			return fmt.Errorf("look into PostgreSQL's table %s: %w", name, err)
		}
		if used {
			return fault.New(fault.Conflict, "the PostgreSQL database already holds data (in the table %s), so nothing was moved; name a new, empty database", name)
		}
	}
	return nil
}

// copyRows copies and compares every table, and returns their row counts. It
// leaves its transaction open, for [commitRows].
func copyRows(ctx context.Context, source *sql.DB, target *pgx.Conn, isBackup bool) (map[string]int64, error) {
	// A hub that starts on the target waits for these locks. Closing the connection undoes all.
	_, err := target.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED; `+noIdleTimeout+`; SET LOCAL statement_timeout = 0; LOCK TABLE `+strings.Join(tables, ", "))
	if err != nil {
		return nil, fmt.Errorf("lock PostgreSQL's tables: %w", err)
	}
	// A hub may have written to the target since it was last checked.
	if err := refuseData(ctx, target); err != nil {
		return nil, err
	}
	counts := map[string]int64{}
	for _, name := range tables {
		counts[name], err = moveTable(ctx, source, target, name)
		if err != nil {
			return nil, fmt.Errorf("copy %s: %w; nothing was moved, so put that right and try again", name, err)
		}
	}
	if _, err := target.Exec(ctx, `DELETE FROM settings WHERE name = $1`, movingSetting); err != nil {
		return nil, err
	}
	// A copy that was recognized by its path would not be in PostgreSQL, so it is marked.
	if isBackup {
		if _, err := target.Exec(ctx, saveSetting, backupSetting, settingOn); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func commitRows(ctx context.Context, target *pgx.Conn) error {
	if _, err := target.Exec(ctx, `COMMIT`); err != nil {
		return fmt.Errorf("PostgreSQL did not confirm the move: %w; try again, and if it then holds data, the move was whole", err)
	}
	return nil
}

func moveTable(ctx context.Context, source *sql.DB, target *pgx.Conn, name string) (int64, error) {
	table, err := describeTable(ctx, source, name)
	if err != nil {
		return 0, err
	}
	if err := table.copy(ctx, source, target); err != nil {
		return 0, err
	}
	// Without statistics, the hub's first queries would get poor plans.
	if _, err := target.Exec(ctx, `ANALYZE `+name); err != nil {
		return 0, err
	}
	return table.compare(ctx, source, target)
}
