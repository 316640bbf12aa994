//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
)

const recordFile = ".local/share/wigwag/installed.json"

func TestEveryHostWithRulesByNameTurnsTheGuardOn(t *testing.T) {
	t.Parallel()
	for _, host := range hosts.Names(hosts.All) {
		m := newMachine(t)
		m.run("", 0, "", "install", host)
		byName := host != "opencode" && host != "hermes"
		if got := install.RulesIn(m.home).AllowAsks; got != byName {
			t.Errorf("%s: the guard is %v", host, got)
		}

		// The rules of these two are in no file.
		traced := byName && !slices.Contains([]string{"claude-desktop", "vscode"}, host)
		record := m.text(recordFile)
		hubtest.Check(t, os.Remove(filepath.Join(m.home, recordFile)))
		if got := install.RulesIn(m.home).AllowAsks; got != traced {
			t.Errorf("%s: without the record, the guard is %v", host, got)
		}

		m.put(recordFile, record)
		m.run("", 0, "", "uninstall", host)
		if install.RulesIn(m.home).AllowAsks {
			t.Errorf("%s: the guard outlasts the install", host)
		}
	}
}

func TestWhatElseTurnsTheGuardOn(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		file, content string
		want          bool
	}{
		{recordFile, `{"format":1,"installs":[{"host":"vscode","changes":[{"file":"/a"}]}]}`, true},
		{recordFile, `{"format":1,"installs":[{"host":"codex","hub":true,"changes":[{"file":"/a"}]}]}`, false},
		{recordFile, `{"format":1,"installs":[{"host":"unheard-of","changes":[{"file":"/a"}]}]}`, true},
		{recordFile, `{"format":2}`, true},
		{recordFile, `{"format":1,"inst`, true},
		{recordFile, ``, true},
		{recordFile + "/a folder", ``, true},
		{".local", `not a folder`, false},
		{".codex/config.toml", `source = "/data/wigwag/codex/plugin"`, true},
		{".claude/settings.json", `{"permissions":{"allow":["mcp__wigwag__signal_send_message"]}}`, false},
	} {
		m := newMachine(t)
		m.put(tt.file, tt.content)
		if got := install.RulesIn(m.home).AllowAsks; got != tt.want {
			t.Errorf("%+v: the guard is %v", tt, got)
		}
	}
}
