//go:build linux

package e2e

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/local"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A laptop has a fake systemctl, and programs that are found but never started.
type laptop struct {
	*hubtest.Install
	t *testing.T
}

func newLaptop(t *testing.T) laptop {
	t.Parallel()
	testenv.Slow(t)
	l := laptop{hubtest.NewInstall(t, ""), t}
	check(t, os.Mkdir(l.path("bin"), 0o700))
	l.Setenv("PATH", l.path("bin"))
	l.program("systemctl", `[ "$2" != show ] || echo MainPID=42`)
	l.program("agent", "")
	// The settings file keeps every hub off the default port, and is no flag for a hub.
	check(t, os.WriteFile(l.path("test.env"), []byte("WIGWAG_LISTEN=127.0.0.1:0\n"), 0o600))
	l.Setenv("WIGWAG_ENV_FILE", l.path("test.env"))
	return l
}

func (l laptop) path(name string) string { return filepath.Join(l.Home, name) }

func (l laptop) stateDir() string { return l.path(".local/state/wigwag") }

func (l laptop) program(name, body string) {
	// A fork by a parallel test would inherit the open file, which then cannot be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(l.t, os.WriteFile(l.path("bin/"+name), []byte("#!/bin/sh\n"+body), 0o700))
}

func (l laptop) exits(code int, args string, saying ...string) {
	l.t.Helper()
	exits(l.t, l.Install, code, args, saying...)
}

func (l laptop) unit(job string) string {
	return string(testenv.Must(os.ReadFile(l.path(".config/systemd/user/wigwag-" + job + ".service"))))
}

func (l laptop) agents() []store.Agent {
	return testenv.Must(store.AgentsIn(l.t.Context(), l.stateDir()))
}

func (l laptop) findHub() (url string, served bool) {
	return local.Hub{StateDir: l.stateDir(), Database: filepath.Join(l.stateDir(), "hub.db")}.Find()
}

// A background is a wigwag that keeps running, with all that it prints in a file.
type background struct {
	t      *testing.T
	cmd    *exec.Cmd
	output string
}

func (l laptop) start(cmd *exec.Cmd) background {
	output := testenv.Must(os.CreateTemp(l.t.TempDir(), "output"))
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	check(l.t, cmd.Start())
	l.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		l.t.Logf("%v printed:\n%s", cmd.Args, testenv.Must(os.ReadFile(output.Name())))
	})
	return background{l.t, cmd, output.Name()}
}

func (l laptop) startService(job string) background {
	return l.start(unitCommand(l.t, l.unit(job), l.Home))
}

// upByHand runs `wigwag up` in a project's folder.
func (l laptop) upByHand(project string, args ...string) background {
	cmd := l.Command(append([]string{"up"}, args...)...)
	cmd.Dir = l.path(project)
	check(l.t, os.MkdirAll(cmd.Dir, 0o700))
	return l.start(cmd).await(project + "-")
}

func (b background) printed(text string) bool {
	return strings.Contains(string(testenv.Must(os.ReadFile(b.output))), text)
}

func (b background) await(text string) background {
	b.t.Helper()
	testenv.Eventually(b.t, time.Minute, "it prints "+text, func() bool { return b.printed(text) })
	return b
}

// stop ends it as systemd would, which must not count as a failure.
func (b background) stop() {
	b.t.Helper()
	check(b.t, b.cmd.Process.Signal(syscall.SIGTERM))
	check(b.t, b.cmd.Wait())
}

func (l laptop) awaitIdle(name string) {
	l.t.Helper()
	token := strings.TrimSpace(l.Run("owner", "token"))
	testenv.Eventually(l.t, time.Minute, name+" is idle", func() bool {
		url, served := l.findHub()
		return served && strings.Contains(getAsOwner(l.t, url+"/api/v1/agents/"+name, token), `"status":"idle"`)
	})
}

const (
	standsBy    = "this one takes over when that ends"
	servesHub   = "wigwag is listening on"
	servesNoHub = "their hub is served elsewhere"
)

