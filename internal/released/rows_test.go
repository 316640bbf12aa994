//go:build unix

package released

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

type table struct{ columns, rows []string }

// dump reads the tables of a hub or a mirror. It leaves out the search index, which probes check.
func dump(t *testing.T, location string) map[string]table {
	db := hubtest.RawDB(t, location)
	defer db.Close()
	names := `SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'`
	if store.IsPostgres(location) {
		names = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`
	}
	tables := map[string]table{}
	for _, name := range query(t, db, names).rows {
		// The mirror's column folded is part of that index: it is made from the content, which is compared.
		columns := query(t, db, `SELECT * FROM `+name+` LIMIT 0`).columns
		if name == "messages" {
			columns = slices.DeleteFunc(columns, func(column string) bool { return column == "folded" })
		}
		tables[name] = query(t, db, `SELECT "`+strings.Join(columns, `", "`)+`" FROM `+name)
	}
	return tables
}

func query(t *testing.T, db *sql.DB, statement string) table {
	rows, err := db.Query(statement)
	check(t, err)
	defer rows.Close()
	found := table{columns: must(rows.Columns())}
	values, targets := make([]any, len(found.columns)), make([]any, len(found.columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		check(t, rows.Scan(targets...))
		found.rows = append(found.rows, strings.TrimSuffix(fmt.Sprintln(values...), "\n"))
	}
	check(t, rows.Err())
	slices.Sort(found.rows)
	return found
}

// keepsEveryRow wants each stored row unchanged by upgrade, in the columns that it had.
// A migration that moves data must leave its table out here, and prove the move in a test of its own.
func keepsEveryRow(t *testing.T, location string, upgrade func()) {
	stored := dump(t, location)
	delete(stored, "partly_indexed") // Opening a mirror works this list off.
	upgrade()
	db := hubtest.RawDB(t, location)
	defer db.Close()
	for name, before := range stored {
		after := query(t, db, `SELECT "`+strings.Join(before.columns, `", "`)+`" FROM `+name)
		for _, row := range before.rows {
			if !slices.Contains(after.rows, row) {
				t.Errorf("the upgrade lost or changed a row of %s: %s", name, row)
			}
		}
	}
}
