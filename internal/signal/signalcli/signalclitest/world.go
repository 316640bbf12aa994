// Package signalclitest is a fake signal-cli that agrees with recordings of the real one.
//
// A [World] plays Signal's server and the people on it, inside the test. The fake runs
// in the test too ([World.Serve]) or as a program ([World.Install]), and is scripted
// through the World either way. No fake outlives its World.
//
// It has the real one's awkward habits. It acknowledges a message before it prints it, never
// echoes a send, reorders replies, ignores unknown keys and stalls with a stalled subscriber.
// Stopped while receiving, it loses a waiting message.
package signalclitest

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// waitTimeout is how long a test waits for something that should happen.
const waitTimeout = time.Minute

// World is a pretend Signal server. Its methods are safe for concurrent use. Those
// that wait fail the test after a timeout, so call them on the test's own goroutine.
type World struct {
	// StateDir is a folder for labels, with a path short enough for their sockets.
	StateDir string

	t   testing.TB
	dir string

	mu      sync.Mutex
	changed chan struct{} // closed and replaced on every change
	closed  bool

	settings   Settings
	offline    bool
	lockout    string
	sessions   []*session
	starts     [][]string // the arguments of each run
	lastDevice int        // the highest device id given out
	// unlinkedUpTo holds, by number, the last device that was unlinked.
	unlinkedUpTo map[string]int
	links        []*pendingLink
	// lookUpFailure, if set, is why every look-up of a number fails.
	lookUpFailure string
	runs          []Run
	// Each of these has a method that sets it, and says what it means.
	receivingBlocked, outdated, downloadsHeld bool

	mailbox []QueuedMessage
	// unprinted counts the messages that a daemon has acknowledged and not printed.
	unprinted int
	untrusted map[string]*newKey // by uuid

	contacts []signalcli.Contact
	groups   []signalcli.Group
	results  map[string]signalcli.Result // by uuid
	scripts  map[string][]script         // by method
	calls    []Call
	awaited  map[string]int // how many calls AwaitCall has returned, by method
}

// New returns the world of the recordings: Robin has Alice, Bo and Chen as contacts,
// knows Dee and Eve by profile, and is in [TrailCrew]. It ends with the test.
func New(t testing.TB) *World {
	t.Helper()
	// t.TempDir holds the test's name, which can be too long for a socket's path.
	dir, err := os.MkdirTemp("", "sig")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	w := &World{
		StateDir:     filepath.Join(dir, "state"),
		t:            t,
		dir:          dir,
		changed:      make(chan struct{}),
		settings:     Settings{Version: "0.14.6", KeepAlive: 15 * time.Second},
		lastDevice:   10,
		unlinkedUpTo: map[string]int{},
		untrusted:    map[string]*newKey{},
		results:      map[string]signalcli.Result{},
		scripts:      map[string][]script{},
		awaited:      map[string]int{},
		contacts:     []signalcli.Contact{Robin.Stranger(), Alice.Contact(), Bo.Contact(), Chen.Contact(), Dee.Stranger(), Eve.Stranger()},
		groups:       []signalcli.Group{TrailCrew},
	}
	must(t, os.Mkdir(w.StateDir, 0o700))
	listener, err := net.Listen("unix", w.socket())
	must(t, err)
	go accept(listener, w.serveSession)
	t.Cleanup(func() {
		_ = listener.Close()
		w.change(func() { w.closed = true })
		w.await("every fake to exit", func() bool { return len(w.sessions) == 0 })
	})
	return w
}

func (w *World) socket() string { return filepath.Join(w.dir, worldSocket) }

// accept serves each connection in a goroutine of its own, until the listener is closed.
func accept(listener net.Listener, serve func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go serve(conn)
	}
}

var must = testenv.Check

// change runs f under the lock, and wakes all who wait.
func (w *World) change(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
	close(w.changed)
	w.changed = make(chan struct{})
}

// read returns what f does, run under the World's lock.
func read[T any](w *World, f func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return f()
}

