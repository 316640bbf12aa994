package hubtest

import (
	"time"

	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

// IMAPSession is a session of an in-memory mail server whose IDLE misses nothing.
// The library's own never announces a mail that came just before IDLE began.
func IMAPSession(server *imapmemserver.Server) imapserver.Session {
	return pollingSession{server.NewSession()}
}

type pollingSession struct{ imapserver.Session }

func (s pollingSession) Idle(w *imapserver.UpdateWriter, stop <-chan struct{}) error {
	for {
		if err := s.Poll(w, true); err != nil {
			return err
		}
		select {
		case <-stop:
			return nil
		case <-time.After(20 * time.Millisecond):
		}
	}
}
