package store

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A movingTable streams from SQLite to PostgreSQL, one row at a time.
type movingTable struct {
	name    string
	columns []column
	key     []column
}

type column struct{ name, sqlType string }

// describeTable reads a table's columns and primary key from SQLite.
func describeTable(ctx context.Context, source *sql.DB, name string) (movingTable, error) {
	const list = `SELECT name, type FROM pragma_table_info($1) `
	fields := func(c *column) []any { return []any{&c.name, &c.sqlType} }
	columns, err := all(ctx, source, "list columns", fields, list+`ORDER BY cid`, name)
	if err != nil {
		return movingTable{}, err
	}
	key, err := all(ctx, source, "find the key", fields, list+`WHERE pk > 0 ORDER BY pk`, name)
	return movingTable{name: name, columns: columns, key: key}, err
}

func (t movingTable) columnNames() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return names
}

func (t movingTable) selectAll() string {
	return `SELECT ` + strings.Join(t.columnNames(), ", ") + ` FROM ` + t.name
}

// selectInOrder selects all rows in an order that is the same in both databases.
// byteCollation is the database's name for sorting text by its bytes.
func (t movingTable) selectInOrder(byteCollation string) string {
	var order []string
	for _, c := range t.key {
		if c.sqlType == "TEXT" {
			c.name += ` COLLATE ` + byteCollation
		}
		order = append(order, c.name)
	}
	return t.selectAll() + ` ORDER BY ` + strings.Join(order, ", ")
}

// nextSQLiteRow reads a row and converts it to PostgreSQL's types. It returns nil after the last.
func (t movingTable) nextSQLiteRow(rows *sql.Rows) ([]any, error) {
	if !rows.Next() {
		return nil, rows.Err()
	}
	values, targets := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range values {
		targets[i] = &values[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	for i, c := range t.columns {
		// SQLite stores a boolean as 0 or 1.
		if n, isNumber := values[i].(int64); isNumber && c.sqlType == "BOOLEAN" {
			values[i] = n != 0
		}
	}
	return values, nil
}

func (t movingTable) copy(ctx context.Context, source *sql.DB, target *pgx.Conn) error {
	rows, err := source.QueryContext(ctx, t.selectAll()) //nolint:rowserrcheck // nextSQLiteRow checks it.
	if err != nil {
		return err
	}
	defer rows.Close()
	_, err = target.CopyFrom(ctx, pgx.Identifier{t.name}, t.columnNames(), pgx.CopyFromFunc(func() ([]any, error) { return t.nextSQLiteRow(rows) }))
	return err
}

// compare reads both tables again, side by side, and counts their rows. It names no value, since any may be private.
func (t movingTable) compare(ctx context.Context, source *sql.DB, target *pgx.Conn) (count int64, err error) {
	originals, err := source.QueryContext(ctx, t.selectInOrder(`BINARY`))
	if err != nil {
		return 0, err
	}
	defer originals.Close()
	copies, err := target.Query(ctx, t.selectInOrder(`"C"`))
	if err != nil {
		return 0, err
	}
	defer copies.Close()
	for ; ; count++ {
		original, err := t.nextSQLiteRow(originals)
		if err != nil {
			return 0, err
		}
		copied, err := nextPostgresRow(copies)
		if err != nil {
			return 0, err
		}
		if !reflect.DeepEqual(original, copied) {
			return 0, fmt.Errorf("row %d differs in PostgreSQL, as when a trigger changes it or the file is damaged", count+1)
		}
		if original == nil {
			return count, nil
		}
	}
}

// nextPostgresRow returns nil after the last row.
func nextPostgresRow(rows pgx.Rows) ([]any, error) {
	if !rows.Next() {
		return nil, rows.Err()
	}
	return rows.Values()
}
