package ask_test

import (
	"context"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// The question is asked before any receiver has run, so the mirror knows nobody's uuid yet.
func TestThroughARealReceiver(t *testing.T) {
	for _, owner := range []fake.Person{fake.Alice, fake.Robin} {
		t.Run(owner.Name, func(t *testing.T) {
			world, r := fake.New(t), &rig{t: t}
			world.SetContacts(fake.Robin.Contact(), fake.Alice.Contact())
			l := label.Label{Name: label.DaemonName, Dir: t.TempDir(), Daemon: world.Serve(fake.Options{}).Daemon()}
			options := ask.Options{Address: fake.Robin.Number, Dedicated: true, Owner: owner.Number}
			m, err := mirror.Open(t.Context(), l.MirrorPath(), mirror.Options{})
			r.must(err)
			defer m.Close()
			r.Service = ask.New(m, signalcli.OverHTTP(l.Daemon.RPCURL, l.Daemon.Number), options)
			q := r.open(question("a", "red", "blue"))
			equal(t, world.Calls("send")[0].Bool("notifySelf"), owner == fake.Robin)

			ctx, stop := context.WithCancel(t.Context())
			done := make(chan error)
			go func() { done <- receiver.Run(ctx, l, receiver.Options{Asks: options}) }()
			reply := fake.From(owner)
			if owner == fake.Robin {
				reply = fake.NoteToSelf()
			}
			world.Deliver(reply.Text("2").Quoting(fake.Robin, q.Sent, ""))
			got, err := r.Wait(t.Context(), q.ID, time.Minute)
			stop()
			r.must(<-done)
			r.must(err)
			equal(t, got.Status, request.Answered)
			equal(t, got.Answer, "blue")
			equal(t, len(world.Calls("sendReaction")), 1) // even though the receiver was stopped at once
		})
	}
}

func TestALabelsDeviceIsKnown(t *testing.T) {
	home := label.Home{Dir: t.TempDir()}
	fake.New(t).Link(label.Label{Dir: filepath.Join(home.Dir, "work")}.ConfigDir(), fake.Robin)
	if devices := home.Devices(fake.Robin.UUID); len(devices) != 1 || slices.Contains(devices, 1) {
		t.Errorf("got the devices %v, want one linked device", devices)
	}
	equal(t, len(home.Devices(fake.Alice.UUID)), 0)
}
