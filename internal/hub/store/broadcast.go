package store

import "context"

// A broadcast is a note to the other processes that serve the same database.
// It is in no table, and a process that is cut off at the time never gets it.

// Broadcast sends note as JSON. On SQLite no other process serves, so it does nothing.
func (s *Store) Broadcast(ctx context.Context, note any) error {
	return s.engine.broadcast(ctx, note)
}

// A noteReceiver is what [Store.OnBroadcast] was given.
type noteReceiver struct {
	receive func(note string)
	missed  func()
}

// OnBroadcast has receive called with the JSON of each note of another process, in order, while the
// store listens. missed is called when this process hears again, after it was cut off.
func (s *Store) OnBroadcast(receive func(note string), missed func()) {
	s.watchers.notes.Store(&noteReceiver{receive: receive, missed: missed})
}

// Listens reports whether [Store.Listen] was called, without which no note arrives.
func (s *Store) Listens() bool { return s.listens.Load() }

// Nudge wakes this process's watchers of topic, for a change that is not in the database.
func (s *Store) Nudge(topic string) { s.watchers.wake([]string{topic}) }

func (w *watchers) deliver(note string) {
	if receiver := w.notes.Load(); receiver != nil {
		receiver.receive(note)
	}
}

func (w *watchers) reportMissedNotes() {
	if receiver := w.notes.Load(); receiver != nil {
		receiver.missed()
	}
}
