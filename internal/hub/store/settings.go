package store

import (
	"context"
	"maps"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
)

// Settings returns what the hub remembers about itself.
func (r Reader) Settings(ctx context.Context) (map[string]string, error) {
	type setting struct{ name, value string }
	fields := func(s *setting) []any { return []any{&s.name, &s.value} }
	rows, err := all(ctx, r.q, "read settings", fields, `SELECT name, value FROM settings`)
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	for _, row := range rows {
		settings[row.name] = row.value
	}
	return settings, nil
}

// SaveSettings replaces the settings that it names.
func (s *Store) SaveSettings(ctx context.Context, settings map[string]string) error {
	return s.write(ctx, sqlite.Durable, func(tx *Tx) error {
		if err := s.engine.lockHub(ctx, tx.db); err != nil {
			return err
		}
		return tx.saveSettings(ctx, settings)
	})
}

const saveSetting = `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`

func (tx *Tx) saveSettings(ctx context.Context, settings map[string]string) error {
	// The rows are written in one order, so that two writers cannot each wait for the other's row.
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := tx.exec(ctx, "save setting", saveSetting, name, settings[name]); err != nil {
			return err
		}
	}
	return nil
}

// SaveSettingOnce stores a setting unless it has a value, which another process may just have given it.
func (s *Store) SaveSettingOnce(ctx context.Context, name, value string) error {
	return s.write(ctx, sqlite.Durable, func(tx *Tx) error {
		return tx.exec(ctx, "save setting", `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value)
	})
}
