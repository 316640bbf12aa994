package daemon

// When its subscriber goes, signal-cli forgets its receiving thread at once, and then waits for that thread to finish
// the message in hand. A subscription in between starts a second thread, and the first, as it ends, a third. One of
// them can never be stopped: it fetches with nobody subscribed, and holds up the daemon's exit.
//
// signal-cli logs the subscriber's connection as closed only after that wait. So the
// receiver notes which connection it subscribes on, and the next one waits for that line.

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

func subscriberPath(l label.Label) string { return filepath.Join(l.Dir, "daemon.subscriber") }

// NoteSubscriber stores the number that [LogTail.Accepted] gave for the connection that is about to subscribe.
func (d *Daemon) NoteSubscriber(connection string) error {
	return os.WriteFile(subscriberPath(d.label), []byte(connection), 0o600)
}

// ForgetSubscriber is for a daemon that was found quiet, since trimming its log may remove the line that showed it.
func (d *Daemon) ForgetSubscriber() error {
	err := os.Remove(subscriberPath(d.label))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// KnowsSubscriber reports whether the last subscriber was noted. If not, [Daemon.Quiet] proves nothing.
func (d *Daemon) KnowsSubscriber() bool { return d.subscriber() != "" }

func (d *Daemon) subscriber() string {
	connection, _ := os.ReadFile(subscriberPath(d.label))
	return string(connection)
}

// Quiet reports whether the daemon has finished receiving for its last subscriber. It is also true if that cannot be told.
func (d *Daemon) Quiet() bool {
	connection := d.subscriber()
	if connection == "" {
		return true
	}
	log, err := os.ReadFile(LogPath(d.label))
	if err != nil {
		return true
	}
	return bytes.Contains(log, []byte("SocketHandler - Connection "+connection+" closed"))
}
