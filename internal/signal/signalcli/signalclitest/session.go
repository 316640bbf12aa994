package signalclitest

import (
	"errors"
	"io"
	"net"
	"net/rpc"
	"slices"
	"time"
)

// A fake reaches its World by net/rpc, which needs these types exported. Tests have no use for them.
type (
	// None stands for no argument or no result.
	None bool
	// Start announces a run of the fake.
	Start struct {
		PID  int
		Args []string
	}
	// Settings are what a fake learns as it starts.
	Settings struct {
		Version      string
		KeepAlive    time.Duration
		OldJava      bool
		SystemConfig string
	}
	// State is what a daemon tells of itself.
	State struct {
		Listening bool
		// Receiving lists the accounts for which it takes messages, by number or else UUID.
		Receiving   []string
		StrayThread bool
	}
	// Disruption is something that the test makes happen to a running daemon.
	Disruption struct {
		CloseStreams, SilenceStreams bool
		// Unlink is the number of an account that has been unlinked.
		Unlink string
	}
	// Device is one linked device of a person's account.
	Device struct {
		Person
		ID int
	}
	// QueuedMessage is one envelope on the server, with its attachments by id.
	QueuedMessage struct {
		Account string
		Line    []byte
		Files   map[string][]byte
	}
	// Request is a call for the World to record and answer.
	Request struct {
		Method string
		Owner  Person
		Params []byte
	}
	// Response is the World's answer. With no field set, the daemon answers the call itself.
	Response struct {
		Result, Error []byte
		HangUp        bool
	}
)

// nothing is the argument of a call that takes none.
const nothing None = false

// worldSocket is the name of the World's socket, in the folder of the installed program.
const worldSocket = "signal-world.sock"

var (
	errGone      = errors.New("the test has ended")
	errOffline   = errors.New("Closed unexpectedly") //nolint:staticcheck // signal-cli's words
	errNoNetwork = errors.New("Write failed!")       //nolint:staticcheck // signal-cli's words
	errOutdated  = errors.New("[499] ")
	errUnlinked  = errors.New("Authorization failed!") //nolint:staticcheck // signal-cli's words
)

// session is the World's side of one run of the fake. The World's lock guards it.
// Its exported methods, here and in other files, are the calls that the fake makes by net/rpc.
type session struct {
	w     *World
	pid   int
	state State
	// disruptions are those that the daemon has yet to apply.
	disruptions []Disruption
	// holding is set between acknowledging a message and printing it.
	holding bool
	// gone is set once the fake has exited.
	gone bool
}

func (w *World) serveSession(conn net.Conn) {
	s := &session{w: w}
	w.change(func() { w.sessions = append(w.sessions, s) })
	server := rpc.NewServer()
	if err := server.RegisterName("World", s); err != nil {
		panic(err)
	}
	server.ServeConn(sessionConn{ReadWriteCloser: conn, session: s})
}

// sessionConn ends a session's waiting calls as soon as its fake has gone.
type sessionConn struct {
	io.ReadWriteCloser
	session *session
}

func (c sessionConn) Read(p []byte) (int, error) {
	n, err := c.ReadWriteCloser.Read(p)
	if err != nil {
		c.session.end()
	}
	return n, err
}

func (s *session) end() {
	s.w.change(func() {
		s.gone = true
		s.w.sessions = slices.DeleteFunc(s.w.sessions, func(other *session) bool { return other == s })
	})
}

// until is [World.until] for a call of the fake. It fails with errGone if the fake exits or the test ends first.
func (s *session) until(ready func() bool) error {
	var err error
	s.w.until(nil, func() bool {
		if s.gone || s.w.closed {
			err = errGone
			return true
		}
		return ready()
	})
	return err
}

// Hello is the first call of every run.
func (s *session) Hello(start Start, settings *Settings) error {
	s.w.change(func() {
		s.pid = start.PID
		s.w.starts = append(s.w.starts, start.Args)
		*settings = s.w.settings
	})
	return nil
}

// AwaitEnd returns when the test ends, which tells the fake to exit.
func (s *session) AwaitEnd(None, *None) error { return s.until(func() bool { return false }) }

// Report stores a daemon's new state.
func (s *session) Report(state State, _ *None) error {
	s.w.change(func() { s.state = state })
	return nil
}

// AwaitDisruption returns the oldest disruption, which stays queued until [session.DisruptionApplied].
func (s *session) AwaitDisruption(_ None, next *Disruption) error {
	return s.until(func() bool {
		if len(s.disruptions) == 0 {
			return false
		}
		*next = s.disruptions[0]
		return true
	})
}

// DisruptionApplied lets the test go on.
func (s *session) DisruptionApplied(None, *None) error {
	s.w.change(func() { s.disruptions = s.disruptions[1:] })
	return nil
}