func TestUpsUnitHasTheSettingsAndNoSecret(t *testing.T) {
	l := newLaptop(t)
	l.exits(0, "service status up", "no service", "`wigwag service install up`")
	l.exits(2, "service install up --folders missing", "--folders", "missing")
	l.exits(2, "service install up --db postgres://me:hunter2@db.example/hub", "WIGWAG_DB has a password")
	l.exits(2, "up --stand-by", "--added-only too")
	for name, value := range map[string]string{
		"ANTHROPIC_API_KEY": "hunter2", "HTTPS_PROXY": "me:hunter2@proxy.example:3128", "GITHUB_TOKEN": "hunter2",
		"http_proxy": "http://proxy.example:3128", "CODEX_HOME": "/srv/codex", "WIGWAG_READ_ONLY": "true", "WIGWAG_MODE": "plan",
	} {
		l.Setenv(name, value)
	}
	l.exits(0, "service install up --folders bin --trust-agent ann --trust-agent bo --retention-days 9",
		"no agent yet", "secrets: ANTHROPIC_API_KEY, HTTPS_PROXY.", "serves the hub too")
	unit := l.unit("up")
	for _, want := range []string{
		`"up" "--added-only" "--stand-by"`, `"--folders=` + l.path("bin") + `"`, `"--trust-agent=ann,bo"`, `"--mode=plan"`, `"--retention-days=9"`,
		`"PATH=` + l.path("bin") + `"`, "CODEX_HOME=/srv/codex", "http_proxy=http://proxy.example", "WIGWAG_READ_ONLY=true",
	} {
		if !strings.Contains(unit, want) {
			t.Errorf("the unit lacks %s:\n%s", want, unit)
		}
	}
	if strings.Contains(unit, "hunter2") {
		t.Errorf("the unit has a secret:\n%s", unit)
	}
	t.Run("systemd takes the unit", func(t *testing.T) { verifyUnit(t, l.Home, "wigwag-up") })
	l.exits(0, "service status up", "running (pid 42)", "journalctl --user -u wigwag-up")
	l.exits(0, "doctor", "up service  running (pid 42)")
	l.exits(0, "service uninstall up", "Uninstalled")
	l.exits(0, "service status up --json", `"installed":false`)
}

func TestUpsServiceTakesOverFromAnUpByHand(t *testing.T) {
	l := newLaptop(t)
	byHand := l.upByHand("shop", "--allow-unattended", "--", "agent")
	l.exits(0, "service install up --mode plan", "It runs shop-agent,", "takes over when that ends")
	l.startService("up").await(standsBy).stop()

	service := l.startService("up").await(standsBy)
	if grants := l.agents()[0].Grants; !grants.AllowUnattended || grants.Mode != "" {
		t.Errorf("a service that stands by changed the flags to %+v", grants)
	}
	byHand.stop()
	service.await(servesHub)
	l.awaitIdle("shop-agent")
	if grants := l.agents()[0].Grants; grants.AllowUnattended || grants.Mode != "plan" {
		t.Errorf("the service runs the agent with %+v", grants)
	}
	service.stop()
}

func TestUpsServiceLeavesTheHubToItsOwn(t *testing.T) {
	l := newLaptop(t)
	l.exits(0, "service install up", "serves the hub too")
	l.exits(1, "service install hub", "give these flags to `wigwag service install up`")
	l.exits(0, "service uninstall up", "Uninstalled")
	l.exits(0, "service install hub", "Installed")
	l.exits(2, "service install up --retention-days 9", "would not follow --retention-days")
	l.exits(2, "service install up --db other.db", "neither --state-dir nor --db")
	l.exits(0, "service install up", "stays with its own service")
	l.exits(0, "service install hub --retention-days 9", "Installed")

	// It wins the race at login, and has no agent.
	up := l.startService("up").await(servesNoHub)
	hub := l.startService("hub").await(servesHub)
	l.upByHand("shop", "--", "agent").await("Handed it")
	l.awaitIdle("shop-agent")
	if up.printed(servesHub) {
		t.Fatal("both serve the hub")
	}

	hub.stop()
	l.exits(0, "service uninstall hub", "now serves the hub")
	up.await(servesHub)
	l.awaitIdle("shop-agent")
	up.stop()
}

