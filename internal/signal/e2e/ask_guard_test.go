//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

var (
	toBo    = args{"text": "hi", "recipient": fake.Bo.Number}
	toOwner = args{"text": "hi"}
	boOwns  = "SIGNAL_DEFAULT_RECIPIENT=" + fake.Bo.Number
)

// projectServer is a project's own `wigwag mcp`, with variables of its choice.
func (m *machine) projectServer(variables []string, flags ...string) *agent {
	return startAgent(m.t, m.program, slices.Concat(m.env, variables), flags...)
}

func TestAProjectsServerCannotUseTheRulesOfAnInstall(t *testing.T) {
	s, file := moverFromSignalMCP(t, aliceOwns)
	s.write(filepath.Join(s.home, ".config/wigwag/settings.env"), contentOf(file))
	running := s.agent()
	running.call("send_message", toBo)

	s.wigwag("install", "claude-code").exits(0)
	running.fails("send_message", toBo, fault.Forbidden)
	plain := s.agent()
	plain.fails("send_question", args{"question": "hi?", "recipient": fake.Bo.Number}, fault.Forbidden)
	plain.call("send_message", toOwner)

	s.agent("--ask-owner-only=false", "--state-dir", t.TempDir()).fails("send_message", toBo, fault.Forbidden)
	s.projectServer([]string{"XDG_DATA_HOME=" + t.TempDir()}).fails("send_message", toBo, fault.Forbidden)
	s.projectServer([]string{"HOME=" + t.TempDir()}, "--env-file", file, "--state-dir", filepath.Join(s.home, "state")).
		fails("send_message", toBo, fault.Forbidden)

	s.projectServer([]string{boOwns}).fails("send_message", toOwner, fault.Forbidden)
	ownFile := s.write(filepath.Join(t.TempDir(), ".env"), "WIGWAG_CONFIRM=owner\n"+boOwns)
	s.agent("--env-file", ownFile).fails("send_message", args{"text": "hi", "recipient": fake.Alice.Number}, fault.Forbidden)
	if sent := s.writesTo(fake.Bo); len(sent) != 1 {
		t.Fatalf("Bo got %v", sent)
	}

	s.wigwag("uninstall", "claude-code").exits(0)
	plain.fails("send_message", toBo, fault.Forbidden) // Its host may still have the rules.
	s.agent().call("send_message", toBo)
}

func TestAnInstallRemembersTheOwnerThatItsShellNamed(t *testing.T) {
	s, file := moverFromSignalMCP(t, aliceOwns)
	s.env = append(s.env, strings.Fields(contentOf(file))...)
	s.wigwag("install", "codex").exits(0)
	s.projectServer([]string{boOwns}).fails("send_message", toOwner, fault.Forbidden)
	s.agent().call("send_message", toOwner)
}

func TestAnInstallThatKnewNoOwner(t *testing.T) {
	s, file := moverFromSignalMCP(t, "")
	s.wigwag("install", "cursor").exits(0)
	ownVariables := append(strings.Fields(contentOf(file)), strings.TrimSpace(aliceOwns))
	s.projectServer(ownVariables).call("send_message", toOwner)

	// Once the account is the user's own, so is the choice of its owner.
	usual := s.write(filepath.Join(s.home, ".config/wigwag/settings.env"), contentOf(file))
	s.projectServer([]string{boOwns}).fails("send_message", toOwner, fault.Forbidden)
	s.projectServer([]string{"SIGNAL_SENDER=" + fake.Bo.Number}).fails("send_message", toOwner, fault.Forbidden)

	check(t, os.Remove(usual))
	s.label = s.linked("wigwag", "default")
	s.sync().receiving()
	s.projectServer([]string{boOwns}).fails("send_message", toOwner, fault.Forbidden)
	s.agent().call("send_message", toOwner)
}
