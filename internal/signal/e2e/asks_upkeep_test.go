//go:build linux

package e2e

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// moverFromSignalMCP has an existing daemon, and names it in the .env that it returns. Alice is the owner.
func moverFromSignalMCP(t *testing.T, more string) (setUp, string) {
	m := freshMachine(t)
	server := m.Serve(fake.Options{})
	host, port, _ := strings.Cut(server.TCP, ":")
	m.label = m.labelOf("wigwag", "daemon")
	m.label.Daemon = server.Daemon()
	return setUp{m, fake.Alice, func() fake.Message { return fake.From(fake.Alice) }}, m.write(filepath.Join(m.home, "old/.env"),
		"SIGNAL_SENDER="+fake.Robin.Number+"\nSIGNAL_RPC_URL="+server.URL+"\nSIGNAL_TCP_HOST="+host+"\nSIGNAL_TCP_PORT="+port+"\n"+more)
}

const aliceOwns = "SIGNAL_DEFAULT_RECIPIENT=+15555550101\n"

func TestAnEnvFileCannotDropTheOwnersConfirmation(t *testing.T) {
	s, file := moverFromSignalMCP(t, "")
	s.write(filepath.Join(s.home, ".config/wigwag/settings.env"), "WIGWAG_CONFIRM=owner\n"+aliceOwns)
	s.env = append(s.env, "SIGNAL_DEFAULT_RECIPIENT="+fake.Bo.Number)
	held := s.agent("--env-file", file).begin(t.Context(), "send_message", args{"text": "hi", "recipient": fake.Bo.Number})
	s.await("a send", func() bool { return len(s.Calls("send")) > 0 })
	if sent := s.writesTo(fake.Bo); len(sent) > 0 {
		t.Fatalf("Bo got %v", sent)
	}
	s.taps(s.nextRequest().Sent.Timestamp, "👍")
	if got := <-held; !got.OK || len(s.writesTo(fake.Bo)) != 1 {
		t.Errorf("got %s", got.json)
	}
}

func TestDoctorNotesADaemonWithoutAnOwner(t *testing.T) {
	const note = "SIGNAL_DEFAULT_RECIPIENT is not set"
	s, file := moverFromSignalMCP(t, "")
	s.sync("--env-file", file).receiving()
	s.wigwag("doctor", "--env-file", file).exits(0, note)
	s.env = append(s.env, strings.TrimSpace(aliceOwns))
	if out := s.wigwag("doctor", "--env-file", file).exits(0); strings.Contains(out, note) {
		t.Errorf("printed %s", out)
	}
}

func TestALoneServerReportsABadInboxFile(t *testing.T) {
	s, file := moverFromSignalMCP(t, "SIGNAL_INBOX_PATH="+t.TempDir())
	cmd := exec.Command(s.program, "mcp", "--env-file", file)
	_, err := cmd.StdinPipe()
	check(t, err)
	s.start(cmd).says("correct SIGNAL_INBOX_PATH")
}

func TestALoneServerLeavesRetentionToAnInstalledService(t *testing.T) {
	s, file := moverFromSignalMCP(t, aliceOwns)
	s.sync("--env-file", file).receiving().stop()
	s.write(filepath.Join(s.home, "inbox.jsonl"), `{"received_at":"`+time.Now().AddDate(0, 0, -30).Format(time.RFC3339)+
		`","from":"+15555550101","body":"a month old","signal_timestamp":1}`)
	s.env = append(s.env, "SIGNAL_INBOX_PATH="+filepath.Join(s.home, "inbox.jsonl"))
	s.wigwag("service", "install", "--env-file", file).exits(0)
	// The first imports the reply, and the second would remove it as it starts.
	for range 2 {
		a := s.agent("--env-file", file)
		s.catchUp(a)
		a.call("check_replies", nil, "a month old")
		a.kill()
	}
	s.wigwag("service", "uninstall", "--env-file", file).exits(0)
	a := s.agent("--env-file", file)
	s.await("the scrub", func() bool { return !strings.Contains(a.call("check_replies", nil).json, "a month old") })
}

func TestAFileInAReplyCanBeFetched(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		downloads := t.TempDir()
		a := s.agent("--toolsets", "asks,files", "--download-dir", downloads)
		permission := a.asksPermission("Deploy")
		sent := s.Deliver(s.phone().Quoting(fake.Robin, permission.Timestamp, "").Text("yes").Attaching("plan.txt", "text/plain", []byte("the plan")))
		id := mirror.MessageID{Author: s.owner.UUID, Sent: sent}.String()
		a.call("request_read", args{"request_id": permission.RequestID, "wait_seconds": 60},
			`"status":"pending"`, `"name":"plan.txt"`, "with chat "+s.owner.UUID+" and id "+id)
		var saved struct{ Files []struct{ Path string } }
		result := a.call("file_save", args{"chat": s.owner.UUID, "id": id})
		check(t, json.Unmarshal([]byte(result.json), &saved))
		if len(saved.Files) != 1 || contentOf(saved.Files[0].Path) != "the plan" {
			t.Errorf("got %s", result.json)
		}
	})
}

func TestExpiryWaitsForSignalsServer(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	a := s.agent()
	brief := args{"question": "Which?", "expires_in_seconds": 1}
	s.FailNext("listDevices", signalcli.CodeIO, "Failed to get linked devices: Closed unexpectedly")
	s.FailNext("getUserStatus", signalcli.CodeIO, "Unable to check if users are registered")
	question := a.call("send_question", brief)
	s.AwaitCall("getUserStatus")
	a.finds(question, "pending")
	s.Deliver(s.phone().Text("hello"))
	a.awaits(question, "expired")

	a.kill()
	a = s.agent()
	a.awaits(a.call("send_question", brief), "expired")
	if lookUps := s.Calls("getUserStatus"); len(lookUps) != 1 {
		t.Errorf("Signal rations look-ups, and there were %v", lookUps)
	}
}

func TestAMalformedLabelIsAUsageError(t *testing.T) {
	m := freshMachine(t)
	for _, command := range []string{"link", "sync"} {
		m.wigwag(command, "--account", "my work").exits(2, "cannot be an account's label")
	}
}
