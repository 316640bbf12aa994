package signalclitest

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Deliver puts a message on the server, where it waits until a daemon receives. It returns its timestamp.
func (w *World) Deliver(message Message) int64 {
	w.change(func() {
		queued := QueuedMessage{Account: message.owner.id(), Line: message.Line(), Files: message.files}
		if key := w.untrusted[message.from.UUID]; key != nil {
			key.held = append(key.held, queued)
			queued = QueuedMessage{Account: queued.Account, Line: untrustedNotice(message)}
		}
		w.mailbox = append(w.mailbox, queued)
	})
	return message.Timestamp()
}

// untrustedNotice is what signal-cli prints in place of a message whose sender's key has changed.
func untrustedNotice(message Message) []byte {
	notice := message.Notification()
	notice.Envelope.DataMessage = nil
	notice.Envelope.EditMessage = nil
	notice.Exception = &signalcli.Exception{Message: "Untrusted identity: " + message.from.UUID, Type: signalcli.UntrustedIdentity}
	return toWire(notice)
}

// DeliverLines is [World.Deliver] for Robin's notifications as raw lines, such as
// [RecordedEnvelopes]. One that is malformed is printed as it is.
func (w *World) DeliverLines(lines ...[]byte) {
	w.change(func() {
		for _, line := range lines {
			w.mailbox = append(w.mailbox, QueuedMessage{Account: Robin.Number, Line: unwrapParams(line)})
		}
	})
}

// Waiting returns how many messages are on the server.
func (w *World) Waiting() int { return read(w, func() int { return len(w.mailbox) }) }

// AwaitReceived waits until the server is empty, and the daemons have printed what they took.
func (w *World) AwaitReceived() {
	w.t.Helper()
	w.await("the server to be emptied", func() bool { return len(w.mailbox) == 0 && w.aboutToBePrinted() == 0 })
}

// Lost returns how many messages a daemon acknowledged and never printed, because it was stopped.
func (w *World) Lost() int { return read(w, func() int { return w.unprinted - w.aboutToBePrinted() }) }

// aboutToBePrinted counts the messages that a running daemon has acknowledged and not yet printed.
func (w *World) aboutToBePrinted() (n int) {
	for _, s := range w.sessions {
		if s.holding {
			n++
		}
	}
	return n
}

// newKey is a changed identity key, with the messages that wait for trust in it.
type newKey struct {
	safetyNumber string
	held         []QueuedMessage
}

// ChangeSafetyNumber gives p a new key. Until it is trusted, sends to them fail,
// and each of their messages is held back behind an exception.
func (w *World) ChangeSafetyNumber(p Person, safetyNumber string) {
	w.change(func() { w.untrusted[p.UUID] = &newKey{safetyNumber: safetyNumber} })
}

// nextMessageIndex is the place in the mailbox of the first message that this daemon can receive now, or -1.
func (s *session) nextMessageIndex() int {
	if s.w.offline || s.w.receivingBlocked || s.gone {
		return -1
	}
	return slices.IndexFunc(s.w.mailbox, func(m QueuedMessage) bool { return slices.Contains(s.state.Receiving, m.Account) })
}

// AwaitMessage returns once there is a message for this daemon.
func (s *session) AwaitMessage(None, *None) error {
	return s.until(func() bool { return s.nextMessageIndex() >= 0 })
}

// Acknowledge hands the next message to the daemon, and the server forgets it. If there is none, message stays zero.
func (s *session) Acknowledge(_ None, message *QueuedMessage) error {
	w := s.w
	w.change(func() {
		i := s.nextMessageIndex()
		if i < 0 {
			return
		}
		*message = w.mailbox[i]
		// The messages before it move, and not those after, so that a long mailbox empties in linear time.
		copy(w.mailbox[1:i+1], w.mailbox[:i])
		w.mailbox = w.mailbox[1:]
		s.holding = true
		w.unprinted++
	})
	return nil
}

// Printed says that the acknowledged message was not lost.
func (s *session) Printed(None, *None) error {
	s.w.change(func() {
		s.holding = false
		s.w.unprinted--
	})
	return nil
}
