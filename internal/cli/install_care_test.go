//go:build unix

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

func TestInstallSurvivesAKill(t *testing.T) {
	m := newMachine(t)
	m.put(".grok/config.toml", usersOwn("config.toml"))
	m.put("calls", "")
	m.fake("grok", `case $2 in install) [ -n "$DONE" ] || kill -9 $PPID; esac`)
	restored := m.unchangedSince(".local")
	m.run("", -1, "", "install", "grok")
	m.run("", 0, "Ran grok plugin uninstall", "uninstall", "grok")
	m.run("", -1, "", "install", "grok")
	m.env = []string{"DONE=1"}
	m.run("", 0, "Ran grok plugin install", "install", "grok")
	m.run("", 0, "no longer has", "uninstall", "grok")
	m.put("calls", "")
	restored()
	if _, err := os.Stat(filepath.Join(m.home, ".local/share/wigwag/grok")); err == nil {
		t.Error("the plugin's copy is still there")
	}
}

// A kill cannot be aimed between two writes, so this puts the record back to that moment.
func TestUninstallFindsAKeyThatACrashLeft(t *testing.T) {
	m := newMachine(t)
	h, url := startHub(t)
	key := h.Connect("shop").Key
	m.git("init", m.home)
	m.put("my shop/.vscode/mcp.json", "{}")
	m.run(key, 0, "on the hub", "install", "vscode", "--hub", url)

	const file = ".local/share/wigwag/installed.json"
	var record struct {
		Installs []map[string]any `json:"installs"`
	}
	hubtest.Check(t, json.Unmarshal([]byte(m.text(file)), &record))
	changes := record.Installs[0]["changes"].([]any)
	record.Installs[0]["changes"], record.Installs[0]["begun"] = changes[:2], changes[2] // the server, after git's lines
	text, err := json.Marshal(record)
	hubtest.Check(t, err)
	m.put(file, string(text))
	m.put("my shop/.vscode/.wigwag-new", key)

	for _, moment := range []string{"before", "after"} {
		m.git("add", "--all")
		if strings.Contains(m.git("diff", "--cached"), key) {
			t.Errorf("git took the key %s the uninstall", moment)
		}
		m.git("read-tree", "--empty")
		m.run("", 0, "", "uninstall", "vscode", "--hub")
	}
}

func TestInstallRecoversFromAFailedUpgrade(t *testing.T) {
	m := newMachine(t)
	m.put("state", "")
	m.fake("grok", `read was <"$HOME/state"; [ "$was" != "$2" ] && [ "$FULL" != "$2" ] && echo "$2" >"$HOME/state"`)
	m.run("", 0, "Ran grok", "install", "grok")
	moved := filepath.Join(m.bin, "wigwag") // under any other name, the test binary runs the tests
	hubtest.Check(t, os.Symlink(m.program, moved))
	m.program = moved
	m.env = []string{"FULL=install"}
	m.run("", 1, "`wigwag uninstall grok`", "install", "grok")
	m.env = nil
	m.run("", 0, "Ran grok plugin install", "install", "grok")
	m.has("state", "install", "!uninstall")
}

func TestInstallKeepsProfilesApart(t *testing.T) {
	m := newMachine(t)
	h, url := startHub(t)
	first, second := h.Connect("first").Key, h.Connect("second").Key
	m.fake("grok", "")
	m.run(first, 0, "on the hub", "install", "hermes", "--hub", url)
	m.run("", 0, "Ran grok", "install", "grok")

	m.env = []string{"HERMES_HOME=" + m.home + "/work", "GROK_HOME=" + m.home + "/.grok/"}
	m.run(second, 0, "on the hub", "install", "hermes", "--hub", url)
	m.has(".hermes/config.yaml", first)
	m.run("", 0, "Nothing to change", "install", "grok")
	m.env = []string{"GROK_HOME=" + m.home + "/work"}
	m.run("", 0, "Ran grok plugin install", "install", "grok")
	m.run("", 0, "Ran grok plugin uninstall", "uninstall", "grok")
	m.has(".grok/config.toml", "MCPTool")

	m.run("", 0, "has left", "uninstall", "hermes", "--hub")
	m.has("work/config.yaml", second)
	m.run("", 0, "`wigwag uninstall hermes --hub` with HERMES_HOME="+m.home+"/work", "uninstall", "hermes", "--hub")
}

