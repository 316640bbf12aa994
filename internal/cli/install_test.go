//go:build unix

package cli

import (
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A machine is a home with a project in it. Its PATH has git, if this machine does, and no host but those that a test fakes.
type machine struct {
	*testing.T
	home, project, bin, program string
	env                         []string
}

func newMachine(t *testing.T) *machine {
	testenv.Slow(t)
	home, err := filepath.EvalSymlinks(t.TempDir())
	hubtest.Check(t, err)
	m := &machine{T: t, home: home, project: filepath.Join(home, "my shop"), bin: t.TempDir()}
	m.program, err = exec.LookPath("wigwag")
	hubtest.Check(t, err)
	if git, err := exec.LookPath("git"); err == nil {
		hubtest.Check(t, os.Symlink(git, filepath.Join(m.bin, "git")))
	}
	m.put("my shop/README", "")
	return m
}

func (m *machine) put(name, text string) {
	hubtest.Check(m, os.MkdirAll(filepath.Dir(filepath.Join(m.home, name)), 0o755))
	hubtest.Check(m, os.WriteFile(filepath.Join(m.home, name), []byte(text), 0o644))
}

func (m *machine) text(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.home, name))
	return string(content)
}

// fake puts a host's command on PATH, which logs its arguments and then runs script.
func (m *machine) fake(name, script string) {
	m.put("fake/"+name, "#!/bin/sh\necho \"$*\" >>\"$HOME/calls\"\n"+script)
	hubtest.Check(m, os.Chmod(filepath.Join(m.home, "fake", name), 0o755))
	_ = os.Symlink(filepath.Join(m.home, "fake", name), filepath.Join(m.bin, name)) // it may be there
}

