package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/sqlite"
)

// Move copies the hub in a SQLite file, which nobody may have open, to a PostgreSQL database that holds no data.
// It compares every row before its one commit, and returns how many each table has. The file is only read.
func Move(ctx context.Context, path, url string) (rows map[string]int64, err error) {
	err = sqlite.UseAlone(ctx, path, hubSchema(), func(source *sql.DB) error {
		target, err := dialPostgres(ctx, url)
		if err != nil {
			return err
		}
		defer func() { _ = target.close() }()
		// Before our tables are made, so that somebody else's database stays as it is.
		if err := refuseData(ctx, target.lock.conn); err != nil {
			return err
		}
		if err := target.prepare(ctx); err != nil {
			return err
		}
		rows, err = moveRows(ctx, source, target.lock.conn)
		return err
	})
	return rows, err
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

func moveRows(ctx context.Context, source *sql.DB, target *pgx.Conn) (map[string]int64, error) {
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
	if _, err := target.Exec(ctx, `COMMIT`); err != nil {
		return nil, fmt.Errorf("PostgreSQL did not confirm the move: %w; try again, and if it then holds data, the move was whole", err)
	}
	return counts, nil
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