func TestInstallKeepsAnotherFoldersAgent(t *testing.T) {
	m := newMachine(t)
	h, url := startHub(t)
	key := h.Connect("shop").Key
	m.git("init")
	m.run(key, 0, "on the hub", "install", "claude", "--hub", url+"/mcp/shared#top")
	m.put("my shop/docs/README", "")
	shop := m.project
	m.project = filepath.Join(shop, "docs")
	m.run(h.Connect("docs").Key, 1, "`wigwag uninstall claude-code --hub` in "+shop+".", "install", "claude", "--hub", url)
	m.has(".claude.json", key, url+`/mcp"`)
}

// Such a server lacks --ask-owner-only.
func TestInstallGivesNoRulesToAnotherServer(t *testing.T) {
	m := newMachine(t)
	m.fake("agy", "")
	m.put(".claude.json", `{"projects": {"/shop": {"mcpServers": {"wigwag": {"command": "wigwag", "args": ["mcp"]}}}}}`)
	m.put(".gemini/extensions/wigwag/.gemini-extension-install.json", `{"source": "/plugin", "type": "link"}`)
	m.put(".gemini/config/plugins/wigwag/mcp_config.json", "{}")
	untouched := m.unchangedSince("")
	m.run("", 1, `projects."/shop".mcpServers.wigwag in`, "install", "claude")
	m.run("", 1, "`gemini extensions uninstall wigwag`", "install", "gemini")
	m.run("", 1, "`agy plugin uninstall wigwag`", "install", "agy")
	untouched()
}

func TestInstallHoldsEveryPluginsAsksToTheOwner(t *testing.T) {
	m := newMachine(t)
	m.fake("codex", "")
	m.run("", 0, "Ran codex", "install", "codex")
	for _, manifest := range []string{".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".mcp.json", "mcp_config.json", "gemini-extension.json"} {
		m.has(".local/share/wigwag/codex/plugin/"+manifest, "--ask-owner-only")
	}
}

func TestUninstallLeavesWhatTheUserPutInOurPlaces(t *testing.T) {
	m := newMachine(t)
	m.run("", 0, "Wrote", "install", "cursor")
	m.put(".cursor/mcp.json", strings.Replace(m.text(".cursor/mcp.json"), `"wigwag": {`, "// \"mine\": {},\n\"wigwag\": {", 1))
	m.put("dotfiles/README", "")
	skills := filepath.Join(m.home, ".cursor/skills")
	hubtest.Check(t, os.Rename(skills, filepath.Join(m.home, "dotfiles/skills")))
	hubtest.Check(t, os.Symlink("../dotfiles/skills", skills))
	m.put("dotfiles/skills/mine/SKILL.md", "mine")
	m.run("", 0, "no longer has", "uninstall", "cursor")
	m.has(".cursor/skills/mine/SKILL.md", "mine")
	m.has(".cursor/mcp.json", `// "mine"`, "!wigwag")
}

func TestInstalledHookRunsFromAnyPath(t *testing.T) {
	m := newMachine(t)
	h, url := startHub(t)
	odd := filepath.Join(m.home, `it's "my" $bin & `+"`more`")
	hubtest.Check(t, os.Mkdir(odd, 0o755))
	hubtest.Check(t, os.Symlink(m.program, filepath.Join(odd, "wigwag")))
	m.program, m.env = filepath.Join(odd, "wigwag"), []string{"XDG_DATA_HOME=" + odd + "/data", "PATH=" + odd}
	m.run(h.Connect("shop").Key, 0, "on the hub", "install", "claude", "--hub", url, "--hooks")
	var settings struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	hubtest.Check(t, json.Unmarshal([]byte(m.text("my shop/.claude/settings.local.json")), &settings))
	command := settings.Hooks.Stop[0].Hooks[0].Command
	if out, code := m.exec(`{"hook_event_name": "Stop"}`, "/bin/sh", "-c", command); code != 0 || out != "" || strings.Count(command, "$bin") != 2 {
		t.Errorf("%s gave %d: %s", command, code, out)
	}
}
