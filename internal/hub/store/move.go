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

// Moving says which hub goes where.
type Moving struct {
	// File is a SQLite database that nobody has open, and URL a PostgreSQL database that holds no data.
	File, URL string
	StateDir  string
	// InPlace says that File is where commands look for the hub by default.
	InPlace bool
}

// Moved is the result of a [Move].
type Moved struct {
	// Rows has the count for each table.
	Rows map[string]int64
	// Retired says that the file refuses to open from now on. Only a backup is left as it was.
	Retired bool
}

// Move copies a hub to PostgreSQL, and compares every row before its one commit.
func Move(ctx context.Context, m Moving) (moved Moved, err error) {
	if err := requireFile(m.File); err != nil {
		return moved, err
	}
	err = sqlite.UseAlone(ctx, m.File, hubSchema(), func(source *sql.DB) (err error) {
		moved, err = m.from(ctx, source)
		return err
	})
	return moved, err
}

func (m Moving) from(ctx context.Context, source *sql.DB) (Moved, error) {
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
	// Before our tables are made, so that somebody else's database stays as it is.
	conn := target.lock.conn
	if err := refuseData(ctx, conn); err != nil {
		return Moved{}, explainEarlierMove(ctx, Reader{source}, err)
	}
	if err := target.prepare(ctx); err != nil {
		return Moved{}, err
	}

	moved := Moved{Retired: m.InPlace || !isBackup}
	if moved.Rows, err = copyRows(ctx, source, conn, isBackup); err != nil {
		return Moved{}, err
	}
	if !moved.Retired {
		return moved, commitRows(ctx, conn)
	}
	if err := markSource(ctx, source, movingSetting, to); err != nil {
		return Moved{}, err
	}
	if err := commitRows(ctx, conn); err != nil {
		return Moved{}, err
	}
	return moved, markSource(ctx, source, movedSetting, to)
}

// checkSource lets a move that was cut short be made again, but not one that was finished.
func (m Moving) checkSource(ctx context.Context, source Reader) (isBackup bool, err error) {
	if err := source.refuseMoved(ctx); err != nil && !isUnconfirmedMove(err) {
		return false, err
	}
	if err := source.requireOwner(ctx); err != nil {
		return false, err
	}
	l, err := source.lineage(ctx)
	if err != nil {
		return false, err
	}
	return site{file: m.File, own: record.In(m.StateDir)}.isCopy(ctx, source, l)
}

func isUnconfirmedMove(err error) bool {
	moved, isMoved := errors.AsType[*MovedError](err)
	return isMoved && moved.Unconfirmed
}

// refuseSecondTarget keeps a hub from ending up in two databases, if the move that was cut short did happen.
func refuseSecondTarget(ctx context.Context, source Reader, to string) error {
	err := source.refuseMoved(ctx)
	if earlier, isMoved := errors.AsType[*MovedError](err); isMoved && earlier.To == to {
		return nil
	}
	return err
}

func explainEarlierMove(ctx context.Context, source Reader, refusal error) error {
	if fault.Is(refusal, fault.Conflict) && isUnconfirmedMove(source.refuseMoved(ctx)) {
		return fault.New(fault.Conflict, "the PostgreSQL database already holds data, so the move that was cut short was whole; "+
			"set WIGWAG_DB to its URL, and start `wigwag serve`")
	}
	return refusal
}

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
		} else if used {
			return fault.New(fault.Conflict, "the PostgreSQL database already holds data (in the table %s), so nothing was moved; name a new, empty database", name)
		}
	}
	return nil
}

// copyRows leaves its transaction open, for [commitRows].
func copyRows(ctx context.Context, source *sql.DB, target *pgx.Conn, isBackup bool) (map[string]int64, error) {
	// A hub that starts on the target waits for these locks. Closing the connection undoes all.
	_, err := target.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED; `+mayIdle+`; SET LOCAL statement_timeout = 0; LOCK TABLE `+strings.Join(tables, ", "))
	if err != nil {
		return nil, fmt.Errorf("lock PostgreSQL's tables: %w", err)
	}
	if err := refuseData(ctx, target); err != nil {
		return nil, err
	}
	counts := map[string]int64{}
	for _, name := range tables {
		if counts[name], err = moveTable(ctx, source, target, name); err != nil {
			return nil, fmt.Errorf("copy %s: %w; nothing was moved, so put that right and try again", name, err)
		}
	}
	if _, err := target.Exec(ctx, `DELETE FROM settings WHERE name = $1`, movingSetting); err != nil {
		return nil, err
	}
	// Not every kind of copy can still be recognized once it is in PostgreSQL.
	if isBackup {
		if _, err := target.Exec(ctx, saveSetting, backupSetting, yes); err != nil {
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
	t, err := describeTable(ctx, source, name)
	if err != nil {
		return 0, err
	}
	if err := t.copy(ctx, source, target); err != nil {
		return 0, err
	}
	// Without statistics, the hub's first queries would get poor plans.
	if _, err := target.Exec(ctx, `ANALYZE `+name); err != nil {
		return 0, err
	}
	return t.compare(ctx, source, target)
}
