package sqlite

import (
	"database/sql"
	"path/filepath"
	"testing"
)

func TestEveryConnectionFlushesTheDrivesCache(t *testing.T) {
	d := open(t, filepath.Join(t.TempDir(), "test.db"), 1)
	check := func(name string, pool *sql.DB) {
		var isOn bool
		if err := pool.QueryRowContext(t.Context(), "PRAGMA fullfsync").Scan(&isOn); err != nil {
			t.Fatal(err)
		}
		if !isOn {
			t.Errorf("%s lacks fullfsync", name)
		}
	}
	check("a reader", d.readPool)
	if number(t, d, Durable, "PRAGMA fullfsync") != 1 {
		t.Error("the writer lacks fullfsync")
	}
	err := d.withOwnConnection(func(pool *sql.DB) error {
		check("the scrub's connection", pool)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []string{"", "mode=ro", "mode=rw&_pragma=query_only(1)"} {
		bare, err := OpenBare(d.Path, options)
		if err != nil {
			t.Fatal(err)
		}
		check("a bare connection with "+options, bare)
		_ = bare.Close()
	}
}