func (m *machine) exec(stdin, program string, args ...string) (output string, code int) {
	cmd := exec.CommandContext(m.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Env = m.project, strings.NewReader(stdin), []string{"HOME=" + m.home, "PATH=" + m.bin, "GORACE=atexit_sleep_ms=0"}
	cmd.Env = append(cmd.Env, m.env...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// run checks wigwag's exit code and output, which never has the key that it was given.
func (m *machine) run(key string, code int, want string, args ...string) {
	m.Helper()
	out, got := m.exec(key, m.program, args...)
	if got != code || !strings.Contains(out, want) || key != "" && strings.Contains(out, key) {
		m.Fatalf("wigwag %q gave %d, want %d and %q:\n%s", args, got, code, want, out)
	}
}

func (m *machine) has(name string, wants ...string) {
	m.Helper()
	for _, want := range wants {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(m.text(name), unwanted) == negated {
			m.Errorf("%s: want %q in:\n%s", name, want, m.text(name))
		}
	}
}

// files is everything in the home folder, but for what is under skip.
func (m *machine) files(skip string) map[string]string {
	all := map[string]string{}
	hubtest.Check(m, fs.WalkDir(os.DirFS(m.home), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == skip {
			return fs.SkipDir
		}
		all[name] = m.text(name)
		return err
	}))
	return all
}

// unchangedSince returns a check that the files are then as they are now.
func (m *machine) unchangedSince(skip string) func() {
	before := m.files(skip)
	return func() {
		m.Helper()
		if after := m.files(skip); !maps.Equal(before, after) {
			m.Errorf("the files were %q, and are %q", before, after)
		}
	}
}

func (m *machine) mode(name string) fs.FileMode {
	info, err := os.Stat(filepath.Join(m.home, name))
	hubtest.Check(m, err)
	return info.Mode().Perm()
}

func (m *machine) git(args ...string) string {
	if _, err := exec.LookPath("git"); err != nil {
		m.Skip("needs git")
	}
	out, code := m.exec("", "git", args...)
	if code != 0 {
		m.Fatalf("git %q: %s", args, out)
	}
	return out
}

func startHub(t *testing.T) (*hubtest.Hub, string) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	server := httptest.NewServer(hubtools.Handler(h.Hub, "test", slog.New(slog.DiscardHandler)))
	t.Cleanup(server.Close)
	return h, server.URL
}

// usersOwn is a settings file as Windows saves it.
func usersOwn(name string) string {
	switch filepath.Ext(name) {
	case ".toml":
		return "\uFEFF# mine\r\nmodel = 'a'\r\n"
	case ".yaml":
		return "\uFEFF# mine\r\nmodel: a\r\n"
	}
	return "\uFEFF{\r\n\t// mine\r\n\t\"model\": \"a\"\r\n}\r\n"
}

func TestInstallGivesEachHostTheSignalTools(t *testing.T) {
	appDir := ".config"
	if runtime.GOOS == "darwin" {
		appDir = "Library/Application Support"
	}
	const held, send = "--ask-owner-only", "!signal_message_send"
	for host, files := range map[string]map[string][]string{
		"Claude Code": {".claude.json": {held}, ".claude/skills/wigwag-asks/SKILL.md": {"name:"},
			".claude/settings.json": {`"mcp__wigwag__signal_send_question"`, `"mcp__wigwag__signal_chat_read"`, send, "PermissionRequest", "hook claude-code"}},
		"codex": {".codex/config.toml": {held, `"writes"`, "[mcp_servers.wigwag.tools.signal_send_question]", send}, ".codex/hooks.json": {"hook codex"}},
		"GROK":  {".grok/config.toml": {held, "MCPTool(wigwag__signal_chat_read)", "MCPTool(signal_send_question)", send}},
		"agy":   {".gemini/config/mcp_config.json": {held}, ".gemini/antigravity-cli/settings.json": {"mcp(wigwag/signal_send_question)", send}},
		"gemini_cli": {".gemini/extensions/wigwag/gemini-extension.json": {held}, ".gemini/settings.json": {"AfterAgent", "60000"},
			".gemini/policies/wigwag.toml": {"signal_send_question", send}},
		"OpenCode":       {".config/opencode/opencode.jsonc": {`"binary": "/`, "file:///"}},
		"hermes-agent":   {".hermes/config.yaml": {"- wigwag", "binary: /"}, ".hermes/plugins/wigwag/plugin.yaml": {"name:"}},
		"claude desktop": {appDir + "/Claude/claude_desktop_config.json": {held}},
		"cursor":         {".cursor/mcp.json": {held}, ".cursor/permissions.json": {"wigwag:signal_send_question", send}},
		"VS Code":        {appDir + "/Code/User/mcp.json": {`"servers"`, `"stdio"`, held}, ".copilot/skills/wigwag-chats/SKILL.md": {"name:"}},
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			for name := range files {
				if !strings.Contains(name, "wigwag") {
					m.put(name, usersOwn(name))
				}
			}
			untouched, restored := m.unchangedSince(""), m.unchangedSince(".local")
			m.run("", 0, "Would change", "install", host, "--hooks", "--print")
			untouched()

			m.run("", 0, "backup: ", append([]string{"install", "--hooks"}, strings.Fields(host)...)...)
			for name, wants := range files {
				m.has(name, wants...)
			}
			untouched = m.unchangedSince("")
			m.run("", 0, "Nothing to change", "install", host)
			untouched()

			m.run("", 0, "no longer has", "uninstall", host)
			restored()
		})
	}
}

func TestInstallConnectsAProjectToAHub(t *testing.T) {
	h, url := startHub(t)
	for host, file := range map[string]string{
		"claude": ".claude.json", "codex": "my shop/.codex/config.toml", "grok": "my shop/.grok/config.toml",
		"antigravity": "my shop/.agents/mcp_config.json", "gemini": "my shop/.gemini/settings.json", "hermes": ".hermes/config.yaml",
		"opencode": "my shop/.opencode/opencode.json", "cursor": "my shop/.cursor/mcp.json", "vscode": "my shop/.vscode/mcp.json",
	} {
		key := h.Connect(host).Key
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.put(file, usersOwn(file))
			restored := m.unchangedSince(".local")
			m.run(key, 0, fmt.Sprintf("on the hub as %q", host), "install", host, "--hub", url+"/mcp/", "--hooks")
			if m.has(file, "Bearer "+key, url+"/mcp", "!/mcp/"); m.mode(file) != 0o600 {
				t.Errorf("mode %o", m.mode(file))
			}
			for name, text := range m.files("") {
				if strings.Contains(text, key) && name != file && (filepath.Base(name) != "hub.env" || m.mode(name) != 0o600) {
					t.Errorf("the key is in %s", name)
				}
				if strings.Contains(text, "set_wake_link") && host != "opencode" && filepath.Ext(name) != ".md" {
					t.Errorf("%s allows a call to any address", name)
				}
			}
			m.run(key, 0, "Bearer wgk_KEY", "install", host, "--hub", url, "--print")
			m.run(`{"key":"`+key+"\"}\r\n", 0, "Nothing to change", "install", host, "--hub", url)
			m.run("", 0, "has left the hub", "uninstall", host, "--hub", url)
			restored()
		})
	}
}

