//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// noteAndStop is a command that writes down what watch gave it, and then ends that watch.
const noteAndStop = `echo "$WIGWAG_URL $WIGWAG_KEY $PWD" >"$HOME/given"; kill $WATCH`

// watchOnce runs watch in a folder of the home, and returns what its command was given.
func (m *machine) watchOnce(folder string, args ...string) string {
	m.Helper()
	m.put("given", "")
	script := []string{"-c", `cd "$0" && WATCH=$$ exec "$@"`, filepath.Join(m.home, folder), m.program, "watch"}
	out, _ := m.exec("", "/bin/sh", append(script, args...)...)
	if m.text("given") == "" || strings.Contains(out, "wgk_") {
		m.Fatalf("watch %q printed:\n%s", args, out)
	}
	return strings.TrimSpace(m.text("given"))
}

// installAgent connects a new agent, for which a message waits, and installs it in a host. It returns the key.
func (m *machine) installAgent(h *hubtest.Hub, url, name, host string) string {
	agent := h.Connect(name)
	h.Post(agent.ChatID, "Hello.")
	m.run(agent.Key, 0, "is on the hub", "install", host, "--hub", url)
	return agent.Key
}

func TestWatchFindsTheKeyInEachHost(t *testing.T) {
	for _, host := range hosts.All {
		if install.CheckHubSupport(host) != nil {
			continue
		}
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			h, url := startHub(t)
			key := m.installAgent(h, url, "Shop", host.Name)
			m.put("my shop/docs/README", "")
			if got, want := m.watchOnce("my shop/docs", "--exec", noteAndStop), fmt.Sprintf("%s %s %s/docs", url, key, m.project); got != want {
				t.Errorf("the command got %q, want %q", got, want)
			}
		})
	}
}

func TestWatchPicksAmongSeveralAgents(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	h, url := startHub(t)
	shop := m.project
	gemini := m.installAgent(h, url, "Gemini", "gemini-cli")
	codex := m.installAgent(h, url, "Codex", "codex")
	m.put("my shop/inner/README", "")
	m.project = filepath.Join(shop, "inner")
	inner := m.installAgent(h, url, "Inner", "opencode")
	m.fake("gemini", noteAndStop)

	expect := func(key, folder string, args ...string) {
		t.Helper()
		if got, want := m.watchOnce("my shop/inner", args...), fmt.Sprintf("%s %s %s", url, key, folder); got != want {
			t.Errorf("with %q the command got %q, want %q", args, got, want)
		}
	}
	expect(inner, m.project, "--exec", noteAndStop)
	expect(inner, m.project, "--exec", noteAndStop, "--url", url+"/")
	expect(gemini, shop, "--exec", "DEBUG=1 "+m.bin+"/gemini -p go")
	expect(codex, m.project, "--exec", noteAndStop, "--host", "Codex")
	m.env = []string{"WIGWAG_URL=" + url, "WIGWAG_KEY=" + codex}
	expect(codex, m.project, "--exec", "gemini")
	m.env = nil

	_, otherHub := startHub(t)
	m.run("", 2, "was installed for the hub at "+url, "watch", "--exec", "true", "--url", otherHub)
	m.project = shop
	m.run("", 2, "add --host with one of: gemini-cli, codex", "watch", "--exec", "./answer")
	m.run("", 2, "wigwag install claude-code --hub URL", "watch", "--exec", "claude -p go")
	m.put("my shop/.gemini/settings.json", "{}")
	m.run("", 1, "repeat `wigwag install gemini-cli --hub URL`", "watch", "--exec", "gemini")
	m.put("my shop 2/README", "")
	m.project = shop + " 2"
	m.run("", 2, "found no agent to watch", "watch", "--exec", "true")
}

// The live tests run the examples of --help, so the manual may show no others.
func TestTheManualShowsWatchAsItsHelpDoes(t *testing.T) {
	manual := string(testenv.Must(os.ReadFile("../../docs/reference/hub.md")))
	shown := regexp.MustCompile(`(?m)^wigwag watch .*$`).FindAllString(manual, -1)
	if len(shown) == 0 {
		t.Fatal("the manual has no example")
	}
	for _, example := range shown {
		if !strings.Contains(watchExamples, example) {
			t.Errorf("--help lacks %s", example)
		}
	}
}
