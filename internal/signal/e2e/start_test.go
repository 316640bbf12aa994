//go:build linux

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/daemon"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestSignalCLIGetsUTF8AndJavasOptionsAndNoOtherDefaults(t *testing.T) {
	m := freshMachine(t)
	const unwanted = `{"trustNewIdentities":"always","serviceEnvironment":"staging","output":"json","verbose":2,"logFile":"/x","dbus":true,"dbusSystem":true,"disableSendLog":true}`
	m.SetSystemConfig(unwanted)
	m.write(filepath.Join(m.home, ".config/signal-cli/config.json"), unwanted)
	options := []string{"JAVA_HOME=/opt/jdk", "JAVA_OPTS=-Xmx256m", "SIGNAL_CLI_OPTS=-Da=b", "JAVA_TOOL_OPTIONS=-Dc=file:///d", "JDK_JAVA_OPTIONS=-De=f"}
	state := filepath.Join(m.StateDir, "zoë")
	m.env = slices.Concat(m.env, options, []string{"LC_ALL=C", "LANG=de_DE.ISO-8859-1", "WIGWAG_STATE_DIR=" + state})
	m.label = label.Label{Name: label.Default, Dir: filepath.Join(state, label.Default)}
	t.Cleanup(func() { check(t, daemon.Stop(m.label)) })

	link := m.wigwag("link")
	m.Scan(fake.Robin)
	link.exits(0)
	m.wigwag("service", "install").exits(0)
	m.startUnit(label.Default).receiving()
	client := signalcli.OverSocket(filepath.Join(m.label.Dir, "daemon.sock"), "")
	file := m.write(filepath.Join(m.home, "résumé.pdf"), "%PDF")
	_, err := client.Send(t.Context(), signalcli.To{NoteToSelf: true}, signalcli.Message{Attachments: []string{file}})
	check(t, err)

	runs := m.Runs()
	for i, output := range []string{"plain-text", "json"} {
		if want := (fake.GlobalConfig{Output: output, ServiceEnvironment: "live", TrustNewIdentities: "on-first-use"}); runs[i].Config != want {
			t.Errorf("%s ran with %+v", runs[i].Command, runs[i].Config)
		}
		for _, option := range options {
			if !slices.Contains(runs[i].Env, option) {
				t.Errorf("%s did not get %s", runs[i].Command, option)
			}
		}
	}
}

func TestAFreshLinkCodeAppearsByItself(t *testing.T) {
	m := freshMachine(t)
	p := m.wigwag("link", "--show-uri")
	expired := m.TimeOutLink()
	scanned := m.Scan(fake.Robin)
	if out := p.exits(0, expired.URI, "That code has expired", scanned.URI, "Linked as account"); strings.Contains(out, "5 linked devices") {
		t.Errorf("got %s", out)
	}
}

func TestALinkThatCannotStartSaysWhy(t *testing.T) {
	m := freshMachine(t)
	m.SetOffline(true)
	m.wigwag("link").exits(1, "cannot reach Signal's server", "check this machine's network")
	if runs := m.Runs(); len(runs) != 1 {
		t.Errorf("with no network it tried %d times", len(runs))
	}
	m.SetOldJava(true)
	m.wigwag("link").exits(1, "Java is too old", "install Java 25")
}

func TestEachStartFailureIsNamedEverywhere(t *testing.T) {
	for name, tt := range map[string]struct {
		stage           func(*machine)
		cause, nextStep string
	}{
		"old Java":       {func(m *machine) { m.SetOldJava(true) }, "Java is too old", "nstall Java 25"},
		"old signal-cli": {func(m *machine) { m.SetVersion("0.13.19") }, "too old to know the options", "pdate signal-cli"},
		"499":            {func(m *machine) { m.SetOutdated(true) }, "status 499", "pdate signal-cli"},
		"no network":     {func(m *machine) { m.SetOffline(true) }, "cannot reach Signal", "heck this machine"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := linkedMachine(t)
			tt.stage(m)
			m.sync().exits(1, tt.cause, tt.nextStep)
			m.wigwag("doctor").exits(1, tt.cause, tt.nextStep)
			m.agent("--toolsets", "asks").call("health", args{}, `"ok":false`, tt.cause, tt.nextStep)
			if s := m.status(); isUnreachable(s) != (name == "no network") {
				t.Errorf("status: %+v", s)
			}
		})
	}
}

