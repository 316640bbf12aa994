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

// Rules says what installs have let the hosts of one user do without a prompt.
//
// The ask tools can write to any recipient. Where a host runs them without a prompt,
// `wigwag mcp` must therefore refuse every recipient but the owner. It reads this to know.
type Rules struct {
	// AllowAsks says that some host runs the ask tools without a prompt. Such a rule goes
	// by the server's name, so it also covers servers that no install added.
	// In doubt it is true, since that is what makes the server careful.
	AllowAsks bool

	ownerDigests []string
}

// HasOwner reports whether an install was given a [Setup.Owner].
func (r Rules) HasOwner() bool { return len(r.ownerDigests) > 0 }

// IsOwner reports whether an install was given this phone number as its [Setup.Owner].
func (r Rules) IsOwner(number string) bool {
	return slices.Contains(r.ownerDigests, secret.Digest(number))
}

// RulesIn finds the rules for a home folder. A record that cannot be read counts as an install.
func RulesIn(home string) Rules {
	var rules Rules
	for _, dataDir := range dataDirsOf(home) {
		rules.addRecord(dataDir)
	}
	if !rules.AllowAsks {
		rules.AllowAsks = hasTraces(home)
	}
	return rules
}

// dataDirsOf lists where a user's record may be. XDG_DATA_HOME is known only for the user who runs this.
func dataDirsOf(home string) []string {
	usual := usualDataDir(home)
	if ownHome, _ := os.UserHomeDir(); home != ownHome {
		return []string{usual}
	}
	own, err := findDataDir()
	if err != nil {
		return []string{usual}
	}
	return slices.Compact([]string{usual, own})
}

func (r *Rules) addRecord(dataDir string) {
	rec, err := readRecord(dataDir)
	if errors.Is(err, syscall.ENOTDIR) {
		return // A file stands where a folder would be, so there can be no record.
	}
	if err != nil {
		r.AllowAsks = true
		return
	}
	for _, entry := range rec.Entries {
		// An install for a hub allows no Signal tool, and a plugin that checks arguments needs no rule.
		// Every other host has rules by name, and so may one that this version does not know.
		if entry.Hub || recipeFor(entry.Host).pluginChecksArguments {
			continue
		}
		r.AllowAsks = true
		if entry.OwnerDigest != "" {
			r.ownerDigests = append(r.ownerDigests, entry.OwnerDigest)
		}
	}
}

// tracedFiles are the hosts' own files that show an install, below the home folder.
var tracedFiles = []string{
	".claude.json", ".claude/settings.json", ".codex/config.toml", ".grok/config.toml", ".cursor/mcp.json",
	".gemini/policies/wigwag.toml", ".gemini/config/mcp_config.json", ".gemini/config/plugins/wigwag/mcp_config.json",
}

// traces are what only an install writes there: the server's flag, the plugin's
// folder, the policy's heading, and a rule for a tool that signal-mcp lacks, so that
// rules written for signal-mcp do not count.
// Each is a pattern of its own, since one that starts with plain text is found fast.
var traces = []func() *regexp.Regexp{
	text.LazyRegexp(`--ask-owner-only`),
	text.LazyRegexp(`wigwag[/\\]+(claude-code|codex)[/\\]+plugin`),
	text.LazyRegexp("Written by `wigwag install`"),
	text.LazyRegexp(`MCPTool\(signal_request_cancel\)`),
}

// hasTraces finds an install whose record cannot be found. It may have been deleted,
// or this process may have another XDG_DATA_HOME than the install had.
func hasTraces(home string) bool {
	for _, name := range tracedFiles {
		content, _ := readFile(filepath.Join(home, name)) // What cannot be read gives the host no rules.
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