// until calls ready under the lock, now and after every change, until ready is true or giveUp receives. It reports which.
func (w *World) until(giveUp <-chan time.Time, ready func() bool) bool {
	for {
		w.mu.Lock()
		ok, changed := ready(), w.changed
		w.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-changed:
		case <-giveUp:
			return false
		}
	}
}

// await is [World.until] for the test's goroutine. After waitTimeout it fails the test.
func (w *World) await(what string, ready func() bool) {
	w.t.Helper()
	if !w.until(time.After(waitTimeout), ready) {
		w.t.Fatalf("waited %v for %s", waitTimeout, what)
	}
}

// SetVersion sets the version of fakes that start from now on.
func (w *World) SetVersion(version string) { w.change(func() { w.settings.Version = version }) }

// SetKeepAlive shortens the 15 s between an event stream's keep-alives, for fakes that start from now on.
func (w *World) SetKeepAlive(every time.Duration) { w.change(func() { w.settings.KeepAlive = every }) }

// SetOffline cuts off the server: a daemon cannot start (exit 3), and a running one neither receives nor sends,
// and logs its tries to connect.
func (w *World) SetOffline(offline bool) { w.change(func() { w.offline = offline }) }

// Ways in which looking up a number fails, for [World.FailLookUps].
const (
	LookUpRefused     = "[404]  (NonSuccessfulResponseCodeException)"
	LookUpUnreachable = "Closed unexpectedly (SocketException)"
)

// FailLookUps makes every look-up of a number fail from now on, while all else works.
func (w *World) FailLookUps(how string) { w.change(func() { w.lookUpFailure = how }) }

// SetContacts replaces everyone known. Robin's own entry belongs among them.
func (w *World) SetContacts(contacts ...signalcli.Contact) {
	w.change(func() { w.contacts = contacts })
}

// SetGroups replaces the groups.
func (w *World) SetGroups(groups ...signalcli.Group) { w.change(func() { w.groups = groups }) }

// Starts returns the arguments of every run of the fake so far.
func (w *World) Starts() [][]string {
	return read(w, func() [][]string { return slices.Clone(w.starts) })
}

// Daemons returns the process id of each daemon that is listening, and 0 for one inside the test.
func (w *World) Daemons() []int { return read(w, w.daemons) }

func (w *World) daemons() (pids []int) {
	for _, s := range w.sessions {
		if s.state.Listening {
			pids = append(pids, s.pid)
		}
	}
	return pids
}

// AwaitDaemons waits until exactly n daemons are listening, and returns them as [World.Daemons] does.
func (w *World) AwaitDaemons(n int) (pids []int) {
	w.t.Helper()
	w.await("daemons to start or stop", func() bool {
		pids = w.daemons()
		return len(pids) == n
	})
	return pids
}

// Receiving reports whether any daemon is taking messages from the server.
func (w *World) Receiving() bool { return read(w, w.receiving) }

func (w *World) receiving() bool {
	return slices.ContainsFunc(w.sessions, func(s *session) bool { return len(s.state.Receiving) > 0 })
}

// AwaitReceiving waits until [World.Receiving] is as wanted.
func (w *World) AwaitReceiving(want bool) {
	w.t.Helper()
	w.await("receiving to start or stop", func() bool { return w.receiving() == want })
}

// CloseStreams closes every subscribed connection and event stream. Calls still work, and so does reconnecting.
func (w *World) CloseStreams() {
	w.t.Helper()
	w.disrupt(Disruption{CloseStreams: true})
}

// SilenceStreams leaves every subscribed connection and event stream open, but
// sends nothing more on them, as after a network fault. Messages wait on the server.
func (w *World) SilenceStreams() {
	w.t.Helper()
	w.disrupt(Disruption{SilenceStreams: true})
}

// disrupt returns once every listening daemon has applied the disruption or exited.
func (w *World) disrupt(disruption Disruption) {
	w.t.Helper()
	w.change(func() {
		for _, s := range w.sessions {
			if s.state.Listening {
				s.disruptions = append(s.disruptions, disruption)
			}
		}
	})
	w.await("the daemons to be disrupted", func() bool {
		return !slices.ContainsFunc(w.sessions, func(s *session) bool { return len(s.disruptions) > 0 })
	})
}
