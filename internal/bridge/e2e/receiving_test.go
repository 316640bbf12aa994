//go:build unix

package e2e

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// stop is SIGTERM, after which the exit code must be 0.
func (p *process) stop() {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	check(p.t, p.cmd.Wait())
}

func TestTheHubReceivesWheneverNoSyncDoes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h, phone := newHub(t, hubtest.SQLite(t)), newLinkedHandset(t)
	var written []string
	// Each change comes while messages are on their way.
	amid := func(change func()) {
		for i := range 10 {
			if i == 5 {
				change()
			}
			written = append(written, fmt.Sprint("message ", len(written)))
			phone.write("@Scout " + written[len(written)-1])
		}
		h.ownerWrote(written...)
	}
	h.scoutSays("I am listening.")
	serving := phone.serve(h.location)

	var sync *process
	amid(func() { sync = phone.wigwag("sync").awaitLog("Z receiving ") })
	phone.wigwag("sync").awaitLog("another wigwag is already receiving")
	amid(func() { sync.stop() })
	amid(func() { sync = phone.wigwag("sync").awaitLog("Z receiving ") })
	amid(func() { sync.kill() })
	for range 3 {
		amid(func() {
			serving.kill()
			serving = phone.serve(h.location)
		})
	}
	h.scoutSays("the end")
	awaitOn(t, phone, "the end")

	serving.stop()
	phone.world.AwaitDaemons(0)
	if status := testenv.Must(receiver.Inspect(t.Context(), phone.label)); status.Service != receiver.Stopped || phone.world.Lost() > 0 {
		t.Errorf("it left %+v, and %d messages were lost", status, phone.world.Lost())
	}
}

func TestTheHubReceivesAgainOnceTheDeviceIsLinkedAgain(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h, phone := newHub(t, hubtest.SQLite(t)), newLinkedHandset(t)
	serving := phone.serve(h.location)
	phone.world.Unlink(signalclitest.Robin)
	serving.awaitLog("wigwag link")
	await(t, "the receiver to end", func() bool {
		return testenv.Must(receiver.Inspect(t.Context(), phone.label)).Service != receiver.Running
	})

	phone.link()
	phone.write("@Scout back again")
	h.ownerWrote("back again")
	h.scoutSays("welcome")
	awaitOn(t, phone, "welcome")
}

func TestTheHubStartsOfflineAndReceivesOnceItCan(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	h, phone := newHub(t, hubtest.SQLite(t)), newLinkedHandset(t)
	phone.world.SetOffline(true)
	phone.serve(h.location).awaitLog("cannot receive from Signal, and will try again")
	h.scoutSays("meanwhile")
	phone.write("@Scout hello")

	phone.world.SetOffline(false)
	h.ownerWrote("hello")
	awaitOn(t, phone, "meanwhile")
}

func (s *signalHandset) link() {
	linking := s.wigwag("link")
	s.world.Scan(signalclitest.Robin)
	check(s.t, linking.cmd.Wait())
}
