package signalclitest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// daemon is a run of `signal-cli daemon`, or of `signal-cli jsonRpc`, which serves stdio.
type daemon struct {
	*fake
	// ctx ends when the daemon is stopped.
	ctx  context.Context
	stop func()
	// mode is the value of --receive-mode.
	mode           string
	singleAccount  bool
	printsMessages bool
	// locks are those of the accounts' files.
	locks []*flock.Flock

	// receiving is held from a message's acknowledgement until it is printed.
	receiving sync.Mutex

	// mu guards the fields below.
	mu            sync.Mutex
	accounts      []Device
	subscriptions []*subscription
	nextID        int
	// connections counts those accepted, and stoppingThreads the waits of [daemon.joinThread].
	connections, stoppingThreads int
	strayThread                  bool
}

// serve runs the command "daemon" or "jsonRpc" until ctx ends.
func (f *fake) serve(ctx context.Context, command string) error {
	servesStdio := command == "jsonRpc"
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d := &daemon{
		fake:           f,
		ctx:            ctx,
		stop:           stop,
		mode:           cmp.Or(f.flags["--receive-mode"], OnStart),
		singleAccount:  f.flags["--account"] != "",
		printsMessages: !servesStdio && f.flags["--no-receive-stdout"] == "",
	}
	defer d.unlockAccounts()
	if err := d.loadAccounts(); err != nil {
		return err
	}
	listeners, err := d.listen()
	for _, listener := range listeners {
		defer listener.Close()
	}
	if err != nil {
		return err
	}
	if !servesStdio && len(listeners) == 0 {
		return exitWith(signalcli.ExitUser, "At least one channel parameter is required, e.g. --socket or --dbus.")
	}

	d.change(func() {}) // This tells the World that the daemon is listening.
	addresses := map[string]string{}
	for flag, listener := range listeners {
		addresses[flag] = listener.Addr().String()
		fmt.Fprintln(d.stderr, "INFO  DaemonCommand - Started JSON-RPC server on", listener.Addr())
		if flag == "--http" {
			handler := httpHandler{daemon: d, host: cmp.Or(hostOf(d.flags[flag]), "::"), port: portOf(addresses[flag])}
			server := &http.Server{Handler: handler}
			defer server.Close()
			go func() { _ = server.Serve(listener) }()
		} else {
			go accept(listener, d.serveConnection)
		}
	}
	if servesStdio {
		go d.serveLines(d.stdin, d.stdout, stop)
	}
	if d.onListening != nil {
		d.onListening(addresses)
	}
	go d.applyDisruptions()
	go d.keepReceiving()
	go d.logReconnects()

	<-ctx.Done()
	// Like the real one, a daemon that is stopped while receiving acknowledges one more message, which nobody will see.
	return d.world.Call("World.Acknowledge", nothing, new(QueuedMessage))
}

// serveConnection logs a connection as closed only when its calls are over, and its subscriptions have ended.
func (d *daemon) serveConnection(conn net.Conn) {
	d.mu.Lock()
	id := d.connections
	d.connections++
	d.mu.Unlock()
	fmt.Fprintf(d.stderr, "INFO  SocketHandler - Accepted new client connection %d: %v\n", id, conn.RemoteAddr())
	d.serveLines(conn, conn, func() { _ = conn.Close() })
	fmt.Fprintf(d.stderr, "INFO  SocketHandler - Connection %d closed: %v\n", id, conn.RemoteAddr())
}