func TestInstallKeepsAKeyToOneProjectAndFromGit(t *testing.T) {
	m := newMachine(t)
	h, url := startHub(t)
	key, second := h.Connect("shop").Key, h.Connect("blog").Key
	m.git("init")
	m.put("my shop/.cursor/mcp.json", "{}")
	m.put("my shop/.gitignore", "!mcp.json\n")
	m.git("add", ".")
	untouched := m.unchangedSince("")
	m.run(key, 1, "git tracks", "install", "cursor", "--hub", url)
	m.run(key+"X", 1, "refused this key", "install", "codex", "--hub", url)
	m.run("", 2, "give one agent's key", "install", "codex", "--hub", url)
	m.run(key+" "+second, 2, "give one agent's key", "install", "codex", "--hub", url)
	m.run(key, 2, "replace that key", "install", "codex", key, "--hub", url)
	m.run(key, 2, "must look like", "install", "codex", "--hub", "hub")
	m.run(key, 1, "Connectors", "install", "claude-desktop", "--hub", url)
	untouched()

	m.git("rm", "--cached", ".cursor/mcp.json")
	m.run(key, 0, "on the hub", "install", "cursor", "--hub", url)
	m.git("add", ".")
	if staged := m.git("diff", "--cached"); strings.Contains(staged, key) {
		t.Error("git took the key")
	}

	shop := m.project
	m.project = m.home
	m.run(second, 1, "every project", "install", "cursor", "--hub", url)
	m.put("blog/README", "")
	m.project = filepath.Join(m.home, "blog")
	m.run(key, 1, "has that key", "install", "cursor", "--hub", url)
	m.run("", 0, "--hub` in "+shop, "uninstall", "cursor", "--hub")
	m.run(second, 0, "on the hub", "install", "cursor", "--hub", url)
	blog := m.project
	m.project = shop
	m.run("", 0, "has left", "uninstall", "cursor", "--hub")
	m.has(".cursor/permissions.json", "wigwag-hub:reply")
	m.project = blog
	m.run("", 0, "has left", "uninstall", "cursor", "--hub")
	m.has(".cursor/permissions.json", "!wigwag")
}

func TestInstallLeavesWhatIsTheUsers(t *testing.T) {
	m := newMachine(t)
	const settings = `{"permissions": {"allow": ["mcp__wigwag__signal_health"]}, "hooks": {"Stop": [{"hooks": [{"command": "wigwag hook claude-code"}]}]}}`
	m.put("dotfiles/settings.json", settings)
	m.put(".claude/skills/wigwag-asks/SKILL.md", "mine")
	hubtest.Check(t, os.Symlink("../dotfiles/settings.json", filepath.Join(m.home, ".claude/settings.json")))
	restored := m.unchangedSince(".local")
	m.run("", 0, "Kept your own", "install", "claude", "--hooks")
	m.has("dotfiles/settings.json", "signal_chat_read", "PermissionRequest")
	if count := strings.Count(m.text("dotfiles/settings.json"), "hook claude-code"); count != 4 || m.mode("dotfiles/settings.json") != 0o644 {
		t.Errorf("%d hooks, mode %o", count, m.mode("dotfiles/settings.json"))
	}
	backups, _ := fs.Glob(os.DirFS(m.home), ".local/share/wigwag/backups/*settings.json")
	if len(backups) != 1 || m.text(backups[0]) != settings {
		t.Errorf("backups: %q", backups)
	}
	m.run("", 0, "Changed", "install", "claude", "--hooks=false")
	m.has("dotfiles/settings.json", "signal_chat_read", "!PermissionRequest")
	m.run("", 0, "no longer has", "uninstall", "claude")
	restored()

	m.put(".config/opencode/opencode.json", `{"plugins": ["mine"]}`)
	m.run("", 0, "Changed", "install", "opencode", "v2")
	m.has(".config/opencode/opencode.json", `["mine", {"options":`, `!"plugin"`)
	m.put(".config/opencode/opencode.json", strings.Replace(m.text(".config/opencode/opencode.json"), `"binary"`, `"read_only":true,"binary"`, 1))
	m.run("", 0, "Kept your own", "install", "opencode")
	m.has(".config/opencode/opencode.json", "read_only")
	m.run("", 0, "no longer has", "uninstall", "opencode")
	m.has(".config/opencode/opencode.json", `{"plugins": ["mine"]}`)

	m.put("my shop/.opencode/opencode.json", `{"permissions": []}`)
	m.run("", 0, `+ permissions: {"action":"wigwag-hub_set_wake_link","effect":"ask"`, "install", "opencode", "--hub", "https://hub.invalid", "--print")
}

