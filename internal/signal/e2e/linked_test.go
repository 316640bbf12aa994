//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/autostart"
	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestSyncReceivesAndStopsCleanly(t *testing.T) {
	m := linkedMachine(t)
	if s := m.status(); s.Service != receiver.NeverRun || s.Action != receiver.StartService {
		t.Errorf("before: %+v", s)
	}
	sync := m.sync().receiving()
	m.aliceSays("the budget")
	m.holds("the budget")
	s := m.awaitStatus("contacts", func(s receiver.Status) bool { return !s.RefreshedAt.IsZero() })
	if s.Service != receiver.Running || !s.Receiving || s.LastReceivedAt.IsZero() || s.SubscribedAt.IsZero() || s.Action != "" || s.Hint != "" {
		t.Errorf("while running: %+v", s)
	}
	if chat, err := m.reader().Chat(t.Context(), fake.Bo.UUID); chat.Name != fake.Bo.Name {
		t.Errorf("a contact: %+v, %v", chat, err)
	}
	for _, path := range []string{daemon.SpoolPath(m.label), daemon.LogPath(m.label)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}

	sync.stop()
	m.AwaitDaemons(0)
	if s := m.status(); s.Service != receiver.Stopped || s.Receiving || s.Gap != nil {
		t.Errorf("after: %+v", s)
	}
	for _, name := range []string{"daemon.sock", "daemon.pid", "sync.lock"} {
		if _, err := os.Stat(filepath.Join(m.label.Dir, name)); err == nil {
			t.Errorf("%s was left", name)
		}
	}
	log := sync.log.String()
	if !regexp.MustCompile(`^(\d{4}-\d\d-\d\dT[\d:.]+Z .+\n)+$`).MatchString(log) || strings.Contains(log, "budget") || strings.Contains(log, "5555550") {
		t.Errorf("log:\n%s", log)
	}
}

func TestAChangedGroupIsFetchedAgain(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving()
	m.awaitStatus("contacts", func(s receiver.Status) bool { return !s.RefreshedAt.IsZero() })
	smaller := fake.Group(fake.TrailCrew.ID, fake.TrailCrew.Name, fake.Alice, fake.Robin)
	m.SetGroups(smaller)
	m.Deliver(fake.From(fake.Alice).In(smaller).With(func(d *signalcli.DataMessage) { d.GroupInfo.Type = signalcli.GroupUpdate }))
	m.await("two members", func() bool {
		members, _ := m.reader().Members(t.Context(), "group:"+smaller.ID)
		return len(members) == 2
	})
}

func TestAClosedStreamIsReportedWhileSendingWorksAndThenReopened(t *testing.T) {
	m := linkedMachine(t)
	sync := m.sync().receiving()
	m.AwaitReceiving(true)
	release := m.HangNext("subscribeReceive")
	m.CloseStreams()
	m.awaitStatus("receiving to be down", isDown)

	socket, err := m.label.Socket()
	check(t, err)
	params := signalcli.Params{"recipient": []string{fake.Bo.UUID}, "message": "still works"}
	check(t, signalcli.OverSocket(socket, "").Call(t.Context(), "send", params, nil))
	m.aliceSays("meanwhile")
	if s := m.status(); !isDown(s) || s.Hint == "" {
		t.Errorf("status: %+v", s)
	}

	release()
	m.holds("meanwhile")
	if s := m.awaitStatus("receiving", isUp); s.Error != "" || s.Gap != nil || len(m.Starts()) != 1 {
		t.Errorf("status: %+v, starts: %q", s, m.Starts())
	}
	sync.says("receiving is down")
}

func TestUnlinkingAndRelinking(t *testing.T) {
	for _, when := range []string{"running", "stopped"} {
		t.Run(when, func(t *testing.T) {
			m := linkedMachine(t)
			sync := m.sync().receiving()
			m.aliceSays("before")
			m.holds("before")
			if when == "stopped" {
				sync.stop()
			}
			m.Unlink(fake.Robin)
			if when == "stopped" {
				sync = m.sync()
			}
			sync.exits(0, "wigwag link")
			m.sync().exits(0, "wigwag link")
			if s := m.status(); s.Linked != label.Unlinked || s.Action != receiver.Link || s.Receiving || s.Gap != nil {
				t.Errorf("unlinked: %+v", s)
			}

			check(t, os.RemoveAll(m.label.ConfigDir()))
			m.sync().exits(0, "not linked")
			m.Link(m.label.ConfigDir(), fake.Robin)
			if s := m.status(); s.Linked != label.Linked || s.Action != receiver.StartService {
				t.Errorf("relinked: %+v", s)
			}
			m.sync().receiving()
			m.aliceSays("after")
			m.holds("before", "after")
		})
	}
}

