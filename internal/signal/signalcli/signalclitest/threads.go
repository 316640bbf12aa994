package signalclitest

// The real one stops its receiving thread when the last subscriber goes, which takes until the message in hand is
// printed. A subscription meanwhile leaves it with a second thread, which goes on fetching with nobody subscribed.

import "slices"

// HoldDownloads keeps daemons busy with each message that has files, after they acknowledged it, until release is called.
func (w *World) HoldDownloads() (release func()) {
	w.change(func() { w.downloadsHeld = true })
	return func() { w.change(func() { w.downloadsHeld = false }) }
}

// Download returns when the files of the message in hand have come.
func (s *session) Download(None, *None) error {
	return s.until(func() bool { return !s.w.downloadsHeld })
}

// HasStrayThread reports whether a daemon has a second receiving thread.
func (w *World) HasStrayThread() bool {
	return read(w, func() bool {
		return slices.ContainsFunc(w.sessions, func(s *session) bool { return s.state.StrayThread })
	})
}

// joinThread waits for the message in hand, as the real one does after its last subscriber went.
func (d *daemon) joinThread() {
	d.receiving.Lock()
	defer d.receiving.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stoppingThreads--
}
