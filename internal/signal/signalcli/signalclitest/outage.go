package signalclitest

import (
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// reconnectPauses are the real one's, between its tries to connect for receiving.
var reconnectPauses = loop.Backoff{First: 100 * time.Millisecond, Longest: 51200 * time.Millisecond}

// SetReceivingBlocked cuts off only the connection on which daemons receive. Their calls still work.
func (w *World) SetReceivingBlocked(blocked bool) { w.change(func() { w.receivingBlocked = blocked }) }

// SetOutdated has the server refuse daemons that start from now on with status 499, as it does a release that is too old.
func (w *World) SetOutdated(outdated bool) { w.change(func() { w.outdated = outdated }) }

// How signal-cli words the server's refusal of every call. The first status was recorded at a start; the others follow its source.
const (
	LockedOutAsTooOld = "[499]  (DeprecatedVersionException)"
	LockedOutWith401  = "[401] Authorization failed! (AuthorizationFailedException)"
	LockedOutWith403  = "[403] Authorization failed! (AuthorizationFailedException)"
)

// SetLockout has the server refuse running daemons with these words, or serve them again if they are empty.
// Sends and receiving then fail as they do offline, and only the list of devices shows why.
func (w *World) SetLockout(words string) {
	w.change(func() { w.lockout, w.offline = words, words != "" })
}

func (s *session) isDisconnected() bool {
	return len(s.state.Receiving) > 0 && (s.w.offline || s.w.receivingBlocked)
}

// AwaitDisconnection returns once this daemon wants to receive and cannot.
func (s *session) AwaitDisconnection(None, *None) error { return s.until(s.isDisconnected) }

// Reconnect reports whether a try to connect fails.
func (s *session) Reconnect(_ None, failed *bool) error {
	*failed = read(s.w, s.isDisconnected)
	return nil
}

// logReconnects logs each failure to connect, until the daemon stops. Like the real one, it tells its clients
// nothing, and logs no success. Unlike that, it receives again at once when it can, and not after its pause.
func (d *daemon) logReconnects() {
	for d.callWorld("AwaitDisconnection", nothing) == nil {
		for failures, failed := 0, true; failed; failures++ {
			pause := reconnectPauses.Wait(failures)
			fmt.Fprintf(d.stderr, "WARN  ReceiveHelper - Connection closed unexpectedly, reconnecting in %d ms\n", pause.Milliseconds())
			if !loop.Sleep(d.ctx, pause) {
				return
			}
			failed = false
			if err := d.world.Call("World.Reconnect", nothing, &failed); err != nil {
				return
			}
		}
	}
}
