package signalclitest

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// peer is a client's connection or event stream.
type peer struct {
	hangUp func()
	// silent makes printf drop everything.
	silent atomic.Bool

	mu  sync.Mutex
	out io.Writer
}

// printf blocks for as long as the client does not read, and swallows errors.
func (p *peer) printf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.silent.Load() {
		_, _ = fmt.Fprintf(p.out, format, args...)
	}
}

// How a subscription frames a notification: %[1]s is its params and %[2]d the subscription's id.
const (
	automaticFrame = `{"jsonrpc":"2.0","method":"receive","params":%[1]s}` + "\n"
	explicitFrame  = `{"jsonrpc":"2.0","method":"receive","params":{"subscription":%[2]d,"result":%[1]s}}` + "\n"
	eventFrame     = "event:receive\ndata:%[1]s\n\n"
)

// allAccounts takes the place of a number in a subscription to every account.
const allAccounts = ""

// subscription makes the daemon receive for an account, and write each notification to a peer.
type subscription struct {
	id      int
	peer    *peer
	account string
	frame   string
}

func (d *daemon) subscribe(client *peer, account, frame string) (id int) {
	d.change(func() {
		// A daemon inside the test is spared this. It stands for somebody else's, whose log no client can wait on.
		if d.stoppingThreads > 0 && d.pid != 0 {
			d.strayThread = true
		}
		id = d.nextID
		d.nextID++
		d.subscriptions = append(d.subscriptions, &subscription{id: id, peer: client, account: account, frame: frame})
	})
	return id
}

// unsubscribe ends the subscriptions that match, and reports whether there were any.
// After the last one, it returns only when the message in hand has been printed.
func (d *daemon) unsubscribe(match func(*subscription) bool) (found bool) {
	d.mu.Lock()
	found = slices.ContainsFunc(d.subscriptions, match)
	d.mu.Unlock()
	if !found {
		return false
	}
	stopsThread := false
	d.change(func() {
		d.subscriptions = slices.DeleteFunc(d.subscriptions, match)
		stopsThread = len(d.subscriptions) == 0 && d.mode != OnStart
		if stopsThread {
			d.stoppingThreads++
		}
	})
	if stopsThread {
		d.joinThread()
	}
	return true
}

func (d *daemon) unsubscribePeer(client *peer) {
	d.unsubscribe(func(s *subscription) bool { return s.peer == client })
}

// subscribersOf returns the subscriptions that get an account's messages. The caller holds d.mu.
func (d *daemon) subscribersOf(account string) []*subscription {
	var matching []*subscription
	for _, s := range d.subscriptions {
		if s.account == allAccounts || s.account == account {
			matching = append(matching, s)
		}
	}
	return matching
}

// keepReceiving takes messages from the World until the daemon stops.
func (d *daemon) keepReceiving() {
	for {
		if err := d.callWorld("AwaitMessage", nothing); err != nil {
			return
		}
		if d.ctx.Err() != nil {
			return
		}
		d.receiveOne()
	}
}

// receiveOne keeps the real order: acknowledge, download, write to each subscriber, print.
func (d *daemon) receiveOne() {
	d.receiving.Lock()
	defer d.receiving.Unlock()
	var message QueuedMessage
	if err := d.world.Call("World.Acknowledge", nothing, &message); err != nil {
		return
	}
	if message.Account == "" {
		return // Another daemon took it, or the last subscriber has left.
	}
	if d.flags["--ignore-attachments"] == "" && len(message.Files) > 0 {
		if err := d.callWorld("Download", nothing); err != nil {
			return
		}
		for id, content := range message.Files {
			_ = writeFile(d.keys.attachmentPath(id), content) // A failed download is still listed in the message.
		}
	}
	d.mu.Lock()
	subscribers := d.subscribersOf(message.Account)
	d.mu.Unlock()
	for _, s := range subscribers {
		s.peer.printf(s.frame, message.Line, s.id)
	}
	if d.ctx.Err() != nil {
		return // The daemon was stopped before it printed the message, which is lost.
	}
	if d.printsMessages {
		d.print(message)
	}
	_ = d.callWorld("Printed", nothing)
}

func (d *daemon) print(message QueuedMessage) {
	if d.flags["--output"] == "json" {
		fmt.Fprintf(d.stdout, "%s\n", message.Line)
	} else {
		fmt.Fprintf(d.stdout, "Envelope to %s\n\n", message.Account)
	}
}
