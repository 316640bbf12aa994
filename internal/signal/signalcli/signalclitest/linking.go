package signalclitest

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
)

// LinkRequest is a run of `signal-cli link` that waits for a phone.
type LinkRequest struct{ URI, DeviceName string }

// pendingLink is a [LinkRequest] with the phone's answer, once the test has given one.
type pendingLink struct {
	LinkRequest
	from     *session
	answered bool
	device   Device // zero if the request timed out
}

// LinkedLabel makes a label in StateDir that is linked to Robin.
func (w *World) LinkedLabel(name string) label.Label {
	w.t.Helper()
	l := label.Label{Name: name, Dir: filepath.Join(w.StateDir, name)}
	w.Link(l.ConfigDir(), Robin)
	return l
}

// Link writes into a signal-cli folder what linking it to p would.
func (w *World) Link(configDir string, p Person) {
	w.t.Helper()
	device := read(w, func() Device { return w.newDevice(p) })
	must(w.t, keyStore(configDir).saveLinked(device))
}

func (w *World) newDevice(p Person) Device {
	w.lastDevice++
	return Device{Person: p, ID: w.lastDevice}
}

// Scan waits for a run of `signal-cli link`, and scans its code with p's phone.
func (w *World) Scan(p Person) LinkRequest {
	w.t.Helper()
	return w.answerLink(func() Device { return w.newDevice(p) })
}

// TimeOutLink waits for a run of `signal-cli link`, and has the server close its connection, which ends its code.
func (w *World) TimeOutLink() LinkRequest {
	w.t.Helper()
	return w.answerLink(func() Device { return Device{} })
}

// answerLink waits for a run of `signal-cli link`, and gives it what device returns under the lock.
func (w *World) answerLink(device func() Device) LinkRequest {
	w.t.Helper()
	var link *pendingLink
	w.await("a run of signal-cli link", func() bool {
		i := slices.IndexFunc(w.links, func(l *pendingLink) bool { return !l.answered && !l.from.gone })
		if i < 0 {
			return false
		}
		link = w.links[i]
		return true
	})
	w.change(func() {
		link.device = device()
		link.answered = true
	})
	return link.LinkRequest
}

// Unlink removes every device of p's account, and its waiting messages. A running single-account
// daemon has exited, with 0, by the time it returns. If none ran, the next start exits 3. Later ones exit 1.
func (w *World) Unlink(p Person) {
	w.t.Helper()
	w.change(func() {
		w.unlinkedUpTo[p.Number] = w.lastDevice
		w.mailbox = slices.DeleteFunc(w.mailbox, func(m QueuedMessage) bool { return m.Account == p.Number })
	})
	w.disrupt(Disruption{Unlink: p.Number})
}

var errLinkClosed = errors.New("Link request error: Connection closed!") //nolint:staticcheck // signal-cli's words

// StartLink fails if there is no server to give a code.
func (s *session) StartLink(None, *None) error {
	if read(s.w, func() bool { return s.w.offline }) {
		return errLinkClosed
	}
	return nil
}

// Link waits until the test scans the request's code or lets it expire.
func (s *session) Link(request LinkRequest, device *Device) error {
	link := &pendingLink{LinkRequest: request, from: s}
	s.w.change(func() { s.w.links = append(s.w.links, link) })
	if err := s.until(func() bool { return link.answered }); err != nil {
		return err
	}
	if link.device.ID == 0 {
		return errLinkClosed
	}
	*device = link.device
	return nil
}

// CheckDevice fails if the server cannot be reached, or the device has been unlinked.
func (s *session) CheckDevice(device Device, _ *None) error {
	return read(s.w, func() error {
		if s.w.offline {
			return errNoNetwork
		}
		if s.w.outdated {
			return errOutdated
		}
		lastUnlinked, everUnlinked := s.w.unlinkedUpTo[device.Number]
		if everUnlinked && device.ID <= lastUnlinked {
			return errUnlinked
		}
		return nil
	})
}
