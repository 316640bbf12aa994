package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// OpenIfThere is [Open], but returns nil where `wigwag up` has never run.
func OpenIfThere(ctx context.Context, stateDir string) (*Store, error) {
	if _, err := os.Stat(Path(stateDir)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return Open(ctx, stateDir)
}

// AgentsIn lists the agents of a state folder, and makes no file where `wigwag up` has never run.
func AgentsIn(ctx context.Context, stateDir string) ([]Agent, error) {
	s, err := OpenIfThere(ctx, stateDir)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, nil
	}
	defer s.Close()
	return s.Agents(ctx)
}
