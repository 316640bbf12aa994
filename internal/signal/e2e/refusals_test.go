//go:build linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestALockoutIsReportedWithItsCauseUntilItIsOver(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	s.sync().receiving()
	a := s.agent("--toolsets", "account,asks")
	for words, want := range map[string][]string{
		fake.LockedOutAsTooOld: {"too old (status 499), since 2", "pdate signal-cli"},
		fake.LockedOutWith401:  {"login (status 401 or 403), since 2", "Linked devices"},
	} {
		s.SetLockout(words)
		a.call("health", args{}, append(want, `"ok":false`, `"daemon_ok":false`)...)
		a.call("account_read", args{}, append(want, `"receiving":false`)...)
		s.wigwag("doctor").exits(1, want...)
	}
	s.SetLockout("")
	s.awaitStatus("its end", func(status receiver.Status) bool { return status.Lockout == "" && status.Receiving })
	a.call("health", args{}, `"ok":true`)
}

func TestACaptchaLimitIsReportedUntilItIsSolved(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	s.sync().receiving()
	a := s.agent("--toolsets", "account,asks")
	s.SetResult(fake.Alice, signalcli.Result{Type: signalcli.RateLimitFailure, Token: "abc", RetryAfterSeconds: 86400})
	a.try(t.Context(), "send_message", args{"text": "hi"})

	const command, field = "wigwag captcha abc", `"sends_limited_since":"2`
	a.call("health", args{}, `"ok":false`, `"receive_channel_ok":true`, field, command)
	a.call("account_read", args{}, field, command)
	s.wigwag("doctor").exits(1, "has limited this account's sends since", command)
	s.wigwag("captcha", "abc", "signalcaptcha://solved").exits(0)
	a.call("health", args{}, `"ok":true`)
}

func TestSomebodyBlockedIsRefusedWhereNoContactsAreStored(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	bo := fake.Bo.Contact()
	bo.IsBlocked = true
	s.SetContacts(fake.Robin.Contact(), fake.Alice.Contact(), bo, fake.Chen.Contact())
	s.sync().receiving()
	s.AwaitCall("listContacts") // The receiver looks up its own UUID, and that call must not meet a scripted failure.
	a := s.agent()
	refused := func(recipient, want string) {
		t.Helper()
		if got := a.try(t.Context(), "send_message", args{"text": "hi", "recipient": recipient}).json; !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	refused(fake.Bo.UUID, "has blocked this person")
	refused(fake.Bo.Number, "has blocked this person")
	s.HangUpNext("listContacts")
	refused(fake.Chen.Number, "Nothing was sent, as signal-cli did not say")
	if sends := s.Calls("send"); len(sends) > 0 {
		t.Errorf("sent %+v", sends)
	}

	a.call("send_message", args{"text": "hi", "recipient": fake.Chen.Number})
	s.HangUpNext("listContacts") // The owner is written to without that question.
	a.call("send_message", args{"text": "hi"})
}

func TestABlockedGroupIsRefused(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	blocked := fake.TrailCrew
	blocked.IsBlocked = true
	m.SetGroups(blocked)
	m.sync().receiving()
	m.awaitStatus("the lists", func(s receiver.Status) bool { return !s.RefreshedAt.IsZero() })
	a := m.agent("--toolsets", "all", "--confirm", "harness")
	if got := a.try(t.Context(), "message_send", args{"chat": "group:" + blocked.ID, "text": "hi"}).json; !strings.Contains(got, "has blocked this group") {
		t.Errorf("got %s", got)
	}
}

func TestCommandsWordTheirFailuresForTheOwner(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	s.SetOutcome(fake.Alice, signalcli.IdentityFailure)
	s.wigwag("notify", "hi").exits(1, "you can accept it")
	s.wigwag("permit", "deploy").exits(2, "you can accept it")
	s.wigwag("ask", "Which?").exits(2, "you can accept it")
	cmd, _ := s.toolCommand(`{"text":"hi"}`, "run", "signal_send_message")
	s.start(cmd).exits(1, "the user can accept it")
}

func TestTheUsersDamagedConfigFileDoesNotFailTheVersionCheck(t *testing.T) {
	t.Parallel()
	m := linkedMachine(t)
	home := t.TempDir()
	m.env = append(m.env, "HOME="+home)
	m.write(filepath.Join(home, ".config/signal-cli/config.json"), "{")
	m.sync().receiving()
	m.wigwag("doctor").exits(0)
}
