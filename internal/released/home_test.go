//go:build unix

package released

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/bridge/telegram/telegramtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

const (
	homeFile    = "home.zip"
	installed   = ".local/share/wigwag/installed.json"
	anyHome     = "/home/robin"
	cursorFile  = ".cursor/mcp.json"
	usersServer = `{"mcpServers":{"other":{"command":"other"}}}`
)

// hookedHosts keep their settings as JSON and as TOML.
var hookedHosts = []string{"claude-code", "codex"}

// moveHome rewrites the record of installs, whose paths are absolute.
func moveHome(t *testing.T, install *hubtest.Install, from, to string) {
	path := filepath.Join(install.Home, installed)
	check(t, os.WriteFile(path, bytes.ReplaceAll(must(os.ReadFile(path)), []byte(from), []byte(to)), 0o600))
}

func freezeHome(t *testing.T, r release) {
	install := hubtest.NewInstall(t, "")
	check(t, os.Mkdir(filepath.Join(install.Home, ".cursor"), 0o700))
	check(t, os.WriteFile(filepath.Join(install.Home, cursorFile), []byte(usersServer), 0o600))
	install.Run("install", "cursor")
	install.Setenv("PATH", t.TempDir()) // With no host's command, wigwag writes their files itself.
	for _, host := range hookedHosts {
		install.Run("install", host, "--hooks")
	}
	install.Run("away", "on")
	install.Setenv("WIGWAG_TELEGRAM_API", telegramtest.New(t).URL)
	link := install.Command("telegram", "link")
	link.Stdin, link.Stderr = strings.NewReader(telegramtest.Token), t.Output()
	check(t, link.Run())
	moveHome(t, install, install.Home, anyHome)
	r.pack(t, homeFile, install.Home, func(path string) bool { return !strings.Contains(path, "/backups/") })
}

func TestAStoredInstallCanBeUndoneAndAwayHolds(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, r release) {
		install := hubtest.NewInstall(t, "")
		r.unpack(t, homeFile, install.Home)
		moveHome(t, install, anyHome, install.Home)
		var presence struct{ Away bool }
		if install.RunJSON(&presence, "away"); !presence.Away {
			t.Error("the owner is no longer away")
		}
		said := install.Run("uninstall", "cursor")
		left, servers := must(filepath.Glob(filepath.Join(install.Home, ".cursor/*"))), must(os.ReadFile(filepath.Join(install.Home, cursorFile)))
		if len(left) != 1 || string(servers) != usersServer {
			t.Errorf("left %q, with %s:\n%s", left, servers, said)
		}
	})
}

func TestAStoredInstallWithHooksCanBeUndone(t *testing.T) {
	t.Parallel()
	eachLaterRelease(t, func(t *testing.T, r release) {
		install := hubtest.NewInstall(t, "")
		install.Setenv("PATH", t.TempDir())
		r.unpack(t, homeFile, install.Home)
		moveHome(t, install, anyHome, install.Home)
		hostsFiles := func() []string {
			home := os.DirFS(install.Home)
			return append(must(fs.Glob(home, ".claude*")), must(fs.Glob(home, ".codex*"))...)
		}
		if len(hostsFiles()) < len(hookedHosts) {
			t.Fatalf("the release stored only %q", hostsFiles())
		}
		for _, host := range hookedHosts {
			install.Run("uninstall", host)
		}
		if left := hostsFiles(); len(left) > 0 {
			t.Errorf("left %q", left)
		}
	})
}
