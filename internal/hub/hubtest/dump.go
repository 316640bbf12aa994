package hubtest

import (
	"database/sql"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// RawDB opens a hub's database directly, for SQL that the store does not offer.
func RawDB(t testing.TB, location string) *sql.DB {
	t.Helper()
	driver, source := "sqlite", "file:"+url.PathEscape(location)+"?_pragma=busy_timeout(10000)"
	if store.IsPostgres(location) {
		driver, source = "pgx", location
	}
	db, err := sql.Open(driver, source)
	Check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Dump returns the sorted rows of every table, spelled alike on both databases.
func Dump(t testing.TB, location string) map[string][]string {
	t.Helper()
	db := RawDB(t, location)
	defer db.Close()
	list := `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('hub_schema', 'sqlite_sequence')`
	if store.IsPostgres(location) {
		list = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'hub_schema'`
	}
	dump := map[string][]string{}
	for _, table := range rowsOf(t, db, list) {
		dump[table] = rowsOf(t, db, `SELECT * FROM `+table)
	}
	return dump
}

// rowsOf returns a query's rows as sorted lines, with a space between their values.
func rowsOf(t testing.TB, db *sql.DB, query string) []string {
	t.Helper()
	rows, err := db.Query(query)
	Check(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	Check(t, err)
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	var lines []string
	for rows.Next() {
		Check(t, rows.Scan(targets...))
		for i, value := range values {
			// SQLite has numbers where PostgreSQL has booleans.
			switch value {
			case true:
				values[i] = 1
			case false:
				values[i] = 0
			}
		}
		line := fmt.Sprintln(values...)
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	Check(t, rows.Err())
	slices.Sort(lines)
	return lines
}