func TestInstallRefusesWithNothingChanged(t *testing.T) {
	m := newMachine(t)
	m.fake("claude", "")
	m.put(".claude/settings.json", "{\n  \"a\": \n}")
	m.put(".gemini/settings.json", `{"mcpServers": {"wigwag": {"command": "wigwag", "args": ["mcp"]}}}`)
	m.put(".cursor/permissions.json", "{}")
	hubtest.Check(t, os.Chmod(filepath.Join(m.home, ".cursor/permissions.json"), 0o444))
	untouched := m.unchangedSince("")
	m.run("", 1, "settings.json: it is not valid JSON, at line 3", "install", "claude")
	m.run("", 1, "mcpServers.wigwag in", "install", "gemini")
	m.run("", 1, "read-only", "install", "cursor")
	m.run("", 2, "Choose from: claude-code,", "install", "emacs")
	m.run("", 2, "name a host", "uninstall")
	m.run("", 0, "Nothing to remove", "uninstall", "claude")
	untouched()

	m.put(".local/share/wigwag/installed.json", `{"format": 2, "installs": []}`)
	m.run("", 1, "newer wigwag", "install", "codex")
}

func TestInstallPrefersTheHostsCommand(t *testing.T) {
	m := newMachine(t)
	m.run("", 0, "has no hook", "install", "grok", "--hooks")
	m.fake("grok", "echo no space left; exit 1")
	m.run("", 1, "no space left", "install", "grok")
	m.fake("grok", "")
	m.put("calls", "")
	m.run("", 0, "Ran grok", "install", "grok")
	m.has(".grok/config.toml", "MCPTool", "!mcp_servers")
	m.run("", 0, "Nothing to change", "install", "grok")

	m.fake("agy", "")
	m.run("", 0, "Ran agy plugin install", "install", "agy")
	m.has(".gemini/antigravity-cli/settings.json", "mcp(wigwag_wigwag/signal_chat_read)")
	m.fake("hermes", `case $2 in enable) echo '  enabled: [wigwag]' >>"$HOME/.hermes/config.yaml"; esac`)
	m.run("", 0, "Ran hermes plugins enable wigwag", "install", "hermes")
	m.run("", 0, "Nothing to change", "install", "hermes")
	m.run("", 0, "Ran hermes plugins disable wigwag", "uninstall", "hermes")
	m.put("calls", strings.SplitAfter(m.text("calls"), "\n")[0])

	// From npx's cache, the plugin has to start a copy, so it is installed anew.
	cached := filepath.Join(m.TempDir(), "_npx", "wigwag")
	content, err := os.ReadFile(m.program)
	hubtest.Check(t, err)
	hubtest.Check(t, os.Mkdir(filepath.Dir(cached), 0o755))
	hubtest.Check(t, os.WriteFile(cached, content, 0o755))
	m.program = cached
	m.run("", 0, "starts a copy", "install", "grok")
	copied := filepath.Join(m.home, ".local/share/wigwag/grok/wigwag")
	m.has(".local/share/wigwag/grok/plugin/.claude-plugin/plugin.json", copied)
	m.program = copied
	m.run("", 0, "no longer has", "uninstall", "grok")
	add, remove := "plugin install "+filepath.Dir(copied)+"/plugin --trust\n", "plugin uninstall wigwag\n"
	if _, err := os.Stat(filepath.Dir(copied)); m.text("calls") != add+remove+add+remove || err == nil {
		t.Errorf("its folder is still there, or the calls were:\n%s", m.text("calls"))
	}
}
