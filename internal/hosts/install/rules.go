package install

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Rules is what installs have allowed for one home folder.
type Rules struct {
	// AllowAsks says that some host runs the ask tools unasked. Such a rule goes
	// by the server's name, so it also covers servers that no install added.
	AllowAsks bool

	ownerDigests []string
}

// HasOwner reports whether an install was given a [Setup.Owner].
func (r Rules) HasOwner() bool { return len(r.ownerDigests) > 0 }

// IsOwner reports whether an install was given this [Setup.Owner].
func (r Rules) IsOwner(number string) bool {
	return slices.Contains(r.ownerDigests, secret.Digest(number))
}

// RulesIn finds the rules for a home folder. A record that cannot be read counts as an install.
func RulesIn(home string) Rules {
	var rules Rules
	rules.addRecord(usualDataDir(home))
	if ownHome, _ := os.UserHomeDir(); home == ownHome {
		if data, err := dataDir(); err == nil && data != usualDataDir(home) {
			rules.addRecord(data)
		}
	}
	if !rules.AllowAsks {
		rules.AllowAsks = hasTraces(home)
	}
	return rules
}

func (r *Rules) addRecord(data string) {
	reader := &run{data: data}
	err := reader.load()
	if errors.Is(err, syscall.ENOTDIR) {
		return // There can be no record.
	}
	if err != nil {
		r.AllowAsks = true
		return
	}
	for _, install := range reader.record.Installs {
		// A host that this version does not know is taken to have rules by name.
		if install.Hub || recipeFor(install.Host).pluginChecksArguments {
			continue
		}
		r.AllowAsks = true
		if install.OwnerDigest != "" {
			r.ownerDigests = append(r.ownerDigests, install.OwnerDigest)
		}
	}
}

// tracedFiles are the hosts' own files that show an install, below the home folder.
var tracedFiles = []string{
	".claude.json", ".claude/settings.json", ".codex/config.toml", ".grok/config.toml", ".cursor/mcp.json",
	".gemini/policies/wigwag.toml", ".gemini/config/mcp_config.json", ".gemini/config/plugins/wigwag/mcp_config.json",
}

// traces are what only an install writes there: the server's flag, the plugin's
// folder, the policy's heading, and a rule for a tool that signal-mcp lacks.
// Each is a pattern of its own, since one that starts with plain text is found fast.
var traces = []func() *regexp.Regexp{
	text.LazyRegexp(`--ask-owner-only`),
	text.LazyRegexp(`wigwag[/\\]+(claude-code|codex)[/\\]+plugin`),
	text.LazyRegexp("Written by `wigwag install`"),
	text.LazyRegexp(`MCPTool\(signal_request_cancel\)`),
}

// hasTraces finds an install whose record was deleted, or lies in an
// XDG_DATA_HOME that the host has dropped or a project has changed.
func hasTraces(home string) bool {
	for _, name := range tracedFiles {
		content, _ := new(run).read(filepath.Join(home, name)) // What cannot be read gives the host no rules.
		if len(content) == 0 {
			continue
		}
		for _, trace := range traces {
			if trace().Match(content) {
				return true
			}
		}
	}
	return false
}