// killDuringADownload leaves a daemon that is busy with a message of Alice's, until release is called.
func (m *machine) killDuringADownload() (release func()) {
	sync := m.sync().receiving()
	release = m.HoldDownloads()
	m.Deliver(fake.From(fake.Alice).Text("the map").Attaching("map.txt", "text/plain", []byte("north")))
	m.await("the download", func() bool { return m.Waiting() == 0 })
	sync.kill()
	m.AwaitReceiving(false)
	return release
}

func TestABusyDaemonIsAdoptedOnlyOnceItIsQuiet(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	release := m.killDuringADownload()
	sync := m.sync().says("waiting for signal-cli to finish")
	if m.Receiving() {
		t.Error("it subscribed during the download")
	}
	release()
	sync.receiving()
	m.holds("the map")
	if m.HasStrayThread() {
		t.Error("the daemon has two receiving threads")
	}
	sync.stop()
	if s := m.status(); s.Gap != nil || len(m.Starts()) != 1 {
		t.Errorf("status: %+v, after %d starts", s, len(m.Starts()))
	}
}

func TestADaemonThatIsNeverQuietIsReplaced(t *testing.T) {
	m := linkedMachine(t)
	m.killDuringADownload()
	m.PutOnPath()
	m.embed(receiver.Options{QuietWait: time.Millisecond})
	if gap := m.awaitStatus("receiving", isUp).Gap; gap == nil || !strings.Contains(gap.Reason, "hung") || len(m.Starts()) != 2 {
		t.Errorf("the gap is %+v, after %d starts", gap, len(m.Starts()))
	}
}

func TestAnAccountWithNoPhoneNumber(t *testing.T) {
	m := freshMachine(t)
	me := fake.Person{Name: fake.Robin.Name, UUID: fake.Robin.UUID}
	m.SetContacts(me.Stranger(), fake.Alice.Contact())
	m.SetGroups()
	m.label = m.labelOf("wigwag", label.Default)
	t.Cleanup(func() { check(t, daemon.Stop(m.label)) })
	link := m.wigwag("link")
	m.Scan(me)
	link.exits(0)

	m.SetVersion("0.14.5")
	m.sync().exits(1, "too old to run an account that has no phone number")
	m.SetVersion("0.14.6")
	m.sync().receiving()
	m.Deliver(fake.From(fake.Alice).For(me).Text("hello"))
	m.holds("hello")

	a := m.agent("--toolsets", "asks")
	a.call("health", args{}, `"ok":true`, `"default_recipient":"me"`)
	permission := a.asksPermission("deploy")
	sent := m.nextRequest()
	if to := sent.List("recipient"); !slices.Equal(to, []string{me.UUID}) {
		t.Errorf("the request went to %q", to)
	}
	m.Deliver(fake.SentTo(me).For(me).Reacting("👍", me, sent.Sent.Timestamp))
	a.awaits(permission, "approved")
}

func TestOneListThatHangsOrFailsDoesNotLoseTheOther(t *testing.T) {
	for method, kept := range map[string]string{"listContacts": mirror.GroupPrefix + fake.TrailCrew.ID, "listGroups": fake.Bo.UUID} {
		for how, spoil := range map[string]func(*machine){
			"hangs": func(m *machine) { m.HangNext(method) },
			"fails": func(m *machine) { m.FailNext(method, signalcli.CodeIO, "no") },
		} {
			t.Run(method+" "+how, func(t *testing.T) {
				t.Parallel()
				m := linkedMachine(t)
				spoil(m)
				m.sync().receiving()
				m.await("the other list", func() bool {
					_, err := m.reader().Chat(t.Context(), kept)
					return err == nil
				})
				if s := m.status(); !s.RefreshedAt.IsZero() {
					t.Errorf("status: %+v", s)
				}
			})
		}
	}
}

func TestDoctorWarnsOfAVersionThatFirstRanMonthsAgo(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	m.SetVersion("9.0.0")
	m.sync().receiving()
	m.await("the first run to be noted", func() bool { return !receiver.FirstSeen(t.Context(), m.label, "9.0.0").IsZero() })
	const warning = "over three months old"
	if out := m.wigwag("doctor").exits(0); strings.Contains(out, warning) {
		t.Errorf("got %s", out)
	}
	m.reader()
	check(t, m.mirror.SetMeta(t.Context(), "signal_cli_first_seen:9.0.0", time.Now().AddDate(0, -4, 0).Format(time.RFC3339)))
	m.wigwag("doctor").exits(0, warning)
}
