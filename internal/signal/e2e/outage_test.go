//go:build linux

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func isUnreachable(s receiver.Status) bool { return !s.UnreachableSince.IsZero() }

func TestAnOutageInTheDaemonsLogIsReportedUntilItIsOver(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	sync := m.sync().receiving()
	a := m.agent("--toolsets", "account,asks")
	m.SetOffline(true)
	since := m.awaitStatus("the outage", isUnreachable).UnreachableSince

	const field = `"unreachable_since":"`
	a.call("account_read", args{}, `"receiving":false`, field+since.Format("2006-01-02T15:04:05"), "has been unreachable since")
	a.call("health", args{}, `"ok":false`, `"daemon_ok":false`, `"receive_channel_ok":false`, field, "check the network")
	m.wigwag("doctor").exits(1, "Signal's server has been unreachable since "+since.Format("2006-01-02 15:04"))

	sync.says("cannot be reached")
	m.SetOffline(false)
	m.awaitStatus("its end, with nothing sent or received", func(s receiver.Status) bool { return !isUnreachable(s) })
	m.aliceSays("back")
	m.awaitStatus("receiving", isUp)
	if health := a.call("health", args{}, `"ok":true`); strings.Contains(health.json, field) {
		t.Errorf("got %s", health.json)
	}
}

func TestReceivingIsDownForAsLongAsTheDaemonLogsFailures(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	m.sync().receiving()
	m.SetReceivingBlocked(true)
	s := m.awaitStatus("receiving alone to be down", func(s receiver.Status) bool { return !s.Receiving && !isUnreachable(s) })
	if !strings.Contains(s.Error, "no connection for receiving since") {
		t.Errorf("status: %+v", s)
	}
	m.SetReceivingBlocked(false)
	m.awaitStatus("receiving, with nothing received", isUp)
}

func TestAFailedSendShowsAnExistingDaemonsOutage(t *testing.T) {
	t.Parallel()
	m, _ := machineWithDaemon(t, fake.Options{})
	m.sync("--toolsets", "chats").receiving().stop()
	m.SetOffline(true)
	before := time.Now().Truncate(time.Millisecond)
	m.wigwag("notify", "hello").exits(1)
	if s := m.status(); s.UnreachableSince.Before(before) {
		t.Errorf("status: %+v", s)
	}

	a := m.agent("--toolsets", "account")
	a.call("account_read", args{}, `"unreachable_since"`)
	m.SetOffline(false)
	m.await("the outage to end", func() bool { return !strings.Contains(a.call("account_read", args{}).json, "unreachable") })
}

func TestALookUpThatAlwaysFailsDoesNotStallTheBridge(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	b.FailLookUps(fake.LookUpUnreachable)
	b.SetOffline(true)
	b.scoutSays("held up")
	b.AwaitCall("getUserStatus")
	b.SetOffline(false)
	b.awaitBridge("up", func(s hub.BridgeStatus) bool { return s.SendingError == "" && len(b.sends("held up")) == 2 })
}

func TestTheRestAPIContainerIsNamed(t *testing.T) {
	t.Parallel()
	m, _ := machineWithDaemon(t, fake.Options{})
	m.env = append(m.env, "SIGNAL_RPC_URL="+fake.ServeRestAPI(t)+"/api/v1/rpc")
	const name, command = "signal-cli-rest-api container", "daemon --http"
	m.wigwag("doctor").exits(1, name, command)
	m.sync().says(name).says(command)
	a := m.agent("--toolsets", "account,asks")
	a.call("health", args{}, `"ok":false`, name, command)
	a.call("account_read", args{}, name, command)
	m.wigwag("notify", "hi").exits(1, name, command)
}
