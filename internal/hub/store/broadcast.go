package store

import "context"

// A broadcast is a note to the other processes that serve the same database.
// It is in no table, and a process that is cut off at the time never gets it.

// Broadcast sends note as JSON. On SQLite no other process serves, so it does nothing.
func (s *Store) Broadcast(ctx context.Context, note any) error {
	return s.engine.broadcast(ctx, note)
}

// OnBroadcast has receive called with the JSON of each note of another process, in order, while the store listens.
func (s *Store) OnBroadcast(receive func(note string)) { s.watchers.receiveNote.Store(&receive) }

// Nudge wakes this process's watchers of topic, for a change that is not in the database.
func (s *Store) Nudge(topic string) { s.watchers.wake([]string{topic}) }

func (w *watchers) deliver(note string) {
	if receive := w.receiveNote.Load(); receive != nil {
		(*receive)(note)
	}
}