// loadAccounts locks each account and checks it online. A multi-account daemon skips one that fails the check.
func (d *daemon) loadAccounts() error {
	listed, err := d.keys.list()
	if err != nil {
		return err
	}
	wanted := d.flags["--account"]
	if uuidShape.MatchString(wanted) && d.settings.Version == signalcli.OldestVersion { // The next release is the first to take a UUID.
		return exitWith(signalcli.ExitUser, "Invalid account (phone number), make sure you include the country code.")
	}
	failure := exitWith(signalcli.ExitUser, "User %s is not registered.", wanted)
	for _, account := range listed {
		if d.singleAccount && wanted != account.Number && wanted != account.UUID {
			continue
		}
		if !d.singleAccount && account.Number == "" {
			continue // The real one loads such an account only when it is named.
		}
		if err := d.lockAccount(account); err != nil {
			return err
		}
		device, registered, err := d.keys.load(account)
		if err != nil {
			return err
		}
		if !registered {
			continue
		}
		checkErr := d.callWorld("CheckDevice", device)
		if checkErr == nil {
			d.accounts = append(d.accounts, device)
			continue
		}
		failure = exitWith(signalcli.ExitIO, "Error while checking account %s: %v", account.Number, checkErr)
		if checkErr.Error() == errUnlinked.Error() { // net/rpc passes only an error's text.
			if err := d.keys.saveUnlinked(device); err != nil {
				return err
			}
		}
	}
	if d.singleAccount && len(d.accounts) == 0 {
		return failure
	}
	return nil
}

// lockAccount waits for as long as another run has the account.
func (d *daemon) lockAccount(account listedAccount) error {
	lock := flock.New(d.keys.dataPath(account.Path + ".lock"))
	d.locks = append(d.locks, lock)
	if locked, _ := lock.TryLock(); locked { // Any error comes again below.
		return nil
	}
	fmt.Fprintln(d.stderr, "INFO  SignalAccount - Config file is in use by another instance, waiting…")
	_, err := lock.TryLockContext(d.ctx, 10*time.Millisecond)
	return err
}

func (d *daemon) unlockAccounts() {
	for _, lock := range d.locks {
		_ = lock.Close()
	}
}

// listen returns a listener for each address on the command line, by flag. After an error, it returns those that it opened.
func (d *daemon) listen() (map[string]net.Listener, error) {
	listeners := map[string]net.Listener{}
	for flag, network := range map[string]string{"--socket": "unix", "--tcp": "tcp", "--http": "tcp"} {
		if address := d.flags[flag]; address != "" {
			listener, err := net.Listen(network, address)
			if err != nil {
				return listeners, exitWith(signalcli.ExitIO, "Failed to bind socket %s: %v", address, err)
			}
			listeners[flag] = listener
		}
	}
	return listeners, nil
}

// change runs f under the lock, and tells the World for whom the daemon now receives.
func (d *daemon) change(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
	state := State{Listening: true, StrayThread: d.strayThread}
	for _, account := range d.accounts {
		if d.mode == OnStart || d.strayThread || len(d.subscribersOf(account.id())) > 0 {
			state.Receiving = append(state.Receiving, account.id())
		}
	}
	if d.ctx.Err() == nil {
		_ = d.callWorld("Report", state) // It fails only when the daemon is about to stop.
	}
}

// applyDisruptions applies each [Disruption] that the test causes, until the daemon stops.
func (d *daemon) applyDisruptions() {
	for {
		var disruption Disruption
		if err := d.world.Call("World.AwaitDisruption", nothing, &disruption); err != nil {
			return
		}
		unlinked := false
		d.change(func() {
			unlinked = d.unlink(disruption.Unlink)
			d.disruptStreams(disruption)
		})
		if unlinked && d.singleAccount {
			d.stop() // The test waits for the exit instead of a confirmation.
			return
		}
		_ = d.callWorld("DisruptionApplied", nothing)
	}
}

// unlink drops the account with this number, and reports whether the daemon had it. The caller holds d.mu.
func (d *daemon) unlink(number string) bool {
	i := slices.IndexFunc(d.accounts, func(account Device) bool { return account.Number == number })
	if i < 0 {
		return false
	}
	if err := d.keys.saveUnlinked(d.accounts[i]); err != nil {
		fmt.Fprintln(d.stderr, err)
	}
	d.accounts = slices.Delete(d.accounts, i, i+1)
	return true
}

// disruptStreams closes or silences every subscriber, if the disruption says so. The caller holds d.mu.
func (d *daemon) disruptStreams(disruption Disruption) {
	if !disruption.CloseStreams && !disruption.SilenceStreams {
		return
	}
	for _, s := range d.subscriptions {
		s.peer.silent.Store(true)
		if disruption.CloseStreams {
			s.peer.hangUp()
		}
	}
	d.subscriptions = nil
}
