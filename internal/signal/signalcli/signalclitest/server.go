package signalclitest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// Install builds the fake as a program named signal-cli that belongs to this World, and returns
// its folder, to be put on PATH. The package's TestMain must call [testenv.Main].
func (w *World) Install() (dir string) {
	w.t.Helper()
	built := testenv.Build(w.t, "internal/signal/signalcli/signalclitest/signal-cli")
	err := os.Symlink(built, filepath.Join(w.dir, "signal-cli"))
	if !errors.Is(err, fs.ErrExist) { // An earlier call may have made the link.
		must(w.t, err)
	}
	return w.dir
}

// PutOnPath installs the fake at the front of the test's own PATH, which rules out t.Parallel.
func (w *World) PutOnPath() {
	w.t.Helper()
	w.t.Setenv("PATH", w.Install()+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// Program installs the fake and returns it, leaving PATH alone.
func (w *World) Program() signalcli.Program {
	w.t.Helper()
	return signalcli.Program{Path: filepath.Join(w.Install(), "signal-cli")}
}

// Options say how a daemon inside the test runs. The zero value is Robin's, single-account, in manual mode.
type Options struct {
	// Mode is [Manual], [OnConnection] or [OnStart].
	Mode string
	// Multi runs it without -a, for every account in ConfigDir.
	Multi bool
	// ConfigDir is by default a new folder linked to Robin.
	ConfigDir string
	// Socket is by default in a new folder.
	Socket string
	// Stdout gets what `-o json` prints.
	Stdout io.Writer
}

// Server is a daemon inside the test, on a socket and on loopback ports for TCP and HTTP.
type Server struct {
	Options
	// TCP is a host:port, and URL ends in /api/v1/rpc.
	TCP, URL string

	w        *World
	httpHost string
	stop     func()
}

// Serve starts a daemon inside the test.
func (w *World) Serve(o Options) *Server {
	w.t.Helper()
	dir, err := os.MkdirTemp(w.dir, "d")
	must(w.t, err)
	if o.ConfigDir == "" {
		o.ConfigDir = dir
		w.Link(dir, Robin)
	}
	o.Socket = cmp.Or(o.Socket, filepath.Join(dir, "socket"))
	o.Mode = cmp.Or(o.Mode, Manual)
	s := &Server{Options: o, w: w, TCP: "127.0.0.1:0", httpHost: "127.0.0.1:0"}
	s.Start()
	w.t.Cleanup(s.Stop)
	return s
}

// ServeLabel starts a daemon inside the test where `wigwag sync` would start a linked label's.
func (w *World) ServeLabel(l label.Label) *Server {
	w.t.Helper()
	socket, err := l.Socket()
	must(w.t, err)
	return w.Serve(Options{ConfigDir: l.ConfigDir(), Socket: socket})
}

// Daemon returns the server as somebody's existing daemon.
func (s *Server) Daemon() *label.Daemon {
	return &label.Daemon{Number: Robin.Number, RPCURL: s.URL, TCPAddress: s.TCP}
}

// Start starts it again after [Server.Stop], at the same addresses.
func (s *Server) Start() {
	s.w.t.Helper()
	args := []string{"--config", s.ConfigDir, "-o", "json"}
	if !s.Multi {
		args = append(args, "-a", Robin.Number)
	}
	args = append(args, "daemon", "--socket", s.Socket, "--tcp", s.TCP, "--http", s.httpHost, "--receive-mode", s.Mode)

	ctx, cancel := context.WithCancel(context.Background())
	listening := make(chan map[string]string, 1)
	exited := make(chan struct{})
	run := &fake{
		env:         []string{"LANG=C.UTF-8"},
		stdout:      cmp.Or(s.Stdout, io.Discard),
		stderr:      io.Discard,
		onListening: func(addresses map[string]string) { listening <- addresses },
	}
	var err error
	go func() {
		defer close(exited)
		err = run.runCommand(ctx, s.w.socket(), args)
	}()
	s.stop = func() {
		cancel()
		<-exited
	}
	select {
	case addresses := <-listening:
		s.TCP = addresses["--tcp"]
		s.httpHost = addresses["--http"]
		s.URL = "http://" + s.httpHost + rpcPath
	case <-exited:
		s.w.t.Fatalf("the fake daemon did not start: %v", err)
	}
}

// Stop does what SIGTERM would, and waits for the exit.
func (s *Server) Stop() { s.stop() }
