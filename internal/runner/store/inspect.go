package store

import "context"

// AgentsIn lists the agents of a state folder, and makes no file where `wigwag up` has never run.
func AgentsIn(ctx context.Context, stateDir string) ([]Agent, error) {
	s, err := OpenIfThere(ctx, stateDir)
	if s == nil {
		return nil, err
	}
	defer s.Close()
	return s.Agents(ctx)
}
