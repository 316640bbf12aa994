//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// phoneReallyShows is [machine.phoneShows] for the first copy that Signal took.
func (m *machine) phoneReallyShows(text string) fake.Call {
	m.t.Helper()
	for {
		call := m.phoneShows(text)
		if len(call.Sent.Results) > 0 && call.Sent.Results[0].Type == signalcli.Success {
			return call
		}
	}
}

func TestPermitOutlastsAnOutage(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving()
	m.SetOffline(true)
	m.wigwag("permit", "reboot", "--timeout", "300ms").exits(3, "could not be confirmed as sent", "wigwag doctor")

	permit := m.wigwag("permit", "deploy")
	_, code := match.Header(m.phoneShows("deploy").Text("message"))
	permit.says("may not be on the phone")
	m.SetOffline(false)

	arrived := m.phoneReallyShows("Action: ")
	if shown := arrived.Text("message"); !strings.Contains(shown, code) || !strings.Contains(shown, "deploy") {
		t.Fatalf("the phone shows %q, want the request %s", shown, code)
	}
	permit.says("has now been sent")
	m.Deliver(tapOn(arrived, fake.NoteToSelf(), "👍"))
	permit.exits(0, "approved")
}

func TestAnOutageDoesNotCountAgainstTheBridgesFile(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	b.SetOffline(true)
	b.scoutSends("The report", hub.InlineFile{Name: "report.csv", Text: "1"})
	b.AwaitCall("send")
	b.AwaitCall("listDevices")
	if sends := b.Calls("send"); len(sends) != 1 {
		t.Errorf("it sent %d times before it asked whether Signal can be reached", len(sends))
	}
	b.SetOffline(false)
	if arrived := b.phoneReallyShows("The report"); len(arrived.Files) != 1 || strings.Contains(arrived.Text("message"), "repeat") {
		t.Errorf("the phone shows %v", arrived)
	}
}

func TestNotifyPromisesNoRetryWhereNothingReceives(t *testing.T) {
	t.Parallel()
	m, _ := machineWithDaemon(t, fake.Options{})
	m.SetOffline(true)
	m.wigwag("notify", "lost").exits(1, "Nothing will try again")

	m.sync().receiving()
	m.wigwag("notify", strings.Repeat("ждём ", 300)).exits(1, "wigwag does that by itself")
	m.SetOffline(false)
	if shown := m.phoneReallyShows("").Text("message"); !strings.Contains(shown, "ждём") {
		t.Errorf("the phone shows %q", shown)
	}
}