func TestUpsServiceRunsARemoteAgentWithoutItsKeyOrAHub(t *testing.T) {
	l := newLaptop(t)
	remote := laptop{hubtest.NewInstall(t, ""), t}
	serving := remote.Serve()
	var added struct{ Key string }
	remote.RunJSON(&added, "agent", "add", "shop-far")
	l.Setenv("WIGWAG_URL", serving.Listening)
	l.Setenv("WIGWAG_KEY", added.Key)
	l.exits(2, "service install up", "run `wigwag up HOST` once")

	byHand := l.upByHand("shop", "--", "agent", "--token=hunter2")
	l.exits(0, "service install up", "It runs shop-far,", "starts no hub")
	report := l.Run("doctor") + l.Run("doctor", "--json")
	if !strings.Contains(report, "on the hub at "+serving.Listening) {
		t.Errorf("doctor names no hub:\n%s", report)
	}
	for _, secret := range []string{added.Key, "hunter2"} {
		if shown := report + l.unit("up"); strings.Contains(shown, secret) {
			t.Errorf("a secret is in\n%s", shown)
		}
	}
	check(t, byHand.cmd.Process.Kill())
	_ = byHand.cmd.Wait()

	service := l.startService("up").await(servesNoHub)
	remote.awaitIdle("shop-far")
	// An `up` by hand would end with its last agent, and systemd would start that again and again.
	remote.Run("agent", "rotate", "shop-far")
	service.await("the agent has stopped")
	l.exits(0, "doctor", "ok       up          running")
	if _, served := l.findHub(); served {
		t.Error("the service serves a hub")
	}
	service.stop()
}

func TestDoctorChecksEachAgent(t *testing.T) {
	l := newLaptop(t)
	before := l.files()
	if report := l.Run("doctor", "--json"); strings.Contains(report, `"check":"up`) || strings.Contains(report, `"check":"agent"`) {
		t.Errorf("a user who never ran up is told of it: %s", report)
	}
	if after := l.files(); !slices.Equal(before, after) {
		t.Errorf("doctor turned %q into %q", before, after)
	}

	l.program("claude", "")
	l.program("npx", "")
	l.program("node", "echo v22.19.0")
	up := l.upByHand("shop", "claude")
	l.upByHand("api", "--", "agent")
	l.exits(0, "doctor", "ok       up          running", "shop-claude: "+l.path("bin/claude"), "api-agent: "+l.path("bin/agent"),
		"has Node 22", "npx fetches @agentclientprotocol/claude-agent-acp")
	up.stop()
	before = l.files()
	l.exits(0, "doctor", "not running, so its agents are offline")
	if after := l.files(); !slices.Equal(before, after) {
		t.Errorf("doctor turned %q into %q", before, after)
	}

	l.program("node", "echo v20.11.1")
	l.exits(1, "doctor", "Node 20, which is too old", "`wigwag up claude`")
	check(t, os.Remove(l.path("bin/node")))
	l.exits(1, "doctor", "has none that works")
	l.program("claude-agent-acp", "")
	l.exits(0, "doctor", "shop-claude: "+l.path("bin/claude-agent-acp"))
	check(t, os.Remove(l.path("bin/agent")))
	check(t, os.Remove(l.path("shop")))
	l.exits(1, "doctor", "api-agent cannot start", `no program "agent"`, "shop-claude cannot start", "shop is gone")
	check(t, os.WriteFile(store.Path(l.stateDir()), []byte(strings.Repeat("damage", 1000)), 0o600))
	l.exits(1, "doctor", "Its agents cannot be read")
}

func (l laptop) files() (paths []string) {
	check(l.t, filepath.WalkDir(l.Home, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

// getAsOwner returns a response's body, or nothing while the hub cannot be reached.
func getAsOwner(t *testing.T, url, token string) string {
	request := testenv.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	return string(testenv.Must(io.ReadAll(response.Body)))
}
