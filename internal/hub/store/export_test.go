package store

import (
	"context"
	"database/sql"
)

// PostgresSetting is a setting as the store's connections have it.
func PostgresSetting(ctx context.Context, s *Store, name string) (string, error) {
	return one(ctx, s.q, "read setting", scanString, `SELECT current_setting($1)`, name)
}

// OnConnection returns a store and an owner's transaction whose statements all run on conn, so that a test can count their work.
func OnConnection(conn *sql.Conn, ownerID string) (*Store, *Tx) {
	return &Store{Reader: Reader{conn}}, &Tx{Reader: Reader{conn}, db: conn, ownerID: ownerID}
}
