package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// seeded returns the folder of a database with so many messages, and the facts that
// fill returned about it. Filling is slow, so the facts are saved last, and a
// folder that has them from an earlier run is used as it is.
func seeded[T any](b *bench, name string, size int, fill func(dir string) (T, error)) (dir string, facts T, err error) {
	dir = filepath.Join(b.seeds, fmt.Sprint("wigwag-", name, "-", size))
	factsFile := filepath.Join(dir, "seed.json")
	text, err := os.ReadFile(factsFile)
	if err == nil {
		err := json.Unmarshal(text, &facts)
		return dir, facts, err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return dir, facts, err
	}
	if err := os.RemoveAll(dir); err != nil {
		return dir, facts, err
	}
	if facts, err = fill(dir); err != nil {
		return dir, facts, fmt.Errorf("seed %s: %w", dir, err)
	}
	if text, err = json.Marshal(facts); err != nil {
		return dir, facts, err
	}
	return dir, facts, os.WriteFile(factsFile, text, 0o600)
}