func TestAnotherAccountCannotTakeOverTheHistory(t *testing.T) {
	m := linkedMachine(t)
	m.sync().receiving().stop()
	check(t, os.RemoveAll(m.label.ConfigDir()))
	m.Link(m.label.ConfigDir(), fake.Eve)
	m.sync().exits(1, "another Signal account")
	if s := m.status(); s.Service != receiver.Failed || s.Action != receiver.CheckService || len(m.Starts()) != 1 {
		t.Errorf("status: %+v", s)
	}
}

func TestDeletedAndExpiredTextLeavesEveryFile(t *testing.T) {
	m := linkedMachine(t)
	m.PutOnPath()
	m.embed(receiver.Options{EmptyEvery: 200 * time.Millisecond})
	m.awaitStatus("receiving", isUp)
	secrets := []string{"quokkadeleted", "quokkafile", "quokkaexpired", "quokkaphoto"}

	regretted := m.Deliver(fake.From(fake.Alice).Text(secrets[0]).Attaching("a.txt", "text/plain", []byte(secrets[1])))
	fleeting := m.Deliver(fake.From(fake.Alice).Text(secrets[2]).Attaching("b.txt", "text/plain", []byte(secrets[3])).Expiring(time.Second))
	m.aliceSays("lasting")
	m.holds(secrets[0], secrets[2], "lasting")
	for _, secret := range secrets {
		if m.filesWith(secret) == nil {
			t.Fatalf("%s is in no file to begin with", secret)
		}
	}

	m.Deliver(fake.From(fake.Alice).Deleting(regretted))
	m.Deliver(fake.NoteToSelf().Instead(func(e *signalcli.Envelope) {
		e.SyncMessage = &signalcli.SyncMessage{ReadMessages: []signalcli.ReadMessage{{SenderUUID: fake.Alice.UUID, Timestamp: fleeting}}}
	}))
	m.await("the scrub", func() bool { return m.filesWith("quokka") == nil })
	m.aliceSays("later")
	m.holds("", "", "lasting", "later")
}

func TestAStopLeavesNoDeletedTextBehind(t *testing.T) {
	m := linkedMachine(t)
	sync := m.sync().receiving()
	m.Deliver(fake.From(fake.Alice).Deleting(m.aliceSays("quokka")))
	m.AwaitReceived()
	sync.stop()
	if files := m.filesWith("quokka"); files != nil {
		t.Errorf("it is still in %q", files)
	}
}

func TestEmptyingTheSpoolDuringAStreamLosesNothing(t *testing.T) {
	m := linkedMachine(t)
	m.PutOnPath()
	m.embed(receiver.Options{EmptyEvery: time.Millisecond})
	var sent []string
	m.await("20 pauses", func() bool {
		for m.Waiting() < 100 {
			sent = append(sent, time.Duration(len(sent)).String())
			m.aliceSays(sent[len(sent)-1])
		}
		return len(m.Calls("unsubscribeReceive")) >= 20
	})
	m.holds(sent...)
}

func TestAnOldSignalCLIEarnsAWarningAndStillRuns(t *testing.T) {
	m := linkedMachine(t)
	m.SetVersion("0.14.4")
	m.sync().receiving().says("update it to " + signalcli.OldestVersion).stop()
}

func TestAStopThatCouldNotUnsubscribeLeavesAGap(t *testing.T) {
	m := linkedMachine(t)
	sync := m.sync().receiving()
	m.HangUpNext("unsubscribeReceive")
	sync.stop()
	m.AwaitDaemons(0)
	if s := m.status(); s.Gap == nil {
		t.Errorf("status: %+v", s)
	}
}

func TestAHungDaemonIsReplacedAndLeavesAGap(t *testing.T) {
	m := linkedMachine(t)
	m.PutOnPath()
	m.embed(receiver.Options{PingEvery: time.Second})
	m.awaitStatus("receiving", isUp)
	m.aliceSays("before")
	m.holds("before")
	hung := m.AwaitDaemons(1)[0]

	m.SilenceStreams()
	m.aliceSays("meanwhile")
	m.holds("before", "meanwhile")
	if gap := m.awaitStatus("receiving", isUp).Gap; gap == nil || !strings.Contains(gap.Reason, "hung") || m.AwaitDaemons(1)[0] == hung {
		t.Errorf("the gap is %+v, and the daemons are %v after %d hung", gap, m.Daemons(), hung)
	}
}

func TestStatusNeverLooksInTheRealHome(t *testing.T) {
	services, err := autostart.Find(label.Label{Name: label.Default})
	if err != nil || !strings.HasPrefix(services.Ours.File, filepath.Clean(os.TempDir())) {
		t.Errorf("services are sought at %+v, %v", services.Ours, err)
	}
}
